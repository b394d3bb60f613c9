"""Each law against SciPy, against its own density, and against its own draws."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from .. import FAMILIES
from ..arrays import Array
from ..joint import JointLaw
from ..law import Law
from ..numerics.quadrature import gauss_legendre
from .check import STANDARD_ERRORS, Check, relative_error
from .peers import in_scipy

LEVELS = np.array([0.001, 0.01, 0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99, 0.999])
DRAWS = 300_000
GROUPS = ("Against SciPy", "CDF by quadrature", "Draws, std errors")
ROUTES = (
    "Our density, CDF and quantiles, against SciPy's",
    "Our CDF, against the integral of our density",
    f"{DRAWS:,} draws, against our moments and quantiles",
)


def examples() -> list[Law | JointLaw]:
    """Each main law at the values that it declares as its example."""
    laws = [family.example() for family in FAMILIES.values() if family.category != "companion"]
    return [*(law for law in laws if isinstance(law, Law)), *(law for law in laws if isinstance(law, JointLaw))]


def law_checks(seed: int) -> Iterator[Check]:
    def check(group: int, law: Law | JointLaw, unit: str, tolerance: float, measure: Callable[[], Array]) -> Check:
        values = (" ".join(f"{x:g}" for x in law.values[each.name].flat) for each in law.parameters)
        at = ", ".join(f"{each.symbol} = {text}" for each, text in zip(law.parameters, values, strict=True))
        return Check(GROUPS[group], law.title, unit, tolerance, measure, ROUTES[group], at.replace("inf", "∞"))

    for law in examples():
        if law.named_form().spellings.scipy:
            yield check(0, law, "relative", 1e-8, partial(_against_scipy, law))
    for law in examples():
        yield check(1, law, "relative", 1e-10, partial(_against_integral, law))
    for law in examples():
        yield check(2, law, "std errors", STANDARD_ERRORS, partial(_against_draws, law, seed))


def _against_scipy(law: Law | JointLaw) -> Array:
    peer = in_scipy(law)
    if isinstance(law, JointLaw):
        points = law.rvs(20, rng=0)
        return relative_error(law.pdf(points), [peer.pdf(point) for point in points])
    x = law.ppf(LEVELS)
    if law.discrete:
        return relative_error([law.pdf(x), law.cdf(x), 1 - law.sf(x)], [peer.pmf(x), *[peer.cdf(x)] * 2])
    return relative_error([law.pdf(x), law.cdf(x), 1 - law.sf(x), LEVELS], [peer.pdf(x), *[peer.cdf(x)] * 3])


def _against_integral(whole: Law | JointLaw) -> Array:
    law = whole.marginal(0) if isinstance(whole, JointLaw) else whole
    x = law.ppf(LEVELS)
    if law.discrete:
        counts = np.arange(x[0], x[-1] + 1)
        return relative_error(law.probability(x[0] - 1, counts), law.pdf(counts).cumsum())
    nodes, weights = gauss_legendre(24, panels=4)
    widths = np.diff(x)
    return relative_error(np.diff(law.cdf(x)), widths * (weights @ law.pdf(x[:-1] + np.outer(nodes, widths))))


def _against_draws(whole: Law | JointLaw, seed: int) -> Array:
    """The mean and the variance, where their standard errors exist, and always the shares below quantiles."""
    law = whole.marginal(0) if isinstance(whole, JointLaw) else whole
    draws = whole.rvs(DRAWS, seed)
    if isinstance(whole, JointLaw):
        draws = whole.components(draws)[:, 0]
    mean, var, _, exkurt = law.moments()
    quantiles = law.ppf(LEVELS)
    # A discrete law's CDF steps past each level, and at its last value leaves nothing to chance.
    levels = law.cdf(quantiles) if law.discrete else LEVELS
    pairs = [(x, level) for x, level in zip(quantiles, levels, strict=True) if level < 1]
    scores = [(np.mean(draws <= x) - level) / np.sqrt(level * (1 - level)) for x, level in pairs]
    if np.isfinite(var):
        scores.append((draws.mean() - mean) / np.sqrt(var))
    if np.isfinite(exkurt):
        scores.append((draws.var() / var - 1) / np.sqrt(exkurt + 2))
    return np.abs(scores).max() * np.sqrt(DRAWS)

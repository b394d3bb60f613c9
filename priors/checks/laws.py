"""Each law against SciPy, against its own density, and against its own draws."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from .. import LAWS
from ..arrays import Array
from ..law import Law
from ..laws.dirichlet import Dirichlet
from ..numerics.quadrature import gauss_legendre
from ..snippets import scipy
from .check import STANDARD_ERRORS, Check, relative_error
from .peers import in_scipy

LEVELS = np.array([0.001, 0.01, 0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99, 0.999])
DRAWS = 300_000
GROUPS = ("Against SciPy", "CDF by quadrature", "Draws, std errors")


def examples() -> list[Law | Dirichlet]:
    """Each main law at the values that it declares as its example."""
    scalar = (law(*(p.example for p in law.parameters)) for law in LAWS.values() if law.category != "companion")
    return [*scalar, Dirichlet([2, 3, 4])]


def law_checks(seed: int) -> Iterator[Check]:
    for law in examples():
        if scipy.write(law, "law"):
            yield Check(GROUPS[0], law.title, "relative", 1e-8, partial(_against_scipy, law))
    for law in examples():
        yield Check(GROUPS[1], law.title, "relative", 1e-10, partial(_against_integral, law))
    for law in examples():
        yield Check(GROUPS[2], law.title, "std errors", STANDARD_ERRORS, partial(_against_draws, law, seed))


def _against_scipy(law: Law | Dirichlet) -> Array:
    peer = in_scipy(law)
    if isinstance(law, Dirichlet):
        points = law.rvs(20, rng=0)
        return relative_error(law.pdf(points), peer.pdf(points.T))
    x = law.ppf(LEVELS)
    return relative_error([law.pdf(x), law.cdf(x), 1 - law.sf(x), LEVELS], [peer.pdf(x), *[peer.cdf(x)] * 3])


def _against_integral(joint: Law | Dirichlet) -> Array:
    law = joint.marginal(0) if isinstance(joint, Dirichlet) else joint
    x, (nodes, weights) = law.ppf(LEVELS), gauss_legendre(24, panels=4)
    return relative_error(np.diff(law.cdf(x)), np.diff(x) * (weights @ law.pdf(x[:-1] + np.outer(nodes, np.diff(x)))))


def _against_draws(joint: Law | Dirichlet, seed: int) -> Array:
    """The mean and the variance, where their standard errors exist, and always the shares below quantiles."""
    draws = joint.rvs(DRAWS, seed)
    law, draws = (joint.marginal(0), draws[:, 0]) if isinstance(joint, Dirichlet) else (joint, draws)
    mean, var, _, exkurt = law.moments()
    shares = np.array([np.mean(draws <= x) for x in law.ppf(LEVELS)])
    scores = list((shares - LEVELS) / np.sqrt(LEVELS * (1 - LEVELS)))
    if np.isfinite(var):
        scores.append((draws.mean() - mean) / np.sqrt(var))
    if np.isfinite(exkurt):
        scores.append((draws.var() / var - 1) / np.sqrt(exkurt + 2))
    return np.abs(scores).max() * np.sqrt(DRAWS)

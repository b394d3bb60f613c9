"""The Pólya-Gamma law, and the identity that turns a logistic likelihood into a Gaussian one."""

from functools import lru_cache

import numpy as np

from dashboard.controls.common import draw_controls
from dashboard.kit.axes import TOO_EXTREME, Axes, Axis
from dashboard.kit.cards import Chart, Frame, Grid, Page
from dashboard.kit.fields import between
from dashboard.kit.form import Form
from dashboard.kit.layers import band, curve, dots, histogram, strokes
from dashboard.kit.palette import GOLD, TEXT, Ink, ink_of
from dashboard.kit.stops import linear_stops, log_stops
from dashboard.kit.summaries import QuantileSummary, density_axis
from dashboard.kit.words import number, percent
from priors import PolyaGamma
from priors.arrays import Array
from priors.errors import InputError
from priors.identities import logistic
from priors.parameters import NON_NEGATIVE

INK, CUT = ink_of(PolyaGamma(1)), Ink(GOLD)
PSI = Axis("ψ, log odds", -6, 6)
DRAWS = Axis("draws", 8, 1.25e5, log=True)
FEW_DRAWS = 100  # the error axis is sized for these, so that more draws are seen to close the gap
MOST_GAMMAS = 100_000  # for one picture of the cut sum
FORMULAS = (
    r"\frac{e^{a\psi}}{(1+e^\psi)^b} = 2^{-b} e^{\kappa\psi} \, \mathbb{E}\, e^{-\omega\psi^2/2}, "
    r"\quad \kappa = a - \tfrac{b}{2}, \; \omega \sim \mathrm{PG}(b, 0)",
    r"\mathbb{E}\, e^{-t\omega} = \left[\frac{\cosh(c/2)}{\cosh\left(\sqrt{c^2 + 2t}/2\right)}\right]^b, "
    r"\quad \omega \sim \mathrm{PG}(b, c)",
    PolyaGamma.formula.replace("X", r"\omega"),
)
STORY = (
    "A logistic likelihood has no conjugate prior. Polson, Scott and Windle (2013) showed that it is an average of "
    "Gaussians in ψ, each with mean κ/ω and variance 1/ω. Given ω, regression is weighted least squares; given ψ, ω "
    "is PG(b, ψ). Alternating the two is a Gibbs sampler with nothing to tune.",
    "With a = b = 1 the left side is the logistic function. The Monte Carlo side is worst at large |ψ|, where the "
    "average rests on a few rare, small ω. The band is two exact standard errors.",
    "Cutting the Gamma sum looks like an easy sampler, but every term left out is positive, so the draws run low, and "
    "more so as |c| grows. The draws of the exact law here cut nothing.",
)


def show(form: Form, axes: Axes) -> Frame:
    b = form.number("b", "b, trials", 1, log_stops(0.1, 20), between(0.01, 200))
    c = form.parameter(PolyaGamma.c)
    a = form.number("a", "a, successes", 1, linear_stops(0, max(b, 1), 0.25), NON_NEGATIVE)
    n, seed = draw_controls(form, 1000)
    form.section("The Gamma sum")
    terms = None
    if form.toggle("cut", "Cut the sum at K terms"):
        terms = form.whole("terms", "K, terms kept", 2, (*range(1, 11), 15, 20, 30, 50, 100, 200), 1, 1000)

    law = PolyaGamma(b, c)
    draws = law.rvs(n, seed)
    untilted = draws if c == 0 else PolyaGamma(b, 0).rvs(n, seed)
    psi = np.arange(-40, 41) * (PSI.high / 40)
    exact = logistic.likelihood(a, b, psi)
    estimate, error = logistic.likelihood_estimate(a, b, psi, untilted)
    cards = {
        "identity": _identity(axes, a, b, psi, estimate, error),
        "density": _density(axes, law, draws, terms, seed),
        "precision": _precision(n, error.max()),
    }
    extras = {"error": _residuals(axes, n, psi, exact, estimate, error), "laplace": _laplace(axes, law, draws)}
    sentence = f"An average of {n:,} Gaussians in ψ "
    if error.max() < 0.1 * exact.max():
        sentence += f"gives {_left_side(a, b)}, with a standard error of at most {number(error.max(), 2)}."
        sentence += "" if terms else " Four times the draws would halve that."
    else:
        sentence += (
            f"is a poor guide to {_left_side(a, b)}: its standard error reaches {number(error.max(), 2)}, "
            "since at large |ψ| it rests on rare, small ω."
        )
    if terms:
        sentence += (
            f" Cut at K = {terms}, the Gamma sum's mean is {percent(logistic.gamma_sum_bias(c, terms))} too low."
        )
    layout = Grid(["identity density", "identity precision"], "3fr 2fr", "1fr 1fr")
    return Frame(sentence, cards, layout, extras=extras, formulas=FORMULAS, story=STORY, draws={"ω": draws})


def _left_side(a: float, b: float) -> str:
    if a == b == 1:
        return "the logistic function"
    if a <= b and a.is_integer() and b.is_integer():
        return f"the likelihood of {number(a)} in {number(b)}"
    return f"the identity's left side at a = {number(a)} and b = {number(b)}"


def _density(axes: Axes, law: PolyaGamma, draws: Array, terms: int | None, seed: int) -> Chart:
    summary = QuantileSummary(law)
    x = axes.fit("omega", "ω", 0, summary.span()[1])
    grid = summary.grid(x)
    layers = [histogram(draws, x, INK), curve(grid, law.pdf(grid), INK, "exact")]
    if terms:
        cut = logistic.gamma_sum_draws(law.b, law.c, terms, min(draws.size, MOST_GAMMAS // terms), seed)
        layers.insert(0, histogram(cut, x, CUT, f"sum cut at K = {terms}", alpha=0.5))
    return Chart(f"PG({number(law.b)}, {number(law.c)})", x, density_axis(axes, "density", "p(ω)", [summary]), layers)


def _laplace(axes: Axes, law: PolyaGamma, draws: Array) -> Chart:
    t = axes.fit("t", "t", 0, 4 / law.moments().mean)
    grid = t.spaced(100)
    some = t.spaced(21)
    estimate, _ = logistic.laplace_estimate(law, some, draws)
    layers = [
        curve(grid, law.laplace(grid), INK, "exact"),
        dots(some, estimate, TEXT, "Monte Carlo", 6, tips={"t": some, "estimate": estimate}),
    ]
    return Chart("Laplace transform", t, Axis("E exp(−tω)", 0, 1.05), layers)


def _identity(axes: Axes, a: float, b: float, psi: Array, estimate: Array, error: Array) -> Chart:
    exact = logistic.likelihood(a, b, psi)
    bells = [(psi, logistic.gaussian_given(a, b, psi, omega)) for omega in _typical_omegas(b)]
    layers = [
        strokes(bells, TEXT, "given ω", 1, 0.3),
        band(psi, estimate - 2 * error, estimate + 2 * error, INK, "±2 standard errors"),
        curve(psi, exact, INK, "exact", 3),
        curve(psi, estimate, Ink(TEXT.color, "dashed"), "Monte Carlo", 1.5),
    ]
    return Chart("An average of Gaussians", PSI, axes.fit("likelihood", "likelihood", 0, exact.max()), layers)


@lru_cache(256)
def _typical_omegas(b: float) -> Array:
    return PolyaGamma(b, 0).ppf((np.arange(12) + 0.5) / 12)


def _precision(n: int, error: float) -> Chart:
    """The largest standard error over ψ, which is exact, and so falls whatever the seed."""
    counts = DRAWS.spaced(30)
    errors = error * np.sqrt(n / counts)
    layers = [curve(counts, errors, INK, "largest over ψ"), dots(n, error, TEXT, "now", size=12)]
    if not errors[-1] > 0:
        raise InputError(TOO_EXTREME)
    return Chart("The standard error falls", DRAWS, Axis("standard error", errors[-1], errors[0], log=True), layers)


def _residuals(axes: Axes, n: int, psi: Array, exact: Array, estimate: Array, error: Array) -> Chart:
    residual = estimate - exact
    widest = max(np.abs(residual).max(), min(error.max() * (n / FEW_DRAWS) ** 0.5, exact.max()))
    layers = [
        band(psi, -2 * error, 2 * error, INK, "±2 standard errors"),
        curve(psi, residual, TEXT, "residual", 1.5),
    ]
    return Chart("Monte Carlo − exact", PSI, axes.fit("error", "residual", -widest, widest, room=0.05), layers)


PAGE = Page("polya-gamma", "Pólya-Gamma", "How does a logistic likelihood become Gaussian?", show)

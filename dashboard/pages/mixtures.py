"""Draw a variance, then a Normal with it: most shrinkage priors are made this way."""

import math

import numpy as np

from dashboard.controls.common import draw_controls, range_controls
from dashboard.kit.axes import Axes, Axis, Span
from dashboard.kit.cards import Chart, Frame, Grid, Page
from dashboard.kit.fields import LARGEST, SMALLEST, between
from dashboard.kit.form import Form
from dashboard.kit.layers import band, curve, histogram, strokes
from dashboard.kit.palette import GREEN, GUIDE, PURPLE, TEXT, Ink, ink_of
from dashboard.kit.state import Change
from dashboard.kit.stops import linear_stops, log_stops
from dashboard.kit.summaries import QuantileSummary, value_axis
from dashboard.kit.words import law_name, number, percent, rounded
from priors import GIG, Exponential, Gamma, HalfCauchy, InverseGamma, InverseGaussian, Normal, Power, ScaleMixture
from priors.arrays import Array
from priors.parameters import POSITIVE
from priors.scalar import Scalar

#: For each prior on β: its name, and the law of v in words.
PRIORS = {
    "laplace": ("Laplace (LASSO)", "An Exponential variance"),
    "student": ("Student t", "An inverse Gamma variance"),
    "horseshoe": ("Horseshoe", "A Half-Cauchy scale"),
    "normal-gamma": ("Normal-gamma", "A Gamma variance"),
    "nig": ("Normal-inv.-Gaussian", "An Inverse Gaussian variance"),
    "gig": ("Generalised hyperbolic", "A GIG variance"),
}
KEPT = ("draws", "seed", "logy", "beta")  # from one prior to another
SELECTED, REVERSE = Ink(PURPLE), Ink(GREEN, "dashed")
KAPPA, Y = Axis("κ = 1 / (1 + v)", 0, 1), Axis("y", 0, 8)
FORMULAS = (
    r"\beta \mid v \sim N(0, v), \quad p(\beta) = \int_0^\infty N(\beta; 0, v) \, p(v) \, dv",
    r"v \sim \mathrm{Exponential}(\lambda^2/2) \implies p(\beta) = \tfrac{\lambda}{2} e^{-\lambda|\beta|}",
    r"y \mid \beta \sim N(\beta, 1) \implies \mathbb{E}[\beta \mid y, v] = (1 - \kappa) \, y",
    r"v \sim \mathrm{GIG}(p, a, b) \implies v \mid \beta \sim \mathrm{GIG}(p - \tfrac12, a, b + \beta^2)",
)
STORY = (
    "Small variances make the peak at zero and large ones make the tails. Drag across the first plot to select a "
    "range of v, and see which β it produced. The Normal for comparison has v fixed at its median.",
    "κ is the share of an observation that is shrunk away. The Laplace takes a constant amount off every large y. "
    "Power tails leave large y alone, and the horseshoe, named for its κ, also crushes small ones.",
    "A Gibbs sampler needs the reverse step, v given β. For every law of the GIG family that is a GIG again. For the "
    "LASSO it has p = ½, so 1/v is Inverse Gaussian, and that is what its sampler draws.",
)


def show(form: Form, axes: Axes) -> Frame:
    names = {key: name for key, (name, _) in PRIORS.items()}
    kind = form.choice("prior", "Prior", names, then=lambda _: Change(forget=form.all_but(KEPT), refit=True))
    mixture = ScaleMixture(law := _variance(form, kind))
    summary = QuantileSummary(law)
    ink = Ink(ink_of(law).color)
    v_axis = value_axis(axes, "v", "v", [summary], log=True)
    form.section("Select a range of v")
    low, high = range_controls(form, v_axis, rounded(np.clip(summary.quantile[0.75], SMALLEST, LARGEST), 1), math.inf)
    form.section("The reverse step")
    given = form.number("beta", "v given β =", 2, linear_stops(0.1, 6, 0.1), POSITIVE)
    form.note("reverse", _reverse(mixture, given))
    form.section("View")
    logy = form.toggle("logy", "Log density of β")
    n, seed = draw_controls(form, 3000)
    v, beta = mixture.joint_rvs(n, seed)
    chosen = (v > low) & (v <= high)

    y = Y.spaced(33)
    shrunk = mixture.posterior_mean(y)
    normal = summary.median / (1 + summary.median)
    means = [
        strokes([([Y.low, Y.high], [Y.low, Y.high])], Ink(GUIDE.color), "no shrinkage"),
        curve(y, normal * y, GUIDE, "Normal", 2),
        curve(y, shrunk, ink, "exact", 3),
    ]
    cards = {
        "variance": _mixing(axes, mixture, summary, v_axis, ink, (low, high), given),
        "beta": _marginal(axes, mixture, summary, ink, beta, chosen, logy),
        "kappa": _shrinkage(axes, mixture, summary, ink, (low, high)),
        "mean": Chart("Posterior mean of β", Y, Y.named("E[β | y]"), means),
    }
    name, words = PRIORS[kind]
    mass = law.probability(low, high)
    largest = chosen[np.argsort(-np.abs(beta))[: max(n // 20, 2)]]
    sentence = (
        f"{words} gives β the {name.replace('inv.', 'inverse')} prior. "
        f"The selected variances come up {percent(mass) + ' of the time' if mass > 1e-6 else 'almost never'}, "
        f"and they made {largest.sum():,} of the {largest.size:,} largest coefficients drawn."
    )
    layout = Grid(["variance beta", "kappa mean"], rows="1fr 1fr")
    return Frame(sentence, cards, layout, formulas=FORMULAS, story=STORY, draws={"v": v, "β": beta})


def _variance(form: Form, kind: str) -> Scalar:
    def scale(name: str, label: str, default: float = 1) -> float:
        return form.number(name, label, default, log_stops(0.1, 10), between(0.000_001, 1_000_000))

    match kind:
        case "laplace":
            return Exponential(scale("lam", "λ, rate of the Laplace") ** 2 / 2)
        case "student":
            nu = form.number("nu", "ν, degrees of freedom", 3, log_stops(0.5, 100), between(0.1, 1_000_000))
            return InverseGamma(nu / 2, nu / 2)
        case "horseshoe":
            return Power(HalfCauchy(scale("scale", "Scale of √v")), 2)
        case "normal-gamma":
            shape = form.number("shape", "α, shape of v", 0.5, log_stops(0.1, 10), between(0.05, 1_000_000))
            return Gamma(shape, scale("rate", "r, rate of v", 0.5))
        case "nig":
            return InverseGaussian(scale("mu", "μ, mean of v"), scale("lam", "λ, shape of v"))
    return GIG(*map(form.parameter, GIG.parameters))


def _reverse(mixture: ScaleMixture, beta: float) -> str:
    if (law := mixture.variance_given(beta)) is None:
        return "This v is no GIG, and nor is v | β."
    said = f"v | β is {law_name(law)}"
    if law.p == 0.5:
        return f"{said}, so 1/v is Inverse Gaussian({number(np.sqrt(law.a / law.b), 3)}, {number(law.a, 3)})."
    return f"{said}."


def _mixing(
    axes: Axes, mixture: ScaleMixture, summary: QuantileSummary[Scalar], x: Axis, ink: Ink, selected: Span, beta: float
) -> Chart:
    grid = np.union1d(summary.grid(x), np.clip(selected, x.low, x.high))
    prior = summary.height(grid, log=True)
    reverse = grid * mixture.variance_pdf_given(grid, beta)
    inside = (grid >= selected[0]) & (grid <= selected[1])
    layers = [
        band(grid[inside], 0, prior[inside], SELECTED, "selected", 0.45),
        curve(grid, prior, ink, "prior", 3),
        curve(grid, reverse, REVERSE, f"given β = {number(beta)}"),
    ]
    y = axes.fit("mass", "p(log v)", 0, max(prior.max(), reverse.max()))
    return Chart("The variance v", x, y, layers, brush=("from", "to"))


def _marginal(
    axes: Axes, mixture: ScaleMixture, summary: QuantileSummary[Scalar], ink: Ink, beta: Array, chosen: Array, log: bool
) -> Chart:
    reach = 2.2 * math.sqrt(summary.quantile[0.9 if log else 0.75])
    x = axes.fit("beta", "β", -reach, reach, room=0.15)
    half = x.high * np.union1d(np.geomspace(1e-3, 0.1, 14), np.linspace(0.1, 1, 37))
    grid = np.append(-half[::-1], half)
    density = mixture.pdf(grid)
    normal = Normal(0, math.sqrt(summary.median)).pdf(grid)
    top = min(density.max(), 1.25 * np.interp(0.015 * x.high, grid, density))  # the peak, unless it is a pole
    y = axes.fit("density", "p(β)", min(density[0], top / 300) if log else 0, top, log)
    layers = [
        histogram(beta, x, TEXT, alpha=0.16),
        histogram(beta, x, SELECTED, "selected", 0.55, among=chosen),
        curve(grid, normal, GUIDE, "Normal", 2),
        curve(grid, density, ink, "exact", 3),
    ]
    return Chart("The coefficient β", x, y, layers)


def _shrinkage(axes: Axes, mixture: ScaleMixture, summary: QuantileSummary[Scalar], ink: Ink, selected: Span) -> Chart:
    v = np.concatenate([summary.grid(Axis("", 1e-4, 1e4, log=True)), np.maximum(selected, 0)])
    grid = np.union1d(KAPPA.spaced(101), 1 / (1 + v)).clip(1e-4, 1 - 1e-4)
    density = mixture.shrinkage_pdf(grid)
    inside = (grid >= 1 / (1 + max(selected[1], 0))) & (grid <= 1 / (1 + max(selected[0], 0)))
    top = max(density[(grid > 0.02) & (grid < 0.98)].max(), min(density.max(), 3), 1)
    layers = [band(grid[inside], 0, density[inside], SELECTED, "selected", 0.45), curve(grid, density, ink, "exact", 3)]
    return Chart("Shrinkage: 0 keeps y, 1 crushes it", KAPPA, axes.fit("kappa", "p(κ)", 0, top), layers)


PAGE = Page("mixtures", "Mixtures", "How do Normals add up to heavy tails?", show)

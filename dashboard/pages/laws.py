"""Any one law: its density over its draws, its CDF over theirs, and its moments beside theirs."""

import math

import numpy as np

from priors import LAWS, Dirichlet, Law
from priors.arrays import Array
from priors.distribution import Distribution
from priors.numerics.quadrature import weighted_moments

from ..axes import Axes, Axis
from ..beliefs import dirichlet_belief, law_belief
from ..cards import Card, Chart, Frame, Grid, Page, Table
from ..form import Form
from ..layers import band, curve, shape
from ..palette import TEXT, Ink, ink_of
from ..parts import Outline, code_card, density_axis, draw_controls, histogram, range_controls, value_axis
from ..pins import MOST_PINS, pin_controls
from ..stops import round_step
from ..words import moment, number, percent, rounded, subscript

JOBS = {
    "constrain": "Constrain",
    "mix scales": "Mix scales",
    "linearise": "Linearise",
    "simplex": "Simplex",
    "companion": "Companions",
}
EVERY_LAW: list[type[Distribution]] = [*LAWS.values(), Dirichlet]
FAMILIES = [family for job in JOBS for family in EVERY_LAW if family.job == job]
QUANTILES = (0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99)
KEPT_ACROSS_LAWS = {"law", "draws", "seed", "logx", "logy", *(f"pin{i + 1}" for i in range(MOST_PINS))}


def show(form: Form, axes: Axes) -> Frame:
    name = form.choice(
        "law",
        "Law",
        {f.__name__: f.title for f in FAMILIES},
        "TruncatedNormal",
        {f.__name__: JOBS[f.job] for f in FAMILIES},
    )
    if "law" in form.changed:
        form.restart({}, forget=form.given.keys() - KEPT_ACROSS_LAWS - form.changed)
    if name == "Dirichlet":
        alpha = [form.parameter(Dirichlet.alpha, i + 1.0, f"alpha{i}", f"α{subscript(i)}") for i in (1, 2, 3)]
        i = int(form.choice("component", "Share to show", {str(i): f"x{subscript(i)}" for i in (1, 2, 3)}))
        joint, symbol = Dirichlet(alpha), f"x{subscript(i)}"
        law: Law = joint.marginal(i - 1)
        if (fitted := dirichlet_belief(form, joint)) is not None:
            form.restart({f"alpha{j}": rounded(value, 7) for j, value in enumerate(fitted, start=1)})
    else:
        law, symbol = LAWS[name](*map(form.parameter, LAWS[name].parameters)), "x"
        law_belief(form, law)
    pins = pin_controls(form, law)

    form.section("View")
    logx = form.toggle(
        "logx", "Log x", disabled=any(each.support[0] < 0 for each in (law, *(pin.outline.law for pin in pins)))
    )
    logy = form.toggle("logy", "Log density")
    outline = Outline(law, QUANTILES)
    outlines = [outline, *(pin.outline for pin in pins)]
    x = value_axis(axes, "x", symbol, outlines, logx)
    low, high = _interval(form, outline, x)
    n, seed = draw_controls(form, 2000)
    unsorted = joint.rvs(n, seed)[:, i - 1] if name == "Dirichlet" else law.rvs(n, seed)
    draws = np.sort(unsorted)

    ink, grid = ink_of(law), outline.grid(x)
    exact, y = Ink(ink.color), density_axis(axes, "density", f"p({symbol})", outlines, logy)
    grid = np.union1d(grid, np.clip([low, high], x.low, x.high))
    density, inside = law.pdf(grid), (grid >= low) & (grid <= high)
    mass, spread = law.probability(low, high), outline.spread
    interval = f"{number(low, beside=spread)} < {symbol} ≤ {number(high, beside=spread)}"
    density_layers = [
        histogram(draws, x, TEXT, alpha=0.16, support=law.support),
        band(grid[inside], 0, density[inside], exact, "interval"),
        curve(grid, density, exact, "exact"),
    ]
    below, above = law.cdf([low, high])
    cdf_layers = [
        shape([x.low, low, low, high, high, x.low], [below, below, 0, 0, above, above], exact, "interval"),
        curve(*_steps(draws, x), TEXT, "draws", 1.2),
        curve(grid, law.cdf(grid), exact, "exact"),
    ]
    for pin in pins:
        points = pin.outline.grid(x)
        density_layers.append(curve(points, pin.outline.law.pdf(points), pin.ink, pin.label, 2))
        cdf_layers.append(curve(points, pin.outline.law.cdf(points), pin.ink, pin.label, 2))
    family = joint if name == "Dirichlet" else law
    sentence = (
        f"P({interval}) is {percent(mass)} under this {family.title}, "
        f"and {percent(np.mean((draws > low) & (draws <= high)))} of the {n:,} draws fall there."
    )
    cards: dict[str, Card] = {
        "density": Chart("Density over the draws", x, y, density_layers, brush=("from", "to")),
        "cdf": Chart(
            "CDF over the empirical CDF", x, Axis(f"P(X ≤ {symbol})", 0, 1.02), cdf_layers, brush=("from", "to")
        ),
        "moments": _moments(law, draws, spread),
        "quantiles": _quantiles(outline, draws),
    }
    layout = Grid(["density density cdf", "moments quantiles quantiles"], "5fr 1fr 6fr", "1fr auto")
    return Frame(
        sentence,
        cards,
        layout,
        code_card(form, family, "x"),
        [family.formula],
        [family.story],
        {symbol: unsorted},
        Grid(["density cdf", "moments moments"], rows="1fr auto"),
    )


def _interval(form: Form, outline: Outline[Law], x: Axis) -> tuple[float, float]:
    """It starts near the quartiles."""
    left, right = (0, 0.5) if outline.piled else outline.marks[[5, 7]]
    step = round_step(max((right - left) / 10, 1e-28))
    low, high = rounded(math.floor(left / step) * step, 14), rounded(math.ceil(right / step) * step, 14)
    return range_controls(form, x, low, high, "interval")


def _steps(draws: Array, x: Axis) -> tuple[Array, Array]:
    """The empirical CDF of sorted draws, in at most 250 steps."""
    ranks = np.unique(np.linspace(0, draws.size - 1, 250).astype(int))
    return np.array([x.low, *draws[ranks].repeat(2), x.high]), np.append(0, (ranks + 1) / draws.size).repeat(2)


def _moments(law: Law, draws: Array, spread: float) -> Table:
    def row(name: str, mean: Array, var: Array, *shape: Array) -> list[str]:
        # Rounding leaves a symmetric law a mean or skewness of 1e-17, where a reader expects 0.
        mean = 0.0 if abs(mean) < 1e-13 * spread else mean
        return [name, moment(mean, beside=spread), moment(var), *(moment(np.round(value, 11)) for value in shape)]

    sample = weighted_moments(draws, np.ones(draws.size))
    return Table(
        "", ["", "mean", "variance", "skewness", "ex. kurtosis"], [row("exact", *law.moments()), row("draws", *sample)]
    )


def _quantiles(outline: Outline[Law], draws: Array) -> Table:
    spread = outline.spread
    sample = draws[(np.array(QUANTILES) * draws.size).astype(int)]
    rows = [
        [name, *(number(0.0 if outline.lower < 0 and abs(v) < 1e-13 * spread else v, 3, spread) for v in values)]
        for name, values in (("exact", outline.quantiles), ("draws", sample))
    ]
    return Table("", ["quantile", *map(percent, QUANTILES)], rows)


PAGE = Page("laws", "Laws", "What does this law look like, and do its draws agree?", show)

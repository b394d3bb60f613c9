"""Any one law: its density over its draws, its CDF over theirs, and its moments beside theirs."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dashboard.controls.beliefs import dirichlet_belief, law_belief, solve_for, stated
from dashboard.controls.common import alpha_controls, code_card, draw_controls, range_controls
from dashboard.controls.pins import MOST_PINS, Pin, pin_controls
from dashboard.kit.axes import Axes, Axis, Span
from dashboard.kit.cards import Card, Chart, Frame, Grid, Page, Table
from dashboard.kit.form import Form, refit
from dashboard.kit.layers import band, curve, histogram, shape
from dashboard.kit.palette import TEXT, Ink, ink_of
from dashboard.kit.state import Change
from dashboard.kit.stops import round_step
from dashboard.kit.summaries import QuantileSummary, density_axis, value_axis
from dashboard.kit.words import moment, percent, rounded, subscript
from priors import LAWS, Dirichlet, Law
from priors.arrays import Array
from priors.distribution import Distribution
from priors.numerics.quadrature import weighted_moments

CATEGORIES = {
    "constrain": "Constrain",
    "mix scales": "Mix scales",
    "linearise": "Linearise",
    "simplex": "Simplex",
    "companion": "Companions",
}
EVERY_LAW: list[type[Distribution]] = [*LAWS.values(), Dirichlet]
FAMILIES = [family for category in CATEGORIES for family in EVERY_LAW if family.category == category]
QUANTILES = (0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99)
KEPT_ACROSS_LAWS = {"draws", "seed", "logx", "logy", "role", *(f"pin{i + 1}" for i in range(MOST_PINS))}


class Subject(NamedTuple):
    """What is drawn: a scalar law, or one share of a Dirichlet."""

    whole: Distribution
    law: Law
    symbol: str
    draw: Callable[[int, int], Array]


def show(form: Form, axes: Axes) -> Frame:
    whole, law, symbol, draw = _subject(form)
    pins = pin_controls(form, law)
    summary = QuantileSummary(law, QUANTILES)
    summaries = [summary, *(pin.summary for pin in pins)]
    form.section("View")
    logx = form.toggle("logx", "Log x", disabled=any(each.lower < 0 for each in summaries))
    logy = form.toggle("logy", "Log density")
    x = value_axis(axes, "x", symbol, summaries, logx)
    y = density_axis(axes, "density", f"p(log {symbol})" if logx else f"p({symbol})", summaries, logy, logx)
    low, high = _interval(form, summary, x)
    unsorted = draw(*draw_controls(form, 2000))
    draws = np.sort(unsorted)

    cards: dict[str, Card] = {
        **_charts(summary, pins, draws, x, y, (low, high)),
        "moments": _moments(summary, draws),
        "quantiles": _quantiles(summary, draws),
    }
    interval = f"{summary.spell(low, 4)} < {symbol} ≤ {summary.spell(high, 4)}"
    inside = ((draws > low) | (low <= summary.lower)) & (draws <= high)  # a draw may be rounded onto the bound
    sentence = (
        f"P({interval}) is {percent(law.probability(low, high))} under this {whole.title}, "
        f"and {percent(inside.mean())} of the {draws.size:,} draws fall there."
    )
    return Frame(
        sentence,
        cards,
        Grid(["density density cdf", "moments quantiles quantiles"], "10.8fr 1.2fr 12fr", "1fr auto"),
        extras=code_card(form, whole, "x"),
        formulas=[whole.formula],
        story=[whole.story],
        draws={symbol: unsorted},
        projected=Grid(["density cdf", "moments moments"], rows="1fr auto"),
    )


def _subject(form: Form) -> Subject:
    def switch(name: str) -> Change:
        solve = solve_for(form, LAWS[name]) if name in LAWS else {}
        return Change(solve, forget=form.all_but(KEPT_ACROSS_LAWS | stated(form)), refit=True)

    titles = {family.__name__: family.title for family in FAMILIES}
    groups = {family.__name__: CATEGORIES[family.category] for family in FAMILIES}
    name = form.choice("law", "Law", titles, "TruncatedNormal", groups, switch)
    if name in LAWS:
        law = LAWS[name](*map(form.parameter, LAWS[name].parameters))
        law_belief(form, law)
        return Subject(law, law, "x", law.rvs)
    joint = alpha_controls(form, 3)
    i = int(form.choice("component", "Share to show", {str(i): f"x{subscript(i)}" for i in (1, 2, 3)}, then=refit))
    dirichlet_belief(form, joint, lambda alpha: {f"alpha{j + 1}": rounded(value, 7) for j, value in enumerate(alpha)})
    return Subject(joint, joint.marginal(i - 1), f"x{subscript(i)}", lambda n, seed: joint.rvs(n, seed)[:, i - 1])


def _charts(
    summary: QuantileSummary[Law], pins: list[Pin], draws: Array, x: Axis, y: Axis, interval: Span
) -> dict[str, Chart]:
    law, (low, high) = summary.law, interval
    ink = Ink(ink_of(law).color)
    grid = np.union1d(summary.grid(x), np.clip(interval, x.low, x.high))
    density = summary.height(grid, x.log)
    inside = (grid >= low) & (grid <= high)
    below, above = law.cdf(interval)
    densities = [
        histogram(draws, x, TEXT, alpha=0.16, support=law.support),
        band(grid[inside], 0, density[inside], ink, "interval"),
        curve(grid, density, ink, "exact"),
    ]
    cdfs = [
        shape([x.low, low, low, high, high, x.low], [below, below, 0, 0, above, above], ink, "interval"),
        curve(*_steps(draws, x), TEXT, "draws", 1.2),
        curve(grid, law.cdf(grid), ink, "exact"),
    ]
    for pin in pins:
        points = pin.summary.grid(x)
        densities.append(curve(points, pin.summary.height(points, x.log), pin.ink, pin.label, 2))
        cdfs.append(curve(points, pin.summary.law.cdf(points), pin.ink, pin.label, 2))
    chance = Axis(f"P(X ≤ {x.label})", 0, 1.02)
    return {
        "density": Chart("Density over the draws", x, y, densities, brush=("from", "to")),
        "cdf": Chart("CDF over the empirical CDF", x, chance, cdfs, brush=("from", "to")),
    }


def _interval(form: Form, summary: QuantileSummary[Law], x: Axis) -> tuple[float, float]:
    """It starts near the quartiles."""
    left, right = (0, 0.5) if summary.piled else (summary.quantile[0.25], summary.quantile[0.75])
    step = round_step(max((right - left) / 10, 1e-28))
    low, high = rounded(math.floor(left / step) * step, 14), rounded(math.ceil(right / step) * step, 14)
    return range_controls(form, x, low, high, "interval")


def _steps(draws: Array, x: Axis) -> tuple[Array, Array]:
    """The empirical CDF of sorted draws, in at most 250 steps."""
    ranks = np.unique(np.linspace(0, draws.size - 1, 250).astype(int))
    return np.array([x.low, *draws[ranks].repeat(2), x.high]), np.append(0, (ranks + 1) / draws.size).repeat(2)


def _moments(summary: QuantileSummary[Law], draws: Array) -> Table:
    def row(name: str, mean: Array, var: Array, *shape: Array) -> list[str]:
        # Rounding leaves a symmetric law a mean or skewness of 1e-17, where a reader expects 0.
        mean = 0.0 if abs(mean) < 1e-13 * summary.spread else mean
        return [
            name,
            moment(mean, beside=summary.resolution),
            moment(var),
            *(moment(np.round(value, 11)) for value in shape),
        ]

    sample = weighted_moments(draws, np.ones(draws.size))
    rows = [row("exact", *summary.law.moments()), row("draws", *sample)]
    return Table("", ["", "mean", "variance", "skewness", "ex. kurtosis"], rows)


def _quantiles(summary: QuantileSummary[Law], draws: Array) -> Table:
    def row(name: str, values: Array) -> list[str]:
        noise = 1e-13 * summary.spread * (summary.lower < 0)
        return [name, *(summary.spell(0.0 if abs(x) < noise else x) for x in values)]

    sample = draws[(np.array(QUANTILES) * draws.size).astype(int)]
    rows = [row("exact", [summary.quantile[q] for q in QUANTILES]), row("draws", sample)]
    return Table("", ["quantile", *map(percent, QUANTILES)], rows)


PAGE = Page("laws", "Laws", "What does this law look like, and do its draws agree?", show)

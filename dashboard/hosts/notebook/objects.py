"""A law, a posterior or a fit: its curves, and a summary of it."""

from collections.abc import Mapping
from dataclasses import replace
from html import escape
from typing import Any

import numpy as np

from dashboard.kit.axes import Axes, Axis
from dashboard.kit.cards import Chart, Table
from dashboard.kit.layers import Layer, bars, curve, histogram
from dashboard.kit.palette import BLUE, Ink, ink_of
from dashboard.kit.summaries import QuantileSummary, density_axis, value_axis
from dashboard.kit.words import estimate, moment, number, subscript
from dashboard.render.clipping import columns_near
from dashboard.render.layouts import alone, layout, overlays
from dashboard.render.markup import paragraph, table_html
from priors.arrays import Array
from priors.errors import InputError
from priors.gibbs import Chains
from priors.joint import JointLaw
from priors.scalar import Scalar
from priors.supports import CorrelationMatrices

MOST_ROWS, MOST_BARS = 12, 200
SKETCH_WIDTH, SKETCH_HEIGHT = 240, 70


def plot(subject: Scalar | JointLaw | Chains) -> Any:
    """An element for one law. For a joint law or a fit, a layout with one for each quantity."""
    charts = _charts(subject)
    return alone(*charts.values()) if isinstance(subject, Scalar) else layout(overlays(charts).values())


def summary_html(subject: Scalar | JointLaw | Chains) -> str | None:
    """It needs no script, so it also shows wherever the notebook is only read. None for an array of laws."""
    try:
        charts = _charts(subject, MOST_ROWS)
    except InputError:
        return None
    title, table = _fit_summary(subject) if isinstance(subject, Chains) else (repr(subject), _summary(subject))
    return paragraph(title) + "".join(map(_sketch, charts.values())) + table_html(table)


def _charts(subject: Scalar | JointLaw | Chains, most: int | None = None) -> dict[str, Chart]:
    if isinstance(subject, Chains):
        return {name: _draws_chart(name, draws) for name, draws in list(_coefficients(subject).items())[:most]}
    charts = {symbol: _law_chart(symbol, law) for symbol, law in list(_laws(subject).items())[:most]}
    if isinstance(subject.support, CorrelationMatrices):
        return {symbol: replace(chart, x=Axis(symbol, -1, 1)) for symbol, chart in charts.items()}
    return charts


def _laws(subject: Scalar | JointLaw) -> Mapping[str, Scalar]:
    laws = {"x": subject} if isinstance(subject, Scalar) else subject.marginals()
    if any(np.ndim(law.ppf(0)) for law in laws.values()):
        raise InputError("plot: it takes one law, with no array of parameters")
    return laws


def _coefficients(fit: Chains) -> dict[str, Array]:
    return {f"β{subscript(j)}": draws.ravel() for j, draws in enumerate(np.moveaxis(fit.beta, -1, 0))}


def _law_chart(symbol: str, law: Scalar) -> Chart:
    axes = Axes({})
    ink = Ink(ink_of(law).color)
    if law.discrete:
        low, high = law.ppf([0.001, 0.999])
        edges = np.unique(np.linspace(low - 1, high, MOST_BARS + 1).round())
        masses = law.probability(edges[:-1], edges[1:]) / np.diff(edges)
        x, y = Axis(symbol, low - 1, high + 1), axes.fit("y", f"P({symbol})", 0, masses.max())
        return Chart("", x, y, [bars(edges[:-1] + 0.6, edges[1:] + 0.4, 0, masses, ink, alpha=0.8)])
    with np.errstate(all="ignore"):
        summary = QuantileSummary(law)
        x, y = value_axis(axes, "x", symbol, [summary]), density_axis(axes, "y", f"p({symbol})", [summary])
        grid = summary.grid(x)
        return Chart("", x, y, [curve(grid, law.pdf(grid), ink)])


def _draws_chart(symbol: str, draws: Array) -> Chart:
    axes = Axes({})
    low, high = np.quantile(draws, [0.002, 0.998])
    x = axes.fit("x", symbol, low, high, room=0.05)
    counted = histogram(draws, x, Ink(BLUE), "")
    middles = (counted.data["left"] + counted.data["right"]) / 2
    heights = counted.data["top"]
    return Chart("", x, axes.fit("y", "density", 0, heights.max()), [counted, curve(middles, heights, Ink(BLUE))])


def _summary(subject: Scalar | JointLaw) -> Table:
    rows = []
    for symbol, law in list(_laws(subject).items())[:MOST_ROWS]:
        low, median, high = law.ppf([0.025, 0.5, 0.975])
        beside = (high - low) / 3
        values = [moment(law.mean(), 3, beside), moment(law.std(), 3)]
        rows.append([symbol, *values, *(number(x, 3, beside) for x in (low, median, high))])
    return Table("", ["", "mean", "sd", "2.5%", "median", "97.5%"], rows)


def _fit_summary(fit: Chains) -> tuple[str, Table]:
    chains, draws, p = fit.beta.shape
    shown = zip(list(_coefficients(fit).items())[:MOST_ROWS], fit.ess, fit.rhat, strict=False)
    rows = [
        [name, estimate(beta.mean(), beta.std()), number(np.round(ess), 9), f"{rhat:.3f}"]
        for (name, beta), ess, rhat in shown
    ]
    title = f"{chains} × {draws:,} draws of {p} coefficients. Moves: {', '.join(fit.moves)}."
    if p > MOST_ROWS:
        title += f" These are the first {MOST_ROWS}."
    return title, Table("", ["", "mean ± sd", "effective draws", "R-hat"], rows)


def _sketch(chart: Chart) -> str:
    """A small SVG of a chart's curves and bars."""
    marks = "".join(_mark(chart, layer) for layer in chart.layers)
    span = chart.x.high - chart.x.low
    ticks = [(0, "start", number(chart.x.low, 3, span)), (50, "middle", chart.x.label)]
    ticks.append((100, "end", number(chart.x.high, 3, span)))
    words = "".join(f"<text x='{x}%' y='98%' text-anchor='{side}'>{escape(text)}</text>" for x, side, text in ticks)
    floor = f"<path d='M0 {SKETCH_HEIGHT}H{SKETCH_WIDTH}' stroke='gray'/>"
    return (
        f"<svg width='{SKETCH_WIDTH}' height='{SKETCH_HEIGHT + 18}' style='margin-right: 1.5em' font-size='12' "
        f"fill='currentColor' role='img'>{marks}{floor}{words}</svg>"
    )


def _mark(chart: Chart, layer: Layer) -> str:
    data = dict(columns_near(chart, layer))
    if layer.style.kind == "bars":
        x = np.ravel([data["left"], data["left"], data["right"], data["right"]], "F")
        y = np.ravel([data["bottom"], data["top"], data["top"], data["bottom"]], "F")
        paint = f"fill='{layer.style.color}' opacity='{layer.style.alpha}'"
    else:
        x, y = data["x"], data["y"]
        paint = f"fill='none' stroke='{layer.style.color}' stroke-width='2'"
    across = (x - chart.x.low) / (chart.x.high - chart.x.low) * SKETCH_WIDTH
    down = (1 - y / chart.y.high) * SKETCH_HEIGHT
    return f"<polyline points='{' '.join(f'{a:.1f},{b:.1f}' for a, b in zip(across, down, strict=True))}' {paint}/>"

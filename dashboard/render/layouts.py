"""Charts as HoloViews objects that hold their data."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import holoviews as hv
import numpy as np

from dashboard.kit.axes import Axis
from dashboard.kit.cards import Chart
from dashboard.kit.layers import Layer

from .clipping import HORIZONTAL, columns_near
from .elements import element, overlay
from .legends import LEGEND_STYLE, show_legend
from .marks import show_marks
from .text import as_text

WIDTH, HEIGHT, COLUMNS = 360, 260, 2  # of a plot's frame, in pixels
ROW = 20  # pixels for each named row


def overlays(charts: Mapping[str, Chart], live: bool = False) -> dict[str, Any]:
    """One for each chart. Those with an equal axis share its dimension, which is what links them.

    `live` ones can replace each other in a figure on show, whatever their labels.
    """
    across = _dimensions("x", (chart.x for chart in charts.values()))
    up = _dimensions("y", (chart.y for chart in charts.values()))
    return {name: _overlay(chart, across[chart.x], up[chart.y], live) for name, chart in charts.items()}


def alone(chart: Chart) -> Any:
    """The element of a chart with one layer. Laid over another, it lends its ranges and does not impose them."""
    (layer,) = chart.layers
    x, y = (
        hv.Dimension(name, label=axis.label, range=(axis.low, axis.high))
        for name, axis in (("x", chart.x), ("y", chart.y))
    )
    return element(_drawable(chart, layer), x, y).opts(
        frame_width=WIDTH, frame_height=HEIGHT, show_grid=True, show_legend=True, tools=["hover"], backend="bokeh"
    )


def layout(plots: Iterable[Any]) -> Any:
    return hv.Layout(list(plots)).cols(COLUMNS)


def _dimensions(name: str, axes: Iterable[Axis]) -> dict[Axis, Any]:
    """HoloViews links dimensions by their labels, so axes that differ need labels that do."""
    dimensions = {}
    seen = Counter[str]()
    for axis in dict.fromkeys(axes):
        label = as_text(axis.label) or f"{name} position"
        seen[label] += 1
        dimensions[axis] = hv.Dimension(name, label=label if seen[label] == 1 else f"{label} ({seen[label]})")
    return dimensions


def _overlay(chart: Chart, x: Any, y: Any, live: bool) -> Any:
    layers = [_drawable(chart, layer) for layer in chart.layers]
    hooks = [lambda drawn, _: show_marks(chart, drawn.state)]
    if live:
        layers = [replace(layer, label="") for layer in layers]
        hooks.append(lambda drawn, _: show_legend(chart, drawn.state))
    plot = overlay(layers, x, y)
    tips = [("", "$name"), (as_text(chart.x.label), "@x"), (as_text(chart.y.label), "@y")]
    for layer, part in zip(chart.layers, plot, strict=True):
        hover = {"hover_tooltips": tips} if layer.style.kind == "curve" and layer.label else {}
        part.opts(framewise=True, backend="bokeh", **hover)
    return plot.opts(
        title=as_text(chart.title).replace("{", "{{").replace("}", "}}"),
        xlabel=as_text(chart.x.label),
        ylabel=as_text(chart.y.label),
        xlim=(chart.x.low, chart.x.high),
        ylim=(chart.y.low, chart.y.high),
        logx=chart.x.log,
        logy=chart.y.log,
        xaxis="bottom" if chart.x.ticks else None,
        yaxis="left" if chart.y.ticks else None,
        framewise=True,
        show_legend=not live,
        legend_position="bottom",
        legend_opts=LEGEND_STYLE,
        frame_width=round(HEIGHT * chart.aspect) if chart.aspect else WIDTH,
        frame_height=max(HEIGHT, ROW * len(chart.y.marks)),
        hooks=hooks,
        backend="bokeh",
    )


def _drawable(chart: Chart, layer: Layer) -> Layer:
    """Every value is kept as it is, unless no axis of that kind could place it."""
    data = {}
    for name, near in columns_near(chart, layer):
        values = layer.data[name]
        log = (chart.x if name in HORIZONTAL else chart.y).log
        data[name] = np.where(np.isinf(values) | (log & (values <= 0)), near, values)
    return replace(layer, data=data)

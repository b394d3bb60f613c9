"""The one mapping from a chart's layers to HoloViews elements."""

from collections.abc import Sequence
from typing import Any

import holoviews as hv
import holoviews.plotting.bokeh

from dashboard.kit.layers import Layer

from .text import as_text, printable


def overlay(layers: Sequence[Layer], x: Any, y: Any) -> Any:
    """`x` and `y` are HoloViews dimensions."""
    return hv.Overlay([element(layer, x, y) for layer in layers]).opts(show_grid=True, backend="bokeh")


def label_of(layer: Layer) -> str:
    """A layer with no points has no legend entry."""
    return as_text(layer.label) if next(iter(layer.data.values())).size else ""


def element(layer: Layer, x: Any, y: Any) -> Any:
    style = layer.style
    columns = tuple(layer.data.values())
    label = label_of(layer)
    paint = {"color": style.color, "alpha": style.alpha, "show_legend": bool(label), "backend": "bokeh"}
    match style.kind:
        case "curve" | "strokes":
            return hv.Curve(columns, x, y, label=label).opts(line_width=style.size, line_dash=style.dash, **paint)
        case "shape":
            outlines = [columns] if columns[0].size else []
            return hv.Polygons(outlines, [x, y], label=label).opts(line_color=None, **paint)
        case "bars":
            corners = tuple(layer.data[side] for side in ("left", "bottom", "right", "top"))
            return hv.Rectangles(corners, [x, y, "x end", "y end"], label=label).opts(line_color=None, **paint)
        case "labels":
            words = hv.Labels((*columns, [printable(text) for text in layer.text]), [x, y], "text")
            return words.opts(text_color=style.color, text_align=style.align, text_font_size="13px", backend="bokeh")
    tips = [f"tip{i}" for i in range(len(style.tips))]
    if style.kind == "squares":
        points = hv.Points(columns, [x, y], [*tips, "size"], label=label).opts(
            marker="square", size="size", line_color=None, **paint
        )
    else:
        points = hv.Points(columns, [x, y], tips, label=label).opts(size=style.size, line_color=None, **paint)
    if tips:
        points.opts(
            hover_tooltips=[(name, f"@{tip}") for name, tip in zip(style.tips, tips, strict=True)], backend="bokeh"
        )
    return points

"""Empty Bokeh figures, one for each kind of axes, for a script to pour layers into.

Rendering takes a tenth of a second, and pouring a few milliseconds. So each is rendered once, for all visitors.
"""

import json
import threading
from functools import cache
from typing import NamedTuple

import holoviews as hv
import numpy as np
from bokeh.document import Document
from bokeh.embed import json_item
from bokeh.models import BoxSelectTool, CustomJSHover, CustomJSTickFormatter, HoverTool, NoOverlap, Range1d
from bokeh.models.annotations import Legend, LegendItem, Title

from dashboard.kit.cards import Chart
from dashboard.kit.layers import Layer, Style

from .elements import overlay
from .marks import give_marks

#: One layer of each kind.
PATTERNS = [Style(kind, "black", size=1) for kind in ("curve", "shape", "bars", "labels", "dots", "squares")]
RENDERING = threading.Lock()  # HoloViews keeps its options in one table for all threads
#: Bokeh's own formatter writes 0.0025 as 2.500e-3, and 0 as 0.000e+0. One axis keeps to one notation.
SHORT_TICK = """
const value = Number(tick.toPrecision(14)), size = Math.max(...ticks.map(Math.abs))
const text = value && (size < 1e-3 || size >= 1e6) ? value.toExponential() : String(value)
return text.replace("e+", "e").replaceAll("-", "−")
"""
#: Bokeh's own would give 1006.77 as 1.007e+3, however narrow the axes.
TIP = """
const span = Math.min(x.end - x.start, y.end - y.start)
const digits = Math.min(4 + Math.max(0, Math.ceil(Math.log10(Math.abs(value) / span))), 16)
return String(Number(value.toPrecision(digits))).replace("-", "−")
"""


class Structure(NamedTuple):
    log: tuple[bool, bool]
    ticks: tuple[bool, bool]
    brush: bool
    marks: tuple[bool, bool]
    columns: int


def structure_of(chart: Chart) -> Structure:
    x, y = chart.x, chart.y
    marks = bool(x.marks), bool(y.marks)
    return Structure((x.log, y.log), (x.ticks, y.ticks), bool(chart.brush), marks, len(chart.columns))


@cache
def figure_json(structure: Structure, export: str = "") -> str:
    """A Bokeh document that draws nothing. Its `tags` hold patterns for renderers. `export` is "png" or "svg"."""
    with RENDERING:
        return _rendered(structure, export)


def _rendered(structure: Structure, export: str) -> str:
    plot = overlay([_placeholder(style) for style in PATTERNS], hv.Dimension("x"), hv.Dimension("y"))
    for element in plot:
        element.opts(default_tools=[], backend="bokeh")
    plot.opts(
        logx=structure.log[0],
        logy=structure.log[1],
        xlim=(1, 2),
        ylim=(1, 2),
        responsive=True,
        show_legend=False,
        toolbar=None,
        default_tools=[],
        backend="bokeh",
    )
    # Given no document of its own, HoloViews would tie the plot to one that outlives it.
    figure = hv.renderer("bokeh").get_plot(plot, doc=Document()).state
    # Without a GPU, WebGL doubles the time to paint.
    figure.update(output_backend="canvas", title=None, background_fill_color=None, border_fill_color=None)
    figure.update(
        x_range=Range1d(start=1, end=2), y_range=Range1d(start=1, end=2), outline_line_color=None, min_border=8
    )
    for axis, grid, ticks in zip(
        (figure.xaxis, figure.yaxis), (figure.xgrid, figure.ygrid), structure.ticks, strict=True
    ):
        axis.visible = grid.visible = ticks
        axis.minor_tick_line_color = None
        axis.axis_label_text_font_style = "normal"
        axis.major_label_policy = NoOverlap()
        axis.ticker.desired_num_ticks = 5
    for axis, log in zip((figure.xaxis, figure.yaxis), structure.log, strict=True):
        if not log:
            axis.formatter = CustomJSTickFormatter(code=SHORT_TICK)
    give_marks(figure, *structure.marks, structure.columns)
    tip = CustomJSHover(code=TIP, args={"x": figure.x_range, "y": figure.y_range})
    patterns = {style.kind: renderer for style, renderer in zip(PATTERNS, figure.renderers, strict=True)}
    patterns |= {"strokes": patterns["curve"], "hover": HoverTool(), "tip": tip, "entry": LegendItem(label=" ")}
    figure.renderers[0].visible = False
    figure.update(renderers=figure.renderers[:1], tags=list(patterns.items()))  # Bokeh warns of a plot with none
    if export:
        figure.update(output_backend=export.replace("png", "canvas"), title=Title(text=" ", text_font_size="16px"))
        figure.update(background_fill_color="white", border_fill_color="white", min_border=16)
        figure.add_layout(Legend(ncols=4, location="left", border_line_color=None, spacing=10), "above")
        figure.add_layout(Title(text=" ", text_font_size="12px", text_font_style="normal", standoff=8), "below")
    elif structure.brush:
        figure.add_tools(brush := BoxSelectTool(dimensions="width", renderers=[]))
        figure.toolbar.active_drag = brush
    return json.dumps(json_item(figure))


def _placeholder(style: Style) -> Layer:
    """Two points, so that the figure has a renderer for the layer, and takes no column for a constant."""
    columns = ("left", "right", "bottom", "top") if style.kind == "bars" else ("x", "y")
    sizes = ("size",) if style.kind == "squares" else ()
    return Layer(style, dict.fromkeys((*columns, *sizes), np.array([1.0, 2.0])), text=["", ""])

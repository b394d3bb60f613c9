"""Axes whose ticks are given, and the columns of text that stand level with a chart's rows."""

from typing import Any

from bokeh.models import AllLabels, FixedTicker, LinearAxis

from dashboard.kit.cards import Chart

from .text import as_text


def give_marks(figure: Any, across: bool, rows: bool, columns: int) -> None:
    """Prepare a Bokeh figure for them. As axes, the columns are measured and laid out by Bokeh."""
    if across:
        figure.xaxis.ticker = figure.xgrid.ticker = FixedTicker()
    if rows:
        for _ in range(columns - len(figure.right)):
            figure.add_layout(LinearAxis(), "right")
        figure.ygrid.visible = False
        for axis in figure.yaxis:
            axis.update(name="rows", ticker=FixedTicker(), major_label_policy=AllLabels(), major_label_standoff=6)
            axis.update(axis_line_color=None, major_tick_line_color=None)


def show_marks(chart: Chart, figure: Any) -> None:
    """What static/figure.js does in the served page."""
    give_marks(figure, bool(chart.x.marks), bool(chart.y.marks), len(chart.columns))
    places = [place for place, _ in chart.y.marks]
    beside = (list(zip(places, column, strict=True)) for column in chart.columns)
    for axis, marks in zip((*figure.xaxis, *figure.yaxis), (chart.x.marks, chart.y.marks, *beside), strict=True):
        if marks:
            axis.ticker.ticks = [float(place) for place, _ in marks]
            axis.major_label_overrides = {float(place): as_text(text) for place, text in marks}

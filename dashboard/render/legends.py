"""A legend that follows its chart. HoloViews knows a layer by its label, so a new label would be a new layer."""

from typing import Any

from bokeh.models.annotations import Legend, LegendItem

from dashboard.kit.cards import Chart

from .elements import label_of

#: Below the plot, where it hides no curve.
LEGEND_STYLE: dict[str, Any] = {
    "label_text_font_size": "11px",
    "location": "top_left",
    "orientation": "vertical",
    "border_line_color": None,
    "spacing": 0,
    "padding": 0,
    "margin": 2,
}


def show_legend(chart: Chart, figure: Any) -> None:
    """On a Bokeh figure that was rendered without labels. Each renderer also takes its layer's as a name."""
    entries: dict[str, list[Any]] = {}
    for layer, renderer in zip(chart.layers, figure.renderers, strict=True):
        renderer.name = label_of(layer)
        if renderer.name:
            entries.setdefault(renderer.name, []).append(renderer)
    if not figure.legend:
        figure.add_layout(Legend(click_policy="mute", **LEGEND_STYLE), "below")
    figure.legend[0].items = [LegendItem(label={"value": label}, renderers=each) for label, each in entries.items()]

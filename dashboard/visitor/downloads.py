"""What a visitor can download: a chart as a picture, and its numbers or the page's draws as CSV."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from dashboard.kit.cards import Chart, Report
from dashboard.kit.layers import Layer
from dashboard.kit.palette import GUIDE

from .picture import Picture

MARKS = {
    "curve": "curve",
    "strokes": "lines",
    "shape": "edge of the shaded area",
    "bars": "bars",
    "dots": "marked point",
    "squares": "marked point",
}


class Download(NamedTuple):
    name: str
    #: The text of a CSV file, or what to draw.
    content: str | Chart | Report
    #: What a picture is of.
    caption: str = ""


def prepare(picture: Picture, card: str, kind: str) -> Download | None:
    """`kind` is png, svg, csv or draws."""
    page, frame = picture.page.name, picture.frame
    if not isinstance(chart := frame.every_card.get(card), Chart):
        return None
    if kind == "draws":
        columns = {name: column.tolist() for name, column in frame.draws.items()}
        return Download(f"{page}-draws.csv", _columns_csv(columns))
    if kind == "csv":
        return Download(f"{page}-{card}.csv", _chart_csv(chart))
    caption = f"{picture.frame.sentence} {'; '.join(picture.settings_in_words().values())}."
    return Download(f"{page}-{card}.{kind}", chart, caption)


def _chart_csv(chart: Chart) -> str:
    """One row for each point, in long form. Curves are not clipped to the axes."""
    if chart.numbers:
        return _columns_csv(chart.numbers())
    series = [_series(chart, layer) for layer in chart.layers if layer.label or not _is_guide(layer)]
    head = list(dict.fromkeys(name for columns in series if columns["series"] for name in columns))
    rows = (
        [columns[name][i] if name in columns else "" for name in head]
        for columns in series
        for i in range(len(columns["series"]))
    )
    return _csv(head, rows)


def _columns_csv(columns: Mapping[str, Sequence[object]]) -> str:
    return _csv(list(columns), zip(*columns.values(), strict=True))


def _is_guide(layer: Layer) -> bool:
    return layer.style.kind == "labels" or (layer.style.kind == "strokes" and layer.style.color == GUIDE.color)


def _series(chart: Chart, layer: Layer) -> dict[str, list[object]]:
    """A layer's columns, under the names of the axes. One with no legend is named for its fellow of that colour."""
    x, y = chart.x.label or "across", chart.y.label or "up"
    headings = {"x": x, "y": y, "left": x, "top": y, "right": f"{x}, end of the bar", "bottom": f"{y}, foot of the bar"}
    headings |= {f"tip{i}": tip for i, tip in enumerate(layer.style.tips)}
    drawn = ~np.isnan(next(iter(layer.data.values())))
    fellow = next((each.label for each in chart.layers if each.label and each.style.color == layer.style.color), "")
    name = layer.label or f"{fellow or chart.title}, {MARKS[layer.style.kind]}"
    columns = {heading: layer.data[key][drawn].tolist() for key, heading in headings.items() if key in layer.data}
    return {"series": [name] * int(drawn.sum()), **columns}


def _csv(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    out = io.StringIO()
    csv.writer(out).writerows([_inert(cell) for cell in row] for row in (head, *rows))
    return "\ufeff" + out.getvalue()  # the mark tells spreadsheets that τ is UTF-8


def _inert(cell: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe, which keeps it text."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell

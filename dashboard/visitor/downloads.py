"""What a visitor can download: a chart as a picture, and its numbers or the page's draws as CSV."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from dashboard.kit.cards import Chart, Frame, Report


class Download(NamedTuple):
    name: str
    #: The text of a CSV file, or what to draw.
    content: str | Chart | Report


def prepare(page: str, frame: Frame, card: str, kind: str) -> Download | None:
    """`kind` is png, svg, csv or draws."""
    if not isinstance(chart := frame.every_card.get(card), Chart):
        return None
    if kind == "draws":
        columns = {name: column.tolist() for name, column in frame.draws.items()}
        return Download(f"{page}-draws.csv", _columns_csv(columns))
    return Download(f"{page}-{card}.{kind}", _chart_csv(chart) if kind == "csv" else chart)


def _chart_csv(chart: Chart) -> str:
    """One row per point, in long form. Bars fill the two last columns too; curves are not clipped to the axes."""
    if chart.numbers:
        return _columns_csv(chart.numbers())
    return _csv(["series", chart.x.label or "x", chart.y.label or "y", "x end", "y start", "label"], _points(chart))


def _columns_csv(columns: Mapping[str, Sequence[object]]) -> str:
    return _csv(list(columns), zip(*columns.values(), strict=True))


def _points(chart: Chart) -> Iterator[Sequence[object]]:
    for i, layer in enumerate(chart.layers, start=1):
        names = ("left", "top", "right", "bottom") if layer.style.kind == "bars" else ("x", "y")
        for j, point in enumerate(np.transpose([layer.data[name] for name in names]).tolist()):
            if not np.isnan(point[0]):
                padding = [""] * (4 - len(point))
                yield [layer.label or f"{layer.style.kind} {i}", *point, *padding, layer.text[j] if layer.text else ""]


def _csv(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    out = io.StringIO()
    csv.writer(out).writerows([_inert(cell) for cell in row] for row in (head, *rows))
    return "\ufeff" + out.getvalue()  # the mark tells spreadsheets that τ is UTF-8


def _inert(cell: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe, which keeps it text."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell

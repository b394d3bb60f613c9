"""Turn a visit into the message that updates its browser, sending only what has changed.

The view is one flat mapping, which static/app.js mirrors. All arrays travel in a single buffer.
"""

import json
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from dashboard.kit.axes import Axis
from dashboard.kit.cards import Card, Chart, Report
from dashboard.kit.stops import Stops
from dashboard.kit.words import to_text
from dashboard.render.clipping import columns_near
from dashboard.render.markup import report_html
from dashboard.render.templates import figure_json, formulas_json, structure_of
from dashboard.render.text import as_text, printable
from dashboard.visitor.downloads import Download
from dashboard.visitor.events import NO_CONTROL
from dashboard.visitor.jobs import progress
from dashboard.visitor.lessons import is_as_set, words_of
from dashboard.visitor.visit import Visit
from priors.tables.reader import MOST_BYTES


class Wire:
    def __init__(self) -> None:
        self.sent: dict[str, Any] = {}

    def encode(self, visit: Visit) -> dict[str, Any]:
        view = dict(_view(visit))
        changed = {key: value for key, value in view.items() if key not in self.sent or self.sent[key] != value}
        arrays = {key: changed.pop(key) for key in list(changed) if isinstance(changed[key], bytes)}
        head = {
            "changed": changed,
            "arrays": {key: len(data) // 8 for key, data in arrays.items()},
            "file": visit.download and _file(visit.download),
            "removed": list(self.sent.keys() - view.keys()),
        }
        self.sent = view
        return {"head": json.dumps(head, default=_described), "numbers": b"".join(arrays.values())}


def _file(download: Download) -> dict[str, Any]:
    name, content = download
    match content:
        case Chart():
            kind = name.rpartition(".")[2]
            return {"name": name, "format": kind, "chart": _to_draw(content, kind)}
        case Report():
            return {"name": name, "html": report_html(content), "charts": [_to_draw(c, "svg") for c in content.charts]}
    return {"name": name, "text": content}


def _to_draw(chart: Chart, kind: str) -> dict[str, Any]:
    """All that the browser needs to make a picture of it. JSON has null for the NaN that parts two strokes."""
    data = [
        {column: np.where(np.isnan(values), np.array(None), values).tolist() for column, values in near}
        for near in (columns_near(chart, layer) for layer in chart.layers)
    ]
    return {"figure": figure_json(structure_of(chart), export=kind), "spec": _chart(chart), "data": data}


def _view(visit: Visit) -> Iterator[tuple[str, Any]]:
    picture = visit.picture
    page, state, form, _, frame = picture
    yield "page", {"name": page.name, "question": page.question, "tab": page.tab}
    yield from {"formulas": formulas_json(tuple(frame.formulas)), "story": frame.story}.items()
    presenting = visit.settings.get("present") == "yes"
    grid = frame.projected if presenting and frame.projected else frame.grid
    cards = {name: card for name, card in frame.cards.items() if grid.holds(name)}
    yield "grid", grid._asdict() | {"draws": bool(frame.draws), "cards": list(cards), "extras": list(frame.extras)}
    yield "lesson", _lesson(visit)
    yield "sentence", frame.sentence
    yield "notice", state.errors.get(NO_CONTROL, visit.notice)
    yield "link", visit.link
    yield "kept", visit.keepsakes
    yield "settings", dict(visit.settings)
    yield "values", picture.values
    yield "errors", dict(state.errors)
    yield "job", progress(picture)
    yield "playing", state.playing
    yield "limit", MOST_BYTES
    yield "controls", list(form.controls)
    for name, control in form.controls.items():
        yield f"control/{name}", control | {"stops": _spelt(control.get("stops", ()))}
    for name, card in {**cards, **frame.extras}.items():
        yield from _card(name, card)


def _lesson(visit: Visit) -> dict[str, Any] | None:
    if visit.place is None:
        return None
    step = visit.lesson[visit.place]
    steps = len(visit.lesson) // 2
    changed = "" if is_as_set(step, visit.picture) else " (controls since changed)"
    return {
        "heading": f"{step.step} of {steps} · {'Notice' if step.revealed else 'Predict'}{changed}: ",
        "words": words_of(step, visit.picture),
        "first": visit.place == 0,
        "last": visit.place == len(visit.lesson) - 1,
    }


def _card(name: str, card: Card) -> Iterator[tuple[str, Any]]:
    if not isinstance(card, Chart):
        yield f"card/{name}", card
        return
    yield f"card/{name}", _chart(card)
    yield f"figure/{name}", figure_json(structure_of(card))
    for i, layer in enumerate(card.layers):
        for column, values in columns_near(card, layer):
            yield f"data/{name}/{i}/{column}", values.tobytes()


def _chart(chart: Chart) -> dict[str, Any]:
    layers = [
        {
            "kind": layer.style.kind,
            "ink": layer.style[1:3],
            "alpha": layer.style.alpha,
            "size": layer.style.size,
            "columns": list(layer.data),
            "label": as_text(layer.label) if next(iter(layer.data.values())).size else "",
            "text": [printable(text) for text in layer.text],
        }
        for layer in chart.layers
    ]
    return {
        "kind": "Chart",
        "title": as_text(chart.title),
        "x": _axis(chart.x),
        "y": _axis(chart.y),
        "layers": layers,
        "columns": [[as_text(text) for text in column] for column in chart.columns],
        "aspect": chart.aspect,
        "brush": chart.brush,
        "legend": chart.legend,
    }


def _axis(axis: Axis) -> dict[str, Any]:
    marks = [(float(place), as_text(text)) for place, text in axis.marks]
    return vars(axis) | {"label": as_text(axis.label), "marks": marks}


def _described(part: object) -> dict[str, Any]:
    """A table, a card of code or a cell, for JSON."""
    return {"kind": type(part).__name__, **vars(part)}


@lru_cache(256)
def _spelt(stops: Stops) -> str:
    return " ".join(map(to_text, stops))

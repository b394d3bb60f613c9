"""Turn a visit into the message that updates its browser, sending only what has changed.

The view is one flat mapping, which static/app.js mirrors. All arrays travel in a single buffer.
"""

import json
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from dashboard.kit.axes import Axis
from dashboard.kit.cards import Card, Chart
from dashboard.kit.stops import Stops
from dashboard.kit.words import to_text
from dashboard.render.clipping import columns_near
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
        return {"head": json.dumps(head), "numbers": b"".join(arrays.values())}


def _file(download: Download) -> dict[str, str]:
    """The browser draws a picture itself, from the data that it holds."""
    name, card, kind, content = download
    if isinstance(content, str):
        return {"name": name, "text": content}
    return {"name": name, "card": card, "format": kind, "figure": figure_json(structure_of(content), export=kind)}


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
        yield f"card/{name}", {"kind": type(card).__name__, **vars(card)}
        return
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
        for layer in card.layers
    ]
    spec = {"kind": "Chart", "title": as_text(card.title), "x": _axis(card.x), "y": _axis(card.y), "layers": layers}
    yield f"card/{name}", spec | {"aspect": card.aspect, "brush": card.brush, "legend": card.legend}
    yield f"figure/{name}", figure_json(structure_of(card))
    for i, layer in enumerate(card.layers):
        for column, values in columns_near(card, layer):
            yield f"data/{name}/{i}/{column}", values.tobytes()


def _axis(axis: Axis) -> dict[str, Any]:
    return vars(axis) | {"label": as_text(axis.label)}


@lru_cache(256)
def _spelt(stops: Stops) -> str:
    return " ".join(map(to_text, stops))

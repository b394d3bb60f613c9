"""Turn a visit into the message that updates its browser, sending only what has changed.

The view is one flat mapping, which static/app.js mirrors. All arrays travel in a single buffer.
"""

import json
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from dashboard.kit.axes import Axis
from dashboard.kit.cards import Card, Chart
from dashboard.kit.form import TICK
from dashboard.kit.stops import Stops
from dashboard.kit.words import to_text
from dashboard.render.figures import figure_json, formulas_json, structure_of
from dashboard.visitor.downloads import Download
from dashboard.visitor.lessons import is_as_set, words_of
from dashboard.visitor.visit import Visit
from priors.arrays import Array
from priors.tables.reader import MOST_BYTES

HORIZONTAL, VERTICAL = ("x", "left", "right"), ("y", "bottom", "top")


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
    state = visit.state
    frame, form = state.frame, state.form
    yield "page", {"name": state.page.name, "question": state.page.question, "tab": state.page.tab}
    yield from {"formulas": formulas_json(tuple(frame.formulas)), "story": frame.story}.items()
    presenting = visit.settings.get("present") == "yes"
    grid = frame.projected if presenting and frame.projected else frame.grid
    cards = {name: card for name, card in frame.cards.items() if grid.holds(name)}
    yield "grid", grid._asdict() | {"draws": bool(frame.draws), "cards": list(cards), "extras": list(frame.extras)}
    yield "lesson", _lesson(visit)
    yield from {"sentence": frame.sentence, "link": visit.link, "notice": visit.notice}.items()
    yield from {"settings": dict(visit.settings), "values": form.texts, "errors": state.errors}.items()
    yield "job", None if frame.progress is None or TICK in state.errors else [frame.progress, frame.pause_ms]
    yield "limit", MOST_BYTES
    yield "controls", [control["name"] for control in form.controls]
    for control in form.controls:
        yield f"control/{control['name']}", control | {"stops": _spelt(control.get("stops", ()))}
    for name, card in {**cards, **frame.extras}.items():
        yield from _card(name, card)


def _lesson(visit: Visit) -> dict[str, Any] | None:
    if visit.place is None:
        return None
    beat, steps = visit.lesson[visit.place], len(visit.lesson) // 2
    changed = "" if is_as_set(beat, visit.state) else " (controls since changed)"
    return {
        "heading": f"{beat.step} of {steps} · {'Notice' if beat.revealed else 'Predict'}{changed}: ",
        "words": words_of(beat, visit.state),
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
            "label": layer.label if next(iter(layer.data.values())).size else "",
            "text": layer.text,
        }
        for layer in card.layers
    ]
    axes = {"x": vars(card.x), "y": vars(card.y)}
    yield f"card/{name}", vars(card) | {"kind": "Chart", "layers": layers, "numbers": None} | axes
    yield f"figure/{name}", figure_json(structure_of(card))
    for i, layer in enumerate(card.layers):
        for column, values in layer.data.items():
            axis = card.x if column in HORIZONTAL else card.y if column in VERTICAL else None
            yield f"data/{name}/{i}/{column}", (_near(axis, values) if axis else values).tobytes()


def _near(axis: Axis, values: Array) -> Array:
    """Pull far points in to just off the plot: infinities and log 0 would vanish, and long dashes crawl."""
    if axis.log:
        reach = min(axis.high / axis.low, 1e8)
        return np.minimum(np.maximum(values, axis.low / reach), axis.high * reach)
    return np.minimum(np.maximum(values, 2 * axis.low - axis.high), 2 * axis.high - axis.low)


@lru_cache(256)
def _spelt(stops: Stops) -> str:
    return " ".join(map(to_text, stops))

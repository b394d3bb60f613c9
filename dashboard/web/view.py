"""A picture as one flat mapping, which static/app.js mirrors. An array is its bytes."""

from collections.abc import Iterator
from functools import lru_cache
from textwrap import wrap
from typing import Any

import numpy as np

from dashboard.kit.axes import Axis
from dashboard.kit.cards import Card, Chart
from dashboard.kit.stops import Stops
from dashboard.kit.words import to_text
from dashboard.render.clipping import columns_near
from dashboard.render.templates import figure_json, structure_of
from dashboard.render.text import as_text, printable
from dashboard.visitor.lesson_text import filled
from dashboard.visitor.lessons import Lesson
from dashboard.visitor.picture import Picture

CAPTION_WIDTH = 120  # characters


def view_of(picture: Picture) -> dict[str, Any]:
    page, state, form, _, frame = picture
    view = {
        "page": {"name": page.name, "question": page.question, "tab": page.tab},
        "formulas": frame.formulas,
        "story": frame.story,
        "layouts": {
            "plain": frame.grid,
            "projected": frame.projected or frame.grid,
            "main": frame.main,
            "cards": list(frame.cards),
            "extras": list(frame.extras),
        },
        "draws": bool(frame.draws),
        "sentence": frame.sentence,
        "values": picture.values,
        "errors": dict(state.errors),
        "controls": list(form.controls),
    }
    for name, control in form.controls.items():
        view[f"control/{name}"] = control | {"stops": _spelt(control.get("stops", ()))}
    for name, card in frame.every_card.items():
        view.update(_card(name, card))
    return view


def lesson_view(lesson: Lesson, place: int, picture: Picture) -> dict[str, Any]:
    step = lesson.steps[place]
    changed = "" if step.is_as_set(picture) else " (controls since changed)"
    return {
        "heading": f"{step.step} of {len(lesson.steps) // 2} · {'Notice' if step.revealed else 'Predict'}{changed}: ",
        "words": filled(step.words, picture),
        "place": place,
        "first": place == 0,
        "last": place == len(lesson.steps) - 1,
        "plot": step.plot,
        "name": lesson.name,
    }


def drawing(chart: Chart, kind: str, caption: str = "") -> dict[str, Any]:
    """All that the browser needs to make a picture of it. JSON has null for the NaN that parts two strokes."""
    data = [
        {column: np.where(np.isnan(values), np.array(None), values).tolist() for column, values in near}
        for near in (columns_near(chart, layer) for layer in chart.layers)
    ]
    figure = figure_json(structure_of(chart), export=kind)
    return {"figure": figure, "spec": _chart(chart), "data": data, "caption": wrap(as_text(caption), CAPTION_WIDTH)}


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
            "tips": [as_text(tip) for tip in layer.style.tips],
            "align": layer.style.align,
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


def described(part: object) -> dict[str, Any]:
    """A table, a card of code or a cell, for JSON."""
    return {"kind": type(part).__name__, **vars(part)}


@lru_cache(256)
def _spelt(stops: Stops) -> str:
    return " ".join(map(to_text, stops))

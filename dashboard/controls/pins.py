"""Curves kept for comparison. A pin is stored as text, such as GIG(1.5,2,1), so it travels in links."""

import re
from functools import lru_cache
from typing import NamedTuple

from dashboard.kit.fields import checked_number
from dashboard.kit.form import Form
from dashboard.kit.palette import CYCLE, Ink, ink_of
from dashboard.kit.state import Change
from dashboard.kit.summaries import QuantileSummary
from dashboard.kit.words import law_name, to_text
from priors import LAWS, Law
from priors.errors import InputError

MOST_PINS = 5
DASHES = ("dashed", "dotted", "dashdot", "dotdash", "dashed")


class Pin(NamedTuple):
    summary: QuantileSummary[Law]
    ink: Ink
    label: str


def pin_controls(form: Form, current: Law) -> list[Pin]:
    form.section("Compare")
    slots = [f"pin{i}" for i in range(1, MOST_PINS + 1)]
    pinned = {slot: form.read(slot, "", _read_pin) for slot in slots if form.state.texts.get(slot)}
    text = _write_pin(current)
    vacant = [slot for slot in slots if slot not in pinned]
    label = "Pin this curve" if vacant else f"{MOST_PINS} pinned: remove one first"
    repeated = any(form.texts[slot] == text for slot in pinned)
    form.button("pin", label, Change(dict.fromkeys(vacant[:1], text)), disabled=repeated or not vacant)
    pins = []
    free = [color for color in CYCLE if color != ink_of(current).color]
    for slot, summary in pinned.items():
        name = law_name(summary.law)
        form.button(f"un{slot}", f"✕ {name}", Change(forget=[slot]))
        # A pin keeps its family's ink while that colour is free. Only the current curve is solid.
        color, dash = ink_of(summary.law)
        if color not in free or dash == "solid":
            color = color if color in free else free[-1]
            dash = DASHES[slots.index(slot)]
        free.remove(color)
        pins.append(Pin(summary, Ink(color, dash), name))
    return pins


def _write_pin(law: Law) -> str:
    return f"{type(law).__name__}({','.join(map(to_text, law.values.values()))})"


@lru_cache(256)
def _read_pin(text: str) -> QuantileSummary[Law]:
    match = re.fullmatch(r"(\w+)\((.*)\)", text)
    if not (match and match[1] in LAWS and len(match[2].split(",")) == len(LAWS[match[1]].parameters)):
        raise InputError("a pin is a law with all its parameters, such as HalfStudentT(2.5,3)")
    pairs = zip(match[2].split(","), LAWS[match[1]].parameters, strict=True)
    law = LAWS[match[1]](*(checked_number(value, parameter.name, parameter.domain) for value, parameter in pairs))
    return QuantileSummary(law)

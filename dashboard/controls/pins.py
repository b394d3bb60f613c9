"""Curves kept for comparison. A pin is stored as text, so it travels in links.

GIG(1.5,2,1) and Truncated(Normal(0,1),0,inf) are pins. Gamma(1,1):precision-sd was made on that scale.
"""

from functools import lru_cache
from typing import NamedTuple

from dashboard.controls.notation import NotALaw, law_label, read_law, write_law
from dashboard.kit.form import Form
from dashboard.kit.palette import CYCLE, Ink, ink_of
from dashboard.kit.state import Change
from dashboard.kit.summaries import SCALE_KEYS, QuantileSummary, drawn_part, summary_on
from priors.derived.scales import SCALES, Scale
from priors.distribution import Distribution
from priors.errors import InputError
from priors.joint import JointLaw
from priors.scalar import Scalar

MOST_PINS = 5
SLOTS = [f"pin{i}" for i in range(1, MOST_PINS + 1)]
DASHES = ("dashed", "dotted", "dashdot", "dotdash", "dashed")


class Pin(NamedTuple):
    summary: QuantileSummary[Scalar]
    ink: Ink
    label: str


def pin_controls(form: Form, current: Distribution | Scalar, scale: Scale | None = None) -> list[Pin]:
    """`scale` is the one on which the current law is shown. A pin made on no scale follows it."""
    form.section("Compare")
    pinned = {
        slot: form.read(slot, "", lambda text: _read_pin(text, scale)) for slot in SLOTS if form.state.texts.get(slot)
    }
    label = "Pin this curve" if len(pinned) < MOST_PINS else f"{MOST_PINS} pinned: remove one first"
    pin_button(form, "pin", label, write_pin(current, scale))
    pins = []
    free = list(CYCLE)
    for slot, (summary, name) in pinned.items():
        form.button(f"un{slot}", f"✕ {name}", Change(forget=[slot]))
        # A pin has its family's ink, unless an earlier one took it. Only the current curve is solid.
        color, dash = ink_of(summary.law)
        if color not in free or dash == "solid":
            color = color if color in free else free[-1]
            dash = DASHES[SLOTS.index(slot)]
        free.remove(color)
        pins.append(Pin(summary, Ink(color, dash), name))
    return pins


def pin_button(form: Form, name: str, label: str, text: str) -> None:
    """It is disabled once that text is pinned, or while there is no room."""
    held = [form.state.texts.get(slot, "") for slot in SLOTS]
    vacant = [slot for slot, each in zip(SLOTS, held, strict=True) if not each]
    form.button(name, label, Change(dict.fromkeys(vacant[:1], text)), disabled=text in held or not vacant)


def write_pin(law: Distribution | Scalar, scale: Scale | None = None) -> str:
    """A joint law is pinned as its first component, or under its own name if all components are alike."""
    if isinstance(law, JointLaw) and len(law.marginals()) > 1:
        law = law.marginal(0)
    return write_law(law) + "".join(f":{key}" for key, each in SCALE_KEYS.items() if each == scale)


@lru_cache(256)
def _read_pin(text: str, scale: Scale | None) -> tuple[QuantileSummary[Scalar], str]:
    """Its summary on the scale that it is shown on, and its label."""
    call, _, key = text.partition(":")
    try:
        whole = read_law(call)
    except NotALaw as error:
        raise InputError(f"a pin is {error}") from None
    law = drawn_part(whole)
    label = law_label(whole)
    if key:
        if key not in SCALE_KEYS:
            raise InputError(f"a pin's scale must be one of {', '.join(SCALE_KEYS)}")
        own = SCALE_KEYS[key]
        wanted = scale.shown if scale else own.shown
        shown = next((each for each in SCALES if (each.given, each.shown) == (own.given, wanted)), own)
        if scale and own.given == wanted:
            return summary_on(law, None), f"{label} on the {own.given}"
        return summary_on(law, shown), label if shown == scale else f"{label} on the {own.given}, as {shown.shown}"
    if scale and not scale.suits(law):
        return summary_on(law, None), f"{label}, as it is"
    return summary_on(law, scale), label

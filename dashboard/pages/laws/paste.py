"""The box for a line or a whole model, and a row for each prior that it holds."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from dashboard.controls.notation import read_law, write_law
from dashboard.controls.pins import pin_button, write_pin
from dashboard.kit.axes import Axis
from dashboard.kit.cards import Table
from dashboard.kit.cells import Cell, Prose, Sketch, Slot
from dashboard.kit.fields import one_of
from dashboard.kit.form import Form
from dashboard.kit.palette import Ink, ink_of
from dashboard.kit.state import Change
from dashboard.kit.summaries import QuantileSummary, drawn_part
from dashboard.kit.words import law_name
from priors.distribution import Distribution
from priors.errors import InputError
from priors.joint import JointLaw
from priors.reading import LIBRARIES, AmbiguousLibrary, Prior, read_model
from priors.scalar import Scalar
from priors.snippets.brms import ROLES

from .facts import Facts
from .shading import Shading
from .subject import EXAMPLES, FIRST_LAW, afresh, settings_of

HINT = "sigma ~ student_t(3, 0, 2.5)"
MOST_PRIORS, MOST_UNREAD = 60, 30  # that are listed


class Found(NamedTuple):
    prior: Prior
    sketch: Cell
    words: str
    pin: str


class Pasted(NamedTuple):
    title: str
    notes: Sequence[str] = ()
    found: Sequence[Found] = ()
    #: A sentence for each line that was not read.
    unread: Sequence[str] = ()
    #: Those that would each read the text differently.
    libraries: Sequence[str] = ()


def paste_controls(form: Form, on_sliders: Callable[[], Distribution | Scalar]) -> Table | None:
    """The first prior read goes onto the sliders at once, unless they hold something of the visitor's own."""

    def follow(new_text: str, new_library: str) -> Change:
        replaceable = [EXAMPLES[FIRST_LAW], *(each.prior.law for each in pasted.found)]
        first = _read(new_text, new_library).found[:1] if on_sliders() in replaceable else ()
        return _onto_sliders(form, first[0].prior) if first and _is_in_range(first[0].prior.law) else Change()

    def choose(chosen: str) -> Change:
        change = follow(text, chosen)
        return replace(change, values={**change.values, "library": chosen})

    pasted = Pasted("")
    form.section("Paste a prior, or a model", aside=True)
    text = form.text("paste", "Stan, brms, PyMC, JAGS and more", HINT, then=lambda new: follow(new, library))
    library = ""
    if "library" in form.state.texts:
        library = form.read("library", "", lambda name: one_of(name, "library", LIBRARIES))
    if not text.strip():
        return None
    pasted = form.cached(("pasted", text, library), partial(_read, text, library))
    for each in pasted.libraries:
        form.button(f"as-{each}", f"Read as {each}", partial(choose, each), disabled=each == library)
    rows: list[list[Cell]] = []
    with form.in_table():
        for i, (prior, sketch, words, pin) in enumerate(pasted.found, 1):
            form.button(f"show{i}", "Show", partial(_onto_sliders, form, prior))
            pin_button(form, f"keep{i}", "Pin", pin)
            rows.append([sketch, Slot(f"show{i}"), Slot(f"keep{i}"), Prose(words)])
    rows += [["not read", "", "", Prose(words)] for words in pasted.unread]
    return Table(pasted.title, [""] * 4, rows, notes=pasted.notes)


def _onto_sliders(form: Form, prior: Prior) -> Change:
    role = {"role": prior.role} if prior.role in ROLES else {}
    return afresh(form, {**settings_of(prior.law), **role})


def _is_in_range(law: Distribution | Scalar) -> bool:
    """Whether the controls take its numbers. If not, the text must still be listed."""
    try:
        if isinstance(law, Scalar):
            read_law(write_law(law))
    except InputError:
        return False
    return True


def _read(text: str, library: str) -> Pasted:
    """The visitor's choice of library counts only where the text leaves it open."""
    libraries: tuple[str, ...] = ()
    try:
        reading = read_model(text)
    except AmbiguousLibrary as doubt:
        libraries = tuple(doubt.libraries)
        if library not in libraries:
            return Pasted("Which library is this for? Choose under the box.", [str(doubt)], libraries=libraries)
        reading = read_model(text, library)
    except InputError as error:  # the text stays in its box, to be shortened
        return Pasted("This text was not read", [str(error)])
    count = len(reading.priors)
    title = f"{count or 'No'} prior{'' if count == 1 else 's'} found"
    if count and reading.library:
        title += f", read as {reading.library}"
    if reading.unread:
        title += f"; {len(reading.unread)} not read"
    notes = []
    if count > MOST_PRIORS:
        notes.append(f"The first {MOST_PRIORS} are listed. The next is on line {reading.priors[MOST_PRIORS].line}.")
    unread = [str(each) for each in reading.unread[:MOST_UNREAD]]
    if lines := dict.fromkeys(str(each.line) for each in reading.unread[MOST_UNREAD:]):
        unread.append(f"Also lines {', '.join(lines)}.")
    return Pasted(title, notes, [_found(prior) for prior in reading.priors[:MOST_PRIORS]], unread, libraries)


def _found(prior: Prior) -> Found:
    summary = QuantileSummary(drawn_part(prior.law))
    named = "it"
    if isinstance(prior.law, JointLaw):
        named = "each entry" if len(prior.law.marginals()) == 1 else "its first component"
    words = f"{prior.name}: {law_name(prior.law)} {Facts(summary, Shading()).statement(named)} {prior.note}"
    return Found(prior, _sketch(summary), words.strip(), write_pin(prior.law))


def _sketch(summary: QuantileSummary[Scalar]) -> Cell:
    low, high = summary.span()
    if not (np.isfinite(high - low) and low < high):
        return ""
    x = Axis("", low, high)
    points = summary.grid(x).clip(low, high)
    heights = np.nan_to_num(summary.height(points) / summary.peak()).clip(0, 1)
    shares = np.round((points - low) / (high - low), 3)
    return Sketch(shares.tolist(), np.round(heights, 2).tolist(), Ink(ink_of(summary.law).color))

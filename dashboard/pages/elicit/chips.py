"""The grid of chips. When the grid changes they keep their values, and move to the columns that hold those."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from dashboard.kit.fields import MOST_CHIPS, checked_chips
from dashboard.kit.form import Form
from dashboard.kit.state import Change
from dashboard.kit.words import from_text, number, to_text
from priors.elicitation.experts import Chips, Question
from priors.elicitation.judgements import bin_edges

from .question import MOST_BINS, stated

CHIPS = "chips"
#: Holds the chips as they were placed, with their grid, so that moves to and fro do not blur them. It is in no link.
PLACED = "#placed"
#: The controls that decide the grid. Bounds may also change while another method is on show.
GRID = ("lower", "upper", "method", "bins", "from", "to")
EXAMPLE_CHIPS = "0,2,7,6,3,1,1,0,0,0"


def chips_control(form: Form, question: Question, example: bool) -> Chips | None:
    low, high = question.grid
    usable = _is_range(low, high)
    width = (high - low) / question.bins
    edges = [number(edge, 3, width) for edge in bin_edges(question.bins, low, high)] if usable else []
    placed = _read_placed(form.state.texts.get(PLACED, ""))
    moved = placed.moved(question.bins, low, high, MOST_CHIPS) if placed and usable else placed
    default = counts_text(moved) if moved else EXAMPLE_CHIPS if example else ""
    counts = form.chips(CHIPS, "Stack chips where you expect it to be", default, edges, MOST_BINS)
    while len(counts) > question.bins and not counts[-1]:
        counts.pop()
    counts += [0] * (question.bins - len(counts))
    chips = Chips(tuple(counts), low, high)
    if usable and len(counts) == question.bins:
        _follow_grid(form, placed if placed and chips == moved else chips)
    elif placed and not usable:
        _follow_grid(form, placed)
    return chips if math.isfinite(high - low) else None


def moved_note(form: Form, question: Question, chips: Chips) -> None:
    """Until the chips are touched, or the grid is as it was."""
    placed = _read_placed(form.state.texts.get(PLACED, ""))
    if not (placed and any(placed.counts) and placed != chips and _is_range(chips.low, chips.high)):
        return
    if chips != placed.moved(question.bins, chips.low, chips.high, MOST_CHIPS):
        return
    grid = f"{len(placed.counts)} columns from {number(placed.low, 15)} to {stated(question, placed.high)}"
    sentences = [f"The chips were placed in {grid}, and have moved with their values."]
    if placed.reach_beyond(chips.low, chips.high):
        sentences.append("Those beyond this grid are at its end.")
    if sum(chips.counts) < sum(placed.counts):
        sentences.append(f"There are fewer, since a column holds {MOST_CHIPS}.")
    form.note("moved", " ".join(sentences))


def counts_text(chips: Chips) -> str:
    return ",".join(map(str, chips.counts))


def _follow_grid(form: Form, placed: Chips) -> None:
    """A change of the grid forgets the counts, whose default is then these chips on the new grid."""

    def react(usual: Callable[[str], Change] | None, text: str) -> Change:
        kept = f"{counts_text(placed)} {to_text(placed.low)} {to_text(placed.high)}"
        return replace(usual(text) if usual else Change(), values={PLACED: kept}, forget=[CHIPS])

    for name in GRID:
        form.reactions[name] = partial(react, form.reactions.get(name))


def _read_placed(text: str) -> Chips | None:
    with suppress(ValueError):
        counts, low, high = text.split()
        chips = Chips(tuple(checked_chips(counts, MOST_BINS)), from_text(low), from_text(high))
        if chips.counts and _is_range(chips.low, chips.high):
            return chips
    return None


def _is_range(low: float, high: float) -> bool:
    return math.isfinite(high - low) and low < high

"""From a sheet and the user's choices to studies: which columns, which kind of table, and which rows."""

import itertools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..errors import InputError
from . import arm_rows, headings
from .arms import arm_names
from .choices import Choices
from .compounds import with_parts
from .estimates import Effects
from .faults import Flag, Question, Trouble
from .outcomes import ALL, Outcome, chosen_outcome, outcome_in, outcomes_of
from .pools import find_repeats, find_summaries
from .roles import guess_columns
from .rows import Rows
from .sheet import Sheet
from .sources import likeliest_kind, read_source
from .studies import LeftOut, Studies


@dataclass(frozen=True, eq=False, kw_only=True)
class Reading(Rows):
    """Every row as it was read, before any is left out."""

    #: A key of `KINDS`.
    kind: str = "estimates"
    #: The outcomes on offer, and the one that `sheet` is cut to.
    outcomes: Sequence[str] = ()
    outcome: str | None = None
    effects: Effects | None = None
    arms: tuple[str, str] = ("", "")
    notes: Sequence[str] = field(default_factory=list)

    def studies(self, left_out: Collection[int], confirmed: Collection[int] = ()) -> Studies:
        """Both are sets of indices."""
        kept = self.kept(left_out, confirmed)
        effects = self.effects
        assert effects is not None
        for index in np.flatnonzero(kept & np.isnan(effects.y.values + effects.se.values))[:1]:
            raise InputError(f"{self.describe(index)}. It has no effect to use, so leave it out")
        if np.count_nonzero(kept) < 2:
            raise InputError("A meta-analysis needs at least two rows")
        reasons = {i: self.flags[i].reason if i in self.flags else "by choice" for i in sorted(left_out)}
        return Studies(
            effects.y.values[kept],
            effects.se.values[kept],
            list(itertools.compress(self.labels, kept.tolist())),
            effects.measure,
            effects.log_ratio,
            *self.arms,
            columns={role: values[kept] for role, values in effects.values.items()},
            headings={role: self.sheet.names[self.columns[role]] for role in effects.values},
            left_out=[LeftOut(int(self.sheet.row_numbers[i]), self.labels[i], why) for i, why in reasons.items()],
            notes=self.notes,
        )


def read_rows(sheet: Sheet, choices: Choices) -> Reading:
    """What cannot be settled comes back as the reading's `question`, with the guesses so far."""
    outcomes = outcomes_of(sheet)
    reading = Reading(sheet=sheet, columns={}, outcomes=list(outcomes))
    try:
        name = chosen_outcome(outcomes, choices.outcome)
        sheet = with_parts(sheet if name == ALL else sheet.rows_at(outcomes[name]))
        reading = replace(reading, sheet=sheet, outcome=name)
        if choices.compares_arms and (paired := arm_rows.side_by_side(sheet)) is not sheet:
            sheet = paired
            reading = replace(reading, sheet=sheet, notes=[arm_rows.NOTE])
        chosen = choices.columns_in(sheet)
        columns = _columns(sheet, chosen)
        labels = _labels(sheet, columns.get("label"), with_years="label" not in chosen)
        kind = choices.kind or likeliest_kind(columns, chosen, choices.measure)
        reading = replace(reading, columns=columns, kind=kind, labels=labels)
        with np.errstate(all="ignore"):  # a row at fault gives NaN, and is named
            return _with_effects(reading, choices, outcome_in(sheet))
    except Question as question:
        return replace(reading, question=question.with_traceback(None))


def _columns(sheet: Sheet, chosen: Mapping[str, int | None]) -> dict[str, int]:
    """The choices, with guesses for the roles and the columns that they leave free."""
    given = {role: i for role, i in chosen.items() if i is not None}
    with np.errstate(all="ignore"):
        guessed = guess_columns(sheet, given)
    ousted = set(chosen)
    if given.keys() & {"se", "variance", "lower", "upper"}:
        ousted |= {"se", "variance"}
    for arm in "12":
        if f"failures{arm}" in given or f"n{arm}" in given:
            ousted |= {f"failures{arm}", f"n{arm}"}
    taken = {i for role, i in given.items() if role != "label"}
    return {role: i for role, i in guessed.items() if role not in ousted and i not in taken} | given


def _labels(sheet: Sheet, column: int | None, with_years: bool) -> list[str]:
    labels = [""] * len(sheet) if column is None else sheet.texts(column)
    years = sheet.named(headings.YEAR)
    if column is not None and with_years and years and column not in sheet.numeric and len(set(labels)) < len(labels):
        pairs = zip(labels, sheet.texts(years[0]), strict=True)
        labels = [
            label if not label or year in label or not year.isdigit() else f"{label} {year}" for label, year in pairs
        ]
    if "" not in labels and b"\n" not in sheet.packed[column or 0]:
        return labels
    numbers = sheet.row_numbers.tolist()
    return [" ".join(label.split()) or f"row {number}" for label, number in zip(labels, numbers, strict=True)]


def _with_effects(reading: Reading, choices: Choices, outcome: Outcome) -> Reading:
    sheet = reading.sheet
    source = read_source(sheet, reading.kind, reading.columns, choices, outcome.measure)
    effects = source.effects
    flags = find_repeats(sheet, reading.labels) | source.flags
    for index in np.flatnonzero(np.isnan(effects.y.values + effects.se.values)).tolist():
        if index not in flags or flags[index].trouble == Trouble.DOUBTFUL:
            flags[index] = Flag(Trouble.INCOMPLETE, "it is incomplete, since its numbers give no standard error")
    if not sheet.has_header and [cells[0] for cells in sheet.samples if cells] in (["0", "1"], ["0", "1", "2"]):
        flags[0] = Flag(Trouble.LIKE_A_SUMMARY, "it may be pandas' numbering of the columns")
    flags |= find_summaries(reading.labels, effects.y, effects.se, source.sums, outcome.summaries + outcome.repeats)
    flags |= dict.fromkeys(outcome.summaries, Flag(Trouble.SUMMARY, "it is RevMan's summary of other rows"))
    flags |= dict.fromkeys(outcome.repeats, Flag(Trouble.SUMMARY, "it repeats a study for a subgroup"))

    arms = ("", "")
    if source.arms:
        first, second = source.arms
        named = outcome.arms and (outcome.arms if first < second else outcome.arms[::-1])
        arms = named or arm_names(sheet, first, second)
    notes = [*reading.notes, *effects.notes]
    if reading.outcome != ALL:
        notes = [f"The outcome is “{reading.outcome}”.", *notes]
    elif reading.outcomes:
        notes = [f"The rows of {len(reading.outcomes) - 1} outcomes are taken together.", *notes]
    return replace(
        reading, kind=source.kind, columns=source.columns, effects=effects, flags=flags, arms=arms, notes=notes
    )

"""From a sheet and the user's choices to a regression's design."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..gibbs.data import COUNT
from . import headings, variables
from .agreement import mostly
from .design import Design, standardised
from .faults import Cells, Flag, Question, Trouble
from .pools import adds_up, labelled_summaries
from .rows import Rows
from .sheet import LOOK_AHEAD, Sheet
from .variables import Variable

MOST_PREDICTORS = 50
MOST_LEVELS_UNASKED = 20


@dataclass(frozen=True)
class Terms:
    """What a user has said. The rest is guessed."""

    #: Pairs of "response", "trials" or "failures" and its column, or None for no column at all.
    columns: tuple[tuple[str, int | None], ...] = ()
    #: Pairs of a column and whether it is a predictor.
    ticks: tuple[tuple[int, bool], ...] = ()
    #: Columns of numbers that stand for categories.
    coded: tuple[int, ...] = ()
    #: Of a response's two values, the place of the one that counts as 1.
    event: int = 1
    decimal: str = ""


@dataclass(frozen=True, eq=False, kw_only=True)
class RegressionReading(Rows):
    """It keeps no numbers, which can take several times the room of their file."""

    terms: Terms
    predictors: Sequence[int]
    #: The categories of each column that has any, the reference first.
    levels: Mapping[int, Sequence[str]]

    def design(self, left_out: Collection[int], confirmed: Collection[int] = ()) -> Design:
        """Both are sets of indices."""
        kept = self.kept(left_out, confirmed)
        if np.count_nonzero(kept) < 2:
            raise InputError("A regression needs at least two rows")
        cells = Cells(self.sheet, self.terms.decimal)
        outcome, trials = _outcome(cells, self.columns)
        y = outcome.values[kept]
        if np.isnan(y + (trials[kept] if isinstance(trials, np.ndarray) else 0)).any():
            raise InputError("A row without a response cannot be used, so leave it out")
        name = self.sheet.names[self.columns["response"]][:24]
        if outcome.levels:
            event = min(self.terms.event, len(outcome.levels) - 1)
            y = (y == event).astype(float)
            if (outcome.levels, event) != (["0", "1"], 1):
                name = _indicator(name, outcome.levels[event])

        X = np.ones((y.size, 1 + _width(self.predictors, self.levels)), order="F")
        names: list[str] = []
        for column in self.predictors:
            values, levels = variables.predictor(cells, column, column in self.terms.coded)
            values = values[kept]
            if np.isnan(values).any():
                raise InputError(f"A row without “{self.sheet.names[column][:40]}” cannot be used, so leave it out")
            # A category may have gone with the rows that were left out.
            places = np.unique(values).astype(int) if levels else ()
            for place in places[1:] if len(places) > 1 else [None]:
                heading = self.sheet.names[column][:24]
                names.append(heading if place is None else _indicator(heading, levels[place]))
                X[:, len(names)] = values if place is None else values == place
        each = trials[kept] if isinstance(trials, np.ndarray) else trials
        return standardised(X[:, : 1 + len(names)], y, each, names, name)


def read_regression(sheet: Sheet, terms: Terms) -> RegressionReading:
    """What cannot be settled comes back as the reading's `question`."""
    with np.errstate(all="ignore"):  # a row at fault gives NaN, and is named
        columns, restated = _columns(sheet, dict(terms.columns))
        ticks = dict(terms.ticks)
        free = [i for i in range(len(sheet.names)) if i not in columns.values() and sheet.samples[i]]
        predictors = [i for i in free if ticks.get(i, i not in restated and _is_likely_predictor(sheet, i))]
        reading = RegressionReading(sheet=sheet, columns=columns, terms=terms, predictors=predictors, levels={})
        try:
            return _checked(reading)
        except Question as question:
            return replace(reading, question=question.with_traceback(None))


def _indicator(heading: str, level: str) -> str:
    return f"{heading[:14]} = {level[:16]}"


def _width(predictors: Sequence[int], levels: Mapping[int, Sequence[str]]) -> int:
    return sum(max(len(levels.get(i, ())) - 1, 1) for i in predictors)


def _columns(sheet: Sheet, chosen: Mapping[str, int | None]) -> tuple[dict[str, int], list[int]]:
    """The response, and its trials or failures; and other columns that only restate those."""
    responses = sheet.named(headings.RESPONSE) if sheet.is_named else [len(sheet.names) - 1]
    responses = [i for i in responses if i not in sheet.named("status")] or responses
    response = chosen.get("response", responses[0] if len(responses) == 1 else None)
    given = {role: i for role, i in {**chosen, "response": response}.items() if i is not None}
    if response not in sheet.numeric:
        return given, []
    top = sheet.rows_at(range(min(len(sheet), LOOK_AHEAD)))
    others = {i: top.parsed(i, counts=True).values for i in sheet.numeric}
    y = others.pop(response)
    guessed = {} if given.keys() - {"response"} else _guess_trials(sheet, y, others)
    columns = {role: i for role, i in guessed.items() if role not in chosen} | given
    counts = [others[i] + (y if role == "failures" else 0) for role, i in columns.items() if i in others]
    echoes = [echo for n in counts for echo in ((n, 0), (n - y, 0), (y / n, 0.0051), (100 * y / n, 0.51))]
    return columns, [i for i, x in others.items() if any(_are_equal(x, *echo) for echo in echoes)]


def _guess_trials(sheet: Sheet, y: Array, others: Mapping[int, Array]) -> dict[str, int]:
    if trials := [i for i in sheet.named(headings.TRIALS) if i in others]:
        return {"trials": trials[0]}
    # Beside an outcome of 0 or 1, a column called n is as likely to be a predictor.
    if np.any(y % 1 > 0) or not np.any(y > 1):
        return {}
    counts = {i: x for i, x in others.items() if not np.any((x % 1 > 0) | (x < 0))}
    sizes = [i for i in sheet.named(headings.GROUP_SIZE) if i in counts and mostly(counts[i] >= y, y)]
    # Under any headings, a column that is the response plus another is the trials.
    sums = [i for i, n in counts.items() if y.size > 3 and any(_are_equal(n, y + x, 0) for x in counts.values())]
    failures = [i for i in sheet.named(headings.FAILURES) if i in counts]
    candidates = [("trials", sums), ("trials", sizes), ("failures", failures)]
    return next(({role: found[0]} for role, found in candidates if len(found) == 1), {})


def _are_equal(one: Array, other: Array, slack: float) -> bool:
    gap = np.abs(one - other)
    return bool(np.count_nonzero(gap <= slack) > 2 and not np.any(gap > slack))


def _is_likely_predictor(sheet: Sheet, column: int) -> bool:
    if column in sheet.named(headings.IDENTIFIER):
        return False
    cells = sheet.samples[column]
    levels = len(set(variables.categories_of(cells)))
    return column in sheet.numeric or levels == 2 or 2 < levels <= min(0.7 * len(cells), MOST_LEVELS_UNASKED)


def _outcome(cells: Cells, columns: Mapping[str, int]) -> tuple[Variable, Array | float]:
    """The response, and the trials."""
    column = columns["response"]
    role = "trials" if "trials" in columns else "failures"
    outcome = variables.response(cells, column, counted=role in columns)
    cells.need({column: outcome.values})
    if role not in columns:
        return outcome, 1.0
    y = outcome.values
    trials = cells.numbers(columns[role], counts=True, largest=COUNT.high) + (y if role == "failures" else 0)
    cells.need({columns[role]: trials})
    cells.checked(
        y, (y % 1 > 0) | (y < 0) | (y > trials), column, "successes must be a whole number from 0 to the trials"
    )
    cells.checked(trials, (trials % 1 > 0) | (trials < 1), columns[role], "trials must be a whole number, at least 1")
    return outcome, trials


def _checked(reading: RegressionReading) -> RegressionReading:
    sheet, columns = reading.sheet, reading.columns
    if "response" not in columns:
        raise Question("Choose the column for the response")
    if len(set(columns.values())) < len(columns) or len(columns) > 2:
        raise Question("Choose either trials or failures, in a column other than the response's")
    cells = Cells(sheet, reading.terms.decimal)
    outcome, trials = _outcome(cells, columns)
    levels = {columns["response"]: outcome.levels}
    for column in reading.predictors[: MOST_PREDICTORS + 1]:
        variable = variables.predictor(cells, column, column in reading.terms.coded)
        cells.need({column: variable.values})
        levels[column] = variable.levels
        if len(variable.levels) > MOST_PREDICTORS + 1:
            break
    if not 0 < (width := _width(reading.predictors, levels)) <= MOST_PREDICTORS:
        raise Question(f"Tick from 1 to {MOST_PREDICTORS} predictors; with their categories, {width:,} are ticked")
    flags = cells.flags | _totals(sheet, outcome, trials)
    return replace(reading, flags=flags, levels={i: each for i, each in levels.items() if each})


def _totals(sheet: Sheet, outcome: Variable, trials: Array | float) -> dict[int, Flag]:
    """A first or last row that adds up the others, or that is labelled so where no other row is."""
    texts = sheet.texts(0)
    ends = (0, len(sheet) - 1)
    labelled = [i for i in labelled_summaries(texts) if i in ends and texts.count(texts[i]) == 1]
    flags = dict.fromkeys(labelled, Flag(Trouble.LIKE_A_SUMMARY, "it is labelled like a summary of other rows"))
    counts = [outcome.values, *([trials] if isinstance(trials, np.ndarray) else [])]
    for i in ends:
        if not outcome.levels and adds_up(counts, i, labelled=i in flags):
            flags[i] = Flag(Trouble.SUMMARY, "it is the sum of the other rows, so it is a summary")
    return flags

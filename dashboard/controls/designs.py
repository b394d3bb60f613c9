"""The choice of columns for a regression."""

from collections.abc import Callable, Collection

import numpy as np

from dashboard.controls.picker import Picker
from priors.arrays import Array
from priors.errors import InputError
from priors.gibbs.data import COUNT, MODERATE
from priors.tables import headings
from priors.tables.design import Design, are_counts, standardised

MOST_PREDICTORS = 50


def pick_design(picker: Picker, forget: Callable[[], Collection[str]]) -> None:
    sheet = picker.sheet
    response = picker.column(
        "Response", picker.named(headings.RESPONSE) if sheet.has_header else [len(sheet.names) - 1]
    )
    # Beside an outcome of 0 or 1, a column called n is as likely to be a predictor.
    grouped = response is not None and not set(sheet.texts(response)) <= {"0", "1"} and response in sheet.numeric
    failures = picker.named(headings.FAILURES) if response in picker.named("success(es)?") else []
    sizes = picker.named(headings.TRIALS) or (picker.named(headings.GROUP_SIZE) if grouped else [])
    trials = picker.column("Failures" if failures and not sizes else "Trials", sizes or failures, optional=True)
    chosen = _predictors(picker, skipped=[*failures, *picker.named(headings.IDENTIFIER)])
    picker.confirm(lambda: _design(picker, response, trials, chosen), forget)


def _design(picker: Picker, response: int | None, trials: int | None, predictors: list[int]) -> Design:
    name, y = _variable(picker, response, "the response")
    if not 0 < len(predictors) <= MOST_PREDICTORS:
        raise InputError(f"Tick from 1 to {MOST_PREDICTORS} predictors; {len(predictors)} are ticked")
    names, columns = zip(*(_variable(picker, i, "a predictor") for i in predictors), strict=True)
    each: Array | float = 1.0
    if trials is not None:
        each = picker.numbers(trials, "the trials", COUNT) + (y if picker.roles[trials] == "Failures" else 0)
        picker.require(are_counts(y) & (y <= each), response, "successes must be a whole number from 0 to the trials")
        picker.require((each % 1 == 0) & (each >= 1), trials, "trials must be a whole number, at least 1")
    return standardised(np.column_stack(columns), y, each, list(names), name)


def _predictors(picker: Picker, skipped: list[int]) -> list[int]:
    """The columns that are ticked. Those `skipped` start unticked."""
    sheet = picker.sheet
    free = [i for i in range(len(sheet.names)) if i not in picker.roles]
    usable = [i for i in free if i in sheet.numeric or sheet.levels[i]]
    chosen = [i for i in usable if picker.toggle(f"x{i}", sheet.names[i][:24], i not in skipped)]
    if words := [sheet.names[i][:24] for i in free if i not in usable]:
        picker.form.note("words", f"Left out, as neither numbers nor two categories: {', '.join(words[:8])}.")
    picker.roles |= dict.fromkeys(chosen, "Predictor")
    return chosen


def _variable(picker: Picker, column: int | None, role: str) -> tuple[str, Array]:
    """A name and values. Two categories become 0 and 1, and the name says which is 1."""
    sheet = picker.sheet
    if column is None or not (levels := sheet.levels[column]):
        values = picker.numbers(column, role, MODERATE)
        return sheet.names[column or 0][:24], values
    coding = {level: code for code, level in enumerate(levels)}
    values = np.array([coding.get(text.casefold(), np.nan) for text in sheet.texts(column)], float)
    picker.require(~np.isnan(values), column, f"it must be “{levels[0][:24]}” or “{levels[1][:24]}”")
    return f"{sheet.names[column][:14]} = {levels[1][:10]}", values

"""The choice of columns for a table of estimates and their uncertainty."""

import re
from collections.abc import Callable, Collection

import numpy as np

from dashboard.controls.picker import Picker
from priors.arrays import Array
from priors.errors import InputError
from priors.inference.groups import ESTIMATE, STANDARD_ERROR
from priors.tables import headings
from priors.tables.estimates import errors_from_intervals
from priors.tables.studies import Studies

#: The forms that uncertainty comes in: the role of each column, and the headings that suggest it.
FORMS = {
    "Standard error": {"Standard error": headings.STANDARD_ERROR},
    "Variance": {"Variance": headings.VARIANCE},
    "95% interval": {"Lower end": headings.LOWER, "Upper end": headings.UPPER},
}


def pick_estimates(picker: Picker, forget: Callable[[], Collection[str]]) -> None:
    sheet = picker.sheet
    # Position is a guide only where there are no headings, and nothing else to choose from.
    pair = sheet.numeric if len(sheet.numeric) == 2 and not sheet.has_header else []
    y = picker.column("Estimate", pair[:1] or _estimates(picker))
    logs = picker.toggle(f"ratios-{y}", "These are ratios: take logs", y in picker.named(headings.RATIO))
    guesses = {role: _spreads(picker, role, said, logs) for roles in FORMS.values() for role, said in roles.items()}
    likeliest = next((name for name, roles in FORMS.items() if all(guesses[role] for role in roles)), "")
    given = picker.choice("form", "Uncertainty", {name: name for name in FORMS}, likeliest)
    of_log = " of the log" if logs and len(FORMS[given]) == 1 else ""
    spreads = [picker.column(role + of_log, pair[1:] or guesses[role]) for role in FORMS[given]]
    label = picker.column("Label", [i for i in range(len(sheet.names)) if i not in sheet.numeric][:1], optional=True)

    def build() -> Studies:
        estimates = _effects(picker, y, "the estimates", logs)
        if given == "95% interval":
            errors = _errors_from_intervals(picker, estimates, spreads, logs)
        else:
            errors = picker.numbers(spreads[0], f"the {given.casefold()}s", STANDARD_ERROR)
        if len(sheet.rows) < 2:
            raise InputError("A spread between groups needs at least two rows")
        labels = [f"row {row.number}" for row in sheet.rows] if label is None else sheet.texts(label)
        return Studies(estimates, errors**0.5 if given == "Variance" else errors, labels, log_ratio=logs)

    picker.confirm(build, forget)


def _estimates(picker: Picker) -> list[int]:
    """The columns so named or, failing those, the other measurements beside a named uncertainty."""
    spreads = [i for roles in FORMS.values() for said in roles.values() for i in picker.named(said)]
    others = spreads + picker.named(f"{headings.IDENTIFIER}|{headings.GROUP_SIZE}|year")
    rest = [i for i in picker.sheet.numeric if spreads and i not in others]
    return picker.named(headings.ESTIMATE) or picker.named(headings.RATIO) or picker.named("mean") or rest


def _spreads(picker: Picker, role: str, said: str, logs: bool) -> list[int]:
    named = picker.named(said)
    if role in FORMS["95% interval"]:
        return [i for i in named if not re.search("80|89|90|99", picker.sheet.names[i])]
    # Some programs print the standard error of the ratio itself, so the heading has to say that it is of the log.
    return [i for i in named if i in picker.named(headings.LOG_ERROR)] if logs else named


def _effects(picker: Picker, column: int | None, role: str, logs: bool) -> Array:
    return np.log(picker.numbers(column, role, STANDARD_ERROR)) if logs else picker.numbers(column, role, ESTIMATE)


def _errors_from_intervals(picker: Picker, estimates: Array, ends: list[int | None], logs: bool) -> Array:
    low, high = (_effects(picker, end, "each end of the intervals", logs) for end in ends)
    inside = (low <= estimates) & (estimates <= high) & (low < high)
    picker.require(inside, ends[0], "the interval must have a width, and hold its estimate")
    return errors_from_intervals(estimates, low, high, logs)

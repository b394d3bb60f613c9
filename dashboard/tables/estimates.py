"""A table of estimates and standard errors, for the posterior page."""

from functools import cache
from typing import NamedTuple

from priors import Groups
from priors.hierarchy.model import ESTIMATE, STANDARD_ERROR

from .picker import Picker
from .reader import built_in


class Estimates(NamedTuple):
    labels: list[str]
    groups: Groups


@cache
def schools(count: int) -> Estimates:
    sheet = built_in("schools")
    return Estimates(sheet.texts(0)[:count], Groups(sheet.numbers(1)[:count], sheet.numbers(2)[:count]))


def pick_estimates(picker: Picker) -> None:
    sheet = picker.sheet
    errors = picker.named(r"se|sei|s\.e|sem|std|stderr|standard|errors?|sigma|sd")
    named = [i for i in picker.named("y|yi|est|estimates?|effects?|mean|diff|beta|coef") if i not in errors]
    # Position is a safe guide only when there is nothing else to choose from.
    pair = sheet.numeric if len(sheet.numeric) == 2 else []
    y = picker.column("Estimate", [*named, *(i for i in pair if i not in errors)])
    se = picker.column("Standard error", [*errors, *pair])
    label = picker.column("Label", (i for i in range(len(sheet.names)) if i not in sheet.numeric), optional=True)
    if picker.accepted():
        values = picker.numbers(y, "the estimates", ESTIMATE), picker.numbers(se, "the standard errors", STANDARD_ERROR)
        if len(sheet.rows) < 2:
            raise ValueError("A spread between groups needs at least two rows")
        labels = [f"row {row.number}" for row in sheet.rows] if label is None else sheet.texts(label)
        picker.finish(Estimates(labels, Groups(*values)))

"""A table of estimates and standard errors, for the posterior page."""

from functools import cache
from typing import NamedTuple

import numpy as np

from priors import Groups
from priors.hierarchy.model import ESTIMATE, STANDARD_ERROR

from .picker import Picker
from .reader import built_in


class Estimates(NamedTuple):
    labels: list[str]
    groups: Groups

    @property
    def spread(self) -> float:
        """The size of the differences that these data can speak of."""
        return float(np.hypot(self.groups.y.std(), np.median(self.groups.se)))


@cache
def schools(count: int) -> Estimates:
    sheet = built_in("schools")
    return Estimates(sheet.texts(0)[:count], Groups(sheet.numbers(1)[:count], sheet.numbers(2)[:count]))


def pick_estimates(picker: Picker) -> None:
    sheet, variances = picker.sheet, picker.named("v|vi|var|variance")
    # These measure something else, and taking one for a standard error would give a plausible wrong answer.
    others = picker.named(r"sd|s\.d|dev|deviation|stdev|n|ni|size|p|ci|lower|upper|weight|year|id")
    errors = [i for i in (*picker.named(r"se|sei|s\.e|sem|stderr|err|errors?|sigma"), *variances) if i not in others]
    named = [i for i in picker.named("y|yi|est|estimates?|effects?|mean|diff|beta|coef") if i not in errors + others]
    # Position is a safe guide only when there is nothing else to choose from.
    pair = [i for i in sheet.numeric if i not in others] if len(sheet.numeric) == 2 else []
    y = picker.column("Estimate", [*named, *(i for i in pair if i not in errors)])
    se = picker.column("Standard error", [*errors, *pair])
    with picker.form.private():
        squared = picker.form.toggle(f"column-variances-{se}", "That column holds variances", se in variances)
    label = picker.column("Label", (i for i in range(len(sheet.names)) if i not in sheet.numeric), optional=True)
    if picker.accepted():
        estimates, spreads = (
            picker.numbers(y, "the estimates", ESTIMATE),
            picker.numbers(se, "the standard errors", STANDARD_ERROR),
        )
        if len(sheet.rows) < 2:
            raise ValueError("A spread between groups needs at least two rows")
        labels = [f"row {row.number}" for row in sheet.rows] if label is None else sheet.texts(label)
        picker.finish(Estimates(labels, Groups(estimates, spreads**0.5 if squared else spreads)), forget=["scale"])

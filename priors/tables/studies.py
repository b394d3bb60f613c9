"""The studies of a meta-analysis: an effect and its standard error for each, and how they were read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..inference.groups import Groups

#: The words for each measure, by metafor's abbreviation.
MEASURES = {
    "OR": "odds ratio",
    "RR": "risk ratio",
    "HR": "hazard ratio",
    "RD": "risk difference",
    "MD": "mean difference",
    "SMD": "standardised mean difference",
    "ZCOR": "Fisher's z",
    "PLO": "log odds",
}
RATIOS = ("OR", "RR", "HR")


def meaning_of(measure: str | None, log_ratio: bool) -> str:
    return MEASURES[measure] if measure else "ratio" if log_ratio else "effect"


class LeftOut(NamedTuple):
    row: int  # as a spreadsheet would number it
    label: str
    reason: str


@dataclass(frozen=True, eq=False)
class Studies:
    y: Array
    se: Array
    labels: Sequence[str]
    #: A key of `MEASURES`, or None if the table does not say.
    measure: str | None = None
    #: Whether `y` is the log of a ratio. That can be known when the measure is not.
    log_ratio: bool = False
    #: The names of arms 1 and 2, if the effects were computed from two. An effect is 1 over 2, or 1 less 2.
    numerator: str = ""
    denominator: str = ""
    #: The numbers that `y` and `se` came from, and their headings, by role: "events1", "n1", "estimate" and so on.
    columns: Mapping[str, Array] = field(default_factory=dict)
    headings: Mapping[str, str] = field(default_factory=dict)
    left_out: Sequence[LeftOut] = ()
    #: What a methods section should say of the reading, in sentences.
    notes: Sequence[str] = ()

    @property
    def meaning(self) -> str:
        """Words for an axis. Where `log_ratio` holds they name exp(y), and elsewhere y."""
        return meaning_of(self.measure, self.log_ratio)

    @cached_property
    def groups(self) -> Groups:
        return Groups(self.y, self.se)

    @property
    def spread(self) -> float:
        """The size of the differences that these data can speak of."""
        return float(np.hypot(self.y.std(), np.median(self.se)))

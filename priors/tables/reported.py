"""Effects that are worked out from what studies report: counts, means, correlations or proportions."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from ..arrays import Array
from .agreement import Rounded, mostly
from .arms import spread_named
from .effects import CORRECTION, from_correlations, from_counts, from_means, from_proportions
from .estimates import SMALLEST_ERROR, Effects
from .faults import Cells, Trouble
from .roles import KINDS, MEANS
from .studies import RATIOS

#: In standard errors. Programs differ by less over the bias of an SMD, or the last digit of a mean.
SAME_EFFECT, OTHER_EFFECT = 0.1, 0.25
#: “Deaths (%)”, but neither “Deaths, n (%)” nor the arm in “Saline 0.9% deaths”.
PERCENT = r"(?i)^(?!.*\b(n|no)\b).*((?<!\d)(?<!\d )%|percent|pct)"


class Match(NamedTuple):
    """How a column of estimates follows from the reported numbers."""

    measure: str
    #: Whether it shows the effect as it is pooled, or else as a ratio, a correlation or a proportion.
    as_pooled: bool
    swapped: bool
    #: For each row, in standard errors.
    gap: Array


class Reported:
    def __init__(self, cells: Cells, kind: str, columns: Mapping[str, int]) -> None:
        self.cells = cells
        self.kind = kind
        self.columns = {role: columns[role] for role in KINDS[kind].roles if role in columns}
        self.values = {role: self._read(role) for role in self.columns}
        self.notes: list[str] = []
        if kind == "means":
            for arm in "12":
                self._take_as_sd(arm)
        arms = {"counts": ("1", "2"), "proportions": ("",)}.get(kind, ())
        #: Events and failures, arm by arm.
        self.counts = [column for arm in arms for column in self._counts(arm)]
        cells.need({self.columns[role]: values for role, values in self.values.items()})

    @property
    def sums(self) -> Array:
        """The columns that a row of totals adds up."""
        return np.array(self.counts or [values for role, values in self.values.items() if role.startswith("n")])

    @property
    def arms(self) -> tuple[int, int] | None:
        role = {"counts": "events", "means": "mean"}.get(self.kind)
        return (self.columns[f"{role}1"], self.columns[f"{role}2"]) if role else None

    def effects(self, measure: str) -> Effects:
        notes = [*self.notes]
        if self.kind == "means":
            y, variance = from_means(measure, *(self.values[role] for role in MEANS))
        elif self.kind == "correlations":
            y, variance = from_correlations(self.values["r"], self.values["n"])
        else:
            y, variance = (
                from_counts(measure, *self.counts) if self.kind == "counts" else from_proportions(*self.counts)
            )
        if self.corrected.any():
            notes.append(f"{CORRECTION:g} was added to every cell of each study that had an empty one.")
        if measure == "SMD":
            notes.append("The standardised mean difference is Hedges' g.")
        se = np.sqrt(np.where(np.isfinite(y + variance) & (variance >= SMALLEST_ERROR**2), variance, np.nan))
        return Effects(Rounded.exact(y), Rounded.exact(se), measure, measure in RATIOS, self.values, notes=notes)

    @property
    def corrected(self) -> Array:
        return np.min(self.counts, axis=0) == 0 if self.counts else np.zeros(len(self.cells.sheet), bool)

    def matches(self, estimates: Rounded) -> list[Match]:
        """The ways in which most rows give these estimates, the closest first."""
        found = []
        for measure in KINDS[self.kind].measures:
            effects = self.effects(measure)
            # Programs differ in what they add to an empty cell.
            se = np.where(self.corrected, np.nan, effects.se.values)
            for swapped in (False, True) if self.arms else (False,):
                y = -effects.y.values if swapped else effects.y.values
                for shown, slope in _displays(measure, y):
                    gap = estimates.gap(Rounded.exact(shown)) / (slope * se)
                    if mostly(gap < SAME_EFFECT, gap):
                        found.append(Match(measure, shown is y, swapped, gap))
        return sorted(found, key=lambda match: float(np.nanmean(np.minimum(match.gap, SAME_EFFECT))))

    def _read(self, role: str) -> Array:
        cells, column = self.cells, self.columns[role]
        name = role.rstrip("12")
        counts = name in ("events", "failures", "n")
        values = cells.numbers(column, counts, largest=1e30)
        if name == "r":
            return cells.checked(values, np.abs(values) >= 1, column, "a correlation must lie between -1 and 1")
        if name != "mean":
            values = cells.checked(values, values < 0, column, "it cannot be negative")
        if counts:  # halves are a correction for empty cells, but anything else may be a percentage
            cells.flag(2 * values % 1 > 0, Trouble.DOUBTFUL, cells.sheet.about(column, "it should be a whole number"))
        if name in ("events", "failures") and re.search(PERCENT, cells.sheet.headings[column]):
            cells.flag(values > 0, Trouble.DOUBTFUL, cells.sheet.about(column, "it seems a percentage, and no count"))
        if name == "n":
            least = {"correlations": 3, "means": 1 - 1e-9}.get(self.kind, 0)
            cells.flag(
                values <= least,
                Trouble.INCOMPLETE,
                f"“{cells.sheet.names[column][:40]}” is too small to give a variance",
            )
            return np.where(values <= least, np.nan, values)
        return values

    def _take_as_sd(self, arm: str) -> None:
        sheet, role = self.cells.sheet, f"sd{arm}"
        given = spread_named(sheet, self.columns[role])
        if given != "sd":
            spread = self.values[role]
            self.values[role] = spread * np.sqrt(self.values[f"n{arm}"]) if given == "se" else np.sqrt(spread)
            words = "standard errors of means" if given == "se" else "variances"
            self.notes.append(f"“{sheet.names[self.columns[role]][:40]}” holds {words}, which were turned into SDs.")

    def _counts(self, arm: str) -> tuple[Array, Array]:
        cells, column = self.cells, self.columns[f"events{arm}"]
        events = self.values[f"events{arm}"]
        n, failures = self.values.get(f"n{arm}"), self.values.get(f"failures{arm}")
        if failures is None:
            assert n is not None
            failures = cells.checked(n - events, events > n, column, "there are more events than the total")
        elif n is not None:
            cells.flag(np.abs(events + failures - n) > 1e-6, Trouble.DOUBTFUL, "its counts do not add up to its total")
        if nobody := cells.sheet.row_numbers[events + failures == 0][:5].tolist():
            self.notes.append(
                f"A group has nobody in it in row {', '.join(map(str, nobody))}; metafor too gives it an effect."
            )

        return events, failures


def _displays(measure: str, y: Array) -> list[tuple[Array, Array | float]]:
    """The ways in which an effect is printed, each with its slope in y."""
    displays: list[tuple[Array, Array | float]] = [(y, 1.0)]
    if measure in RATIOS:
        displays.append((np.exp(y), np.exp(y)))
    elif measure == "ZCOR":
        displays.append((np.tanh(y), 1 - np.tanh(y) ** 2))
    elif measure == "PLO":
        displays += [(unit * expit(y), unit * expit(y) * expit(-y)) for unit in (1, 100)]
    elif measure == "RD":
        displays.append((100 * y, 100.0))
    return displays

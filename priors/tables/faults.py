"""What can be wrong with a row, and the reading of columns that notes it."""

from collections.abc import Collection, Mapping
from enum import Enum
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..errors import InputError
from .sheet import Sheet


class Trouble(Enum):
    """Each has the advice that goes with it."""

    FAULTY = "Mend the cell, or leave the row out"
    INCOMPLETE = "Leave out such rows, or complete them"
    DOUBTFUL = "Mend the row, leave it out, or confirm that it is right"
    LIKE_A_SUMMARY = "Leave it out, or confirm that it is not one"
    SUMMARY = "It is left out unless it is asked for"


#: Rows that can be used once the user vouches for them, and rows that one press leaves out.
CONFIRMABLE = (Trouble.DOUBTFUL, Trouble.LIKE_A_SUMMARY)
DROPPABLE = (Trouble.INCOMPLETE, Trouble.LIKE_A_SUMMARY)


class Flag(NamedTuple):
    trouble: Trouble
    reason: str


class Question(InputError):
    """The table can be read in more than one way, or has a row to decide on. `argument` is how a program answers."""

    def __init__(self, message: str, argument: str = "") -> None:
        super().__init__(message)
        self.argument = argument


class Cells:
    """Reads a sheet's columns, and keeps the first thing that is found wrong with each row."""

    def __init__(self, sheet: Sheet, decimal: str) -> None:
        self.sheet = sheet
        self.decimal = decimal
        self.flags: dict[int, Flag] = {}

    def numbers(self, column: int, counts: bool = False, largest: float = 1e60) -> Array:
        """NaN where there is none. The squares of numbers up to `largest` stay within the range of floats."""
        values, faults = self.sheet.parsed(column, self.decimal, counts)
        values[np.isinf(values)] = np.nan  # as R writes a limit that it cannot find
        for index, reason in faults.items():
            self.flags.setdefault(index, Flag(Trouble.FAULTY, self.sheet.about(column, reason)))
        return self.checked(
            values, np.abs(values) > largest, column, f"it must be between -{largest:g} and {largest:g}"
        )

    def checked(self, values: Array, broken: Array, column: int, rule: str) -> Array:
        """Without those that break the rule."""
        self.flag(broken, Trouble.FAULTY, self.sheet.about(column, rule))
        return np.where(broken, np.nan, values)

    def need(self, values: Mapping[int, Array]) -> None:
        """A row is incomplete without a value in each of these columns."""
        missing = np.isnan(list(values.values()))
        if len(values) > 1:
            self.flag(missing.all(0), Trouble.INCOMPLETE, "it has no numbers, so it is incomplete")
        for column, absent in zip(values, missing, strict=True):
            self.flag(absent, Trouble.INCOMPLETE, f"it is incomplete, with no “{self.sheet.names[column][:40]}”")

    def flag(self, rows: Array, trouble: Trouble, reason: str) -> None:
        flag = Flag(trouble, reason)
        for index in np.flatnonzero(rows).tolist():
            self.flags.setdefault(index, flag)


def rows_with(flags: Mapping[int, Flag], troubles: Collection[Trouble]) -> list[int]:
    return sorted(index for index, flag in flags.items() if flag.trouble in troubles)


def described(number: int, label: str, reason: str) -> str:
    named = f" (“{label[:40]}”)" if label and label != f"row {number}" else ""
    return f"Row {number}{named}{', ' if reason.startswith('column') else ': '}{reason}"

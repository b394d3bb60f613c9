"""The columns of a table as numbers or as categories."""

import difflib
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple, Protocol

import numpy as np

from ..arrays import Array, floats
from ..errors import InputError

LARGEST_VALUE = 1e30  # products of several must not overflow


class Columns(Protocol):
    """A mapping or a data frame."""

    def keys(self) -> Iterable[Any]: ...

    def __getitem__(self, name: Any, /) -> Any: ...


class Variable(NamedTuple):
    #: Numbers, or for a category the index of each row's level. NaN where it is missing.
    values: Array
    #: The first is the reference. Numbers have none.
    levels: tuple[str | float, ...] = ()

    def at(self, rows: Array) -> "Variable":
        """With only the levels that those rows have."""
        if not self.levels:
            return Variable(self.values[rows])
        used, index = np.unique(self.values[rows].astype(int), return_inverse=True)
        return Variable(index, tuple(self.levels[i] for i in used))

    def as_category(self) -> "Variable":
        if self.levels:
            return self
        levels, index = np.unique(self.values, return_inverse=True)
        return Variable(index, tuple(levels.tolist()))


def level_name(level: str | float) -> str:
    return level if isinstance(level, str) else repr(level).removesuffix(".0")


def nearest(name: str, known: Collection[str]) -> str:
    """The end of a message about a name that is not known."""
    close = [each for each in known if each.casefold() == name.casefold()] or difflib.get_close_matches(name, known, 1)
    if close:
        return f"Did you mean “{close[0]}”?"
    return f"There are: {', '.join(each[:40] for each in list(known)[:12])}{', …' * (len(known) > 12)}"


def read_variable(name: str, column: Any) -> Variable:
    """Text is a category, in alphabetical order unless pandas gives it another."""
    declared = getattr(getattr(column, "dtype", None), "categories", None)
    cells = np.asarray(column, object if isinstance(column, list | tuple) else None)
    if cells.ndim != 1:
        raise InputError(f"The column “{name}” must be one list of values, got shape {cells.shape}")
    if cells.dtype.kind in "biuf" and declared is None:
        return _numbers(name, floats(column))
    if cells.dtype.kind not in "biufOUT":
        raise InputError(f"The column “{name}” must hold numbers or text, got {cells.dtype}")
    values = [None if _is_missing(cell) else cell for cell in cells.tolist()]
    present = set(values) - {None}
    if declared is None and not any(isinstance(cell, str) for cell in present):
        try:
            return _numbers(name, np.array(values, float))
        except TypeError:
            raise InputError(f"The column “{name}” must hold numbers or text") from None
    levels = sorted(present, key=lambda cell: (str(cell).casefold(), str(cell))) if declared is None else list(declared)
    places = {level: place for place, level in enumerate(levels)}
    index = np.array([places.get(cell, np.nan) for cell in values], float)
    return Variable(index, tuple(map(_level, levels)))


def _level(cell: Any) -> str | float:
    return float(cell) if type(cell) in (int, float) else str(cell)


def _is_missing(cell: object) -> bool:
    return not cell.strip() if isinstance(cell, str) else str(cell) in ("None", "nan", "<NA>")


def _numbers(name: str, values: Array) -> Variable:
    if (huge := np.abs(values) > LARGEST_VALUE).any():
        row = huge.argmax()
        raise InputError(f"Row {row + 1} of “{name}” is {values[row]:g}, beyond the limit of {LARGEST_VALUE:g}")
    return Variable(values)

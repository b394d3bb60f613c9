"""A table that has been split into cells, and its columns as texts or as numbers."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..arrays import Array
from ..errors import InputError
from .headings import plain
from .numbers import Numbers, decimal_marks, missing_among, numeric_share, parse_column
from .packing import unpack

LOOK_AHEAD = 60  # rows that decide the separator, the header and the kind of each column
LONGEST_SAMPLE = 100  # characters


@dataclass(frozen=True, eq=False)
class Sheet:
    #: As written; empty for a column that has none.
    headings: Sequence[str]
    packed: Sequence[bytes]
    row_numbers: NDArray[np.int_]
    #: The decimal mark that the file's format implies, if any.
    implied_mark: str = ""
    #: The rows of text above the table, and below it.
    titles: Sequence[str] = ()
    footnotes: Sequence[str] = ()
    #: In a workbook: the name of this sheet, and the others that hold a table.
    tab: str = ""
    other_tabs: Sequence[Sheet] = ()

    def __len__(self) -> int:
        return len(self.row_numbers)

    @cached_property
    def names(self) -> list[str]:
        """What to call each column. No two are the same."""
        names: list[str] = []
        for i, heading in enumerate(self.headings):
            base = heading or f"column {i + 1}"
            numbered = (f"{base} ({count})" for count in itertools.count(2))
            names.append(next(name for name in itertools.chain([base], numbered) if name not in names))
        return names

    @property
    def has_header(self) -> bool:
        return any(self.headings)

    @property
    def is_named(self) -> bool:
        """Whether the headings say anything. pandas' 0, 1 and so on do not."""
        return any(heading and not heading.isdecimal() for heading in self.headings)

    @cached_property
    def plain_headings(self) -> list[str]:
        return [plain(heading) for heading in self.headings]

    def named(self, pattern: str) -> list[int]:
        """The columns whose headings match one of the patterns of `headings`. Their cells may yet be at fault."""
        matches = re.compile(pattern).fullmatch
        return [i for i, heading in enumerate(self.plain_headings) if self.has_header and matches(heading)]

    def column(self, name: str) -> int:
        """By its heading, in any letter case if that is not ambiguous."""
        if name in self.names:
            return self.names.index(name)
        alike = [i for i, each in enumerate(self.names) if each.casefold() == str(name).strip().casefold()]
        if len(alike) != 1:
            raise InputError(f"The table has no column “{name}”. It has {listed(self.names, 30)}")
        return alike[0]

    def texts(self, column: int) -> list[str]:
        return unpack(self.packed[column])

    @cached_property
    def samples(self) -> list[list[str]]:
        """The first cells of each column that are not missing."""

        def sample(packed: bytes) -> list[str]:
            found = itertools.islice(re.finditer(rb"[^\0]+", packed), 10 * LOOK_AHEAD)
            cells = [match[0].decode().strip()[:LONGEST_SAMPLE] for match in found]
            missing = missing_among(cells)
            return [cell for cell in cells if cell not in missing][:LOOK_AHEAD]

        return [sample(packed) for packed in self.packed]

    @cached_property
    def numeric(self) -> list[int]:
        """The columns that start with mostly numbers, where they have values at all."""
        return [i for i, cells in enumerate(self.samples) if numeric_share(cells) >= 0.5]

    def parsed(self, column: int, decimal: str = "", counts: bool = False) -> Numbers:
        """`decimal` is the decimal mark, if it was chosen. That and `counts` matter only for cells such as 1,234."""
        usual = self._mark_shown
        if not usual and b"," not in self.packed[column]:
            usual = self.implied_mark
        return parse_column(self.packed[column], decimal, usual, counts)

    def numbers(self, column: int, decimal: str = "") -> Array:
        """NaN where a cell is missing. Any other cell that is not a number is named in an InputError."""
        values, faults = self.parsed(column, decimal)
        for index, reason in faults.items():
            raise InputError(f"Row {self.row_numbers[index]}, {self.about(column, reason)}")
        return values

    def about(self, column: int, reason: str) -> str:
        return f"column “{self.names[column][:40]}”: {reason}"

    def rows_at(self, indices: Sequence[int]) -> Sheet:
        end = max(indices) + 1
        columns = (packed.split(b"\0", end) for packed in self.packed)
        packed = [b"\0".join([cells[i] for i in indices]) for cells in columns]
        return replace(self, packed=packed, row_numbers=self.row_numbers[list(indices)])

    @property
    def tabs(self) -> dict[str, Sheet]:
        return {sheet.tab: sheet for sheet in (self, *self.other_tabs)}

    @cached_property
    def _mark_shown(self) -> str:
        marks = decimal_marks(cell for i in self.numeric for cell in self.samples[i])
        return next(iter(marks)) if len(marks) == 1 else ""


def listed(names: Iterable[str], most: int = 6) -> str:
    quoted = [f"“{name[:60]}”" for name in itertools.islice(names, most + 1)]
    return ", ".join(quoted[:most]) + (" and more" if quoted[most:] else "")

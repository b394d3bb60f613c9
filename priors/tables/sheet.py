"""A table that has been split into cells, and its columns as numbers or as categories."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..parameters import REAL, Domain
from .numbers import MISSING, decimal_marks, is_numeric, numeric_share, plain_column, to_number

LOOK_AHEAD = 60  # rows that decide the separator, the header and the kind of each column
#: Of two categories, the one that is coded 0. Failing these, it is the first in the alphabet.
NEGATIVE = {"no", "n", "false", "nein", "non", "falsch", "faux", "absent", "none", "control", "placebo"}


class Row(NamedTuple):
    number: int  # as a spreadsheet would number it
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    #: What to call each column: its heading, or else its place.
    names: list[str]
    #: As written; none if the table has no header.
    headings: list[str]
    rows: list[Row]
    separator: str
    #: The rows of text above the table.
    titles: list[Row]

    @property
    def has_header(self) -> bool:
        return bool(self.headings)

    def texts(self, column: int) -> list[str]:
        return [row.cells[column] for row in self.rows]

    @cached_property
    def numeric(self) -> list[int]:
        """The columns that start with mostly numbers, where they have values at all."""
        columns = zip(*(row.cells for row in self.rows[:LOOK_AHEAD]), strict=True)
        return [i for i, cells in enumerate(columns) if numeric_share(cells) >= 0.5]

    def numbers(self, column: int, domain: Domain = REAL, decimal: str = "") -> Array:
        """`decimal` is the decimal mark, if known. It matters only for cells such as 1,234."""
        texts = self.texts(column)
        plain = plain_column(texts, decimal)
        if plain is not None and domain.low <= plain.min() and plain.max() <= domain.high:
            return plain
        marks = {decimal} if decimal else decimal_marks(texts) or self._marks_elsewhere
        if not marks and self.separator == "," and "," not in "".join(texts):
            marks = {"."}
        values = np.empty(len(texts))
        for i, text in enumerate(texts):
            try:
                values[i] = value = to_number(text, marks)
                if not domain.low <= value <= domain.high:
                    raise InputError(f"it must be {domain.words}, got {text}")
            except ValueError as error:
                raise self.fault(i, column, str(error)) from None
        return values

    def fault(self, index: int, column: int, reason: str) -> ValueError:
        number, cells = self.rows[index]
        if len(self.names) > 1 and not any(cells[1:]) and not is_numeric(cells[0]):
            return InputError(f"Row {number}, “{cells[0][:40]}”, has no numbers. If it is a note, delete it")
        return InputError(f"Row {number}, column “{self.names[column][:40]}”: {reason}")

    @cached_property
    def levels(self) -> list[list[str]]:
        """For each column, its two categories in lower case, the negative one first. Or else none."""
        found = []
        for i in range(len(self.names)):
            words = set() if i in self.numeric else {text.casefold() for text in set(self.texts(i))} - MISSING
            found.append(sorted(words, key=lambda word: (word not in NEGATIVE, word)) if len(words) == 2 else [])
        return found

    @cached_property
    def _marks_elsewhere(self) -> set[str]:
        cells = (row.cells[i] for row in self.rows[:1000] for i in self.numeric)
        return decimal_marks(cells)

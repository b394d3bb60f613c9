"""From the bytes of a CSV or TSV file, or of cells copied from a spreadsheet, to a header and rows."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from bs4.dammit import UnicodeDammit

from priors.arrays import Array
from priors.parameters import REAL, Domain

from ..resources import ASSETS
from .numbers import decimal_marks, is_number, plain_column, to_number

MOST_BYTES, MOST_ROWS, MOST_COLUMNS = 10_000_000, 50_000, 200
LOOK_AHEAD = 60  # rows that decide the separator and the header
#: In order of trust: a comma may be a decimal mark, and a space part of a name.
SEPARATORS = "\t;|, "

SUMMARY = re.compile(r"((grand )?totals?|sum|overall|pooled|combined|summary|average|mean)( \(.{0,20}\)|:)?", re.I)


class Row(NamedTuple):
    number: int  # as a spreadsheet would number it
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    names: list[str]
    rows: list[Row]
    separator: str
    has_header: bool
    titles: int  # rows of text above the table

    def texts(self, column: int) -> list[str]:
        return [row.cells[column] for row in self.rows]

    @cached_property
    def numeric(self) -> list[int]:
        """The columns that start with mostly numbers."""
        first = self.rows[:LOOK_AHEAD]
        return [i for i in range(len(self.names)) if 2 * sum(is_number(row.cells[i]) for row in first) >= len(first)]

    def numbers(self, column: int, domain: Domain = REAL, decimal: str = "") -> Array:
        """`decimal` is the decimal mark, if known. It matters only for cells such as 1,234."""
        texts = self.texts(column)
        plain = plain_column(texts, decimal)
        if plain is not None and domain.low <= plain.min() and plain.max() <= domain.high:
            return plain
        marks = {decimal} if decimal else decimal_marks(texts) or self._marks_elsewhere
        values = np.empty(len(texts))
        for i, text in enumerate(texts):
            try:
                values[i] = value = to_number(text, marks)
                if not domain.low <= value <= domain.high:
                    raise ValueError(f"it must be {domain.words}, got {text}")
            except ValueError as error:
                raise self.fault(i, column, str(error)) from None
        return values

    def fault(self, index: int, column: int, reason: str) -> ValueError:
        return ValueError(f"Row {self.rows[index].number}, column “{self.names[column][:40]}”: {reason}")

    @cached_property
    def _marks_elsewhere(self) -> set[str]:
        cells = (row.cells[i] for row in self.rows[:1000] for i in self.numeric)
        return decimal_marks(cells) or ({"."} if self.separator == "," else set())


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise ValueError(f"The table is {size / 1e6:.1f} MB, and the limit is {MOST_BYTES / 1e6:.0f} MB")


def read_sheet(data: bytes) -> Sheet:
    """Raises ValueError, naming the cause, rather than drop or guess at a row."""
    check_size(len(data))
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text:
        raise ValueError("This is not a text table. From a spreadsheet, save as CSV, or copy the cells and paste them")
    separator = _separator(text)
    rows = list(itertools.islice(_rows(text, separator), MOST_ROWS + LOOK_AHEAD))
    if not rows:
        raise ValueError("The table is empty")
    start, has_header = _top(rows)
    header, body = rows[start], rows[start + has_header :]
    if len(body) > MOST_ROWS:
        raise ValueError(f"The table has more than {MOST_ROWS:,} rows, which is the limit")
    if not body:
        raise ValueError(f"There are no rows of numbers below the header in row {header.number}")
    if summary := next(filter(SUMMARY.fullmatch, body[-1].cells[:2]), None):
        raise ValueError(
            f"Row {body[-1].number}, “{summary}”, looks like a summary of the others. Delete it or rename it"
        )

    width = len(header.cells)
    hint = " If the numbers have decimal commas, separate the cells with semicolons or tabs." * (separator == ",")
    for row in body:
        if len(row.cells) > width:
            raise ValueError(f"Row {row.number} has {len(row.cells)} cells, but row {header.number} has {width}.{hint}")
        row.cells.extend([""] * (width - len(row.cells)))
    used = [i for i in range(width) if any(row.cells[i] for row in body)]
    names = [header.cells[i] if has_header and header.cells[i] else f"column {i + 1}" for i in used]
    if len(used) < width:
        body = [Row(row.number, [row.cells[i] for i in used]) for row in body]
    return Sheet(names, body, separator, has_header, start)


def built_in(name: str) -> Sheet:
    """One of the data sets that ship with the app."""
    return read_sheet((ASSETS / "data" / f"{name}.csv").read_bytes())


def _rows(text: str, separator: str) -> Iterator[Row]:
    """The rows that are not blank, without their trailing empty cells."""
    reader, number = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True), 0
    try:
        for number, raw in enumerate(reader, start=1):
            if number > 4 * MOST_ROWS:
                raise ValueError(f"The table has more than {MOST_ROWS:,} rows, which is the limit")
            if not (cells := "".join(raw).strip() and [cell.strip() for cell in raw]):
                continue
            while not cells[-1]:
                cells.pop()
            if len(cells) > MOST_COLUMNS:
                raise ValueError(f"Row {number} has more than {MOST_COLUMNS} columns, which is the limit")
            # A stray quote would swallow the rows after it into one cell.
            if any(
                re.search(rf"[\r\n].*{re.escape(separator)}\s*[-+]?\d", cell)
                for cell in cells
                if "\n" in cell or "\r" in cell
            ):
                raise csv.Error
            yield Row(number, cells)
    except csv.Error:
        raise ValueError(
            f"Near row {max(number, 1)} a quotation mark is never closed, or a cell is far too long"
        ) from None


def _separator(text: str) -> str:
    """The most trusted separator that splits most of the first lines."""
    lines = list(itertools.islice(filter(str.strip, re.sub(r'"[^"]*"', '""', text[:100_000]).splitlines()), LOOK_AHEAD))
    rows = [line.strip() for line in lines if re.search(r"\d", line)] or lines
    return next((mark for mark in SEPARATORS if 2 * sum(mark in line for line in rows) > len(rows)), ",")


def _top(rows: list[Row]) -> tuple[int, bool]:
    """Where the table starts, below any title, and whether it starts with a header."""
    first = rows[:LOOK_AHEAD]
    filled = [sum(map(bool, row.cells)) for row in first]
    wordy = [not any(map(is_number, row.cells)) for row in first]
    usual = Counter(n for n, words in zip(filled, wordy, strict=True) if not words or all(wordy)).most_common(1)[0][0]
    data = next((i for i, n in enumerate(filled) if n >= usual and not wordy[i]), len(first))
    # The header is the fullest row of words above the first full row of data. Only rows above it are skipped.
    headers = [i for i in range(data) if wordy[i] and (filled[i] > 1 or usual == 1)]
    if headers:
        return max(headers, key=lambda i: (min(filled[i], usual), -i)), True
    return next(i for i, n in enumerate(filled) if n > 1 or not wordy[i] or i == len(first) - 1), False

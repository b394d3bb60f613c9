"""From the bytes of a CSV or TSV file, or of cells copied from a spreadsheet, to a header and rows."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from bs4.dammit import UnicodeDammit

from ..errors import InputError
from .numbers import is_missing, is_number, is_numeric, numeric_share
from .sheet import LOOK_AHEAD, Row, Sheet

MOST_BYTES, MOST_ROWS, MOST_COLUMNS = 10_000_000, 50_000, 200
#: In order of trust: a comma may be a decimal mark, and a space part of a name.
SEPARATORS = "\t;|, "
#: How spreadsheets and meta-analysis programs label a row that sums up the others.
SUMMARY = re.compile(
    r"(\w[-+]\w )?(?:(?P<total>(sub-?|grand )?totals?)|sum|overall|pooled|combined|summary|average|mean"
    r"|(fixed|random|common|equal|mixed)([- ]effects?)?|[rfe]e model)"
    r"( (model|estimate|effects?|es|results?))?( ?[(,:].*)?",
    re.IGNORECASE,
)


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(f"The table is {size / 1e6:.1f} MB, and the limit is {MOST_BYTES / 1e6:.0f} MB")


def read_sheet(data: bytes) -> Sheet:
    """Raises ValueError, naming the cause, rather than drop or guess at a row."""
    check_size(len(data))
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text:
        raise InputError("This is not a text table. From a spreadsheet, save as CSV, or copy the cells and paste them")
    separator = _separator(text)
    rows = list(itertools.islice(_rows(text, separator), MOST_ROWS + LOOK_AHEAD))
    if not rows:
        raise InputError("The table is empty")
    start, has_header = _top(rows)
    header = rows[start]
    body = rows[start + has_header :]
    if len(body) > MOST_ROWS:
        raise InputError(f"The table has more than {MOST_ROWS:,} rows, which is the limit")
    if not body:
        raise InputError(f"There are no rows of numbers below the header in row {header.number}")
    # R's write.table gives its row numbers no heading.
    longer = len(header.cells) + 1
    if has_header and all(row.cells[0] == str(i) and len(row.cells) == longer for i, row in enumerate(body, 1)):
        header.cells.insert(0, "")

    width = len(header.cells)
    hint = (
        " If the numbers have decimal commas, separate the cells with semicolons or tabs." if separator == "," else ""
    )
    for row in body:
        if len(row.cells) > width:
            raise InputError(f"Row {row.number} has {len(row.cells)} cells, but row {header.number} has {width}.{hint}")
        row.cells.extend([""] * (width - len(row.cells)))
    _refuse_summaries(body)
    used = [i for i in range(width) if any(row.cells[i] for row in body)]
    names = [header.cells[i] if has_header and header.cells[i] else f"column {i + 1}" for i in used]
    if len(used) < width:
        body = [Row(row.number, [row.cells[i] for i in used]) for row in body]
    return Sheet(names, [header.cells[i] for i in used] if has_header else [], body, separator, rows[:start])


def built_in(name: str) -> Sheet:
    """One of the data sets that ship with the app."""
    return read_sheet((Path(__file__).parent / "data" / f"{name}.csv").read_bytes())


def _rows(text: str, separator: str) -> Iterator[Row]:
    """The rows that are not blank, without their trailing empty cells."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    number = 0
    try:
        for number, raw in enumerate(reader, start=1):
            if number > 4 * MOST_ROWS:
                raise InputError(f"The table has more than {MOST_ROWS:,} rows, which is the limit")
            if not (cells := "".join(raw).strip() and [cell.strip() for cell in raw]):
                continue
            while not cells[-1]:
                cells.pop()
            if len(cells) > MOST_COLUMNS:
                raise InputError(f"Row {number} has more than {MOST_COLUMNS} columns, which is the limit")
            # A stray quote would swallow the rows after it into one cell.
            if any(
                re.search(rf"[\r\n].*{re.escape(separator)}\s*[-+]?\d", cell)
                for cell in cells
                if "\n" in cell or "\r" in cell
            ):
                raise csv.Error
            yield Row(number, cells)
    except csv.Error:
        raise InputError(
            f"Near row {max(number, 1)} a quotation mark is never closed, or a cell is far too long"
        ) from None


def _separator(text: str) -> str:
    """Of those that split most of the first lines: a tab, or else the one that leaves the most cells numbers."""
    lines = [line.strip() for line in itertools.islice(filter(str.strip, text[:100_000].splitlines()), LOOK_AHEAD)]
    lines = [line for line in lines if re.search(r"\d", line)] or lines
    unquoted = [re.sub(r'"[^"]*"', "", line) for line in lines]
    marks = [mark for mark in SEPARATORS if 2 * sum(mark in line for line in unquoted) > len(lines)] or [","]

    def share(mark: str) -> float:
        cells = (cell.strip() for line in lines for cell in next(csv.reader([line[:2000]], delimiter=mark)))
        # Split at its spaces, “1, 2” would pass for two numbers with decimal commas.
        return numeric_share("word" if cell.endswith(",") else cell for cell in cells)

    return "\t" if "\t" in marks else max(marks, key=share)


def _is_wordy(cells: list[str]) -> bool:
    """Whether the row could be a title or a header. pandas heads unnamed columns 0, 1 and so on, after a blank."""
    if len(cells) > 2 and cells == ["", *map(str, range(len(cells) - 1))]:
        return True
    # A heading may be 2.5%, but a label followed only by such cells, or by NA, is a row of data.
    values = [is_missing(cell) or is_numeric(cell) for cell in cells[1:]]
    return not any(map(is_number, cells)) and not (values and all(values))


def _refuse_summaries(rows: list[Row]) -> None:
    for column in range(min(len(rows[0].cells), 2)):
        for label, count in Counter(row.cells[column] for row in rows).items():
            # A word that recurs, such as “random”, is a category.
            if (match := SUMMARY.fullmatch(label)) and (count == 1 or match["total"]):
                number = next(row.number for row in rows if row.cells[column] == label)
                raise InputError(
                    f"Row {number}, “{label[:40]}”, looks like a summary of others. Delete it or rename it"
                )


def _top(rows: list[Row]) -> tuple[int, bool]:
    """Where the table starts, below any title, and whether it starts with a header."""
    first = rows[:LOOK_AHEAD]
    filled = [sum(map(bool, row.cells)) for row in first]
    wordy = [_is_wordy(row.cells) for row in first]
    usual = Counter(n for n, words in zip(filled, wordy, strict=True) if not words or all(wordy)).most_common(1)[0][0]
    data = next((i for i, n in enumerate(filled) if n >= usual and not wordy[i]), len(first))
    # The header is the fullest row of words above the first full row of data. Only rows above it are skipped.
    headers = [i for i in range(data) if wordy[i] and (filled[i] > 1 or usual == 1)]
    if headers:
        return max(headers, key=lambda i: (min(filled[i], usual), -i)), True
    return next(i for i, n in enumerate(filled) if n > 1 or not wordy[i] or i == len(first) - 1), False

"""A table from a file, for a program: as columns by name, or as the studies of a meta-analysis."""

import logging
from collections.abc import Collection
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from .choices import Choices
from .faults import Question
from .limits import MOST_BYTES, check_size
from .numbers import MARKS, is_missing, is_number, missing_among
from .pools import adds_up, labelled_summaries
from .reader import read_sheet
from .reading import read_rows
from .roles import ROLE_WORDS
from .sheet import Sheet, listed
from .studies import MEASURES, Studies

File: TypeAlias = str | PathLike[str] | bytes


def read_table(
    file: File, *, sheet: str | None = None, decimal: str = "", text: Collection[str] = (), keep_total: bool = False
) -> dict[str, NDArray[Any]]:
    """Columns by name: floats with NaN where a cell is missing, or else strings with "".

    A bad cell among numbers raises ValueError, unless its column is named in `text`. A last row that adds up the
    others is left out, unless `keep_total` is true.
    """
    table = _open(file, sheet, decimal)
    as_text = {table.column(name) for name in ([text] if isinstance(text, str) else text)}
    columns = {
        name: _strings(table, i) if i in as_text else read_column(table, i, decimal)
        for i, name in enumerate(table.names)
    }
    first = next(iter(columns.values()))
    labelled = first.dtype == object and bool(labelled_summaries(first[-1:].tolist())) and first[-1] not in first[:-1]
    if keep_total or not adds_up([each for each in columns.values() if each.dtype == float], -1, labelled):
        return columns
    logging.getLogger("priors").warning("read_table left out row %d, the sum of the others", table.row_numbers[-1])
    return {name: column[:-1] for name, column in columns.items()}


def read_studies(
    file: File,
    measure: str | None = None,
    drop_incomplete: bool = False,
    *,
    outcome: str | None = None,
    ratios: bool | None = None,
    level: float | None = None,
    leave_out: Collection[int] = (),
    keep: Collection[int] = (),
    sheet: str | None = None,
    decimal: str = "",
    **columns: str | None,
) -> Studies:
    """The effects and standard errors in a table of estimates, counts, means, correlations or proportions.

    `columns` give a role its heading, as in `events1="deaths"`. `leave_out` and `keep` are the numbers of rows, as a
    spreadsheet shows them. Where the table can be read in more than one way, a ValueError says what to pass.
    """
    if unknown := sorted(columns.keys() - ROLE_WORDS.keys()):
        raise InputError(f"read_studies: “{unknown[0]}” is no role of a column. They are {', '.join(ROLE_WORDS)}")
    measure = measure if measure is None else str(measure).upper()
    if measure not in (None, *MEASURES):
        raise InputError(f"read_studies: measure must be one of {', '.join(MEASURES)}, got {measure!r}")
    if level is not None and not 0.5 <= level < 1:
        raise InputError(f"read_studies: level must be at least 0.5 and below 1, such as 0.9; got {level!r}")
    headed = tuple((role, None if heading is None else str(heading)) for role, heading in columns.items())
    choices = Choices(headed, None, measure, None if outcome is None else str(outcome), ratios, level, decimal)
    reading = read_rows(_open(file, sheet, decimal), choices)
    try:
        kept = set() if reading.question else _indices(reading.sheet, keep)
        unwanted = set() if reading.question else _indices(reading.sheet, leave_out)
        studies = reading.studies((reading.set_aside(drop_incomplete) - kept) | unwanted, kept)
    except Question as question:
        names = f" The columns are {listed(reading.sheet.names, 30)}." if "Choose the column" in str(question) else ""
        raise InputError(
            f"{question}.{names} Pass {question.argument}" if question.argument else str(question)
        ) from None
    if summaries := [reading.labels[i] for i in sorted(reading.set_aside(False) - kept - unwanted)]:
        logging.getLogger("priors").warning("read_studies left out as summaries: %s", listed(summaries))
    return studies


def _open(file: File, tab: str | None, decimal: str) -> Sheet:
    if decimal not in ("", *MARKS):
        raise InputError(f'decimal must be "." or ",", got {decimal!r}')
    if not isinstance(file, bytes | bytearray):
        if not isinstance(file, str | PathLike) or "\n" in str(file):
            raise InputError("A table must be given as a path or as bytes. For text, pass text.encode()")
        check_size(Path(file).stat().st_size)
        with Path(file).open("rb") as stream:
            file = stream.read(MOST_BYTES + 1)
    tabs = read_sheet(bytes(file)).tabs
    if tab is None and len(tabs) == 1:
        return next(iter(tabs.values()))
    if tab not in tabs:
        raise InputError(
            f"Pass sheet= to choose a table: {listed(tabs, 30)}" if any(tabs) else "Only a workbook has sheets"
        )
    return tabs[tab or ""]


def _indices(sheet: Sheet, numbers: Collection[int]) -> set[int]:
    if strays := [number for number in numbers if number not in sheet.row_numbers]:
        raise InputError(f"The table has no row {strays[0]!r}. Rows are numbered as in a spreadsheet, header and all")
    return set(np.searchsorted(sheet.row_numbers, list(numbers)).tolist())


def read_column(sheet: Sheet, column: int, decimal: str) -> NDArray[Any]:
    """Words among numbers make a column of categories, but a single one is a slip."""
    if column not in sheet.numeric and sheet.samples[column]:
        return _strings(sheet, column)
    values, faults = sheet.parsed(column, decimal)
    if not faults:
        return values
    if len(faults) > 1 and sum(not is_number(text) and not is_missing(text) for text in sheet.texts(column)) > 1:
        return _strings(sheet, column)
    index, reason = next(iter(faults.items()))
    raise InputError(
        f"Row {sheet.row_numbers[index]}, {sheet.about(column, reason)}. "
        f"Mend it, or pass text=[{sheet.names[column]!r}] to read the column as text"
    )


def _strings(sheet: Sheet, column: int) -> NDArray[Any]:
    texts = sheet.texts(column)
    shared = {text: text for text in set(texts)} | dict.fromkeys(missing_among(texts), "")  # one string a category
    return np.fromiter(map(shared.get, texts), object, len(texts))

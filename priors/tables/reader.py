"""From the bytes of a file, or of cells that were pasted, to a sheet."""

import io
import itertools
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..errors import InputError
from .footnotes import without_footnotes
from .header import top_of
from .headings import IDENTIFIER, STUDY, is_usual, plain
from .limits import MOST_BYTES as MOST_BYTES
from .limits import MOST_ROWS, TOO_LONG
from .limits import check_size as check_size
from .numbers import is_number
from .packing import pack
from .sheet import LOOK_AHEAD, Sheet
from .splitting import ALIGNED, SPACES, Block, blocks_of, is_year, separator_of, with_whole_names
from .workbook import SIGNATURES, workbook_tabs

PIECE = 2**18  # characters


def read_sheet(data: bytes) -> Sheet:
    """Raises ValueError, naming the cause, rather than drop or guess at a row."""
    check_size(len(data))
    if data.startswith(SIGNATURES):
        return _from_workbook(data)
    content = _as_utf8(data)
    if b"\0" in content:
        raise InputError(
            "This is neither a text table nor a workbook. Save it as CSV, or copy the cells and paste them"
        )
    return _sheet(content, separator_of(content))


def built_in(name: str) -> Sheet:
    """One of the data sets that ship with the app."""
    return _sheet((Path(__file__).parent / "data" / f"{name}.csv").read_bytes(), ",")


def _as_utf8(data: bytes) -> bytes:
    """Encoded in pieces: one emoji makes the text four times the file, and its encoding asks for as much again."""
    from bs4.dammit import UnicodeDammit  # slow to import

    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    if decoded.original_encoding == "utf-8" and not decoded.contains_replacement_characters:
        return decoded.markup  # without a byte-order mark, and else not even a copy
    text = decoded.unicode_markup or ""
    content = io.BytesIO()
    content.writelines(text[start : start + PIECE].encode() for start in range(0, len(text), PIECE))
    return content.getvalue()


def _from_workbook(data: bytes) -> Sheet:
    """The first sheet that has numbers, with the others. One of notes or a cover page is passed over."""
    sheets: list[Sheet] = []
    refusal = InputError("The workbook has no sheet with numbers")
    for name, text in reversed(workbook_tabs(data).items()):
        try:
            sheet = replace(_sheet(text.encode(), "\t"), tab=name, implied_mark=".")
        except InputError as error:
            if "limit" in str(error) or any(character.isdigit() for character in text):
                refusal = InputError(f"Sheet “{name}”: {error}")
        else:
            sheets.insert(0, sheet)
    tables = [sheet for sheet in sheets if len(sheet) > 1 and len(sheet.names) > 1] or sheets
    if not tables:
        raise refusal
    return replace(tables[0], other_tabs=tables[1:])


def _sheet(content: bytes, separator: str) -> Sheet:
    blocks = blocks_of(content, separator)
    first = Block([], [])
    while len(first.rows) < LOOK_AHEAD and (block := next(blocks, None)):
        first = Block(first.numbers + block.numbers, first.rows + block.rows)
    if not first.rows:
        raise InputError("The table is empty")
    trimmed = [_trimmed(cells) for cells in first.rows[:LOOK_AHEAD]]
    spaced = separator in (ALIGNED, SPACES)
    top = top_of(trimmed, spaced)
    sample = trimmed[top.skipped :]
    head = first.numbers[max(top.skipped - 1, top.titles)]
    if not sample:
        raise InputError(f"There are no rows of numbers below the header in row {head}")
    headings = [" ".join(heading.split()) for heading in top.headings]
    # A spreadsheet writes every row out to its last column, which may have no heading: a remark in the margin.
    written = len(first.rows[top.skipped - 1]) if headings and separator in ("\t", ";") else 0
    aligned = written > len(headings) and _heads_names(headings[0], sample)
    if headings and not aligned and _has_row_names(sample, len(headings), separator, quoted=content.startswith(b'"')):
        headings.insert(0, "")
    headings += [""] * (written - len(headings))
    width = len(headings) or (min if separator == SPACES else max)(len(cells) for cells in sample[: 1 + spaced * 9])
    body: Iterator[Block] = itertools.chain([Block(first.numbers[top.skipped :], first.rows[top.skipped :])], blocks)
    if spaced:
        body = _rejoined(body, sample, width)

    packed, numbers = _columns(body, width, head, separator)
    headings = headings or [""] * width
    used = [i for i, column in enumerate(packed) if headings[i] or column.strip(b"\0 \t")]
    titles = [" ".join(filter(None, cells)) for cells in trimmed[: top.titles]]
    mark = "." if separator == "," else ""
    sheet = Sheet([headings[i] for i in used], [packed[i] for i in used], np.array(numbers), mark, titles)
    return sheet if spaced else without_footnotes(sheet)


def _trimmed(cells: list[str]) -> list[str]:
    cells = [cell.strip() for cell in cells]
    while not cells[-1]:
        cells.pop()
    return cells


def _heads_names(heading: str, sample: list[list[str]]) -> bool:
    """Whether the first heading is over its own column. R's is not, even after a spreadsheet has saved the table."""
    numbered = all(cells[0].isdigit() for cells in sample)
    if re.fullmatch(f"{STUDY}|{IDENTIFIER}", plain(heading)):
        return not numbered or any(is_number(cell) and not cell.isdigit() for cells in sample for cell in cells[1:2])
    return not numbered and not is_usual(heading)


def _has_row_names(sample: list[list[str]], width: int, separator: str, quoted: bool) -> bool:
    """R gives its row names no heading. With commas, a decimal comma in each row would look the same."""
    names = [cells[0] for cells in sample]
    extra = min(map(len, sample)) - width
    if extra < 1 or len(set(names)) < len(names):
        return False
    if separator == SPACES and all(map(str.isdigit, names)):
        return True
    if extra > 1 or (separator == SPACES and not quoted and any(is_year(cells[1]) for cells in sample)):
        return False
    return separator != "," or quoted or names == [str(i + 1) for i in range(len(names))]


def _rejoined(blocks: Iterator[Block], sample: list[list[str]], width: int) -> Iterator[Block]:
    joined = [with_whole_names(cells, width, years=False) for cells in sample]
    if 2 * sum(len(cells) == width for cells in joined) < len(joined):
        raise InputError("Spaces do not show which cell is under which heading. Separate them with tabs or commas")
    years = any(" " in cell and is_year(cell.rpartition(" ")[2]) for cells in joined if cells[1:] for cell in cells[:2])
    for numbers, rows in blocks:
        whole = [
            cells if len(cells) == width and not years else with_whole_names(cells, width, years) for cells in rows
        ]
        yield Block(numbers, whole)


def _columns(blocks: Iterator[Block], width: int, head: int, separator: str) -> tuple[list[bytes], list[int]]:
    parts: list[list[bytes]] = [[] for _ in range(width)]
    numbers: list[int] = []
    for block in (block for block in blocks if block.rows):
        if set(map(len, block.rows)) != {width}:
            _fit(block, width, head, separator)
        numbers += block.numbers
        if len(numbers) > MOST_ROWS:
            raise InputError(TOO_LONG)
        for part, column in zip(parts, zip(*block.rows, strict=True), strict=True):
            part.append(pack(column))
    return [b"\0".join(parts.pop(0)) for _ in range(width)], numbers  # so that only one column is held twice


def _fit(block: Block, width: int, head: int, separator: str) -> None:
    """Pads the short rows, and cuts empty cells from the long ones."""
    hint = (
        ". If the numbers have decimal commas, separate the cells with semicolons or tabs" if separator == "," else ""
    )
    for number, cells in zip(*block, strict=True):
        if "".join(cells[width:]).strip():
            raise InputError(f"Row {number} has {len(_trimmed(cells))} cells, but row {head} has {width}{hint}")
        cells[:] = (cells + [""] * width)[:width]

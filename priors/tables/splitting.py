"""From text to rows of cells: delimited, or lined up with spaces as in a printout or a PDF."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..errors import InputError
from .compounds import is_value
from .limits import MOST_COLUMNS, MOST_ROWS, TOO_LONG, TOO_WIDE
from .numbers import is_missing, is_number
from .sheet import LOOK_AHEAD

#: Runs of tabs or of two spaces; and any space, apart from those within a value or a usual heading.
ALIGNED, SPACES = "aligned", " "
#: In order of trust: a comma may be a decimal mark, and a space part of a name.
SEPARATORS = ("\t", ";", "|", ",", ALIGNED, SPACES)
BLOCK = 128  # rows that are held as strings at a time
MOST_MARKS = 10 * MOST_COLUMNS  # in a line, where some may be within quotes
UNCLOSED = "a quotation mark is never closed"
SPLIT_INTERVAL = re.compile(r"([(\[][-−\d.,]{1,20})\0(?=[-−\d.,]{1,20}[)\]])")
STATA_LIMITS = re.compile(r"\[(\d\d)% conf\. interval\]", re.IGNORECASE)
GAP = re.compile(r" ?[\t|][\s|]*| {2}[\s|]*")

PHRASE = (
    r"(?:odds|risk|hazard) ratio|relative risk|effect (?:size|estimate)|(?:std\.?|standard) err\w*\.?|mean difference"
    r"|\d\d ?% ?CI|(?:lower|upper) (?:limit|bound|CI)|study (?:or subgroup|name|ID)|sample size|not estimable"
)
TOKEN = re.compile(
    rf'"([^"]{{0,500}})"|'
    rf"((?:{PHRASE}|[^\s(\[]+)?(?: ?[(\[][^()\[\]]{{0,60}}[)\]]| [±/] \S+| n/N|(?<=\d) to [-−]?\d\S*)+(?!\S)"
    rf"|{PHRASE}|\S+)",
    re.IGNORECASE,
)
#: What the lines of a Markdown or a printed table are drawn with, and every kind of space.
RULE = "-=+:|_─━┼`" + "".join(filter(str.isspace, map(chr, range(0x3001))))


class Block(NamedTuple):
    #: As a spreadsheet would number the rows.
    numbers: list[int]
    rows: list[list[str]]


def separator_of(content: bytes) -> str:
    """The one that splits the first lines most evenly and, among equals, leaves the most cells numbers."""
    start = content[:100_000].decode(errors="ignore").splitlines()
    lines = list(itertools.islice((line[:4000] for line in start if line.strip(RULE + ",;")), LOOK_AHEAD))
    splits = {mark: [cells for cells in _split(lines, mark) if len(cells) > 1] for mark in SEPARATORS}
    if _is_padded(splits["\t"]):
        return ALIGNED
    with_digits = sum(bool(re.search(r"\d", line)) for line in lines) or len(lines)

    def merit(mark: str) -> tuple[bool, bool, float]:
        rows = splits[mark]
        width, count = Counter(map(len, rows)).most_common(1)[0]
        # Split at its spaces, “1, 2” would pass for two numbers with decimal commas.
        cells = [cell.strip() for row in rows for cell in row if not is_missing(cell.strip())]
        share = sum(is_value(cell) and not cell.endswith(",") for cell in cells) / max(len(cells), 1)
        headed = any(len(row) == width and _is_header(row) for row in rows)
        even = count == len(rows) if mark == ALIGNED else count >= 0.8 * len(rows)
        return mark == "\t", headed and even and share > 0, share if even or mark != ALIGNED else 0

    return max((mark for mark in SEPARATORS if 2 * len(splits[mark]) > with_digits), key=merit, default=",")


def _is_header(cells: list[str]) -> bool:
    """Split at its spaces, “name, 25%, weight” would pass for one of words alone."""
    return not any(map(is_value, cells)) and not all(cell.endswith((",", ";")) for cell in cells[:-1])


def blocks_of(content: bytes, separator: str) -> Iterator[Block]:
    """The rows of UTF-8 text that are not blank. Their cells may still have spaces around them."""
    records = _split(itertools.chain.from_iterable(_lines(content, separator)), separator)
    start = 1
    try:
        while rows := list(itertools.islice(records, BLOCK)):
            if start > 4 * MOST_ROWS:
                raise InputError(TOO_LONG)
            block = Block(list(range(start, start + len(rows))), rows)
            texts = [text.strip(RULE) for text in map("".join, rows)]
            whole = "".join(texts)
            if ("(" in whole or "[" in whole) and separator in ",;":
                rows[:] = [_with_whole_intervals(cells, separator) for cells in rows]
            if "\n" in whole or max(map(len, rows)) > MOST_COLUMNS:
                _check(block, separator)
            start += len(rows)
            yield Block(list(itertools.compress(block.numbers, texts)), list(itertools.compress(rows, texts)))
    except csv.Error:
        raise InputError(f"Below row {start - 1} {UNCLOSED}, or a cell is far too long") from None


def _with_whole_intervals(cells: list[str], separator: str) -> list[str]:
    """Whoever types “0.5 (0.2, 1.1)” into a CSV file seldom quotes it."""
    mended, count = SPLIT_INTERVAL.subn(rf"\1{separator} ", "\0".join(cells))
    return mended.split("\0") if count else cells


def _check(block: Block, separator: str) -> None:
    width = max(map(len, block.rows))
    for number, cells in zip(*block, strict=True):
        if "".join(cells[MOST_COLUMNS:]).strip():
            raise InputError(f"Row {number} has {TOO_WIDE}")
        del cells[MOST_COLUMNS:]
        if any("\n" in cell for cell in cells) and _swallows_rows(cells, separator, width):
            raise InputError(f"In row {number} {UNCLOSED}")


def with_whole_names(cells: list[str], width: int, years: bool) -> list[str]:
    """Rejoins a name that spaces have split. With `years`, a year belongs to the name even if the row is not too wide.

    Spaces do not show which cell a row lacks, or has too many of, so all of such a row becomes its name.
    """
    first = next((i for i, cell in enumerate(cells) if not is_value(cell) and not is_missing(cell)), len(cells))
    end = first + 1
    while end < len(cells):
        wide = len(cells) - (end - first - 1) > width
        if not (is_year(cells[end]) and (wide or years)) and not (wide and not is_value(cells[end])):
            break
        end += 1
    if end > first + 1:
        cells = [*cells[:first], " ".join(cells[first:end]), *cells[end:]]
    return cells if len(cells) == width else [" ".join(cells)]


def is_year(text: str) -> bool:
    return bool(re.fullmatch(r"(18|19|20)\d\d( ?[(\[]\w+[)\]])?", text))


def _lines(content: bytes, separator: str) -> Iterator[list[str]]:
    """A line of millions of cells is refused before it is split."""
    stream = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8")
    mark = separator if len(separator) == 1 else " "
    while lines := stream.readlines(2**16):
        if max(map(len, lines)) > MOST_MARKS and any(
            line.rstrip(mark + "\n").count(mark) > MOST_MARKS for line in lines
        ):
            raise InputError(f"A row has {TOO_WIDE}")
        yield lines


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == ALIGNED:
        return map(_aligned_cells, lines)
    if separator == SPACES:
        return map(_words, lines)
    if separator == "|":  # Markdown
        lines = (line.replace("**", "").replace(r"\|", "¦") for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _aligned_cells(line: str) -> list[str]:
    return [cell.strip('" ') for cell in GAP.split(_without_stata(line))]


def _without_stata(line: str) -> str:
    """Its listings have a frame with row numbers outside it, and one heading over both limits."""
    line = STATA_LIMITS.sub(r"  lower \1%  upper \1%", line)
    return re.sub(r"^ *\d+\. \|", "", line).strip("| \t\n")


def _words(line: str) -> list[str]:
    if not re.search(r'["(\[±/|a-zA-Z]', line):
        return line.split()
    if STATA_LIMITS.search(line):  # its headings have single spaces within them
        return _aligned_cells(line)
    return [quoted or bare for quoted, bare in TOKEN.findall(line) if bare != "|"]


def _is_padded(rows: list[list[str]]) -> bool:
    """Whether tabs are there to line cells up: every row has as many cells, but not in the same places."""
    places = {tuple(i for i, cell in enumerate(row) if cell.strip()) for row in rows}
    places = {filled for filled in places if len(filled) > 1}
    ragged = len({len(row) for row in rows}) > 1
    return ragged and len(places) > 1 and len(set(map(len, places))) == 1 and len({filled[0] for filled in places}) == 1


def _swallows_rows(cells: list[str], separator: str, width: int) -> bool:
    """Whether the lines of a quoted cell would be rows of the table without the quotes, as a note's would not."""
    lines = [line.split(separator, MOST_COLUMNS) for line in separator.join(cells).split("\n", 2)[:2]]
    return all(len(line) >= max(width, 2) and any(is_number(cell.strip()) for cell in line) for line in lines)

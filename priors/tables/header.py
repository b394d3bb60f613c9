"""Where a table starts, below any titles, and what its columns are headed."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from .arms import role_named
from .compounds import is_value
from .headings import DIFFERENCE, RATIO, UNNAMED_ESTIMATE, is_usual, plain
from .numbers import is_missing, is_numeric


class Top(NamedTuple):
    #: How many rows are titles, and how many come before the first row of data.
    titles: int
    skipped: int
    headings: list[str]


def top_of(rows: Sequence[list[str]], by_spaces: bool) -> Top:
    """`rows` are the first few, trimmed. Where they were split `by_spaces`, a title can have as many cells as a row."""
    filled = [sum(map(bool, cells)) for cells in rows]
    wordy = [_is_wordy(cells) or _counts_columns(cells, rows[i + 1 :]) for i, cells in enumerate(rows)]
    counts = [n for n, words in zip(filled, wordy, strict=True) if not words and n > 1] or filled
    usual = Counter(counts).most_common(1)[0][0]
    clear = _clear_header(rows, wordy)
    data = next((i for i, n in enumerate(filled) if i >= clear and n >= usual and not wordy[i]), len(rows))
    candidates = [i for i in range(clear, data) if wordy[i] and (filled[i] > 1 or usual == 1)]
    if not candidates:
        start = next(i for i, n in enumerate(filled) if n > 1 or not wordy[i] or i == len(rows) - 1)
        return Top(start, start, [])
    if by_spaces:
        at = max(candidates, key=lambda i: (any(map(is_usual, rows[i])), i))
    else:
        at = max(candidates, key=lambda i: (min(filled[i], usual), sum(map(is_usual, rows[i])), -i))
        for upper in (at - 1, at):
            if 0 <= upper < data - 1 and wordy[upper] and wordy[upper + 1] and _are_tiers(*rows[upper : upper + 2]):
                return Top(upper, upper + 2, _merged(*rows[upper : upper + 2]))
    return Top(at, at + 1, rows[at])


def _clear_header(rows: Sequence[list[str]], wordy: list[bool]) -> int:
    """The first row with usual headings, if only titles are above it, such as “Table 2. Trials”. Or else 0."""
    for i, cells in enumerate(rows[:-1]):
        if wordy[i] and sum(map(is_usual, cells)) > 1:
            above = max((sum(map(is_value, title)) for title in rows[:i]), default=0)
            return i if above < sum(map(is_value, rows[i + 1])) else 0
    return 0


def _is_wordy(cells: list[str]) -> bool:
    """Whether the row could be a title or a header."""
    # A heading may be 2.5%, but a label followed only by such cells, or by NA, is a row of data.
    values = [is_missing(cell) or is_numeric(cell) for cell in cells[1:]]
    return not any(is_value(cell) and not cell.endswith("%") for cell in cells) and not (values and all(values))


def _counts_columns(cells: list[str], below: Sequence[list[str]]) -> bool:
    """pandas heads unnamed columns 0, 1 and so on, after a blank for its index. It writes no float without a point."""
    indexed = not cells[0]
    numbers = cells[indexed:]
    if len(numbers) < 2 or numbers != [str(i) for i in range(len(numbers))] or not below:
        return False
    return indexed or len(numbers) > 3 or all(not cell.lstrip("-").isdigit() for row in below for cell in row)


def _are_tiers(upper: list[str], lower: list[str]) -> bool:
    """Whether two rows are one header: the upper spans columns, or the lower gives units."""
    if all(re.fullmatch(r"([(\[].*[)\]])?", cell) for cell in lower):
        return True
    pairs = list(itertools.zip_longest(upper, lower, fillvalue=""))
    while not any(pairs[0]):
        del pairs[0]
    spans = any(a and b and d and not c for (a, b), (c, d) in itertools.pairwise(pairs[1:]))
    repeats = any(a and b and a == c and b != d for (a, b), (c, d) in itertools.pairwise(pairs))
    words = [cell for cell in lower if cell]
    recurring = len(set(words)) < len(words) or bool(_counterparts(upper, lower))
    # A lower row that names every column in its own way needs no other, so the upper is only a title.
    gaps = any(above and not below for above, below in pairs)
    return (spans or repeats) and (recurring or (gaps and any(map(is_usual, words))))


def _groups(upper: list[str], width: int) -> list[str]:
    """The upper heading that each column may be under."""
    groups = [""]
    for above in upper + [""] * (width - len(upper)):
        groups.append(above or groups[-1])
    return groups[1:]


def _counterparts(upper: list[str], lower: list[str]) -> set[int]:
    """The columns that hold the same thing in different groups, in whatever words: one arm's SD and another's SE."""
    firsts: dict[str, dict[str, int]] = {}
    for i, (group, below) in enumerate(zip(_groups(upper, len(lower)), lower, strict=False)):
        if group and (role := role_named(plain(below))):
            firsts.setdefault(role, {}).setdefault(group, i)
    return {i for by_group in firsts.values() if len(by_group) > 1 for i in by_group.values()}


def _merged(upper: list[str], lower: list[str]) -> list[str]:
    headings = []
    counterparts = _counterparts(upper, lower)
    columns = itertools.zip_longest(_groups(upper, len(lower)), upper, lower, fillvalue="")
    for i, (group, above, below) in enumerate(columns):
        # A blank may be the rest of a span, or nothing. Only a heading that recurs needs its group.
        if i in counterparts or (below and lower.count(below) > 1):
            heading = f"{group} {below}"
        elif re.fullmatch(f"{RATIO}|{DIFFERENCE}", plain(group)) and re.fullmatch(UNNAMED_ESTIMATE, plain(below)):
            heading = group
        else:
            heading = below if is_usual(below) and "%" not in above else f"{above} {below}"
        headings.append(heading.strip())
    return headings

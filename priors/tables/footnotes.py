"""Notes below a table, which are no rows of it."""

import re
from dataclasses import replace

from .sheet import Sheet

MOST_NOTES = 20
#: A reference mark or a definition. After a blank row, a sentence counts too. The name of a study is neither.
NOTE = re.compile(r"^[*†‡§].*[a-z] [a-z]|\w: \S+ \S+ \S| = ")
SENTENCE = re.compile(r"\w \w.*(?<! al)\.$")


def without_footnotes(sheet: Sheet) -> Sheet:
    """A note has its row's first cell, and leaves the others empty."""
    if len(sheet.packed) < 2:
        return sheet
    empty = min(len(tail := column[-MOST_NOTES:]) - len(tail.rstrip(b"\0")) for column in sheet.packed[1:])
    lone = min(empty, len(sheet) - 2)
    if lone < 1:
        return sheet
    texts = [cell.decode().strip()[:500] for cell in sheet.packed[0].rsplit(b"\0", lone)[1:]]
    numbers = sheet.row_numbers[-lone - 1 :]
    apart = numbers[1:] - numbers[:-1] > 1
    noted = [
        bool(NOTE.search(text) or (apart[: i + 1].any() and SENTENCE.search(text))) for i, text in enumerate(texts)
    ]
    count = (*reversed(noted), False).index(False)
    if not count:
        return sheet
    packed = [column.rsplit(b"\0", count)[0] for column in sheet.packed]
    return replace(sheet, packed=packed, row_numbers=sheet.row_numbers[:-count], footnotes=texts[-count:])

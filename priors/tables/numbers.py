"""Numbers as spreadsheets write them in different countries. A column has one decimal mark."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from .packing import first_cells, unpack

PLAIN = str.maketrans("−–‐‑·\u00a0\u202f\u2009’'", "----.     ")
PLAIN |= {ord(character) + 0xFEE0: ord(character) for character in "0123456789+-.,"}  # full width
MARKS = {".": "point", ",": "comma"}
PATTERNS = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[ {other}]\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?", re.ASCII
    )
    for mark, other in (".,", ",.")
}
MISSING = {
    *("", ".", "..", "-", "--", "–", "—", "?", "na", "n/a", "n.a.", "<na>", "nan", "null", "nr", "n.r.", "k.a."),
    *("#n/a", "#nv", "#div/0!", "#value!", "#wert!", "#num!", "not estimable", "not reported", "(excluded)"),
}
SETTLING_CELLS = 50  # enough to show a column's mark, where only one occurs


class Numbers(NamedTuple):
    #: NaN where a cell is missing or at fault.
    values: Array
    #: What is wrong with each cell that is neither a number nor missing, by its index.
    faults: dict[int, str]


def is_missing(text: str) -> bool:
    return text.casefold() in MISSING


def missing_among(cells: Iterable[str]) -> set[str]:
    """Those of a column's cells that are missing. Beside a plus, a dash is a negative result."""
    distinct = set(cells)
    signs = {"-", "–"} if "+" in distinct else set()
    return {cell for cell in distinct - signs if is_missing(cell)}


def is_number(text: str) -> bool:
    return bool(_readings(text))


def is_numeric(text: str) -> bool:
    """Whether it was meant as a number. One such as 5% or 0.4** still cannot be read, and is named as a fault."""
    return is_number(text.lstrip("<>≤≥$€£").rstrip("%*†‡$€£ "))


def numeric_share(cells: Iterable[str]) -> float:
    verdicts = [is_numeric(cell) for cell in cells if not is_missing(cell)]
    return sum(verdicts) / max(len(verdicts), 1)


def decimal_marks(texts: Iterable[str]) -> Counter[str]:
    """How many cells can only be read with each mark."""
    marked = (_readings(text) for text in texts if "." in text or "," in text)
    return Counter(mark for found in marked if len(found) == 1 for mark in found)


def parse_column(packed: bytes, chosen: str = "", usual: str = "", counts: bool = False) -> Numbers:
    """`chosen` is a decimal mark that the user gave, and `usual` the one that the rest of the table suggests."""
    plain = _plain_column(packed, chosen, usual)
    if plain is not None:
        return Numbers(plain, {})
    texts = unpack(packed)
    readings = {text: _readings(text) for text in dict.fromkeys(texts) if not is_missing(text)}
    shown = Counter(mark for found in readings.values() if len(found) == 1 for mark in found)
    mark = chosen or (shown.most_common(1)[0][0] if shown else _mark_of_ambiguous(readings, usual, counts))
    # Among decimals, 1,386 is as likely a slip as a thousand, unless another cell clearly groups its digits.
    other = "," if mark == "." else "."
    decimals = [text for text, found in readings.items() if mark in text and mark in found]
    grouping = bool(chosen) or not decimals or any(other in text for text in decimals)
    verdicts = {text: _verdict(text, found, mark, grouping) for text, found in readings.items()}
    values = {text: verdict for text, verdict in verdicts.items() if isinstance(verdict, float)}
    faults = {i: verdict for i, text in enumerate(texts) if isinstance(verdict := verdicts.get(text), str)}
    return Numbers(np.array([values.get(text, np.nan) for text in texts]), faults)


def half_units(values: Array) -> Array:
    """How far rounding may have moved each value. Spreadsheets drop final zeros, so most cells speak for those."""
    places = np.full(values.shape, 12)
    for place in range(6, -1, -1):
        scaled = values * 10.0**place
        exact = np.abs(scaled - np.rint(scaled)) < 1e-6
        places = np.where(exact, place, places)
    known = places[np.isfinite(values) & (values != 0)]
    return 0.5 * 10.0 ** -np.maximum(places, np.ceil(np.median(known)) if known.size else 0)


def _readings(text: str) -> dict[str, float]:
    """The value under each decimal mark that makes sense of the text."""
    if not text.isascii() or "'" in text:
        text = text.translate(PLAIN).strip()
    if text[-3:].lower() == "inf" and text[:-3] in ("", "+", "-"):
        return dict.fromkeys(MARKS, float(text))
    readings = {}
    if PATTERNS["."].fullmatch(text):
        readings["."] = float(text.replace(" ", "").replace(",", ""))
    if PATTERNS[","].fullmatch(text):
        readings[","] = float(text.replace(" ", "").replace(".", "").replace(",", "."))
    return readings


def _plain_column(packed: bytes, chosen: str, usual: str) -> Array | None:
    """All the values at once, if every cell is empty, NA, or a plain number whose mark is beyond doubt."""
    mark = "," if b"," in packed else "."
    if packed.translate(None, b"0123456789-+eENA \0" + mark.encode()):
        return None
    settled = mark.encode() not in packed or mark == (chosen or usual)
    if not settled and (chosen or not decimal_marks(first_cells(packed, SETTLING_CELLS))[mark]):
        return None
    cells = packed.replace(b",", b".").split(b"\0")
    if b"N" in packed or not all(cells):
        cells = [b"nan" if cell in (b"", b"NA") else cell for cell in cells]
    with suppress(ValueError):
        return np.fromiter(map(float, cells), float, len(cells))
    return None


def _mark_of_ambiguous(readings: dict[str, dict[str, float]], usual: str, counts: bool) -> str:
    """For a column whose only marks are in cells such as 1,234."""
    if usual or not counts:
        return usual
    whole = [mark for mark in MARKS if all(found[mark].is_integer() for found in readings.values() if found)]
    return whole[0] if len(whole) == 1 else ""


def _verdict(text: str, readings: dict[str, float], mark: str, grouping: bool) -> float | str:
    """The cell's value, or what is wrong with it."""
    if not readings:
        return f"“{text[:40]}” is not a number"
    if len(readings) == 2 and readings["."] == readings[","]:
        return readings["."]
    if not mark:
        return f"“{text[:40]}” could be {readings['.']:g} or {readings[',']:g}. Choose the decimal mark"
    if mark in readings and (len(readings) == 1 or mark in text or grouping):
        return readings[mark]
    return f"“{text[:40]}” does not fit its column, which has the {MARKS[mark]} as its decimal mark"

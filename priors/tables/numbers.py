"""Numbers as spreadsheets write them in different countries."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from ..arrays import Array
from ..errors import InputError

PLAIN = str.maketrans({"−": "-", "–": "-", "·": ".", "\u00a0": " ", "\u202f": " ", "\u2009": " ", "’": " ", "'": " "})
POINT, COMMA = (
    re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[ {other}]\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?", re.ASCII
    )
    for mark, other in (".,", ",.")
)
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "nr", ".", "-", "–", "?"}


def _readings(text: str) -> dict[str, float]:
    """The value under each decimal mark that makes sense of the text."""
    text = text.translate(PLAIN).strip()
    readings = {}
    if POINT.fullmatch(text):
        readings["."] = float(text.replace(" ", "").replace(",", ""))
    if COMMA.fullmatch(text):
        readings[","] = float(text.replace(" ", "").replace(".", "").replace(",", "."))
    return readings


def is_missing(text: str) -> bool:
    return text.casefold() in MISSING


def is_number(text: str) -> bool:
    return bool(_readings(text))


def is_numeric(text: str) -> bool:
    """Whether it was meant as a number. One such as 5% or 0.4** still cannot be read, and is named as a fault."""
    return is_number(text.lstrip("<>≤≥$€£").rstrip("%*†‡$€£"))


def numeric_share(cells: Iterable[str]) -> float:
    verdicts = [is_numeric(cell) for cell in cells if not is_missing(cell)]
    return sum(verdicts) / max(len(verdicts), 1)


def decimal_marks(texts: Iterable[str]) -> set[str]:
    """The marks that some cell can only be read with."""
    return {
        mark for text in texts if ("." in text or "," in text) and len(found := _readings(text)) == 1 for mark in found
    }


def plain_column(texts: Sequence[str], decimal: str) -> Array | None:
    """All the values at once, if every cell is a plain number whose mark is beyond doubt."""
    joined = "\n".join(texts)
    mark = "," if "," in joined else "."
    settled = mark not in joined or ({decimal} if decimal else decimal_marks(texts[:200])) == {mark}
    if settled and re.fullmatch(rf"[-+eE0-9\n{mark}]*", joined):
        with suppress(ValueError):
            return np.array([text.replace(",", ".") for text in texts], float)
    return None


def to_number(text: str, marks: set[str]) -> float:
    """`marks` settles a cell that reads both ways, if it holds just one of them."""
    readings = _readings(text)
    if not readings:
        raise InputError(f"“{text[:40]}” is not a number" if text else "the cell is empty")
    if len(set(readings.values())) == 1:
        return next(iter(readings.values()))
    if len(marks) == 1:
        return readings[next(iter(marks))]
    raise InputError(f"“{text}” could be {readings['.']:g} or {readings[',']:g}. Choose the decimal mark")

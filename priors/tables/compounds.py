"""Cells that hold several numbers, as papers print them: 0.5 (0.2 to 1.1), 12/50, or 5.1 ± 1.2."""

import re
from dataclasses import replace

from . import headings
from .arms import CONTROL, TREATED
from .limits import MOST_COLUMNS
from .numbers import is_numeric
from .packing import pack
from .sheet import Sheet

NUMBER = r"([-−–‐+]?(?:\d+(?:[.,·]\d+)?|\.\d+)(?:[eE][-+]?\d+)?)"
COUNT = r"(\d+(?:[ ,.\u00a0\u2009\u202f]\d{3})*)"
LEVEL = r"(?:(?:\d\d ?% ?)?(?:CI|CrI|KI|IC)[ :,=]*)?"
RANGE = rf"{LEVEL}{NUMBER}%?\s*(?:to|bis|à|a|[;,~–—‐-])\s*{NUMBER}%?"
MEASURE = r"(?:a?[OHR]R|S?MD)(?=[ :=])"
#: In order of trust, since the bracket in “5,1 (1,2)” could be a range.
SHAPES = {
    "spread": re.compile(rf"{NUMBER}\s*(?:±|\+/-|\()\s*{NUMBER}\s*%?\)?"),
    "interval": re.compile(rf"(?:{MEASURE}[ :=]+)?{NUMBER}%?\s*[(\[]\s*{RANGE}\s*[)\]]"),
    "fraction": re.compile(rf"{COUNT}\s*(?:/|of)\s*{COUNT}(?:\s*\([\d.,·]+ ?%?\))?"),
    "limits": re.compile(rf"[(\[]?\s*{RANGE}\s*[)\]]?"),
}
CONFIDENCE = r"\b(ci|cis|cri|ki|ic|conf\w*|interval\w*|limits?)\b"
LEVEL_IN_CELL = re.compile(r"(\d\d) ?% ?[CKI]")
LEVEL_NAMED = r"\d\d(?:[.,]\d)? ?%"
#: “No.” is a number, but “No aspirin” is an arm.
NUMBER_OF = r"\bn\b|\bno\b(?! (?!of|with|events?)\w)"
NON_EVENTS = r"alive|surviv\w+|fail\w*|neg(atives?)?|non\w*|absent"
SEXES = "m|f|w|(fe)?males?|(wo)?men|boys|girls"
LONGEST = 80  # characters


def is_value(text: str) -> bool:
    """Whether the cell was meant as one number or several."""
    return is_numeric(text) or (len(text) < LONGEST and any(shape.fullmatch(text) for shape in SHAPES.values()))


def with_parts(sheet: Sheet) -> Sheet:
    """Each such column is replaced by a column for each of its numbers, under a heading that says what it is."""
    columns: list[tuple[str, bytes]] = []
    for i, heading in enumerate(sheet.headings):
        shape = None if i in sheet.numeric or len(columns) > MOST_COLUMNS else _shape(sheet.samples[i])
        parts = _part_headings(shape, heading, sheet.samples[i]) if shape else []
        if not shape or not parts:
            columns.append((heading, sheet.packed[i]))
            continue
        rest = ("",) * (len(parts) - 1)
        matches = ((text, SHAPES[shape].fullmatch(text[:LONGEST])) for text in sheet.texts(i))
        cells = zip(*(match.groups() if match else (text, *rest) for text, match in matches), strict=True)
        columns += zip(parts, map(pack, cells), strict=True)
        if shape in ("interval", "limits") and any(map(LEVEL_IN_CELL.search, sheet.samples[i])):
            levels = (LEVEL_IN_CELL.search(text[:LONGEST]) for text in sheet.texts(i))
            columns.append(("CI level", pack(level[1] if level else "" for level in levels)))
    if len(columns) == len(sheet.headings):
        return sheet
    return replace(sheet, headings=[heading for heading, _ in columns], packed=[packed for _, packed in columns])


def _shape(cells: list[str]) -> str | None:
    counts = {name: sum(bool(shape.fullmatch(cell)) for cell in cells) for name, shape in SHAPES.items()}
    best = max(counts, key=counts.__getitem__)
    return best if cells and 2 * counts[best] >= len(cells) else None


def _part_headings(shape: str, heading: str, cells: list[str]) -> list[str]:
    """None where the heading shows that the numbers are something else, such as a range of ages."""
    example = cells[0]
    words = " ".join(re.findall(r"[^\W\d_]+", heading.casefold()))
    confident = re.search(CONFIDENCE, f"{words} {example.casefold()}")
    level = re.search(LEVEL_NAMED, heading)
    ends = [f"{end} {level[0]}" if level else end for end in ("lower", "upper")]
    if shape == "limits":
        return ends if confident or (not heading and example[0] in "([") else []
    if shape == "interval":
        stem = _without(heading, rf"{LEVEL_NAMED}|{CONFIDENCE}|\b(and|with|m-h|iv|fixed|random)\b")
        if len(measures := {match[0] for cell in cells if (match := re.match(MEASURE, cell))}) == 1:
            stem = measures.pop()
        elif measures:  # ratios of different kinds, or ratios among differences
            return []
        known = confident or not heading or re.fullmatch(f"{headings.ESTIMATE}|{headings.RATIO}", headings.plain(stem))
        return [stem or "estimate", *ends] if known else []
    if shape == "fraction":
        return _fraction_headings(heading)
    if "(" in example and "%" in heading + example and not re.search(rf"\b(sd|mean|{headings.ERROR})\b", words):
        return [_without(heading, rf"{NUMBER_OF}|%") or "events", "percentage"]
    if re.search(r"\b(sd|standard deviation)\b", words):
        stem = _without(heading, r"\b(mean|m|sd|standard deviation)\b")
        return [f"{stem} mean".strip(), f"{stem} SD".strip()]
    if re.search(rf"\b({headings.ERROR})\b", words):
        stem = _without(heading, rf"\b({headings.ERROR})\b")
        return [stem or "estimate", _without(stem, r"\bmean\b") + " SE"]
    return [f"{heading}, first number", f"{heading}, second number"] if heading else ["", ""]


def _fraction_headings(heading: str) -> list[str]:
    """Events over a total, unless the stroke parts two arms, as in “Deaths (drug/placebo)”, or two outcomes."""
    if sides := re.search(r"(\w+) ?/ ?(\w+)(?!\w|\.| of)", heading):
        first, second = sides[1].casefold(), sides[2].casefold()
        stem = _without(heading, re.escape(sides[0]))
        negated = second == "no" and (first == "yes" or f"no {first}" in heading.casefold())
        if negated or re.fullmatch(NON_EVENTS, second):
            return [f"{stem} events".strip(), f"{stem} non-events".strip()]
        if re.fullmatch(SEXES, first) and re.fullmatch(SEXES, second):
            return []
        if second in CONTROL - {"no"} or (first in CONTROL and (len(first) > len("no") or second in TREATED)):
            return [f"{stem} {arm}".strip() for arm in sides.groups()]
    stem = _without(heading, rf"{NUMBER_OF}|\b(events?|total|cases|of|patients|participants|subjects)\b|%")
    return [f"{stem} events".strip(), f"{stem} total".strip()]


def _without(heading: str, pattern: str) -> str:
    return " ".join(re.sub(rf"{pattern}|[()\[\],;:/±]", " ", heading, flags=re.IGNORECASE).split()).strip(" .+-")

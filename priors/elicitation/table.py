"""Experts' judgements from a table: a row for each expert, a column for each, or a row for each judgement."""

import math
import re
import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from ..errors import InputError
from ..tables.headings import plain
from ..tables.limits import check_size
from ..tables.pools import labelled_summaries
from ..tables.reader import read_sheet
from ..tables.sheet import Sheet, listed
from .cells import Cells, hundredths
from .experts import Expert, check_count
from .judgements import Judgement

MOST_ROWS = 5000
#: Headings, in the form that `plain` gives.
NAME = "(expert|participant|student|judge|panell?ist)s?( name| id| no| number)?|name|id|who|initials"
WEIGHT = "weights?|w|wt"
CHANCE = "(cumulative )?(probabilit(y|ies)|probs?|chance)|p|quantile|percentile|per ?cent|level"
VALUE = "values?|vals?|x|answer|judge?ment|estimate"
NAMED_CHANCES = {
    "median|m|q ?2|second quartile": 0.5,
    "(lower|first|1st) quartile|lq|q ?1": 0.25,
    "(upper|third|3rd) quartile|uq|q ?3": 0.75,
    "(lower|first|1st) tertile|t ?1": 1 / 3,
    "(upper|second|2nd) tertile|t ?2": 2 / 3,
}
#: Such as 25%, 0.25, q25, P2.5 and 95th percentile. R turns a heading 25% into X25.
NUMBERED = re.compile(
    r"(?:[qpx]|quantile|percentile)?[ _]?(?P<number>\d*[.,]?\d+(?:e[-+]?\d+)?)\.? ?(?P<percent>%|st|nd|rd|th)?"
    r" ?(?:percentile|centile|quantile|point)?(?: ?\(.*\))?"
)
HINT = "Head each column of answers with its chance, such as 25%, median and 75%"


def read_judgements(source: bytes | str | PathLike[str], shares: bool = False) -> list[Expert]:
    """From a file's bytes or its path. Judgements that contradict each other are kept, and empty cells passed over.

    An answer of 20% is 20, or 0.2 if the answers are `shares`.
    """
    if not isinstance(source, bytes):
        check_size(Path(source).stat().st_size)
        source = Path(source).read_bytes()
    sheet = read_sheet(source)
    if len(sheet) > MOST_ROWS:
        raise InputError(f"The table has {len(sheet):,} rows, and the limit for judgements is {MOST_ROWS:,}")
    sheet = _headed(sheet)
    experts = _experts_of(sheet, Cells(sheet, shares))
    for i in labelled_summaries([expert.name for expert in experts]):
        raise InputError(f"“{experts[i].name[:40]}” looks like a summary of the experts. Delete it or rename it")
    return experts


def _experts_of(sheet: Sheet, cells: Cells) -> list[Expert]:
    if labelled := sheet.named(CHANCE):
        return _by_judgement(sheet, cells) if sheet.named(VALUE) else _by_column(sheet, cells, labelled[0])
    # Experts may be numbered, so a heading such as 25 is a chance only if the first column is not headed as chances.
    chances_down = any(map(_chance, sheet.texts(0))) and not sheet.named(NAME)
    if chances_down and not any(map(_chance, sheet.headings)):
        return _by_column(sheet, cells, 0)
    return _by_row(sheet, cells)


def _headed(sheet: Sheet) -> Sheet:
    """Headings such as 25% and 0.5 are numbers, so the reader takes their row for data."""
    if sheet.has_header:
        return sheet
    corner, *others = headings = [sheet.texts(i)[0] for i in range(len(sheet.names))]
    announced = re.fullmatch(f"{NAME}|{CHANCE}|{WEIGHT}|", plain(corner))
    if len(sheet) < 2 or not (announced or any(_chance(cell) and not cell[-1].isdigit() for cell in others)):
        raise InputError(f"The table has no header. {HINT}, and the column of names with “expert”")
    return replace(sheet.rows_at(range(1, len(sheet))), headings=headings)


def _chance(label: str) -> float | None:
    """A number below 1 is a probability, unless it is marked as per cent."""
    for pattern, chance in NAMED_CHANCES.items():
        if re.fullmatch(pattern, plain(label)):
            return chance
    if not (match := NUMBERED.fullmatch(" ".join(label[:80].casefold().split()))):
        return None
    number = float(match["number"].replace(",", "."))
    chance = hundredths(number) if match["percent"] or number >= 1 else number
    return chance if 0 < chance < 1 else None


def _chances(labels: Sequence[str]) -> list[float | None]:
    """Beside probabilities such as 0.25, a bare 1 is certainty, and not 1%."""
    percentiles = _percentiles(labels)
    chances = [percentiles.get(label) or _chance(label) for label in labels]
    if any(re.match(r"0?[.,]\d+$", label) for label in labels):
        return [
            None if re.fullmatch(r"1([.,]0*)?", label) else each for label, each in zip(labels, chances, strict=True)
        ]
    return chances


def _percentiles(labels: Sequence[str]) -> dict[str, float]:
    """Beside q50 or q99, q1 is 1% and q3 is 3%. Only as a pair are they still the quartiles."""
    numbers = {label: int(match[1]) for label in labels if (match := re.match(r"q ?(\d\d?)\b", plain(label)))}
    if max(numbers.values(), default=0) <= 4 or {1, 3} <= set(numbers.values()):
        return {}
    return {label: number / 100 for label, number in numbers.items() if plain(label)[1:].strip() in ("1", "2", "3")}


def _by_row(sheet: Sheet, cells: Cells) -> list[Expert]:
    check_count(len(sheet))
    chances = {i: chance for i, chance in enumerate(_chances(sheet.headings)) if chance}
    if not chances:
        raise InputError(f"No column's heading gives a chance. {HINT}")
    names = _names(cells.bare, taken=[*chances, *sheet.named(WEIGHT)])
    _check_once(cells.bare, names, [*map(_gist, names)], "has more than one row")
    columns = [cells.answers(i) for i in chances]
    return [
        _expert(name, zip(chances.values(), values, strict=True), weight)
        for name, weight, *values in zip(names, _weights(sheet, cells), *columns, strict=True)
    ]


def _by_column(sheet: Sheet, cells: Cells, labelled: int) -> list[Expert]:
    check_count(len(sheet.names) - 1)
    labels = sheet.texts(labelled)
    weighted = [row for row, label in enumerate(labels) if re.fullmatch(WEIGHT, plain(label))][:1]
    chances = _chances_in(sheet, labelled, [row for row in range(len(sheet)) if row not in weighted])
    columns = [i for i, sample in enumerate(sheet.samples) if i != labelled and (i in cells.bare.numeric or not sample)]
    weights = cells.weights((i, weighted[0]) for i in columns) if weighted else [1.0] * len(columns)
    experts = []
    for i, weight in zip(columns, weights, strict=True):
        values = cells.answers(i)
        experts.append(_expert(sheet.names[i], ((chance, values[row]) for row, chance in chances.items()), weight))
    return experts


def _by_judgement(sheet: Sheet, cells: Cells) -> list[Expert]:
    chance_column, value_column = sheet.named(CHANCE)[0], sheet.named(VALUE)[0]
    names = _names(cells.bare, taken=[chance_column, value_column, *sheet.named(WEIGHT)], numbered=False)
    spellings: dict[str, str] = {}
    names = [spellings.setdefault(_gist(name), name) for name in names]
    check_count(len(spellings))
    chances = _chances_in(sheet, chance_column, range(len(sheet)))
    keys = [*zip(names, chances.values(), strict=True)]
    _check_once(cells.bare, names, keys, "has two answers for the same chance")
    values = cells.answers(value_column)
    weights = _weights(sheet, cells)
    experts = []
    for name in dict.fromkeys(names):
        rows = [row for row, each in enumerate(names) if each == name]
        given = {weights[row] for row in rows if not math.isnan(weights[row])}
        if len(given) > 1:
            raise InputError(f"{name[:40]} has more than one weight")
        experts.append(_expert(name, ((chances[row], values[row]) for row in rows), min(given, default=math.nan)))
    return experts


def _check_once(sheet: Sheet, names: Sequence[str], keys: Sequence[Hashable], fault: str) -> None:
    """Rows with the same key are usually about another quantity, or from another round, and must not be pooled."""
    firsts: dict[Hashable, int] = {}
    for row, key in enumerate(keys):
        first = firsts.setdefault(key, row)
        if first == row:
            continue
        words = {name: sheet.texts(i) for i, name in enumerate(sheet.names) if i not in sheet.numeric}
        for i in sheet.named(NAME)[:1]:
            words.pop(sheet.names[i], None)
        apart = [name for name, cells in words.items() if _gist(cells[first]) != _gist(cells[row])]
        raise InputError(
            f"“{names[row][:40]}” {fault}: rows {sheet.row_numbers[first]} and {sheet.row_numbers[row]}"
            f"{f', which differ in {listed(apart)}' if apart else ''}. "
            "Keep the rows of one quantity and one round, and give each expert a name of their own"
        )


def _gist(name: str) -> str:
    """The same however it is typed: in another letter case, or with other spaces or full stops."""
    return re.sub(r"[\s.]", "", unicodedata.normalize("NFKC", name).casefold())


def _chances_in(sheet: Sheet, column: int, rows: Iterable[int]) -> dict[int, float]:
    labels = sheet.texts(column)
    found = _chances(labels)
    chances = {}
    for row in rows:
        if not (chance := found[row]):
            reason = f"“{labels[row][:40]}” is not a chance between 0 and 1, such as 25% or 0.25"
            raise InputError(f"Row {sheet.row_numbers[row]}, {sheet.about(column, reason)}")
        chances[row] = chance
    return chances


def _names(sheet: Sheet, taken: list[int], numbered: bool = True) -> list[str]:
    """Any other column of numbers is refused, since it may be a judgement under a heading that was not understood."""
    others = [i for i in range(len(sheet.names)) if i not in taken]
    named = sheet.named(NAME) or [i for i in others if i not in sheet.numeric]
    for i in others:
        if i in sheet.numeric and i not in named and (i or sheet.headings[i]):
            raise InputError(f"It is not clear what the column “{sheet.names[i][:40]}” holds. {HINT}, or delete it")
    names = sheet.texts(named[0]) if named else [""] * len(sheet)
    if numbered:
        return [name or f"Expert {row}" for row, name in enumerate(names, 1)]
    for row, name in enumerate(names):  # a name may be written only on its first row
        names[row] = name or (names[row - 1] if row else "Expert 1")
    return names


def _weights(sheet: Sheet, cells: Cells) -> list[float]:
    found = sheet.named(WEIGHT)
    return cells.weights((found[0], row) for row in range(len(sheet))) if found else [1.0] * len(sheet)


def _expert(name: str, pairs: Iterable[tuple[float, float]], weight: float) -> Expert:
    quantiles = tuple(sorted(Judgement(chance, value) for chance, value in pairs if not math.isnan(value)))
    if len({judgement.probability for judgement in quantiles}) < len(quantiles):
        raise InputError(f"{name[:40]} has two answers for the same chance")
    if not 0 <= weight < math.inf:
        raise InputError(f"{name[:40]} needs a weight of 0 or more, or else delete all the weights")
    return Expert(name, quantiles, weight=weight)

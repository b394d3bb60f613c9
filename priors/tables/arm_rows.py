"""Tables with a row for each arm of a study, as network meta-analysis programs and trial registers keep them."""

import re
import unicodedata
from dataclasses import replace

import numpy as np

from . import headings
from .arms import leaning
from .faults import Question
from .packing import pack
from .roles import guess_columns
from .sheet import Sheet

NOTE = "The two rows of each study were put side by side, under the number of the first."


def side_by_side(sheet: Sheet) -> Sheet:
    """With a row for each study. Row by row, the arms would pass for proportions or estimates."""
    named = [i for i in sheet.named(headings.ARM) if len(set(sheet.samples[i])) > 1]
    # Under any other heading, the cells have to show it: two values, of which one is a control.
    values = {i: set(map(str.casefold, cells)) for i, cells in enumerate(sheet.samples) if i not in sheet.numeric}
    shown = [i for i, two in values.items() if len(two) == 2 and any(leaning(set(each.split())) < 0 for each in two)]
    if not named and not shown:
        return sheet
    with np.errstate(all="ignore"):
        columns = guess_columns(sheet, {})
    quantities = _quantities(sheet, columns)
    if not quantities:
        return sheet
    label = columns.get("label")
    studies = _studies(sheet, label) if label is not None and label not in named else []
    for column in dict.fromkeys(named + shown) if studies else ():
        if paired := _paired(sheet, studies, sheet.texts(column), quantities):
            return paired
    counted = "events" in quantities
    two_arms = not studies or any(len(set(sheet.samples[i])) == 2 for i in named)
    if named and (len(set(studies)) < len(studies) or (counted and two_arms)):
        raise Question(
            f"Each row seems to be one arm of a study, named in “{sheet.names[named[0]][:40]}”. To compare two arms, "
            "give every study the same two, and their sizes. "
            f"To pool the rows as they are, choose {'proportions' if counted else 'the column of estimates'}",
            'measure="PLO"' if counted else "estimate=",
        )
    return sheet


def _quantities(sheet: Sheet, columns: dict[str, int]) -> dict[str, int]:
    """The columns that describe one arm, by a heading for each. None if the rows already compare two."""
    if columns.keys() & {"events1", "mean1"}:
        return {}
    means = sheet.named("mean|y")
    deviations, errors = sheet.named(headings.DEVIATION), sheet.named(headings.ERROR)
    spread = {"SD": deviations[0]} if deviations else {"SE": errors[0]} if errors and sheet.named("mean") else {}
    size = {"total": columns["n"]} if "n" in columns else {}
    if len(means) == 1 and spread:
        return {"mean": means[0]} | spread | size if columns.get("estimate", means[0]) == means[0] else {}
    has_effects = "estimate" in columns and columns.keys() & {"se", "variance", "lower"}
    return {"events": columns["events"]} | size if "events" in columns and size and not has_effects else {}


def _studies(sheet: Sheet, label: int) -> list[str]:
    """Each row's study. A merged cell leaves its name in the first row alone."""
    names = sheet.texts(label)
    years = next(map(sheet.texts, sheet.named(headings.YEAR)), [""] * len(sheet))
    spellings: dict[str, str] = {}
    studies: list[str] = []
    for name, year in zip(names, years, strict=True):
        if name or not studies:
            study = name if year in name or not year.isdigit() else f"{name} {year}"
            studies.append(spellings.setdefault(_folded(study), study))
        else:
            studies.append(studies[-1])
    return studies


def _folded(name: str) -> str:
    """The same for names that differ only as typing makes them."""
    return " ".join(re.sub(r"[()]|\.$", "", unicodedata.normalize("NFKC", name)).casefold().split())


def _paired(sheet: Sheet, studies: list[str], arms: list[str], quantities: dict[str, int]) -> Sheet | None:
    """None unless there are just two arms, and no study has either twice. One that lacks an arm is incomplete."""
    arms = [_folded(arm) for arm in arms]
    rows = {key: i for i, key in enumerate(zip(studies, arms, strict=True))}
    firsts: dict[str, int] = {}
    for i, study in enumerate(studies):
        firsts.setdefault(study, i)
    names = list(dict.fromkeys(arms))
    mostly_pairs = 2 * len(rows) > 3 * len(firsts)
    if len(names) != 2 or "" in names or len(rows) < len(sheet) or not mostly_pairs or "total" not in quantities:
        return None
    packed = {"study": pack(firsts)}
    for arm in names:
        for quantity, column in quantities.items():
            cells = sheet.texts(column)
            packed[f"{quantity} ({arm})"] = pack(cells[rows[key]] if (key := (s, arm)) in rows else "" for s in firsts)
    numbers = sheet.row_numbers[list(firsts.values())]
    return replace(sheet, headings=list(packed), packed=list(packed.values()), row_numbers=numbers)

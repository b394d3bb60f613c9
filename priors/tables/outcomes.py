"""Tables that hold several meta-analyses, one below another, and what RevMan's exports say about theirs."""

import itertools
from collections import Counter
from typing import NamedTuple

from . import headings
from .faults import Question
from .sheet import Sheet, listed

ALL = "All rows"
MOST_OUTCOMES = 2000


class Outcome(NamedTuple):
    """What columns other than the numbers say about one meta-analysis."""

    summaries: list[int]
    #: Rows that repeat a study for the sake of a subgroup.
    repeats: list[int]
    measure: str | None
    arms: tuple[str, str] | None


def outcomes_of(sheet: Sheet) -> dict[str, list[int]]:
    """The rows of each by its name, if there is a choice. `ALL` is one where the rows may well belong together."""
    names = _revman_5(sheet) or _revman_web(sheet)
    found: dict[str, list[int]] = {}
    if not names:
        names = _named_outcomes(sheet)
        if not 1 < len(set(names)) <= MOST_OUTCOMES:
            return {}
        found[ALL] = []
    for i, name in enumerate(names):
        if name:
            found.setdefault(name[:200], []).append(i)
    return found


def chosen_outcome(outcomes: dict[str, list[int]], wanted: str | int | None) -> str:
    """`wanted` may be a name, or RevMan's number or title alone."""
    if wanted is None:
        if ALL in outcomes or len(outcomes) < 2:
            return next(iter(outcomes), ALL)
        raise Question(f"The table has {len(outcomes)} outcomes. Choose one: {listed(outcomes)}", "outcome=")
    if isinstance(wanted, int):
        return chosen_outcome(outcomes, dict(enumerate(outcomes)).get(wanted))
    if wanted in outcomes:
        return wanted
    alike = [name for name in outcomes if wanted.casefold() in (name.casefold(), *name.casefold().split(" ", 1))]
    if len(alike) != 1:
        raise Question(
            f"The table has no one outcome “{wanted}”. It has {listed(outcomes, 30) or 'no column of outcomes'}"
        )
    return alike[0]


def outcome_in(sheet: Sheet) -> Outcome:
    """Of a sheet that has just one."""
    summaries = set(_filled(sheet, "data type|df|q")) if sheet.named("ci start|total 1") else set()
    if len(summaries) == len(sheet):
        summaries = set()
    if sheet.named("outcome number") and sheet.named("name"):
        subgroups = _texts(sheet, "subgroup number") or ["0"] * len(sheet)
        summaries |= set({subgroup: i for i, subgroup in reversed(list(enumerate(subgroups)))}.values())
    uses = _texts(sheet, "applicability")
    repeats = [i for i, use in enumerate(uses) if use == "SUBGROUP_ONLY"] if "OVERALL_ONLY" in uses else []
    named = {headings.measure_named(headings.plain(text)) for text in _distinct(sheet, "(effect )?measure|sm")}
    first, second = (_distinct(sheet, f"group label {number}") for number in (1, 2))
    arms = (first[0], second[0]) if len(first) == len(second) == 1 else None
    return Outcome(sorted(summaries), repeats, named.pop() if len(named) == 1 else None, arms)


def _named_outcomes(sheet: Sheet) -> list[str]:
    """Each as it was first spelt, whatever its letter case later. Numbers that seldom repeat are results."""
    for column in sheet.named("outcomes?( name)?|endpoint"):
        texts = sheet.texts(column)
        if column not in sheet.numeric or 2 * len(set(texts)) <= len(texts):
            spellings: dict[str, str] = {}
            return [spellings.setdefault(" ".join(text.casefold().split()), text) for text in texts]
    return []


def _texts(sheet: Sheet, pattern: str) -> list[str]:
    return next((sheet.texts(i) for i in sheet.named(pattern)), [])


def _distinct(sheet: Sheet, pattern: str) -> list[str]:
    return list(dict.fromkeys(cell for i in sheet.named(pattern) for cell in sheet.samples[i]))


def _filled(sheet: Sheet, pattern: str) -> list[int]:
    return [row for i in sheet.named(pattern) for row, text in enumerate(sheet.texts(i)) if text]


def _revman_5(sheet: Sheet) -> list[str]:
    """Each row's outcome. The first row of an outcome has its title, and that of a comparison belongs to none."""
    if not sheet.named("name") or not sheet.named("outcome number|ci start|total 1"):
        return []
    titles = _texts(sheet, "name")
    if numbers := _texts(sheet, "outcome number"):
        comparisons = _texts(sheet, "comparison number") or ["1"] * len(sheet)
        keys = [
            f"{comparison}.{number}" if number != "0" else ""
            for comparison, number in zip(comparisons, numbers, strict=True)
        ]
    else:
        starts = set(_filled(sheet, "data type|effect measure"))
        if 2 * len(starts) > len(sheet) or not starts:
            return []
        keys = [str(count or "") for count in itertools.accumulate(int(i in starts) for i in range(len(sheet)))]
    first_titles = dict(zip(reversed(keys), reversed(titles), strict=True))
    sizes = Counter(keys)
    return [f"{key} {first_titles[key]}" if key and sizes[key] > 1 else "" for key in keys]


def _revman_web(sheet: Sheet) -> list[str]:
    numbers, titles = _texts(sheet, "analysis number"), _texts(sheet, "analysis name")
    if not numbers or not titles:
        return titles
    groups = _texts(sheet, "analysis group") or ["1"] * len(sheet)
    return [f"{group}.{number} {title}" for group, number, title in zip(groups, numbers, titles, strict=True)]

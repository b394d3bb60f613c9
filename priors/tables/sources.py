"""Which columns the effects come from, where a table has both estimates and the numbers behind them."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ..arrays import Array
from . import headings
from .agreement import APART, CLOSE, Rounded, mostly
from .choices import Choices
from .estimates import Effects, read_estimates
from .faults import Cells, Flag, Question, Trouble
from .reported import OTHER_EFFECT, Match, Reported
from .roles import KINDS, ROLE_WORDS
from .sheet import Sheet
from .studies import MEASURES, RATIOS

ESTIMATES = "estimates"
USABLE = "The kinds of table that can be used are: " + "; ".join(kind.words for kind in KINDS.values())


class Source(NamedTuple):
    kind: str
    columns: Mapping[str, int]
    effects: Effects
    flags: dict[int, Flag]
    #: The columns that a row of totals adds up, if there are any.
    sums: Array | None = None
    #: A column of the numerator's arm, and the same of the other, if the effects are known to compare two.
    arms: tuple[int, int] | None = None


def likeliest_kind(columns: Mapping[str, int], chosen: Mapping[str, int | None], measure: str | None) -> str:
    """The one that has the chosen roles, then one that is complete, then the one that is nearest to it."""

    def merit(key: str) -> tuple[int, bool, bool, int]:
        kind = KINDS[key]
        given = sum(chosen.get(role) is not None for role in kind.roles)
        found = len(columns.keys() & set(kind.roles) - {"n"})  # a sample size goes with any kind
        return given, not kind.lacks(columns), measure in (None, *kind.measures), found

    return max(KINDS, key=merit)


def read_source(sheet: Sheet, kind: str, columns: Mapping[str, int], choices: Choices, measure: str | None) -> Source:
    """`kind` stands if the user chose it or its columns. `measure` is what the table says of itself."""
    _require(sheet, kind, columns, choices)
    settled = bool(choices.kind or choices.roles)
    others = [key for key in KINDS if key != ESTIMATES and not KINDS[key].lacks(columns)]
    others = (
        [kind]
        if settled and kind != ESTIMATES
        else [key for key in others if choices.measure in (None, *KINDS[key].measures)]
    )
    has_estimates = not KINDS[ESTIMATES].lacks(columns)
    if len(others) > 1 and not has_estimates:
        raise Question(f"The table has {' and also '.join(KINDS[key].words for key in others)}. Choose one", "measure=")
    if len(others) != 1:
        return _estimated(sheet, columns, choices, measure)

    reported = Reported(Cells(sheet, choices.decimal), others[0], columns)
    match = _best_match(sheet, reported, columns, choices, measure)
    if match and match.swapped and not settled:
        swapped = {role.translate(str.maketrans("12", "21")): i for role, i in columns.items()}
        return read_source(sheet, kind, swapped, choices, measure)
    if match:
        measure = match.measure
        if settled and kind == ESTIMATES and choices.measure not in (None, measure):
            raise Question(
                f"The other columns show that each estimate is a {MEASURES[measure]}, and no {choices.measure}"
            )
    use_estimates = kind == ESTIMATES if settled else _estimates_prevail(sheet, columns, reported, match, choices)
    if use_estimates and has_estimates:
        source = _estimated(sheet, columns, choices, measure, match)
    else:
        measures = KINDS[reported.kind].measures
        effects = reported.effects(choices.measure or (measure if measure in measures else None) or measures[0])
        source = Source(reported.kind, columns, effects, reported.cells.flags)
    flags = _disagreements(sheet, columns, choices, reported, match) if match else {}
    arms = reported.arms if match or source.kind != ESTIMATES else None
    if arms and match and match.swapped and source.kind == ESTIMATES:
        arms = arms[::-1]
    return source._replace(flags=flags | source.flags, sums=reported.sums, arms=arms)


def _require(sheet: Sheet, kind: str, columns: Mapping[str, int], choices: Choices) -> None:
    if role := KINDS[kind].lacks(columns):
        arguments = ", ".join(f"{each}=" for each in KINDS[kind].roles)
        raise Question(f"Choose the column for {ROLE_WORDS[role]}. {USABLE}", arguments)
    if choices.measure not in (None, *KINDS[kind].measures):
        offered = " or ".join(KINDS[kind].measures)
        raise Question(f"A table of {KINDS[kind].words} gives {offered}, and no {choices.measure}")
    roles: dict[int, str] = {}
    for role in (role for role in KINDS[kind].roles if role in columns):
        if (first := roles.setdefault(columns[role], role)) != role and {first, role} != {"n1", "n2"}:
            name = sheet.names[columns[role]][:40]
            raise Question(f"One column, “{name}”, cannot be both {ROLE_WORDS[first]} and {ROLE_WORDS[role]}")


def _estimated(
    sheet: Sheet, columns: Mapping[str, int], choices: Choices, measure: str | None, match: Match | None = None
) -> Source:
    cells = Cells(sheet, choices.decimal)
    ratios = choices.ratios
    if ratios is None and match:
        ratios = match.measure in RATIOS and not match.as_pooled
    elif ratios is None and choices.roles & {"se", "variance"} and "lower" not in columns:
        ratios = True if columns["estimate"] in sheet.named(headings.RATIO) else None
    effects = read_estimates(cells, columns, choices.measure or measure, ratios, choices.level)
    if effects.ratios and effects.measure not in (None, *RATIOS):
        raise Question(f"The estimates are ratios, so they cannot be a {MEASURES[effects.measure or '']}")
    return Source(ESTIMATES, columns, effects, cells.flags)


def _best_match(
    sheet: Sheet, reported: Reported, columns: Mapping[str, int], choices: Choices, measure: str | None
) -> Match | None:
    if "estimate" not in columns:
        return None
    column = columns["estimate"]
    matches = reported.matches(Rounded.as_written(sheet.parsed(column, choices.decimal).values))
    # With rare events an odds ratio is all but a risk ratio, and only a name tells them apart.
    named = measure or headings.measure_named(sheet.plain_headings[column])
    return next((match for match in matches if match.measure == named), matches[0] if matches else None)


def _estimates_prevail(
    sheet: Sheet, columns: Mapping[str, int], reported: Reported, match: Match | None, choices: Choices
) -> bool:
    """Counts are exact, and give any measure. Estimates that they do not give may be adjusted ones."""
    column = columns.get("estimate")
    if match:
        # The user's own program may have treated empty cells in its own way.
        return (
            match.as_pooled and bool(columns.keys() & {"se", "variance"}) and choices.measure in (None, match.measure)
        )
    if column is None or column not in sheet.named(f"{headings.ESTIMATE}|{headings.RATIO}|mean"):
        return False
    named = headings.measure_named(sheet.plain_headings[column])
    qualified = sheet.named(f"(adjusted |adj |a ?|peto )({headings.RATIO_WORDS})")
    if named in KINDS[reported.kind].measures and column not in qualified:
        raise Question(
            f"“{sheet.names[column][:40]}” does not follow from the {KINDS[reported.kind].words}. Choose which to use",
            f"estimate=, or {KINDS[reported.kind].roles[0]}= and the rest",
        )
    return choices.measure in (None, named)


def _disagreements(
    sheet: Sheet, columns: Mapping[str, int], choices: Choices, reported: Reported, match: Match
) -> dict[int, Flag]:
    """The rows in which the two accounts differ, though most agree."""
    cells = Cells(sheet, choices.decimal)
    words = KINDS[reported.kind].words.partition(" in ")[0].partition(" of ")[0]
    name = sheet.names[columns["estimate"]][:40]
    cells.flag(match.gap > OTHER_EFFECT, Trouble.DOUBTFUL, f"its “{name}” does not follow from its {words}")
    if not KINDS[ESTIMATES].lacks(columns) and (match.as_pooled or match.measure in RATIOS):
        with suppress(Question):  # limits that are not centred say nothing of the counts
            stated = _estimated(sheet, columns, replace(choices, measure=None, ratios=None), match.measure, match)
            gap = stated.effects.se.relative_gap(reported.effects(match.measure).se) + 0 * match.gap
            if mostly(gap < CLOSE, gap):
                cells.flag(
                    gap > APART, Trouble.DOUBTFUL, f"its standard error or interval does not follow from its {words}"
                )
    return cells.flags

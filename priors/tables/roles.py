"""The kinds of table that give studies, and a first guess at the role of each column."""

import itertools
from collections.abc import Mapping
from typing import NamedTuple

from . import headings
from .agreement import are_limits, mostly
from .arms import arm_columns
from .compounds import CONFIDENCE
from .numbers import parse_column
from .packing import pack
from .sheet import LOOK_AHEAD, Sheet
from .splitting import is_year
from .studies import MEASURES


class Kind(NamedTuple):
    words: str
    roles: tuple[str, ...]
    #: Each need is met by all the roles of any one of its alternatives.
    needs: tuple[str, ...]
    #: The first is the default.
    measures: tuple[str, ...]

    def lacks(self, columns: Mapping[str, int]) -> str | None:
        """The first role that is still wanted."""
        for need in self.needs:
            alternatives = [each.split() for each in need.split(" or ")]
            if not any(set(each) <= columns.keys() for each in alternatives):
                begun = max(alternatives, key=lambda each: len(columns.keys() & each))
                return next(role for role in begun if role not in columns)
        return None


MEANS = ("mean1", "sd1", "n1", "mean2", "sd2", "n2")
KINDS = {
    "estimates": Kind(
        "estimates with standard errors, variances or intervals",
        ("estimate", "se", "variance", "lower", "upper"),
        ("estimate", "se or variance or lower upper"),
        tuple(MEASURES),
    ),
    "counts": Kind(
        "events and totals in two groups",
        ("events1", "n1", "failures1", "events2", "n2", "failures2"),
        ("events1", "n1 or failures1", "events2", "n2 or failures2"),
        ("OR", "RR", "RD"),
    ),
    "means": Kind("means, SDs and sizes of two groups", MEANS, MEANS, ("MD", "SMD")),
    "correlations": Kind("correlations with sample sizes", ("r", "n"), ("r", "n"), ("ZCOR",)),
    "proportions": Kind("events and totals in one group", ("events", "n"), ("events", "n"), ("PLO",)),
}
ARM_WORDS = {"events": "events", "failures": "non-events", "n": "totals", "mean": "means", "sd": "SDs"}
ROLE_WORDS = {
    "estimate": "the estimates",
    "se": "the standard errors",
    "variance": "the variances",
    "lower": "the lower limits",
    "upper": "the upper limits",
    **{f"{role}{arm}": f"the {words} of group {arm}" for arm in "12" for role, words in ARM_WORDS.items()},
    "r": "the correlations",
    "events": "the events",
    "n": "the sample sizes",
    "label": "the labels",
}
#: By role, the patterns of its headings, the best first; and the words that such a heading has.
UNCERTAINTY: dict[str, tuple[str, ...]] = {
    "se": headings.STANDARD_ERROR,
    "variance": headings.VARIANCE,
    "lower": (headings.LOWER,),
    "upper": (headings.UPPER,),
}
WORDS = {
    "se": headings.STANDARD_ERROR[0],
    "variance": headings.VARIANCE[0],
    "lower": headings.LOWER_WORDS,
    "upper": headings.UPPER_WORDS,
}
WINDOW = 4  # an estimate and its limits stand within this many columns of numbers


def guess_columns(sheet: Sheet, chosen: Mapping[str, int]) -> dict[str, int]:
    """A column for each role that just one suits, of any kind of table. "ratio" is exp(estimate), if both occur."""
    # RevMan fills the columns that an outcome does not use with zeros, and there are always several.
    zeros = [i for i in sheet.numeric if set(sheet.samples[i]) == {"0"}]
    filled = [i for i in sheet.numeric if i not in zeros or len(zeros) == 1]
    arms = arm_columns(sheet, filled, chosen)
    with_zeros = arm_columns(sheet, sheet.numeric, chosen) if filled != sheet.numeric else {}
    if {with_zeros.get("events1"), with_zeros.get("events2")} & set(filled):  # one arm may have no events at all
        arms |= {role: i for role, i in with_zeros.items() if role in KINDS["counts"].roles}
    found = arms or _one_group(sheet, filled)
    taken = set(found.values()) - set(sheet.named("y")) if arms or "n" in found else set()
    estimates = _estimate_columns(sheet, [i for i in filled if i not in taken], chosen)
    if estimates.keys() & {"se", "variance", "lower"}:  # whole numbers headed y are then no counts
        found = {role: i for role, i in found.items() if i not in estimates.values()}
    found = {role: i for role, i in estimates.items() if i not in found.values()} | found
    label = _label(sheet)
    return found if label is None else found | {"label": label}


def _first(sheet: Sheet, among: list[int], *patterns: str) -> list[int]:
    """The columns that match the first pattern to have any."""
    return next((found for pattern in patterns if (found := [i for i in sheet.named(pattern) if i in among])), [])


def _estimate_columns(sheet: Sheet, free: list[int], chosen: Mapping[str, int]) -> dict[str, int]:
    pair = [i for i in free if i not in sheet.named("")]
    if not sheet.is_named and len(pair) == 2 and not all(map(is_year, sheet.samples[pair[0]])):
        return {"estimate": pair[0], "se": pair[1]}
    estimates = _first(sheet, free, headings.POOLED, headings.LOG, headings.ESTIMATE, headings.RATIO, "mean")
    patterns = dict(UNCERTAINTY)
    if sheet.named(headings.OBSERVED_LESS_EXPECTED):
        del patterns["variance"]
    if "estimate" in chosen and estimates and estimates != [chosen["estimate"]]:
        # The best headings may be the other estimate's. So any with the word in it competes, as “aOR lower” does.
        patterns = {role: ("|".join([*each, f"(.* )?({WORDS[role]})( .*)?"]),) for role, each in patterns.items()}
    candidates = {role: _first(sheet, free, *each) for role, each in patterns.items()}
    found = {role: columns[0] for role, columns in candidates.items() if len(columns) == 1}
    if ("lower" in found) != ("upper" in found):
        found = {role: i for role, i in found.items() if role not in ("lower", "upper")}
    others = sheet.named(
        f"{headings.IDENTIFIER}|{headings.SIZE}|{headings.YEAR}|{headings.STUDY}|{headings.LEVEL}|.*weights?.*"
    )
    # One heading may be merged over both limits, which leaves the second with none.
    spanned = {i + 1 for i in sheet.named(f".*{CONFIDENCE}")} & set(sheet.named(""))
    others = [i for i in others if i not in spanned]
    rest = [i for i in free if i not in others and not any(i in columns for columns in candidates.values())]
    if "estimate" in chosen:
        estimates = [chosen["estimate"]]
    elif found and not estimates and not set(rest) <= set(sheet.named(headings.DEVIATION)):  # an SD is no estimate
        estimates = rest
    if not found or ("lower" in found and len(estimates) > 1):
        return _by_arithmetic(sheet, estimates, rest, found) or found | _only("estimate", estimates)
    ratios = [i for i in _first(sheet, free, headings.RATIO) if i not in estimates]
    return found | _only("estimate", estimates) | _only("ratio", ratios)


def _only(role: str, columns: list[int]) -> dict[str, int]:
    return {role: columns[0]} if len(columns) == 1 else {}


def _by_arithmetic(sheet: Sheet, estimates: list[int], rest: list[int], found: dict[str, int]) -> dict[str, int]:
    """An estimate and its limits, under any headings: the one triple of columns whose middle is at the centre."""
    if found:
        triples = [(i, found["lower"], found["upper"]) for i in estimates]
    else:
        rest = [i for i in rest if i not in sheet.named(headings.NO_LIMIT)]
        windows = (rest[start : start + WINDOW] for start in range(len(rest)))
        near = {triple for window in windows for triple in itertools.permutations(window, 3) if triple[1] < triple[2]}
        triples = [triple for triple in near if not estimates or triple[0] in estimates]
    if not triples:
        return {}
    top = sheet.rows_at(range(min(len(sheet), LOOK_AHEAD)))
    values = {i: top.parsed(i).values for i in set(itertools.chain(*triples))}
    fitting = [triple for triple in triples if are_limits(*(values[i] for i in triple))]
    return found | dict(zip(("estimate", "lower", "upper"), fitting[0], strict=True)) if len(fitting) == 1 else {}


def _one_group(sheet: Sheet, free: list[int]) -> dict[str, int]:
    found = _only("n", _first(sheet, free, "ni?", headings.SIZE))
    if {"n", "N"} <= set(sheet.headings):
        return {"events": sheet.column("n"), "n": sheet.column("N")}
    correlations = [i for i in _first(sheet, free, headings.CORRELATION) if not _are_whole(sheet, i)]
    events = [i for i in _first(sheet, free, headings.EVENTS) if _are_whole(sheet, i)]
    return found | _only("r", correlations) | _only("events", events)


def _are_whole(sheet: Sheet, column: int) -> bool:
    """For the most part, so that a slip is named and does not change the kind of table."""
    values = parse_column(pack(sheet.samples[column]), counts=True).values
    return mostly(values % 1 == 0, values)


def _label(sheet: Sheet) -> int | None:
    """Names before numbers under a heading for studies; failing both, the first column of words that seldom repeat."""
    words = [i for i, cells in enumerate(sheet.samples) if cells and i not in sheet.numeric]
    varied = [i for i in words if 2 * len(set(sheet.samples[i])) > len(sheet.samples[i])]
    named = [i for i in sheet.named(headings.STUDY) if sheet.samples[i]]
    ranked = [
        *(i for i in named if i in varied),
        *(i for i in named if i in words and len(set(sheet.samples[i])) > 1),
        *named,
        *varied,
        *sheet.named(headings.IDENTIFIER),
    ]
    return next(iter(ranked), None)

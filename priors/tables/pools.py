"""Rows that sum up others. Arithmetic finds them in any language, and a label only adds weight."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ..arrays import Array
from .agreement import Rounded
from .faults import Flag, Trouble
from .sheet import Sheet

#: How spreadsheets and meta-analysis programs label a row that sums up the others. It matches in lower case.
SUMMARY = re.compile(
    r"\n((?:\w[-+]\w )?(?:((?:sub-?|grand )?totals?)|sum|summe|gesamt|insgesamt|overall|pooled|combined|summary|average"
    r"|mean|all studies|(?:fixed|random|common|equal|mixed)(?:[- ]effects?)?|[rfe]e model|prediction interval)"
    r"(?: (?:model|estimate|effects?|es|results?|events|or|rr|hr|s?md))?(?: ?[(,:].*)?)(?=\n)"
)
CITATION = re.compile(r"(19|20)\d\d|et al")
MOST_SCANNED = 200  # rows; in a longer table, only the ends and the most precise row are tried
#: How near a pool's effect and standard error have to be, in standard errors. Mantel-Haenszel weights need the second.
TIGHT, LOOSE = (0.03, 0.02), (0.2, 0.06)
#: The most that is allowed for rounding, since a study could then pass for a pool by chance.
#: The second is for a row that stands where a pool does, and which may only be asked about.
MOST_SLACK, MOST_SLACK_IF_TYPICAL = (0.15, 0.08), (0.35, 0.25)
SHARP = 0.03  # the rounding of a standard error, as a share of it, within which a match is no chance
REML_STEPS = 6  # from DerSimonian and Laird's τ², which is near
POOL = "it equals the pool of other rows, as a summary does"


def labelled_summaries(labels: Sequence[str]) -> list[int]:
    found = SUMMARY.findall("\n".join(["", *labels, ""]).lower())
    counts = Counter(label for label, _ in found)
    # A word that recurs, such as “random”, is a category. Subtotals recur too, but are not most of a table.
    wanted = {label for label, total in found if counts[label] == 1 or (total and 2 * counts[label] < len(labels))}
    return [i for i, label in enumerate(labels) if label.lower() in wanted] if wanted else []


def adds_up(columns: Sequence[Array], row: int, labelled: bool) -> bool:
    """Whether a row holds the sums of the others: in one column if it is labelled so, and else in two."""
    with np.errstate(all="ignore"):
        sums = [
            np.count_nonzero(each[~np.isnan(each)]) > (2 if labelled else 3)
            and np.isclose(2 * each[row], np.nansum(each), 1e-9, 0)
            for each in columns
            if abs(each[row]) > 0
        ]
    return bool(sum(sums) >= (1 if labelled else 2))


def find_summaries(
    labels: Sequence[str], y: Rounded, se: Rounded, sums: Array | None, known: Sequence[int]
) -> dict[int, Flag]:
    """`sums` has a row for each column of counts or sizes. The rows that are `known` to be summaries are no studies."""
    labelled = labelled_summaries(labels)
    has_effect = np.isfinite(y.values + se.values)
    flags = {i: Flag(Trouble.LIKE_A_SUMMARY, "it is labelled like a summary of other rows") for i in labelled}
    flags |= {i: Flag(Trouble.SUMMARY, "it is a summary, with no effect") for i in labelled if not has_effect[i]}
    studies = has_effect.copy()
    studies[[*labelled, *known]] = False
    rows = np.flatnonzero(has_effect)
    if rows.size < 3:
        return flags
    ends = {int(rows[0]), int(rows[-1]), int(rows[np.argmin(se.values[rows])])}
    named = {i for i in labelled[:MOST_SCANNED] if has_effect[i]}
    scanned = {*ends, *named, *(rows.tolist() if rows.size <= MOST_SCANNED else ())} - set(known)
    shapes = Counter(_shape(label) for label in labels[:MOST_SCANNED])
    unlike = {i for i in scanned if i in named or not _is_like_a_study(labels[i], shapes)}
    # Among “Smith 2004” and “Jones 2011”, a row called “Mortality” stands out as “Total” does.
    striking = unlike if 2 * len(unlike - named) < len(scanned - named) else named

    def pools(i: int, members: NDArray[np.intp], most_slack: tuple[float, float] = MOST_SLACK) -> bool:
        if members.size < (1 if i in named else 2):  # a subgroup of one study has a subtotal too
            return False
        found = _is_pool(i, members, y, se, sums, LOOSE if i in striking else TIGHT, most_slack)
        # One study may report a whole sample beside its parts. Which to use is the analyst's choice.
        return found and all(labels[j] != labels[i] for j in members.tolist())

    # A pool stands below its studies or, as RevMan has it, above them.
    subtotals = max((list(_scan(sorted(unlike), studies, pools, downwards)) for downwards in (True, False)), key=len)
    for i in subtotals:
        if len(subtotals) > 1 or i in named:
            flags[i] = Flag(Trouble.SUMMARY if i in striking else Trouble.LIKE_A_SUMMARY, POOL)
            studies[i] = False
    for i in sorted((ends | named) & scanned):
        members = np.flatnonzero(studies)
        members = members[members != i]
        if members.size < (2 if i in unlike else 3):
            continue
        cited = CITATION.search(labels[i])
        typical = not cited and i in (rows[0], rows[-1]) and se.values[i] < se.values[members].min()
        if pools(i, members, MOST_SLACK_IF_TYPICAL if typical and i in unlike else MOST_SLACK):
            sharp = se.slack[i] < SHARP * se.values[i]
            beyond_chance = members.size > 2 and (i in striking or (typical and sharp))
            # A row that is cited as a study is never swept out with the incomplete ones.
            unsure = Trouble.DOUBTFUL if cited else Trouble.LIKE_A_SUMMARY
            flags[i] = Flag(Trouble.SUMMARY if i in named or beyond_chance else unsure, POOL)
            studies[i] = False
    return flags


def find_repeats(sheet: Sheet, labels: Sequence[str]) -> dict[int, Flag]:
    """Cited studies that were entered twice, cell for cell. Where most names recur, equal rows are no surprise."""
    if len(labels) > MOST_SCANNED or 4 * len(set(labels)) < 3 * len(labels):
        return {}
    rows = list(zip(*(column.split(b"\0") for column in sheet.packed), strict=True))
    repeats = [i for i, row in enumerate(rows) if row in rows[:i] and CITATION.search(labels[i])]
    return dict.fromkeys(repeats, Flag(Trouble.DOUBTFUL, "it repeats an earlier row"))


def _shape(label: str) -> str:
    """The same for “Trial A” and “Trial B”, for “S1” and “S12”, and for any single letters."""
    return re.sub(r"\d+|\b\w\b", "#", label[:100])


def _is_like_a_study(label: str, shapes: Counter[str]) -> bool:
    return bool(CITATION.search(label)) or ("#" in _shape(label) and shapes[_shape(label)] > 1)


def _scan(
    candidates: list[int], studies: Array, pools: Callable[[int, NDArray[np.intp]], bool], downwards: bool
) -> Iterator[int]:
    """Those that pool the studies since the last one that did."""
    rows = np.flatnonzero(studies)
    last = -1 if downwards else studies.size
    for i in candidates if downwards else reversed(candidates):
        low, high = sorted((last, i))
        if pools(i, rows[np.searchsorted(rows, low, "right") : np.searchsorted(rows, high)]):
            last = i
            yield i


def _is_pool(
    i: int,
    members: NDArray[np.intp],
    y: Rounded,
    se: Rounded,
    sums: Array | None,
    tolerance: tuple[float, float],
    most_slack: tuple[float, float],
) -> bool:
    counted = sums is not None and not np.isnan(sums[:, i]).any()
    if sums is not None and counted:
        if np.abs(np.nansum(sums[:, members], axis=1) - sums[:, i]).max() > 1e-6:
            return False
        if len(sums) == 4 or members.size > 3:
            return True
    effect, error = y.values[i], se.values[i]
    slack = y.slack[i] + y.slack[members].mean() / members.size**0.5
    relative_slack = se.slack[i] / error + (se.slack[members] / se.values[members]).mean() / members.size**0.5
    slack = min(slack, most_slack[0] * error)
    relative_slack = min(relative_slack, most_slack[1])
    if counted:
        tolerance = (LOOSE[0], np.inf)
    return any(
        abs(effect - pooled) <= slack + tolerance[0] * error
        and abs(pooled_se / error - 1) <= relative_slack + tolerance[1]
        for pooled, pooled_se in _pools(y.values[members], se.values[members] ** 2)
    )


def _pools(y: Array, variances: Array) -> Iterator[tuple[float, float]]:
    """The common effect and its standard error; then those of random effects, by DerSimonian-Laird and by REML."""

    def pool(tau2: float) -> tuple[Array, float, float]:
        weights = 1 / (variances + tau2)
        total = weights.sum()
        return weights / total, weights @ y / total, total**-0.5

    shares, mean, se = pool(0)
    yield mean, se
    tau2: float = max(
        float(shares @ (y - mean) ** 2 - (y.size - 1) * se**2) / max(1 - float(shares @ shares), 1e-12), 0
    )
    shares, mean, se = pool(tau2)
    yield mean, se
    for _ in range(REML_STEPS):
        squares = shares**2
        tau2 = max(float(squares @ ((y - mean) ** 2 - variances)) / squares.sum() + se**2, 0)
        shares, mean, se = pool(tau2)
    yield mean, se

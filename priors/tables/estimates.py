"""Effects that a table gives ready, with a standard error, a variance, an interval, or several that must agree."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from scipy.special import ndtri

from ..arrays import Array
from . import headings
from .agreement import APART, CLOSE, MOST_LOPSIDED, Interval, Rounded, mostly
from .faults import Cells, Question, Trouble
from .numbers import parse_column
from .scale import are_ratios, bounded_measure
from .sheet import Sheet
from .studies import MEASURES, RATIOS

LEVELS = (0.95, 0.9, 0.99, 0.8)
CENTRED = 0.005  # a lopsidedness that is as good as none
WIDEST_T = 1.45  # Student's t over the Normal quantile, at 4 degrees of freedom
SMALLEST_ERROR = 1e-60
ZERO = "it must be positive, and 0 leaves the row incomplete"


@dataclass(frozen=True)
class Effects:
    """Of every row, with NaN for those that give none."""

    y: Rounded
    se: Rounded
    measure: str | None
    log_ratio: bool
    #: The numbers that were read, by role.
    values: Mapping[str, Array]
    #: Whether the table's estimates are ratios, so that logs were taken; and the level of its intervals, if it has any.
    ratios: bool = False
    level: float | None = None
    notes: list[str] = field(default_factory=list)


def read_estimates(
    cells: Cells, columns: Mapping[str, int], measure: str | None, ratios: bool | None, level: float | None
) -> Effects:
    """`measure`, `ratios` and `level` are None unless the user, or other columns, have settled them."""
    sheet = cells.sheet
    values = {
        role: cells.numbers(columns[role])
        for role in ("estimate", "se", "variance", "lower", "upper")
        if role in columns
    }
    estimate = Rounded.as_written(values["estimate"])
    se = _stated_errors(cells, columns, values)
    interval = None
    if "lower" in values and "upper" in values:
        interval = Interval(estimate, Rounded.as_written(values["lower"]), Rounded.as_written(values["upper"]))
        backwards = values["lower"] > values["upper"]
        if mostly(backwards, values["lower"]):
            raise Question("The lower limits are above the upper ones. Choose their columns", "lower=, upper=")
        cells.flag(backwards, Trouble.FAULTY, sheet.about(columns["lower"], "it is above the upper limit"))
    notes = []
    bounded = bounded_measure(sheet, columns["estimate"], interval) if interval and not se and not ratios else None
    if bounded and measure in (None, bounded[0]):
        measure, interval = bounded
        estimate = interval.estimate
        notes.append(f"The estimates and their limits were turned into {MEASURES[measure]}.")
    if ratios is None:
        ratios = are_ratios(sheet, columns, measure, estimate, se, interval)
    y = estimate
    if ratios:
        cells.flag(estimate.values == 0, Trouble.INCOMPLETE, "it is incomplete, since a ratio of 0 has no log")
        cells.checked(estimate.values, estimate.values < 0, columns["estimate"], "a ratio must be positive")
        y = estimate.log()
        notes.append("Ratios were turned into logs.")
    heading = sheet.plain_headings[columns["estimate"]]
    log_ratio = ratios or bool(re.fullmatch(headings.LOG, heading)) or measure in RATIOS

    if interval:
        limits = _centred(cells, columns, interval, ratios, has_errors=bool(se))
        log_ratio = log_ratio or limits is not interval
        levels = np.full(len(sheet), level) if level else _levels(cells, columns)
        distinct, counts = np.unique(levels, return_counts=True)
        level = float(distinct[counts.argmax()])
        if se is None:
            percentages = " and ".join(f"{100 * each:g}%" for each in distinct[:5])
            notes.append(f"Standard errors were worked out from the {percentages} intervals.")
            se = limits.half_width.over(ndtri((1 + levels) / 2))
            cells.checked(se.values, ratios & (values["lower"] <= 0), columns["lower"], "a ratio must be positive")
        else:
            se, level = _reconciled(cells, se, limits, level, ratios)
    assert se is not None
    if "ratio" in columns and not ratios:
        log_ratio |= _check_ratio(cells, columns["ratio"], y, se)
    cells.need({columns["estimate"]: y.values, _uncertainty(columns): se.values})
    cells.checked(se.values, se.values < SMALLEST_ERROR, _uncertainty(columns), "it is too small")
    names = [heading, sheet.plain_headings[columns.get("ratio", columns["estimate"])]]
    named = (
        key for key in map(headings.measure_named, names) if key and (key in RATIOS) == (log_ratio or key in RATIOS)
    )
    measure = measure or next(named, None)
    return Effects(y, se, measure, log_ratio or measure in RATIOS, values, ratios, level if interval else None, notes)


def _uncertainty(columns: Mapping[str, int]) -> int:
    return next(columns[role] for role in ("se", "variance", "lower") if role in columns)


def _stated_errors(cells: Cells, columns: Mapping[str, int], values: Mapping[str, Array]) -> Rounded | None:
    errors = []
    for role in ("se", "variance"):
        if role in values:
            given = cells.checked(values[role], values[role] < 0, columns[role], "it must be positive")
            # RevMan writes 0 for a study that is not estimable.
            cells.flag(given == 0, Trouble.INCOMPLETE, cells.sheet.about(columns[role], ZERO))
            rounded = Rounded.as_written(np.where(given == 0, np.nan, given))
            errors.append(rounded.sqrt() if role == "variance" else rounded)
    if len(errors) < 2:
        return next(iter(errors), None)
    gap = errors[0].relative_gap(errors[1])
    if mostly(gap > APART, gap):
        raise Question("The variances are not the squares of the standard errors. Choose just one", "se= or variance=")
    cells.flag(gap > APART, Trouble.DOUBTFUL, "its variance is not the square of its standard error")
    return errors[0].or_else(errors[1])


def _centred(cells: Cells, columns: Mapping[str, int], interval: Interval, ratios: bool, has_errors: bool) -> Interval:
    """On the scale of the effects. A log ratio may stand beside the limits of the ratio itself."""
    estimate, lower, upper = interval

    readings = [interval.log()] if ratios else [interval, Interval(estimate, lower.log(), upper.log())]
    limits = max(readings, key=lambda each: np.count_nonzero(each.lopsidedness <= MOST_LOPSIDED))

    whole = (lower.values < upper.values) & ~np.isnan(estimate.values)
    if 2 * np.count_nonzero(limits.lopsidedness <= MOST_LOPSIDED) < np.count_nonzero(whole):
        hint = "Are these really ratios?" if ratios else "Check the choice of columns, and whether these are ratios"
        raise Question(f"The intervals are not centred on the estimates, so they give no standard errors. {hint}")
    most = MOST_LOPSIDED
    if has_errors:
        most *= 2  # since they check the width as well
    elif np.count_nonzero(limits.lopsidedness < CENTRED) >= max(0.75 * np.count_nonzero(whole), 3):
        most /= 2  # these are not exact or profile intervals, so a lopsided one is more likely a slip
    cells.flag(limits.lopsidedness > most, Trouble.DOUBTFUL, "its interval is not centred on its estimate")
    return limits


def _levels(cells: Cells, columns: Mapping[str, int]) -> Array:
    """Each row's, since a column may give them: as a share or a percentage. Of several, that beside the limits."""
    sheet = cells.sheet
    usual = _stated_level(sheet, columns)
    named = sheet.named(headings.LEVEL)
    if not named:
        return np.full(len(sheet), usual)
    column = min(named, key=lambda i: abs(i - columns["upper"]))
    given = parse_column(sheet.packed[column].replace(b"%", b""), cells.decimal).values
    shares = np.where(given > 1, given / 100, given)
    shares = cells.checked(shares, (shares < 0.5) | (shares >= 1), column, "a level must be from 50% to under 100%")
    return np.where(np.isnan(shares), usual, shares)


def _stated_level(sheet: Sheet, columns: Mapping[str, int]) -> float:
    """From headings such as “90% CI lower” or “5%” and “95%”, or else a title or a note. It is 95% unless they say."""
    lower, upper = (_percentages(sheet.headings[columns[end]]) for end in ("lower", "upper"))
    if len(lower) == len(upper) == 1 and lower[0] + upper[0] == 100 and lower < upper:
        return (upper[0] - lower[0]) / 100
    others = " ".join(
        [sheet.headings[columns["estimate"]], *(title[:500] for title in (*sheet.titles, *sheet.footnotes))]
    )
    titled = re.findall(r"(\d\d(?:\.\d)?) ?% ?(?:CI|CrI|KI|conf|cred|interval)", others, re.IGNORECASE)
    return next((percent / 100 for percent in (*lower, *upper, *map(float, titled)) if percent >= 50), 0.95)


def _percentages(heading: str) -> list[float]:
    """R's “lower .90” gives 90, as “ci.90” and “90%” do."""
    found = re.findall(r"(?<!\d)(?:0?\.(\d\d)(\d?)|(\d\d?)(?:[.,](\d))?)(?!\d)", heading)
    return [float(f"{share or percent}.{thousandth or tenth}") for share, thousandth, percent, tenth in found]


def _reconciled(cells: Cells, se: Rounded, limits: Interval, level: float, ratios: bool) -> tuple[Rounded, float]:
    """The standard errors and the level under which most rows agree. Stata's are those of the ratio itself."""
    readings = [se, se.over(np.exp(limits.estimate.values))] if ratios else [se]
    trials = [(each, at, limits.half_width.over(ndtri((1 + at) / 2))) for at in (level, *LEVELS) for each in readings]
    errors, found, implied = max(trials, key=lambda trial: np.count_nonzero(trial[0].relative_gap(trial[2]) < CLOSE))
    gap = errors.relative_gap(implied)
    if mostly(gap >= CLOSE, gap):  # as with intervals from Student's t, or exact ones
        errors, found, implied = trials[0]
        widening = np.clip(implied.values / errors.values, 1, WIDEST_T)
        gap = errors.relative_gap(implied.over(widening))
        if mostly(gap > APART, gap):
            raise Question(
                "The standard errors and the intervals disagree in most rows. Choose just one of them",
                "se=None, or lower=None and upper=None",
            )
    cells.flag(gap > APART, Trouble.DOUBTFUL, "its standard error does not match the width of its interval")
    return errors.or_else(implied), found


def _check_ratio(cells: Cells, column: int, y: Rounded, se: Rounded) -> bool:
    """Whether this other column is exp(y). If so, it has to be in every row."""
    gap = Rounded.as_written(cells.sheet.parsed(column, cells.decimal).values).log().gap(y) / se.values
    if same := mostly(gap < CLOSE, gap):
        cells.flag(
            gap > APART, Trouble.DOUBTFUL, f"its estimate is not the log of its “{cells.sheet.names[column][:40]}”"
        )
    return same

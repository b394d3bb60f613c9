"""Whether a column of estimates holds ratios, whose logs are to be pooled."""

import re
from collections.abc import Callable, Mapping

import numpy as np
from scipy.special import logit

from ..arrays import Array
from . import headings
from .agreement import CLOSE, MOST_LOPSIDED, Z_95, Interval, Rounded, mostly
from .faults import Question
from .sheet import Sheet
from .studies import RATIOS

RATIOS_ARGUMENT = "ratios=True or ratios=False"


def are_ratios(
    sheet: Sheet,
    columns: Mapping[str, int],
    measure: str | None,
    estimate: Rounded,
    se: Rounded | None,
    interval: Interval | None,
) -> bool:
    """The intervals decide, by the scale that they are centred on. Headings settle only what they leave open."""
    column = columns["estimate"]
    if measure in ("ZCOR", "PLO") and column in sheet.named(f"{headings.CORRELATION}|{headings.PROPORTION}"):
        return False
    name = sheet.names[column][:40]
    headed_ratio = column in sheet.named(headings.RATIO)
    centred_on_logs = _centred_on_logs(interval) if interval else None
    negative = np.count_nonzero(estimate.values < 0)
    if headed_ratio and (centred_on_logs is False or (centred_on_logs is None and negative > 1)):
        raise Question(
            f"“{name}” is headed as a ratio, but its numbers look like logs. Say which they are", RATIOS_ARGUMENT
        )
    if centred_on_logs is not None:
        return centred_on_logs
    of_log = [i for i in sheet.named(headings.LOG_ERROR) if i in (columns.get("se"), columns.get("variance"))]
    if headed_ratio:
        if interval or of_log:
            return True
        raise Question(
            f"“{name}” is a ratio, and nothing shows whether its standard error is that of its log. "
            "If it is, say that these are ratios; if not, choose the limits",
            "ratios=True",
        )
    if (
        negative
        or column in sheet.named(f"{headings.POOLED}|{headings.DIFFERENCE}")
        or (measure and measure not in RATIOS)
    ):
        return False
    if interval and se:
        gaps = [each.half_width.over(Z_95).relative_gap(se) for each in (interval.log(), interval)]
        on_logs, as_written = (mostly(gap < CLOSE, gap) for gap in gaps)
        if on_logs != as_written:
            return on_logs
    if of_log and re.search(rf"(log|ln) ?{sheet.plain_headings[column]}$", sheet.plain_headings[of_log[0]]):
        return True  # as Stata's _ES is, beside _selogES
    if of_log or measure or (interval and np.nanmin(np.append(interval.lower.values, 1)) > 0):
        raise Question(f"The numbers do not show whether “{name}” holds ratios. Say whether it does", RATIOS_ARGUMENT)
    return False


def bounded_measure(sheet: Sheet, column: int, interval: Interval) -> tuple[str, Interval] | None:
    """Correlations as Fisher's z, or proportions as log odds, if their intervals are better centred so."""
    readings: list[tuple[str, Callable[[Array], Array]]] = []
    if column in sheet.named(headings.CORRELATION):
        readings.append(("ZCOR", np.arctanh))
    if column in sheet.named(headings.PROPORTION) and not re.search(r"000|‰", sheet.headings[column]):
        whole = 100 if (interval.upper.values > 1).any() else 1
        readings.append(("PLO", lambda p: logit(p / whole)))
    for measure, function in readings:
        mapped = Interval(*(part.mapped(function) for part in interval))
        there, here = (np.nan_to_num(each.lopsidedness, nan=1).sum() for each in (mapped, interval))
        if there < here:
            return measure, mapped
    return None


def _centred_on_logs(interval: Interval) -> bool | None:
    """Each row votes for a scale on which it is centred, and clearly more so than on the other."""
    logs, plain = (np.nan_to_num(each.lopsidedness, nan=1) for each in (interval.log(), interval))
    for_logs, for_plain = (
        np.count_nonzero((one < MOST_LOPSIDED) & (other > 3 * one + 0.002))
        for one, other in ((logs, plain), (plain, logs))
    )
    return True if for_logs > 2 * for_plain else False if for_plain > 2 * for_logs else None

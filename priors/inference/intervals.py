"""A median with a central or a shortest interval, for one law or a row of them."""

from typing import NamedTuple

import numpy as np
from scipy import special

from ..arrays import Array
from ..numerics.protocol import Univariate
from ..numerics.shortest import shortest_interval
from ..parameters import Domain

#: Tails any smaller would call for more than the rule for τ that the intervals share.
MASS = Domain(1e-6, 1 - 1e-6, "between 0 and 1, and at least 1e-6 from both")
#: The lower tail's shares of the mass left out, from the best of which Newton's method starts.
SHARES = special.expit(np.array([-np.inf, -4, -1.5, 0, 1.5, 4, np.inf]))[:, None]
LEAST_MASS = 0.8  # an interval with less could sit on any of several modes, which so few starts may miss
STEPS, CLOSE = 8, 1e-7
NUDGE = 1e-6  # of the distance to the next start, for the slope of the log density


class Estimate(NamedTuple):
    """A posterior median, and the ends of an interval."""

    median: Array
    low: Array
    high: Array


def estimates(law: Univariate, mass: float, shortest: bool) -> Array:
    """Rows of the median and the interval's ends, with a column for each element of the law."""
    mass = float(MASS.check_one("scale_posterior", "mass", mass))
    if not shortest:
        return law.ppf(np.array([[0.5], [(1 - mass) / 2], [(1 + mass) / 2]]))
    below = (1 - mass) * SHARES
    quantiles = law.ppf(np.vstack([[0.5], below, 1 - below[::-1]]))
    with np.errstate(all="ignore"):
        ends = _shortest_near(law, mass, quantiles[1:].reshape(2, len(SHARES), -1)) if mass >= LEAST_MASS else None
        return np.vstack([quantiles[0], *(shortest_interval(law, mass) if ends is None else ends)])


def _shortest_near(law: Univariate, mass: float, starts: Array) -> Array | None:
    """Solve for equal densities at the ends, in a tenth of the time of a full search. None if that does not settle."""
    widths = starts[1] - starts[0]
    best = widths.argmin(0)
    columns = np.arange(best.size)
    ends = starts[:, best, columns]
    nudge = NUDGE * np.abs(ends - starts[:, np.where(best < len(SHARES) // 2, best + 1, best - 1), columns])
    foot, head = law.logpdf(ends)
    at_bound = ((best == 0) & (foot >= head)) | ((best == len(SHARES) - 1) & (head >= foot))
    if at_bound.all():
        return ends
    for _ in range(STEPS):
        logs, nudged = law.logpdf(np.array([ends, ends + nudge]))
        slope_low, slope_high = (nudged - logs) / nudge
        at_low, at_high = np.exp(logs)
        lacking = mass - np.diff(law.cdf(ends), axis=0)[0]
        uneven = logs[1] - logs[0]
        steps = np.array([uneven * at_high + slope_high * lacking, uneven * at_low + slope_low * lacking])
        steps = np.where(at_bound, 0, steps / (slope_low * at_high - slope_high * at_low))
        ends = ends + steps
        if np.all(np.abs(steps) <= CLOSE * widths.min(0)):
            return ends if np.all(ends[1] - ends[0] <= (1 + CLOSE) * widths.min(0)) else None
    return None

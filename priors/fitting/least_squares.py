"""Several parameters at once, by SciPy's Levenberg-Marquardt method on the quantiles.

The residuals are the quantiles' centre and the logs of the gaps between them. These are close to
linear in the coordinates of `Space`, however far away the start, and never saturate as probabilities do.
"""

import itertools
from functools import lru_cache

import numpy as np

from ..arrays import Array
from .belief import Belief
from .space import Space

STARTS = (0, -2.5, 2.5)  # of each coordinate
TRIES = 3  # of the best starts
NUDGE = 1e-6  # of a coordinate, for its slopes
CLOSE = 1e-9  # in the residuals: a hundredth of the belief's tolerance
MOST_EVALUATIONS = 1000
WALL = 1e10  # stands for a residual that floats cannot give, and turns the search back


def closest_fit(space: Space, belief: Belief) -> Array:
    """The coordinates that come closest to the belief."""
    grid = np.array(list(itertools.product(STARTS, repeat=len(space.free))))
    starts = np.maximum(grid, space.lowest)
    costs = (_residuals(space, belief, starts) ** 2).sum(-1)
    ends = []
    for start in starts[np.argsort(costs)[:TRIES]]:
        theta, cost = _descend(space, belief, start)
        if belief.is_met_by(space.law(theta)):
            return theta
        ends.append((theta, cost))
    return min(ends, key=lambda end: end[1])[0]


def every_fit(space: Space, belief: Belief, shape: int) -> list[Array]:
    """Where searches end, the closest first, that start from far apart values of coordinate `shape`."""
    grid = np.array(list(itertools.product(STARTS, repeat=len(space.free))))
    starts = grid[np.argsort((_residuals(space, belief, grid) ** 2).sum(-1))]
    ends = [_descend(space, belief, starts[starts[:, shape] == value][0]) for value in STARTS]
    return [theta for theta, _ in sorted(ends, key=lambda end: end[1])]


def _descend(space: Space, belief: Belief, start: Array) -> tuple[Array, float]:
    """Where the search ends, and its cost there."""
    from scipy.optimize import least_squares  # slow to import, and needed only here

    close = CLOSE
    if not space.family.discrete:
        # The centre has to be right to a small part of the gaps, however narrow they are.
        close *= min(np.ptp(space.straighten(belief.values)), 1)
    nudges = NUDGE * np.eye(start.size + 1, start.size, -1)

    @lru_cache(maxsize=1)
    def linearised(*theta: float) -> tuple[Array, Array]:
        """The residuals and their Jacobian, which one call of the law gives for little more than the first alone."""
        rows = _residuals(space, belief, np.array(theta) + nudges)
        slopes = (rows[1:] - rows[0]).T / NUDGE
        if np.linalg.norm(rows[0]) < close:
            return np.zeros_like(rows[0]), slopes  # SciPy has no tolerance on the residuals themselves
        return rows[0], slopes

    def residuals(theta: Array) -> Array:
        return linearised(*theta)[0]

    def jacobian(theta: Array) -> Array:
        return linearised(*theta)[1]

    found = least_squares(residuals, start, jacobian, method="lm", xtol=1e-15, gtol=1e-15, max_nfev=MOST_EVALUATIONS)
    return found.x, found.cost


def _residuals(space: Space, belief: Belief, points: Array) -> Array:
    """A row for each row of coordinates."""
    law = space.law(points.T[..., None])
    if space.family.discrete:
        # Its quantiles move in steps, so the log odds of the stated values serve instead.
        wanted = np.log(belief.probabilities) - np.log1p(-belief.probabilities)
        residuals = np.log(law.cdf(belief.values)) - np.log(law.sf(belief.values)) - wanted
    else:
        found = space.straighten(law.ppf(belief.probabilities))
        wanted = space.straighten(belief.values)
        centre = (found - wanted).mean(-1, keepdims=True)
        residuals = np.hstack([centre, np.log(np.diff(found) / np.diff(wanted))])
    return np.nan_to_num(residuals, nan=WALL, posinf=WALL, neginf=-WALL)

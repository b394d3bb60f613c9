"""Up the entropy by SciPy's SLSQP, among the laws that put a stated mass on an interval."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from ..arrays import Array
from ..numerics.entropy import entropy
from ..numerics.protocol import mass_between
from .belief import TOLERANCE
from .family import Fittable
from .least_squares import WALL
from .space import Space

NUDGE = 1e-4  # of a coordinate, for its slopes
STRIDE, REACH = 4.0, 20.0  # of a coordinate: in one leg, and in all
CLOSE, LEVEL = 1e-6, 2e-3  # slopes of the entropy: at which a search stops, and that still counts as none
MOST_LEGS, MOST_STEPS, CORRECTIONS = 8, 10, 4


class IntervalMass(NamedTuple):
    """P(low < X ≤ high) = mass."""

    low: float
    high: float
    mass: float

    def miss(self, law: Fittable) -> Array:
        """In log odds, so that neither a mass near 0 nor one near 1 loses its digits."""
        outside = law.cdf(self.low) + law.sf(self.high)
        inside = np.maximum(1 - outside, 0) if self.mass > 0.01 else mass_between(law, self.low, self.high)
        return np.log(inside) - np.log(outside) - special.logit(self.mass)


class LocalMaximum(NamedTuple):
    """Where a search ended."""

    law: Fittable
    entropy: float
    #: If not, the entropy still rises from there.
    level: bool


def maximum_at(space: Space, point: Array, level: bool = True) -> LocalMaximum:
    return LocalMaximum(space.law(point), _entropies(space, point[None])[0], level)


def climb(space: Space, claim: IntervalMass, start: Array) -> LocalMaximum:
    """In short legs, since along a bent ridge SLSQP soon mistakes the curvature and crawls."""
    point = start
    for _ in range(MOST_LEGS):
        before = point
        point, steepness = _leg(space, claim, before)
        moving = np.abs(point - before).max() > 10 * NUDGE
        if not (moving and steepness > LEVEL / 100 and np.abs(point - start).max() < REACH):
            break
    ran_off = not steepness < LEVEL and np.abs(point - start).max() > 2 * STRIDE
    return maximum_at(space, point, not ran_off)


def _leg(space: Space, claim: IntervalMass, start: Array) -> tuple[Array, float]:
    """Where it ends, and the slope that is left there."""
    from scipy.optimize import minimize  # slow to import, and needed only here

    size = start.size
    steps = _even_steps(space, start)
    nudges = NUDGE * np.vstack([np.zeros(size), np.eye(size), -np.eye(size)])

    @lru_cache(maxsize=1)
    def linearised(*z: float) -> tuple[Array, Array]:
        """The negative entropy and the miss, and their slopes, from one law with a row for each nudge."""
        points = start + (np.array(z) + nudges) @ steps
        rows = np.array([-_entropies(space, points), claim.miss(space.law(points.T))])
        rows = np.nan_to_num(rows, nan=WALL, posinf=WALL, neginf=WALL)
        slopes = (rows[:, 1 : size + 1] - rows[:, size + 1 :]) / (2 * NUDGE)
        if abs(rows[1, 0]) < TOLERANCE / 10 and _steepness(*slopes) < CLOSE:
            rows[1, 0] = slopes[0] = 0  # SciPy has no tolerance on the slope, and would go on into the rounding
        return rows[:, 0], slopes

    def row(i: int, part: int) -> Callable[..., Any]:
        return lambda z: linearised(*z)[part][i]

    found = minimize(
        row(0, 0),
        np.zeros(size),
        jac=row(0, 1),
        constraints={"type": "eq", "fun": row(1, 0), "jac": row(1, 1)},
        bounds=[(-STRIDE, STRIDE)] * size,
        method="SLSQP",
        options={"ftol": 1e-11, "maxiter": MOST_STEPS},
    )
    z = found.x
    for _ in range(CORRECTIONS):  # a search that ran out of steps may have strayed from the claim
        (_, miss), (_, normal) = linearised(*z)
        z = z - np.nan_to_num(miss * normal / (normal @ normal)).clip(-1, 1)
    return start + z @ steps, _steepness(*linearised(*z)[1])


def _steepness(slope: Array, normal: Array) -> float:
    """The part of a slope that runs along the laws that meet the claim."""
    return float(np.linalg.norm(slope - normal * (slope @ normal) / (normal @ normal)))


def _even_steps(space: Space, start: Array) -> Array:
    """Rows of coordinates that each change the law about as much, however narrow it is."""
    points = space.law(start).ppf([0.05, 0.25, 0.5, 0.75, 0.95])
    nudge = NUDGE**2 / 10
    cdfs = space.law((start + nudge * np.eye(start.size + 1, start.size, -1)).T[..., None]).cdf(points)
    directions, sizes, _ = np.linalg.svd(np.nan_to_num(cdfs[1:] - cdfs[0]) / nudge, full_matrices=False)
    return directions.T / np.maximum(2 * sizes, 1)[:, None]


def _entropies(space: Space, points: Array) -> Array:
    """For each row of coordinates."""
    return entropy(space.law(points.T[..., None]), space.family.discrete)

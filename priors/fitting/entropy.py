"""The most spread out member of a family that puts a stated mass on an interval.

One free parameter is scanned for every value that gives the mass. Several climb the entropy by SciPy's SLSQP,
from the member that leaves equal tails.
"""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from ..arrays import Array
from ..errors import InputError
from ..numerics.entropy import entropy
from ..numerics.roots import all_roots
from ..parameters import EXTENDED_REAL, Parameter
from .belief import PROBABILITY, TOLERANCE, Belief
from .family import Fittable, checked_fixed
from .least_squares import WALL, closest_fit
from .space import SCAN, Space, widest_support, without_bounds

NUDGE = 1e-4  # of a coordinate, for its slopes
REACH = 25.0  # of a coordinate, from its start
CLOSE, LEVEL = 1e-6, 2e-3  # slopes of the entropy: at which a search stops, and that still counts as none
TIE = 1e-6  # in entropy
MOST_STEPS = 40


class Claim(NamedTuple):
    """P(low < X ≤ high) = mass."""

    low: float
    high: float
    mass: float

    def miss(self, law: Fittable) -> Array:
        """In log odds, so that neither a mass near 0 nor one near 1 loses its digits."""
        below, above = law.cdf(self.low), law.sf(self.high)
        inside = np.where(below < 0.5, law.cdf(self.high) - below, law.sf(self.low) - above)
        return np.log(inside) - np.log(below + above) - special.logit(self.mass)


class Summit(NamedTuple):
    """Where a search ended."""

    law: Fittable
    entropy: float
    #: If not, the entropy still rises from there.
    level: bool


def fit_max_entropy(
    family: type[Fittable], low: float, high: float, mass: float, given: Mapping[str, float]
) -> dict[str, Array]:
    """The values of all the family's parameters. For a discrete family, both ends are in the interval."""
    name = family.__name__
    fixed = without_bounds(family) | checked_fixed(family, given)
    free = [parameter for parameter in family.parameters if parameter.name not in fixed]
    if not free:
        raise InputError(f"{name}: every parameter is fixed, so there is nothing to solve for")
    claim = _checked_claim(family, fixed, low, high, mass)
    with np.errstate(all="ignore"):
        summits = [each for each in _summits(family, free, fixed, claim) if abs(claim.miss(each.law)) < TOLERANCE]
    names = " and ".join(parameter.name for parameter in free)
    stated = f"{100 * mass:.10g}% between {low:.10g} and {high:.10g}"
    if not summits:
        raise InputError(f"{name}: no choice of {names} was found that puts {stated}")
    highest = max(each.entropy for each in summits)
    for each in summits:
        if each.level and each.entropy >= highest - TIE:
            return each.law.values
    raise InputError(
        f"{name}: the belief leaves the law undetermined, since ever wider ones put {stated}; "
        "state a larger mass, a finite interval, or fix a parameter"
    )


def _checked_claim(family: type[Fittable], fixed: Mapping[str, Array], low: float, high: float, mass: float) -> Claim:
    """An end that lies on or beyond the support's becomes infinite."""
    name = family.__name__
    first = float(EXTENDED_REAL.check_one(name, "low", low))
    last = float(EXTENDED_REAL.check_one(name, "high", high))
    mass = float(PROBABILITY.check_one(name, "mass", mass))
    if family.discrete:
        first, last = np.ceil(first) - 1, np.floor(last)
    if not first < last:
        raise InputError(f"{name}: the interval must end after it starts, got {low:g} to {high:g}")
    lower, upper = widest_support(family, fixed)
    floor = lower - 1 if family.discrete else lower
    if last <= floor or first >= upper or (first <= floor and last >= upper):
        raise InputError(
            f"{name}: the interval must lie between {lower:g} and {upper:g}, and leave some of that out; "
            f"got {low:g} to {high:g}"
        )
    return Claim(first if first > floor else -np.inf, last if last < upper else np.inf, mass)


def _summits(family: type[Fittable], free: list[Parameter], fixed: Mapping[str, Array], claim: Claim) -> list[Summit]:
    belief = _opening_belief(family, fixed, claim)
    space = Space(family, free, fixed, belief)
    if len(free) == 1:
        space.extremes = {"lower": belief.values[-1], "upper": belief.values[0]}  # a bound may lie in the interval
        return [_summit(space, point) for point in _crossings(space, claim, np.zeros(1))]
    start = _start(space, belief)
    summits = [_climb(space, claim, start)]
    if not belief.is_met_by(space.law(start)):  # then those that meet the claim may lie in two separate groups
        summits += [_climb(space, claim, point) for point in _crossings(space, claim, start)]
    # The mass has a corner where a bound meets an end of the interval. So try it there, and inside that end.
    for bound in (parameter for parameter in free if parameter.name in space.bounds):
        side = space.bounds[bound.name]
        end = claim.low if side == "lower" else claim.high
        if np.isfinite(end):
            rest = [parameter for parameter in free if parameter is not bound]
            summits += _summits(family, rest, {**fixed, bound.name: np.float64(end)}, claim)
        if np.isfinite([claim.low, claim.high]).all():
            one_sided = claim._replace(low=-np.inf) if side == "lower" else claim._replace(high=np.inf)
            summits += _summits(family, free, fixed, one_sided)
    return summits


def _crossings(space: Space, claim: Claim, start: Array) -> list[Array]:
    """The points that meet the claim, and differ from `start` in the first coordinate alone."""

    def moved(theta: Array) -> Array:
        return np.array(np.broadcast_arrays(theta, *start[1:]))

    return [moved(root) for root in all_roots(lambda theta: np.tanh(claim.miss(space.law(moved(theta)))), SCAN)]


def _summit(space: Space, point: Array, level: bool = True) -> Summit:
    return Summit(space.law(point), _entropies(space, point[None])[0], level)


def _opening_belief(family: type[Fittable], fixed: Mapping[str, Array], claim: Claim) -> Belief:
    """Two quantiles that imply the claim. Where it has one end, the other is any point inside."""
    low, high, mass = claim
    lower, upper = map(float, widest_support(family, fixed))
    if np.isfinite(low) and np.isfinite(high):
        statements = {(1 - mass) / 2: low, (1 + mass) / 2: high}
    elif np.isfinite(high):
        floor = lower - 1 if family.discrete else lower
        statements = {mass / 2: (floor + high) / 2 if np.isfinite(floor) else high - 1 - abs(high), mass: high}
    else:
        statements = {1 - mass: low, 1 - mass / 2: (low + upper) / 2 if np.isfinite(upper) else low + (abs(low) or 1)}
    return Belief(family.__name__, statements)


def _start(space: Space, belief: Belief) -> Array:
    """The two parameters that most carry a unit meet the belief, and any others stay at their usual values."""
    moved = sorted(sorted(range(len(space.free)), key=lambda i: not space.free[i].unit)[:2])
    start = np.zeros(len(space.free))
    usual = space.values(start)
    pair = [space.free[i] for i in moved]
    others = {name: value for name, value in usual.items() if name not in {parameter.name for parameter in pair}}
    start[moved] = closest_fit(Space(space.family, pair, others, belief), belief)
    return start


def _climb(space: Space, claim: Claim, start: Array) -> Summit:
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
        bounds=[(-REACH, REACH)] * size,
        method="SLSQP",
        options={"ftol": 1e-11, "maxiter": MOST_STEPS},
    )
    return _summit(space, start + found.x @ steps, _steepness(*linearised(*found.x)[1]) < LEVEL)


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

"""The most spread out member of a family that puts a stated mass on an interval.

One free parameter is scanned for every value that gives the mass. Several climb the entropy from the member
that leaves equal tails.
"""

from collections.abc import Mapping

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..numerics.roots import all_roots
from ..parameters import EXTENDED_REAL, Parameter
from .belief import PROBABILITY, TOLERANCE, Belief
from .climb import IntervalMass, LocalMaximum, climb, maximum_at
from .family import Fittable, checked_fixed
from .least_squares import closest_fit
from .space import SCAN, Space, widest_support, without_bounds

TIE = 1e-6  # in entropy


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
        maxima = [each for each in _maxima(family, free, fixed, claim) if abs(claim.miss(each.law)) < TOLERANCE]
    names = " and ".join(parameter.name for parameter in free)
    stated = f"{100 * mass:.10g}% between {low:.10g} and {high:.10g}"
    if not maxima:
        raise InputError(
            f"{name}: no choice of {names} was found that puts {stated}. A wider interval, or less mass, may do"
        )
    highest = max(each.entropy for each in maxima)
    for each in maxima:
        if each.level and each.entropy >= highest - TIE:
            return each.law.values
    raise InputError(
        f"{name}: the belief leaves the law undetermined, since ever wider ones put {stated}; "
        "state a larger mass, a finite interval, or fix a parameter"
    )


def _checked_claim(
    family: type[Fittable], fixed: Mapping[str, Array], low: float, high: float, mass: float
) -> IntervalMass:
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
    return IntervalMass(first if first > floor else -np.inf, last if last < upper else np.inf, mass)


def _maxima(
    family: type[Fittable], free: list[Parameter], fixed: Mapping[str, Array], claim: IntervalMass
) -> list[LocalMaximum]:
    belief = _opening_belief(family, fixed, claim)
    space = Space(family, free, fixed, belief)
    if len(free) == 1:
        space.extremes = {"lower": belief.values[-1], "upper": belief.values[0]}  # a bound may lie in the interval
        return [maximum_at(space, point) for point in _crossings(space, claim, np.zeros(1))]
    start = _start(space, belief)
    maxima = [climb(space, claim, start)]
    if not belief.is_met_by(space.law(start)):  # then those that meet the claim may lie in two separate groups
        maxima += [climb(space, claim, point) for point in _crossings(space, claim, start)]

    def holding(held: Parameter, value: float) -> list[LocalMaximum]:
        rest = [parameter for parameter in free if parameter is not held]
        return _maxima(family, rest, {**fixed, held.name: np.float64(value)}, claim)

    # A slant has almost no effect near 0, so a climb stalls before it gets there.
    for slant in (parameter for parameter in free if space.located and not parameter.unit and parameter.domain.low < 0):
        maxima += holding(slant, 0.0)
    # The mass has a corner where a bound meets an end of the interval. So try it there, and inside that end.
    for bound in (parameter for parameter in free if parameter.name in space.bounds):
        side = space.bounds[bound.name]
        end = claim.low if side == "lower" else claim.high
        if np.isfinite(end):
            maxima += holding(bound, end)
        if bound.log and np.isfinite([claim.low, claim.high]).all():  # only one that stretches the law gains there
            one_sided = claim._replace(low=-np.inf) if side == "lower" else claim._replace(high=np.inf)
            maxima += _maxima(family, free, fixed, one_sided)
    return maxima


def _crossings(space: Space, claim: IntervalMass, start: Array) -> list[Array]:
    """The points that meet the claim, and differ from `start` in the first coordinate alone."""

    def moved(theta: Array) -> Array:
        return np.array(np.broadcast_arrays(theta, *start[1:]))

    return [moved(root) for root in all_roots(lambda theta: np.tanh(claim.miss(space.law(moved(theta)))), SCAN)]


def _opening_belief(family: type[Fittable], fixed: Mapping[str, Array], claim: IntervalMass) -> Belief:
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

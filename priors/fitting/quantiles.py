"""Solve for a law's free parameters from quantiles, or say why that cannot be done.

Two members of one of our families that differ in k parameters, bounds apart, have densities that cross at most k
times, and so CDFs that meet at most k - 1 times. Then k quantiles have one solution at most, for k of 2 or more.
A single parameter may have several, and is scanned for all of them. Bounds are taken out first.
The exception is a shape beside a location: a belief that is symmetric about a Student t's centre leaves ν open.
"""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..numerics.roots import all_roots
from ..parameters import EXTENDED_REAL, Parameter
from .belief import TOLERANCE, Belief
from .family import Fittable, bounds_of, checked_fixed
from .least_squares import closest_fit, every_fit
from .space import SCAN, Space, widest_support, without_bounds


def fit_quantiles(
    family: type[Fittable], statements: Mapping[float, float], given: Mapping[str, float]
) -> dict[str, Array]:
    """The values of all the family's parameters."""
    name = family.__name__
    declared = {parameter.name: parameter for parameter in family.parameters}
    belief = Belief(name, dict(statements))
    fixed = checked_fixed(family, given)
    if len(declared) - len(fixed) > len(belief):
        fixed = without_bounds(family) | fixed

    free = [parameter for key, parameter in declared.items() if key not in fixed]
    names = " and ".join(parameter.name for parameter in free)
    if not free:
        raise InputError(f"{name}: every parameter is fixed, so there is nothing to solve for")
    if len(free) > len(belief):
        raise InputError(
            f"{name}: the belief leaves the law undetermined. Solving for {names} takes {len(free)} quantiles, "
            f"got {len(belief)}; state another, or fix a parameter"
        )
    _check_within_reach(family, fixed, belief)

    with np.errstate(all="ignore"):
        candidates = _candidates(family, free, fixed, belief)
        solutions = [law for law in candidates if belief.is_met_by(law)]
        if not solutions:
            near = belief.spell(candidates[0].cdf(belief.values))
            raise InputError(f"{name}: no choice of {names} was found that gives {belief}. The closest has {near}")
    if len(solutions) > 1:
        found = [", ".join(f"{p.name} = {law.values[p.name]:.6g}" for p in free) for law in solutions]
        reason = f"many choices of {names} give {belief}" if found[4:] else f"{' and '.join(found)} all meet it"
        raise InputError(f"{name}: the belief leaves the law undetermined, since {reason}")
    return solutions[0].values


def _check_within_reach(family: type[Fittable], fixed: Mapping[str, Array], belief: Belief) -> None:
    """The stated values must lie inside the widest support that the free parameters can give."""
    lower, upper = widest_support(family, fixed)
    least, greatest = belief.values[[0, -1]]
    # A discrete law has mass at its lower end.
    above_lower = least >= lower if family.discrete else least > lower
    if not (above_lower and greatest < upper):
        raise InputError(f"{belief.owner}: the values must lie between {lower:g} and {upper:g}, got {belief}")


def _candidates(
    family: type[Fittable], free: list[Parameter], fixed: Mapping[str, Array], belief: Belief
) -> list[Fittable]:
    """Laws among which are all that meet the belief. If none does, the first comes close."""
    if len(free) == 1:
        return _scan(Space(family, free, fixed, belief), belief)
    bounds = bounds_of(family)
    bound = next((parameter for parameter in free if parameter.name in bounds), None)
    if bound is not None:
        # Inside the stated value nearest to it, a bound that only cuts has no say. So the rest can be solved first.
        cut, inside = belief.inside(bounds[bound.name])
        shapes = _candidates(family, [p for p in free if p is not bound], {**fixed, bound.name: cut}, inside)
        laws = [law for shape in shapes for law in _candidates(family, [bound], shape.values, belief)]
        # One that cannot be infinite may also move or stretch the law, and is then solved for with the rest.
        if bound.domain is EXTENDED_REAL or any(map(belief.is_met_by, laws)):
            return laws
    space = Space(family, free, fixed, belief)
    unitless = [i for i, parameter in enumerate(free) if not parameter.unit]
    if space.located and unitless:
        shifted = _scan_shifted(space, belief, unitless[0])
        return _distinct(shifted or [space.law(theta) for theta in every_fit(space, belief, unitless[0])])
    return [space.law(closest_fit(space, belief))]


def _scan_shifted(space: Space, belief: Belief, shape: int) -> list[Fittable]:
    """Those that meet the belief, if all that is free beside coordinate `shape` is a location that shifts the law.

    The gap between two quantiles then depends on the shape alone, so that can be scanned for every solution.
    """
    location, *others = (parameter for i, parameter in enumerate(space.free) if i != shape)
    if others or not location.is_location:
        return []
    levels, values = belief.probabilities[[0, -1]], belief.values[[0, -1]]

    def at(theta: Array) -> Fittable:
        return space.law(np.multiply.outer(np.arange(2) == shape, theta))

    def miss(theta: Array) -> Array:
        return np.diff(at(theta[:, None]).ppf(levels))[:, 0] / np.ptp(values) - 1

    def shifted(theta: float) -> Fittable:
        law = at(np.float64(theta))
        centre = law.values[location.name] + np.mean(values - law.ppf(levels))
        return space.family._unchecked(law.values | {location.name: centre})

    laws = list(filter(belief.is_met_by, map(shifted, all_roots(miss, SCAN))))
    # Towards a limit of the family, such as the Half-Normal, the miss may vanish without changing sign.
    return laws and [*laws, *filter(belief.is_met_by, map(shifted, SCAN[[0, -1]]))]


def _distinct(laws: list[Fittable]) -> list[Fittable]:
    """They are told apart by their quantiles, since a shape may have almost no effect."""
    outlines = [law.ppf([0.01, 0.25, 0.5, 0.75, 0.99]) for law in laws]

    def same(first: Array, second: Array) -> bool:
        return bool(np.abs(first - second).max() < 1e-4 * np.ptp(first))

    return [law for i, law in enumerate(laws) if not any(same(outlines[i], other) for other in outlines[:i])]


def _scan(space: Space, belief: Belief) -> list[Fittable]:
    """One free parameter, over its whole range, since a quantile need not be monotone in it."""
    misses = np.array([belief.miss(space.law(SCAN[None]), i) for i in range(len(belief))])
    sizes = np.nan_to_num(np.abs(misses).clip(max=1))
    if sizes.max() < TOLERANCE:  # any value will do
        found = list(SCAN[::5])
    else:
        telling = int(sizes.max(1).argmax())
        roots = all_roots(lambda theta: belief.miss(space.law(theta[None]), telling), SCAN)
        found = roots or [SCAN[np.nan_to_num(np.abs(misses).max(0), nan=np.inf).argmin()]]
    return [space.law(np.array([theta])) for theta in found]

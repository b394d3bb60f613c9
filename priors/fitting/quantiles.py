"""Solve for a law's free parameters from quantiles, or say why that cannot be done.

Two members of one of our families that differ in k parameters, bounds apart, have densities that cross at most k
times, and so CDFs that meet at most k - 1 times. Then k quantiles have one solution at most, for k of 2 or more.
A single parameter may have several, and is scanned for all of them. Bounds are taken out first.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..numerics.roots import all_roots
from ..parameters import EXTENDED_REAL, Parameter
from .belief import TOLERANCE, Belief
from .newton import closest_fit
from .space import FARTHEST, UNBOUNDED, Space

if TYPE_CHECKING:
    from ..law import Law

#: Fine near the belief's own scale, where a second solution would be.
SCAN = 4 * np.sinh(np.linspace(-1, 1, 200) * np.arcsinh(FARTHEST / 4))


def fit_quantiles(family: type[Law], statements: Mapping[float, float], given: Mapping[str, float]) -> dict[str, Array]:
    """The values of all the family's parameters."""
    name, declared = family.__name__, {parameter.name: parameter for parameter in family.parameters}
    belief = Belief(name, dict(statements))
    if unknown := given.keys() - declared.keys():
        raise InputError(f"{name} has no parameter {min(unknown)}; it has {', '.join(declared)}")
    fixed = {key: declared[key].domain.check_one(name, key, value) for key, value in given.items()}
    if len(declared) - len(fixed) > len(belief):  # a bound that nothing speaks of is no bound
        bounds = [key for key, p in declared.items() if p.domain is EXTENDED_REAL and key not in fixed]
        fixed |= {key: np.float64(UNBOUNDED[key]) for key in bounds}

    free = [parameter for key, parameter in declared.items() if key not in fixed]
    names = " and ".join(parameter.name for parameter in free)
    if not free:
        raise InputError(f"{name}: every parameter is fixed, so there is nothing to solve for")
    if len(free) > len(belief):
        raise InputError(
            f"{name}: the belief leaves the law undetermined. Solving for {names} takes {len(free)} quantiles, "
            f"got {len(belief)}; state another, or fix a parameter"
        )
    widest = {key: np.float64(UNBOUNDED.get(key, parameter.example)) for key, parameter in declared.items()}
    lower, upper = family._unchecked(widest | fixed).support
    if not lower < belief.values[0] <= belief.values[-1] < upper:
        raise InputError(f"{name}: the values must lie between {lower:g} and {upper:g}, got {belief}")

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


def _candidates(family: type[Law], free: list[Parameter], fixed: Mapping[str, Array], belief: Belief) -> list[Law]:
    """Laws among which are all that meet the belief. If none does, the first comes close."""
    if len(free) == 1:
        return _scan(Space(family, free, fixed, belief), belief)
    bound = next((parameter for parameter in free if parameter.domain is EXTENDED_REAL), None)
    if bound is None:
        space = Space(family, free, fixed, belief)
        return [space.law(closest_fit(space, belief))]
    # Inside the stated value nearest to it, a bound has no say in the law's shape. So the rest can be solved first.
    cut, inside = belief.inside(bound.name)
    shapes = _candidates(family, [p for p in free if p is not bound], {**fixed, bound.name: cut}, inside)
    return [law for shape in shapes for law in _candidates(family, [bound], shape.values, belief)]


def _scan(space: Space, belief: Belief) -> list[Law]:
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

"""Solve for a law's free parameters from quantiles, or say why that cannot be done."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Array
from ..numerics.roots import all_roots
from ..parameters import EXTENDED_REAL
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
        raise ValueError(f"{name} has no parameter {min(unknown)}; it has {', '.join(declared)}")
    fixed = {key: declared[key].domain.check_one(name, key, value) for key, value in given.items()}
    if len(declared) - len(fixed) > len(belief):  # a bound that nothing speaks of is no bound
        bounds = [key for key, p in declared.items() if p.domain is EXTENDED_REAL and key not in fixed]
        fixed |= {key: np.float64(UNBOUNDED[key]) for key in bounds}

    free = [parameter for key, parameter in declared.items() if key not in fixed]
    names = " and ".join(parameter.name for parameter in free)
    if not free:
        raise ValueError(f"{name}: every parameter is fixed, so there is nothing to solve for")
    if len(free) > len(belief):
        raise ValueError(
            f"{name}: the belief leaves the law undetermined. Solving for {names} takes {len(free)} quantiles, "
            f"got {len(belief)}; state another, or fix a parameter"
        )
    widest = {key: np.float64(UNBOUNDED.get(key, parameter.example)) for key, parameter in declared.items()}
    lower, upper = family._unchecked(widest | fixed).support
    if not lower < belief.values[0] <= belief.values[-1] < upper:
        raise ValueError(f"{name}: the values must lie between {lower:g} and {upper:g}, got {belief}")

    with np.errstate(all="ignore"):
        space = Space(family, free, fixed, belief)
        theta = _only_solution(space, belief) if len(free) == 1 else closest_fit(space, belief)
        law = space.law(theta)
        if not belief.is_met_by(law):
            near = belief.spell(law.cdf(belief.values))
            raise ValueError(f"{name}: no choice of {names} was found that gives {belief}. The closest has {near}")
    return law.values


def _only_solution(space: Space, belief: Belief) -> Array:
    """One free parameter: scan its whole range, since a quantile need not be monotone in it."""
    name, parameter = space.family.__name__, space.free[0].name
    misses = np.array([belief.miss(space.law(SCAN[None]), i) for i in range(len(belief))])
    telling = np.flatnonzero((np.abs(misses) > TOLERANCE).any(1))
    if not telling.size:
        raise ValueError(f"{name}: the belief leaves the law undetermined, since every {parameter} gives {belief}")
    roots = all_roots(lambda theta: belief.miss(space.law(theta[None]), telling[-1]), SCAN)
    worst = np.nan_to_num(np.abs(misses).max(0), nan=np.inf)
    candidates = np.array(roots or [SCAN[np.argmin(worst)]])[:, None]
    solutions = [theta for theta in candidates if belief.is_met_by(space.law(theta))]
    if len(solutions) > 1:
        found = " and ".join(f"{parameter} = {space.values(theta)[parameter]:.6g}" for theta in solutions)
        raise ValueError(f"{name}: the belief leaves the law undetermined, since {found} all meet it")
    return solutions[0] if solutions else candidates[0]

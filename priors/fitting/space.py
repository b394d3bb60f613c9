"""Coordinates for the free parameters in which every real number is valid, and 0 suits the belief's scale."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import special

from ..arrays import Array
from ..parameters import EXTENDED_REAL, Parameter
from ..supports import Support
from .belief import Belief
from .family import Fittable, bounds_of

FARTHEST = 60.0  # e-folds
UNBOUNDED = {"lower": -np.inf, "upper": np.inf}
#: For one free parameter. It is fine near the belief's own scale, where a second solution would be.
SCAN = 4 * np.sinh(np.linspace(-1, 1, 200) * np.arcsinh(FARTHEST / 4))


def without_bounds(family: type[Fittable]) -> dict[str, Array]:
    """The values that lift each bound that can be lifted, since a bound that nothing speaks of is no bound."""
    sides = bounds_of(family)
    optional = [p.name for p in family.parameters if p.name in sides and p.domain is EXTENDED_REAL]
    return {name: np.float64(UNBOUNDED[sides[name]]) for name in optional}


def widest_support(family: type[Fittable], fixed: Mapping[str, Array]) -> Support:
    """All that the other parameters can reach."""
    declared = {parameter.name: parameter for parameter in family.parameters}
    widest = {key: np.float64(parameter.example) for key, parameter in declared.items()}
    for key, side in bounds_of(family).items():
        positive = side == "lower" and declared[key].domain.low >= 0
        widest[key] = np.float64(0 if positive else UNBOUNDED[side])
    return family._unchecked(widest | dict(fixed)).support


class Space:
    def __init__(
        self, family: type[Fittable], free: Sequence[Parameter], fixed: Mapping[str, Array], belief: Belief
    ) -> None:
        self.family = family
        self.free = free
        self.fixed = fixed
        self.bounds = bounds_of(family)
        self.logs = np.array([p.log for p in free])
        x = belief.values
        self.extremes = {"lower": x[0], "upper": x[-1]}
        self.centre = x.mean()
        # Where the law has a location, only distances from it carry a scale.
        self.located = any(p.is_location for p in family.parameters)
        if family.discrete:
            self.size = max(self.centre, 1.0)  # a count may be 0
        elif not self.located:
            self.size = np.exp(np.log(x).mean())
        elif len(x) > 1:
            self.size = np.ptp(x) / np.ptp(special.ndtri(belief.probabilities))  # a Normal's σ
        else:
            known = [(p, fixed[p.name]) for p in family.parameters if p.name in fixed and np.isfinite(fixed[p.name])]
            lengths = [float(value if p.log else abs(value - self.centre)) for p, value in known]
            self.size = min((length for length in lengths if length), default=1.0)

    @property
    def lowest(self) -> Array:
        """The coordinates below which nothing changes, and so no slope leads back."""
        return np.array([-np.log1p(self.size ** (2 * p.unit)) / 2 if p.even else -FARTHEST for p in self.free])

    def values(self, theta: Array) -> dict[str, Array]:
        """Every parameter, by name. The first axis of `theta` runs over the free ones."""
        found = dict(self.fixed)
        for parameter, t in zip(self.free, np.clip(theta, -FARTHEST, FARTHEST), strict=True):
            unit = self.size**parameter.unit
            if parameter.even:
                found[parameter.name] = np.sqrt(np.maximum((1 + unit * unit) * np.exp(2 * t) - 1, 0))
            elif parameter.name in self.bounds:
                found[parameter.name] = self._bound(parameter, unit * np.exp(t - 1.5))
            elif parameter.domain.high == 1:  # a probability
                found[parameter.name] = special.expit(t)
            elif parameter.log:
                found[parameter.name] = parameter.example * unit * np.exp(t)
            else:
                found[parameter.name] = self.centre * parameter.unit + unit * np.sinh(t + np.arcsinh(parameter.example))
        return found

    def _bound(self, parameter: Parameter, distance: Array) -> Array:
        """A bound lies outside the stated values. One that must be positive nears 0 as the distance grows."""
        if self.bounds[parameter.name] == "upper":
            return self.extremes["upper"] + distance
        least = self.extremes["lower"]
        if parameter.domain.low >= 0:
            return least / (1 + distance / least)
        return least - distance

    def straighten(self, x: Array) -> Array:
        """x on the scale that turns the family's support into the whole line."""
        if self.located:
            return (x - self.centre) / self.size
        return special.logit(x) if self.law(np.zeros(len(self.free))).support[1] == 1 else np.log(x / self.size)

    def law(self, theta: Array) -> Fittable:
        return self.family._unchecked(self.values(theta))

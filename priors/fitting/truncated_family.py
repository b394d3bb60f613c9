"""A family whose members are all cut to one interval, as a fit needs it."""

from collections.abc import Mapping
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, floats
from ..numerics.protocol import mass_between
from ..parameters import Parameter
from ..supports import Support
from .family import Fittable


def truncated_family(family: type[Fittable], lower: float, upper: float) -> type[Fittable]:
    """Both bounds are kept. Unlike `Truncated`, it takes hundreds of trial laws at once, valid or not."""
    start = np.ceil(lower) - 1 if family.discrete else lower

    class Cut:
        parameters: ClassVar[tuple[Parameter, ...]] = family.parameters
        discrete: ClassVar[bool] = family.discrete

        def __init__(self, law: Fittable) -> None:
            self.law = law

        @classmethod
        def _unchecked(cls, values: Mapping[str, Array]) -> Self:
            return cls(family._unchecked(values))

        @property
        def values(self) -> dict[str, Array]:
            return self.law.values

        @property
        def support(self) -> Support:
            low, high = self.law.support
            return Support(np.maximum(low, lower), np.minimum(high, upper))

        @property
        def kept(self) -> Array:
            return mass_between(self.law, start, upper)

        def logpdf(self, x: ArrayLike) -> Array:
            return np.where((floats(x) < lower) | (floats(x) > upper), -np.inf, self.law.logpdf(x) - np.log(self.kept))

        def pdf(self, x: ArrayLike) -> Array:
            return np.exp(self.logpdf(x))

        def cdf(self, x: ArrayLike) -> Array:
            return mass_between(self.law, start, np.clip(x, start, upper)) / self.kept

        def sf(self, x: ArrayLike) -> Array:
            return mass_between(self.law, np.clip(x, start, upper), upper) / self.kept

        def ppf(self, q: ArrayLike) -> Array:
            below = self.law.cdf(start) + floats(q) * self.kept
            above = self.law.sf(upper) + (1 - floats(q)) * self.kept
            return np.clip(np.where(below < 0.5, self.law.ppf(below), self.law.isf(above)), lower, upper)

        def isf(self, q: ArrayLike) -> Array:
            return self.ppf(1 - floats(q))

    Cut.__name__ = f"Truncated {family.__name__}"
    return Cut

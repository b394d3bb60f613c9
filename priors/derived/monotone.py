"""The base of laws that are a monotone function of another. `Power` also has to reach past floats, so it is apart."""

from abc import abstractmethod
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, Seed, Size
from ..scalar import Scalar
from ..supports import Interval


class Monotone(Scalar):
    """The law of Y = `_forward(X)` for X ~ base. Its tails, quantiles and draws are the base's, carried over."""

    base: Scalar

    @cached_property
    def support(self) -> Interval:
        return Interval(*map(self._forward, self._in_order(self.base.support)))

    def landmarks(self) -> Array:
        return np.sort(self._forward(self.base.landmarks()))

    def cdf(self, x: ArrayLike) -> Array:
        """P(Y ≤ x)."""
        return (self.base.cdf if self._rising else self.base.sf)(self._back(x))

    def sf(self, x: ArrayLike) -> Array:
        """P(Y > x)."""
        return (self.base.sf if self._rising else self.base.cdf)(self._back(x))

    def ppf(self, q: ArrayLike) -> Array:
        """The inverse of `cdf`."""
        return self._forward((self.base.ppf if self._rising else self.base.isf)(q))

    def isf(self, q: ArrayLike) -> Array:
        """The inverse of `sf`."""
        return self._forward((self.base.isf if self._rising else self.base.ppf)(q))

    def rvs(self, size: Size = None, rng: Seed = None) -> Array:
        """Independent draws, as exact as the base's."""
        return self._forward(self.base.rvs(size, rng))

    @property
    @abstractmethod
    def _rising(self) -> bool: ...

    @abstractmethod
    def _forward(self, x: Array | float) -> Array: ...

    @abstractmethod
    def _back(self, y: ArrayLike) -> Array: ...

    def _in_order(self, ends: tuple[Array | float, Array | float]) -> tuple[Array | float, Array | float]:
        return (ends[0], ends[1]) if self._rising else (ends[1], ends[0])

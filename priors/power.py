"""The law of a power of a positive variable: a scale from a variance, a variance from a scale, a reciprocal."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, Seed, Size, floats
from .law import Law
from .parameters import REAL
from .scalar import Scalar

#: X itself is only ever evaluated within e to the ± this. Beyond, its tails are continued as powers.
EDGE = 660.0


@dataclass(frozen=True)
class Power(Scalar):
    """X ** exponent for X ~ base. `Power(InverseGamma(1, 1), 0.5)` is the prior on τ implied by one on τ²."""

    base: AnyLaw
    exponent: float

    def __post_init__(self) -> None:
        if not isinstance(self.base, Law | Power) or np.any(self.base.support[0] < 0):
            raise ValueError(f"Power: base must be a law that takes no negative values, got {self.base!r}")
        if not REAL.check_one("Power", "exponent", self.exponent):
            raise ValueError("Power: exponent must not be zero")

    @property
    def support(self) -> tuple[Array, Array]:
        """The lower and upper end."""
        with np.errstate(all="ignore"):
            ends = [floats(end) ** self.exponent for end in self.base.support]
        return np.minimum(*ends), np.maximum(*ends)

    def logpdf(self, x: ArrayLike) -> Array:
        """The log density; at 0, its limit."""
        x, k = floats(x), self.exponent
        with np.errstate(all="ignore"):
            y, excess = self._to_base(x)
            log = self.base.logpdf(y) + (1 / k - 1) * np.log(x) - np.log(abs(k))
            if excess.any():
                log = np.where(excess, log - self._ends(excess > 0)[1] * np.abs(excess) - excess, log)
            if np.any(x == 0):
                log = np.where(x == 0, self._logpdf_at_zero(), log)
        return np.where((x < 0) | (x == np.inf), -np.inf, log)[()]

    def cdf(self, x: ArrayLike) -> Array:
        """P(X ** exponent ≤ x)."""
        return self._base_tail(x, upper=self.exponent < 0)

    def sf(self, x: ArrayLike) -> Array:
        """P(X ** exponent > x)."""
        return self._base_tail(x, upper=self.exponent > 0)

    def ppf(self, q: ArrayLike) -> Array:
        """The inverse of `cdf`."""
        return self._base_quantile(floats(q), upper=self.exponent < 0)

    def isf(self, q: ArrayLike) -> Array:
        """The inverse of `sf`."""
        return self._base_quantile(floats(q), upper=self.exponent > 0)

    def rvs(self, size: Size = None, rng: Seed = None) -> Array:
        """Independent exact draws."""
        generator = np.random.default_rng(rng)
        y = self.base.rvs(size, generator)
        return self._from_base(y, lambda high: generator.standard_exponential(np.shape(y)))

    def _logpdf_at_zero(self) -> Array:
        """The density there goes as x to the power `order`."""
        k = self.exponent
        edge, order = -math.copysign(EDGE, k), self._ends(np.asarray(k < 0))[1] / abs(k) - 1
        flat = self.base.logpdf(np.exp(edge)) + (1 - k) * edge - np.log(abs(k))
        return np.where(np.abs(order) < 1e-9, flat, -order * np.inf)

    def _base_tail(self, x: ArrayLike, upper: bool) -> Array:
        with np.errstate(all="ignore"):
            y, excess = self._to_base(floats(x))
            tail = (self.base.sf if upper else self.base.cdf)(y)
            if not excess.any():
                return tail
            mass, index = self._ends(excess > 0)
            beyond = np.where(mass > 0, mass * np.exp(-index * np.abs(excess)), 0.0)
            return np.where(excess, np.where((excess > 0) == upper, beyond, 1 - beyond), tail)[()]

    def _base_quantile(self, q: Array, upper: bool) -> Array:
        y = (self.base.isf if upper else self.base.ppf)(q)
        return self._from_base(y, lambda high: np.log(self._ends(high)[0] / np.where(high == upper, q, 1 - q)))

    def _to_base(self, x: Array) -> tuple[Array, Array]:
        """X held within the edges, and the e-folds by which it lies beyond them."""
        x = np.maximum(x, 0.0)
        log = np.log(x) / self.exponent
        y = np.clip(x ** (1 / self.exponent), np.exp(-EDGE), np.exp(EDGE))
        return y, np.where(np.abs(log) > EDGE, log - np.copysign(EDGE, log), 0.0)

    def _from_base(self, y: Array, fall: Callable[[Array], Array]) -> Array:
        """y ** exponent. For a y beyond an edge, `fall` gives the e-folds of tail mass lost since that edge."""
        with np.errstate(all="ignore"):
            x, high = np.power(y, self.exponent), y > 1
            if np.any(lost := np.abs(np.log(y)) > EDGE):
                mass, index = self._ends(high)
                log = np.where(high, 1, -1) * (EDGE + fall(high) / index)
                x = np.where(lost & (mass > 0), np.exp(self.exponent * log), x)[()]
        return x

    def _ends(self, high: Array) -> tuple[Array, Array]:
        """The mass beyond the upper edge where `high`, else the lower, and the power at which it falls."""
        below, above = self._edge_tails
        return np.where(high, above[0], below[0]), np.where(high, above[1], below[1])

    @cached_property
    def _edge_tails(self) -> list[tuple[Array, Array]]:
        found = []
        for log, tail in ((-EDGE, self.base.cdf), (EDGE, self.base.sf)):
            # The slope of the log density gives the power even where the mass itself underflows.
            near, far = self.base.logpdf(np.exp(0.9 * log)), self.base.logpdf(np.exp(log))
            index = np.where(far > -np.inf, (near - far - 0.1 * log) / (0.1 * EDGE), np.inf)
            found.append((tail(np.exp(log)), index))
        return found


#: Anything with the densities, tails, quantiles and draws of a scalar law.
AnyLaw: TypeAlias = Law | Power

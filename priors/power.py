"""The law of a power of a positive variable: a scale from a variance, a variance from a scale, a reciprocal."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, Seed, Size
from .law import Law
from .scalar import Scalar


@dataclass(frozen=True)
class Power(Scalar):
    """X ** exponent for X ~ base. `Power(InverseGamma(1, 1), 0.5)` is the prior on τ implied by one on τ²."""

    base: AnyLaw
    exponent: float

    def __post_init__(self) -> None:
        if np.any(self.base.support[0] < 0):
            raise ValueError(f"Power: base must not take negative values, got {self.base!r}")
        if not 0 < abs(self.exponent) < np.inf:
            raise ValueError(f"Power: exponent must be finite and not zero, got {self.exponent}")

    @property
    def support(self) -> tuple[Array, Array]:
        """The lower and upper end."""
        return self.ppf(0), self.ppf(1)

    def logpdf(self, x: ArrayLike) -> Array:
        """The log density on the open half line; -inf at 0 and below."""
        x, k = np.asarray(x, dtype=float), self.exponent
        with np.errstate(all="ignore"):
            log = self.base.logpdf(_raise(x, 1 / k)) + (1 / k - 1) * np.log(x) - np.log(abs(k))
        return np.where((x <= 0) | (x == np.inf), -np.inf, log)[()]

    def cdf(self, x: ArrayLike) -> Array:
        """P(X ** exponent ≤ x)."""
        return (self.base.cdf if self.exponent > 0 else self.base.sf)(_raise(x, 1 / self.exponent))

    def sf(self, x: ArrayLike) -> Array:
        """P(X ** exponent > x)."""
        return (self.base.sf if self.exponent > 0 else self.base.cdf)(_raise(x, 1 / self.exponent))

    def ppf(self, q: ArrayLike) -> Array:
        """The inverse of `cdf`."""
        return _raise((self.base.ppf if self.exponent > 0 else self.base.isf)(q), self.exponent)

    def isf(self, q: ArrayLike) -> Array:
        """The inverse of `sf`."""
        return _raise((self.base.isf if self.exponent > 0 else self.base.ppf)(q), self.exponent)

    def rvs(self, size: Size = None, rng: Seed = None) -> Array:
        """Independent exact draws."""
        return _raise(self.base.rvs(size, rng), self.exponent)


#: Anything with the densities, tails, quantiles and draws of a scalar law.
AnyLaw: TypeAlias = Law | Power


def _raise(x: ArrayLike, exponent: float) -> Array:
    with np.errstate(all="ignore"):
        return np.maximum(np.asarray(x, dtype=float), 0.0) ** exponent

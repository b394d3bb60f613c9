"""The law of a power of a positive variable: a scale from a variance, a variance from a scale, a reciprocal."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, Seed, Size, floats
from ..distribution import Moments
from ..errors import InputError
from ..numerics.line import EDGE, PoweredLine
from ..numerics.protocol import shape_of
from ..parameters import REAL
from ..scalar import Scalar
from ..supports import Interval
from .weighted import moments_by_quadrature


@dataclass(frozen=True)
class Power(Scalar):
    """X ** exponent for X ~ base. `Power(InverseGamma(1, 1), 0.5)` is the prior on τ implied by one on τ².

    X itself is only ever evaluated within the edges of `line`. Beyond, its tails are continued as powers.
    """

    base: Scalar
    exponent: float
    #: The same law, as a power of the base that floats hold best.
    _base: Scalar = field(init=False, repr=False, compare=False)
    _exponent: float = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        if not isinstance(self.base, Scalar) or self.base.discrete or np.any(self.base.support[0] < 0):
            raise InputError(f"Power: base must be a continuous law that takes no negative values, got {self.base!r}")
        if not REAL.check_one("Power", "exponent", self.exponent):
            raise InputError("Power: exponent must not be zero")
        base, exponent = self.base, self.exponent
        if isinstance(base, Power):
            exponent *= base._exponent
            base = base._base
        if raised := base.raised(exponent):
            base, exponent = raised, 1
        vars(self).update(_base=base, _exponent=exponent, color=self.base.color, dash=self.base.dash)

    @property
    def support(self) -> Interval:
        with np.errstate(all="ignore"):
            ends = [floats(end) ** self.exponent for end in self.base.support]
        return Interval(np.minimum(*ends), np.maximum(*ends))

    @property
    def tail_indices(self) -> tuple[Array | float, Array | float]:
        ends = zip(self.base.support, self.base.tail_indices, strict=True)
        first, last = (np.where(_is_open(end), index / abs(self.exponent), index)[()] for end, index in ends)
        return (first, last) if self.exponent > 0 else (last, first)

    @cached_property
    def line(self) -> PoweredLine:
        low, high = self.support
        return PoweredLine(float(low), float(high), self._base.line, self._exponent)

    def landmarks(self) -> Array:
        with np.errstate(all="ignore"):
            return np.sort(self._base.landmarks() ** self._exponent)

    def unconstrained_logpdf(self, t: Array) -> Array:
        return self._base.unconstrained_logpdf(self.line.on_base(t))

    def logpdf(self, x: ArrayLike) -> Array:
        """The log density; at 0, its limit."""
        x = floats(x)
        k = self._exponent
        with np.errstate(all="ignore"):
            y, excess = self._to_base(x)
            log = self._base.logpdf(y) + (1 / k - 1) * np.log(x) - np.log(abs(k))
            if excess.any():
                log = np.where(excess, log - self._ends(excess > 0)[1] * np.abs(excess) - excess, log)
            if np.any(x == 0):
                log = np.where(x == 0, self._logpdf_at_zero(), log)
        return np.where((x < 0) | (x == np.inf), -np.inf, log)[()]

    def cdf(self, x: ArrayLike) -> Array:
        """P(X ** exponent ≤ x)."""
        return self._base_tail(x, upper=self._exponent < 0)

    def sf(self, x: ArrayLike) -> Array:
        """P(X ** exponent > x)."""
        return self._base_tail(x, upper=self._exponent > 0)

    def ppf(self, q: ArrayLike) -> Array:
        """The inverse of `cdf`."""
        return self._base_quantile(floats(q), upper=self._exponent < 0)

    def isf(self, q: ArrayLike) -> Array:
        """The inverse of `sf`."""
        return self._base_quantile(floats(q), upper=self._exponent > 0)

    def rvs(self, size: Size = None, rng: Seed = None) -> Array:
        """Independent exact draws."""
        generator = np.random.default_rng(rng)
        y = self._base.rvs(size, generator)
        return self._from_base(y, lambda high: generator.standard_exponential(np.shape(y)))

    def moments(self) -> Moments:
        """By quadrature, one element at a time, unless the power is of its base's own family."""
        if self._exponent == 1:
            return self._base.moments()
        rows = [moments_by_quadrature(element) for element in self.elements()]
        return Moments(*np.transpose(rows).reshape(4, *shape_of(self._base)))

    def elements(self) -> list[Scalar]:
        return [Power(element, self.exponent) for element in self.base.elements()]

    def _logpdf_at_zero(self) -> Array:
        """The density there goes as x to the power `order`."""
        k = self._exponent
        edge = -math.copysign(EDGE, k)
        order = self._ends(np.asarray(k < 0))[1] / abs(k) - 1
        flat = self._base.logpdf(np.exp(edge)) + (1 - k) * edge - np.log(abs(k))
        return np.where(np.abs(order) < 1e-9, flat, -order * np.inf)

    def _base_tail(self, x: ArrayLike, upper: bool) -> Array:
        with np.errstate(all="ignore"):
            y, excess = self._to_base(floats(x))
            tail = (self._base.sf if upper else self._base.cdf)(y)
            if not excess.any():
                return tail
            mass, index = self._ends(excess > 0)
            beyond = np.where(mass > 0, mass * np.exp(-index * np.abs(excess)), 0.0)
            return np.where(excess, np.where((excess > 0) == upper, beyond, 1 - beyond), tail)[()]

    def _base_quantile(self, q: Array, upper: bool) -> Array:
        y = (self._base.isf if upper else self._base.ppf)(q)
        return self._from_base(y, lambda high: np.log(self._ends(high)[0] / np.where(high == upper, q, 1 - q)))

    def _to_base(self, x: Array) -> tuple[Array, Array]:
        """X held within the edges, and the e-folds by which it lies beyond them."""
        x = np.maximum(x, 0.0)
        if self._exponent == 1:
            return x, np.zeros(x.shape)
        log = np.log(x) / self._exponent
        y = np.clip(x ** (1 / self._exponent), np.exp(-EDGE), np.exp(EDGE))
        return y, np.where(np.abs(log) > EDGE, log - np.copysign(EDGE, log), 0.0)

    def _from_base(self, y: Array, fall: Callable[[Array], Array]) -> Array:
        """y ** exponent. For a y beyond an edge, `fall` gives the e-folds of tail mass lost since that edge."""
        if self._exponent == 1:
            return y
        with np.errstate(all="ignore"):
            x = np.power(y, self._exponent)
            high = y > 1
            if np.any(lost := np.abs(np.log(y)) > EDGE):
                mass, index = self._ends(high)
                log = np.where(high, 1, -1) * (EDGE + fall(high) / index)
                x = np.where(lost & (mass > 0), np.exp(self._exponent * log), x)[()]
        return x

    def _ends(self, high: Array) -> tuple[Array, Array]:
        """The mass beyond the upper edge where `high`, else the lower, and the power at which it falls."""
        below, above = self._edge_tails
        return np.where(high, above[0], below[0]), np.where(high, above[1], below[1])

    @cached_property
    def _edge_tails(self) -> list[tuple[Array, Array]]:
        masses = self._base.cdf(math.exp(-EDGE)), self._base.sf(math.exp(EDGE))
        ends = zip(masses, self._base.support, self._base.tail_indices, strict=True)
        return [(mass, np.where(_is_open(end), index, np.inf)) for mass, end, index in ends]


def _is_open(end: Array | float) -> Array:
    """Whether an end of a positive law is 0 or infinity, which a power maps to one another."""
    return np.isin(end, (0, np.inf))

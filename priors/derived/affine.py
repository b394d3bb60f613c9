"""A law that is shifted, stretched or mirrored."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, floats
from ..distribution import Moments
from ..errors import InputError
from ..numerics.line import Line
from ..parameters import REAL
from ..scalar import Scalar
from .arguments import check_continuous
from .monotone import Monotone


@dataclass(frozen=True)
class AffineLine(Line):
    """For y = shift + scale × x, the line of x, which still tells points apart where y has rounded onto an end."""

    base: Line
    shift: float
    scale: float

    def position(self, x: Array) -> Array:
        return self.on_base(self.base.position(self._back(x)))

    def value(self, t: Array) -> Array:
        return self.shift + self.scale * self.base.value(self.on_base(t))

    def log_slope(self, x: Array) -> Array:
        return self.base.log_slope(self._back(x)) + math.log(abs(self.scale))

    def log_distance(self, t: Array, centre: float = 0.0) -> Array:
        return self.base.log_distance(self.on_base(t), float(self._back(centre))) + math.log(abs(self.scale))

    def position_of_log(self, log_x: Array) -> Array:
        if self.shift or self.scale < 0:
            return self.position(np.exp(log_x))
        return self.base.position_of_log(log_x - math.log(self.scale))

    def on_base(self, t: Array) -> Array:
        """The position of x, from that of y or the other way round."""
        return t if self.scale > 0 else -t

    def _back(self, y: Array | float) -> Array:
        return _back(floats(y), self.shift, self.scale, (self.base.low, self.base.high))


@dataclass(frozen=True)
class Affine(Monotone):
    """shift + scale × X for X ~ base. `Affine(Beta(2, 5), 0, 100)` is in per cent, and a negative scale mirrors."""

    base: Scalar
    shift: float = 0.0
    scale: float = 1.0

    def __post_init__(self) -> None:
        check_continuous("Affine", "base", self.base)
        shift = float(REAL.check_one("Affine", "shift", self.shift))
        scale = float(REAL.check_one("Affine", "scale", self.scale))
        if not scale:
            raise InputError("Affine: scale must not be zero")
        vars(self).update(shift=shift, scale=scale, color=self.base.color, dash=self.base.dash)

    @property
    def tail_indices(self) -> tuple[Array | float, Array | float]:
        return self._in_order(self.base.tail_indices)

    @cached_property
    def line(self) -> Line:
        """Log odds are the same in any units. So a mixture can share them, and need not round x beside a pole."""
        low, high = map(float, self.support)
        base = self.base.line
        if type(base) is Line and 0 < high - low < math.inf:
            return Line(low, high)
        return AffineLine(low, high, base, self.shift, self.scale)

    def unconstrained_logpdf(self, t: Array) -> Array:
        return self.base.unconstrained_logpdf(t if self._rising else -t)

    def logpdf(self, x: ArrayLike) -> Array:
        """The log density."""
        x = floats(x)
        low, high = self.support
        log = self.base.logpdf(self._back(x)) - math.log(abs(self.scale))
        return np.where((x < low) | (x > high), -np.inf, log)[()]

    @np.errstate(over="ignore")
    def moments(self) -> Moments:
        """From the base's."""
        mean, var, skew, exkurt = self.base.moments()
        return Moments(self._forward(mean), var * self.scale * self.scale, skew * np.sign(self.scale) + 0.0, exkurt)

    def elements(self) -> list[Scalar]:
        return [Affine(element, self.shift, self.scale) for element in self.base.elements()]

    @property
    def _rising(self) -> bool:
        return self.scale > 0

    @np.errstate(over="ignore")
    def _forward(self, x: Array | float) -> Array:
        return self.shift + self.scale * x

    def _back(self, y: ArrayLike) -> Array:
        return _back(floats(y), self.shift, self.scale, self.base.support)


@np.errstate(over="ignore")
def _back(y: Array, shift: float, scale: float, ends: tuple[Array | float, Array | float]) -> Array:
    """The x that gives y. An end leads back to an end, whatever the rounding."""
    x = (y - shift) / scale
    for end in ends:
        x = np.where(y == shift + scale * end, end, x)
    return x

"""The law of a ratio from that of its log, and of a probability from that of its log odds. See also `Power`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array, floats
from ..distribution import Moments
from ..errors import InputError
from ..numerics.line import EDGE, Line
from ..numerics.protocol import shape_of
from ..scalar import Scalar
from .arguments import check_continuous
from .monotone import Monotone
from .weighted import moments_by_quadrature

#: Where the rate of an exponential tail is read: past any body, and short of where squares overflow.
FAR, FARTHER = 1e70, 1e140


@dataclass(frozen=True, repr=False)
class Transform:
    """A rising map of the real line that nears its ends exponentially fast."""

    name: str
    forward: Callable[[Array], Array]
    inverse: Callable[[Array], Array]
    #: The log of (forward(b) - forward(a)) / (1 - e^(a - b)) for a ≤ b. At a = b that is the log of the slope.
    log_chord: Callable[[Array, Array], Array]

    def back(self, y: ArrayLike) -> Array:
        """The inverse, which is infinite beyond the ends."""
        with np.errstate(divide="ignore"):
            return self.inverse(np.clip(floats(y), self.forward(-np.inf), self.forward(np.inf)))

    def __repr__(self) -> str:
        return self.name


def _exp_chord(a: Array, b: Array) -> Array:
    return b


def _logistic_chord(a: Array, b: Array) -> Array:
    return special.log_expit(-a) + special.log_expit(b)


TRANSFORMS = {
    "exp": Transform("exp", np.exp, np.log, _exp_chord),
    "logistic": Transform("logistic", special.expit, special.logit, _logistic_chord),
}


@dataclass(frozen=True)
class TransformedLine(Line):
    """For y = transform(x), the line of x, which still tells points apart where y has rounded onto an end."""

    base: Line
    transform: Transform

    def position(self, x: Array) -> Array:
        return self.base.position(self.transform.back(x))

    def value(self, t: Array) -> Array:
        return self.transform.forward(self.base.value(t))

    def log_distance(self, t: Array, centre: float = 0.0) -> Array:
        ends = self.base.value(t), self.transform.back(centre)
        a, b = np.minimum(*ends), np.maximum(*ends)
        return np.where(a == b, -np.inf, self.transform.log_chord(a, b) + np.log(-np.expm1(a - b)))

    def position_of_log(self, log_x: Array) -> Array:
        return self.position(np.exp(log_x))


@dataclass(frozen=True)
class Transformed(Monotone):
    """The law of "exp" or "logistic" of X ~ base. `Transformed(StudentT(3, 0, 2.5), "exp")` is an odds ratio's."""

    base: Scalar
    transform: str
    _map: Transform = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        check_continuous("Transformed", "base", self.base)
        if self.transform not in TRANSFORMS:
            raise InputError(f"Transformed: transform must be {' or '.join(TRANSFORMS)}, got {self.transform!r}")
        vars(self).update(_map=TRANSFORMS[self.transform], color=self.base.color, dash=self.base.dash)

    @cached_property
    def tail_indices(self) -> tuple[Array | float, Array | float]:
        """A bound keeps its index. A tail that falls as e^(-αx) becomes one of index α."""
        lower, upper = (
            np.where(np.isinf(end), _exponential_rate(self.base, side), index)[()]
            for side, end, index in zip((-1, 1), self.base.support, self.base.tail_indices, strict=True)
        )
        return lower, upper

    @cached_property
    def line(self) -> TransformedLine:
        low, high = self.support
        return TransformedLine(float(low), float(high), self.base.line, self._map)

    def unconstrained_logpdf(self, t: Array) -> Array:
        return self.base.unconstrained_logpdf(t)

    def logpdf(self, x: ArrayLike) -> Array:
        """The log density; at an end of the transform's range, its limit."""
        y = floats(x)
        with np.errstate(all="ignore"):
            x = self._map.back(y)
            at_end = np.isinf(x)
            held = np.where(at_end, np.copysign(EDGE, x), x)
            log = self.base.logpdf(held) - self._map.log_chord(held, held)
            if not at_end.any():
                return log[()]
            # The density there goes as the distance to the power `order`.
            order = np.where(x < 0, *self.tail_indices) - 1
            limit = np.where(np.abs(order) < 1e-9, log, -order * np.inf)
            reached = (np.where(x < 0, *self.base.support) == x) & (y == self._forward(x)) & np.isfinite(y)
            return np.where(at_end, np.where(reached, limit, -np.inf), log)[()]

    def moments(self) -> Moments:
        """By quadrature, one element at a time. The exponential of a power tail has none."""
        rows = [Transformed(element, self.transform)._moments() for element in self.base.elements()]
        return Moments(*np.transpose(rows).reshape(4, *shape_of(self.base)))

    def elements(self) -> list[Scalar]:
        return [Transformed(element, self.transform) for element in self.base.elements()]

    def _moments(self) -> Moments:
        if self.base.support[1] == self.support[1] == np.inf and self.tail_indices[1] <= 1:  # nothing to integrate
            return Moments(*np.array([np.inf, np.inf, np.nan, np.nan]))
        with np.errstate(all="ignore"):
            marks = self.base.line.position(self.base.landmarks())  # its own quantiles may round onto an end
        return moments_by_quadrature(self, marks)

    @property
    def _rising(self) -> bool:
        return True

    @np.errstate(over="ignore")
    def _forward(self, x: Array | float) -> Array:
        return self._map.forward(x)

    def _back(self, y: ArrayLike) -> Array:
        return self._map.back(y)


def _exponential_rate(law: Scalar, side: int) -> Array:
    """The limit of -log p(x) / |x| towards one end: 0 for a tail heavier than exponential, and inf for a lighter."""
    with np.errstate(all="ignore"):
        near, far = (-law.logpdf(side * x) / x for x in (FAR, FARTHER))
        return np.select([far < near * (1 - 1e-9), far < near * (1 + 1e-9)], [0.0, far], np.inf)

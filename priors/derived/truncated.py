"""Any law, confined to an interval."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array, Seed, Size, draws_shape, flatten, floats
from ..distribution import Moments
from ..errors import InputError
from ..numerics.adaptive import refused_by
from ..numerics.line import Line
from ..numerics.protocol import shape_of
from ..parameters import EXTENDED_REAL
from ..scalar import Scalar
from ..supports import Integers, Interval, Support
from .composite import Composite
from .cut import Cut
from .mixture import Mixture


@dataclass(frozen=True, init=False, eq=False)
class Truncated(Composite):
    """`law`, given that lower ≤ X ≤ upper. Both bounds are kept, which matters for a discrete law.

    The bounds and the law's parameters may be arrays, which are worked through one element at a time.
    """

    law: Scalar
    lower: Array
    upper: Array
    _shape: tuple[int, ...]
    #: For each element: its law and bounds, and the law that those make.
    _arguments: list[tuple[Scalar, float, float]]
    _parts: list[Scalar]

    def __init__(self, law: Scalar, lower: ArrayLike = -math.inf, upper: ArrayLike = math.inf) -> None:
        if not isinstance(law, Scalar):
            raise InputError(f"Truncated: law must be a law of one number, got {law!r}")
        lower = EXTENDED_REAL.check("Truncated", "lower", lower)
        upper = EXTENDED_REAL.check("Truncated", "upper", upper)
        shapes = shape_of(law), lower.shape, upper.shape
        try:
            shape = np.broadcast_shapes(*shapes)
        except ValueError:
            raise InputError(f"Truncated: the shapes of law, lower and upper do not broadcast: {shapes}") from None
        laws = law.elements()
        which = flatten(np.arange(len(laws)).reshape(shapes[0]), shape)
        bounds = (flatten(bound, shape).tolist() for bound in (lower, upper))
        arguments = list(zip((laws[i] for i in which), *bounds, strict=True))
        vars(self).update(_shape=shape, _arguments=arguments, _parts=[_checked(*each) for each in arguments])
        vars(self).update(law=law, lower=lower, upper=upper, discrete=law.discrete, color=law.color, dash=law.dash)

    def __repr__(self) -> str:
        return f"Truncated(law={self.law!r}, lower={self.lower.tolist()}, upper={self.upper.tolist()})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Truncated) and (self._shape, self._arguments) == (other._shape, other._arguments)

    def __hash__(self) -> int:
        return hash(tuple(self._arguments))

    def __reduce__(self) -> tuple[Any, ...]:
        """Copies are built afresh, without the tables."""
        return Truncated, (self.law, self.lower, self.upper)

    @property
    def support(self) -> Support:
        return (Integers if self.discrete else Interval)(*self._gather(lambda part: part.support, 2))

    @property
    def tail_indices(self) -> tuple[Array | float, Array | float]:
        lower, upper = self._gather(lambda part: part.tail_indices, 2)
        return lower, upper

    @property
    def line(self) -> Line:
        return self._parts[0].line

    def unconstrained_logpdf(self, t: Array) -> Array:
        return self._parts[0].unconstrained_logpdf(t)

    def landmarks(self) -> Array:
        return self._parts[0].landmarks()

    def elements(self) -> list[Scalar]:
        return [Truncated(*each) for each in self._arguments] if self._shape else [self]

    def logpdf(self, x: ArrayLike) -> Array:
        """The log density."""
        return self._map(lambda part, x: part.logpdf(x), x)

    def cdf(self, x: ArrayLike) -> Array:
        """P(X ≤ x), to full relative accuracy in the lower tail."""
        return self._map(lambda part, x: part.cdf(x), x)

    def sf(self, x: ArrayLike) -> Array:
        """P(X > x), to full relative accuracy in the upper tail."""
        return self._map(lambda part, x: part.sf(x), x)

    def ppf(self, q: ArrayLike) -> Array:
        """The inverse of `cdf`; nan for q outside [0, 1]."""
        return self._map(lambda part, q: part.ppf(q), q)

    def isf(self, q: ArrayLike) -> Array:
        """The inverse of `sf`; nan for q outside [0, 1]."""
        return self._map(lambda part, q: part.isf(q), q)

    def moments(self) -> Moments:
        """A tail that is cut off no longer makes any of them diverge."""
        return Moments(*self._gather(lambda part: part.moments(), 4))

    def rvs(self, size: Size = None, rng: Seed = None) -> Array:
        """Independent exact draws, however little of the law's mass lies between the bounds."""
        generator = np.random.default_rng(rng)
        places = np.empty(draws_shape("Truncated", size, self._shape))
        return self._map(lambda part, places: part.rvs(places.shape, generator), places)

    def _gather(self, facts: Callable[[Scalar], tuple[Array, ...]], count: int) -> Array:
        """A row for each fact, in the shape of the parameters."""
        return np.array([facts(part) for part in self._parts], float).T.reshape(count, *self._shape)

    def _map(self, method: Callable[[Scalar, Array], Array], argument: ArrayLike) -> Array:
        if not self._shape:
            return method(self._parts[0], floats(argument))
        points, owners = np.broadcast_arrays(floats(argument), np.arange(len(self._parts)).reshape(self._shape))
        out = np.empty(points.size)
        if points.size:
            rows = owners.argsort(None, "stable").reshape(len(self._parts), -1)
            out[rows] = [method(part, row) for part, row in zip(self._parts, points.ravel()[rows], strict=True)]
        return out.reshape(points.shape)


def _checked(law: Scalar, lower: float, upper: float) -> Scalar:
    if lower > upper or (lower == upper and not law.discrete):
        raise InputError(f"Truncated: lower must be below upper, got lower = {lower:g}, upper = {upper:g}")
    with refused_by("Truncated"), np.errstate(all="ignore"):
        kept = _confine(law, lower, upper)
    if kept is None:
        raise InputError(f"Truncated: {law!r} has no mass between {lower:g} and {upper:g}")
    return kept[0]


def _confine(law: Scalar, lower: float, upper: float) -> tuple[Scalar, float] | None:
    """The simplest law that is the truncation, and the log of the mass that it keeps. None if it keeps none."""
    low, high = max(lower, float(law.support[0])), min(upper, float(law.support[1]))
    if law.discrete:
        low, high = float(np.ceil(low)) + 0.0, float(np.floor(high))
    if low > high or (low == high and not (law.discrete and math.isfinite(low))):
        return None
    if (low, high) == tuple(law.support):
        return law, 0.0
    if isinstance(law, Truncated):
        whole = _confine(law.law, *map(float, law.support))
        kept = _confine(law.law, low, high)
        return kept and whole and (kept[0], kept[1] - whole[1])
    if isinstance(law, Mixture):
        each = [(_confine(part, low, high), weight) for part, weight in law.weighted_laws()]
        parts = [(kept[0], kept[1] + math.log(weight)) for kept, weight in each if kept]
        if not parts:
            return None
        laws, logs = zip(*parts, strict=True)
        return Mixture(laws, special.softmax(logs)), float(np.logaddexp.reduce(logs))
    if named := law.truncated(low, high):
        point = np.clip(law.median(), low, high)
        return named, float(law.logpdf(point) - named.logpdf(point))
    cut = Cut(law, low, high)
    return (cut, cut.log_mass) if cut.log_mass > -math.inf else None

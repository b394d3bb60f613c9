"""The base of scalar laws. It owns broadcasting and the edges of the support, so that a law holds only formulas."""

import math
from abc import abstractmethod
from collections.abc import Callable, Mapping
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from .arrays import BLOCK, Array, Seed, Size, blocks, draws_shape, flatten, floats, pick
from .distribution import Distribution, Moments
from .fitting.entropy import fit_max_entropy
from .fitting.quantiles import fit_quantiles
from .numerics.quantiles import solve_quantiles
from .numerics.special import all_between
from .parameters import LARGEST
from .sampling.strips import Strips
from .scalar import Scalar
from .supports import Integers

MOMENTS_BLOCK = 1024  # elements at a time, since some laws take their moments on many nodes


class Law(Distribution, Scalar):
    """A law on the real line. Parameters and arguments may be arrays, and broadcast.

    The underscored formulas see only one axis of points inside the support, with each
    parameter either a scalar or as long as the points.
    """

    #: True where the density tends to 0 at x = 0 and the formula cannot be evaluated there.
    _vanishes_at_zero: ClassVar[bool] = False
    #: Points per call of a formula; smaller where each point needs many nodes.
    _block: ClassVar[int] = BLOCK

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if isinstance(vars(cls).get("support"), Integers) and not cls.discrete:
            raise TypeError(f"{cls.__name__} lives on the integers, so it has to derive from DiscreteLaw")

    @classmethod
    def from_quantiles(cls, belief: Mapping[float, float], **fixed: float) -> Self:
        """The law with P(X ≤ value) = probability for each `{probability: value}` in `belief`.

        Solves for the parameters that are not `fixed`. Raises InputError, with the reason,
        if no law of the family meets the belief or if more than one does.
        """
        return cls(**fit_quantiles(cls, belief, fixed))

    @classmethod
    def max_entropy(cls, low: float, high: float, mass: float = 0.9, **fixed: float) -> Self:
        """The most spread out law of the family that puts `mass` between `low` and `high`.

        Solves for the parameters that are not `fixed`. Raises InputError, with the reason, if there is none.
        """
        return cls(**fit_max_entropy(cls, low, high, mass, fixed))

    @property
    def _table_from(self) -> float:
        """The number of draws from which a table of strips beats `_draw`."""
        return math.inf

    def logpdf(self, x: ArrayLike) -> Array:
        """The log density, which stays finite long after the density underflows."""
        return self._map(type(self)._logpdf_anywhere, x)

    def cdf(self, x: ArrayLike) -> Array:
        """P(X ≤ x), to full relative accuracy in the lower tail."""
        return self._map(type(self)._tail_anywhere, x, False)

    def sf(self, x: ArrayLike) -> Array:
        """P(X > x), to full relative accuracy in the upper tail."""
        return self._map(type(self)._tail_anywhere, x, True)

    def ppf(self, q: ArrayLike) -> Array:
        """The x with P(X ≤ x) = q; nan for q outside [0, 1]."""
        return self._map(type(self)._quantile_anywhere, q, False)

    def isf(self, q: ArrayLike) -> Array:
        """The x with P(X > x) = q; nan for q outside [0, 1]."""
        return self._map(type(self)._quantile_anywhere, q, True)

    def moments(self) -> Moments:
        """Mean, variance, skewness and excess kurtosis."""
        shape = self.batch_shape
        flat = self._flat(shape)
        out = np.empty((4, math.prod(shape)))
        with np.errstate(all="ignore"):
            for part in blocks(out.shape[1], min(self._block, MOMENTS_BLOCK)):
                for row, moment in zip(out, flat._at(part)._moments(), strict=True):
                    row[part] = moment
        return Moments(*out.reshape(4, *shape))

    @np.errstate(all="ignore")
    def rvs(self, size: Size = None, rng: Seed = None) -> Array:
        """Independent exact draws. `rng` is whatever `numpy.random.default_rng` takes."""
        generator = rng if isinstance(rng, np.random.Generator) else np.random.default_rng(rng)
        if type(size) is int and size > 0 and not self.batch_shape:  # the usual call, which needs no reshaping
            return self._draw_many(size, generator)
        shape = draws_shape(type(self).__name__, size, self.batch_shape)
        return self._flat(shape)._draw_many(math.prod(shape), generator).reshape(shape)[()]

    def elements(self) -> list[Scalar]:
        flat = self._flat(self.batch_shape)
        values = [flatten(value, flat.batch_shape) for value in flat.values.values()]
        return [type(self)(*element) for element in zip(*values, strict=True)]

    def _draw_many(self, n: int, rng: np.random.Generator) -> Array:
        """From a table where one pays, and else a block at a time."""
        if not self.batch_shape and n >= self._table_from and (strips := Strips.under(self, n)):
            return strips.draw(n, rng)
        if 0 < n <= BLOCK:
            return self._draw(n, rng)
        out = np.empty(n)
        for part in blocks(n):
            out[part] = self._at(part)._draw(part.stop - part.start, rng)
        return out

    @abstractmethod
    def _moments(self) -> tuple[Array | float, ...]: ...

    @abstractmethod
    def _logpdf(self, x: Array) -> Array: ...

    @abstractmethod
    def _tail(self, x: Array, upper: bool) -> Array:
        """The mass above x if `upper`, else the mass below it. It must not round to outside [0, 1]."""

    @abstractmethod
    def _quantile(self, q: Array, upper: bool) -> Array:
        """The inverse of `_tail`, for 0 < q < 1."""

    @abstractmethod
    def _draw(self, n: int, rng: np.random.Generator) -> Array: ...

    @classmethod
    def _unchecked(cls, values: Mapping[str, Array]) -> Self:
        """Skips validation. Those values that are arrays must have one shape."""
        law = object.__new__(cls)
        vars(law).update(values, batch_shape=max(value.shape for value in values.values()))
        return law

    def _flat(self, shape: tuple[int, ...]) -> Self:
        """A copy whose array parameters are broadcast to `shape` and laid along one axis."""
        if not self.batch_shape:
            return self
        return self._unchecked(
            {name: flatten(value, shape) if value.ndim else value for name, value in self.values.items()}
        )

    def _at(self, index: Array | slice) -> Self:
        """Some elements of a flat law, with whatever it has already worked out for them."""
        if not self.batch_shape:
            return self
        known = {name: value for name, value in vars(self).items() if name != "batch_shape"}
        part = self._unchecked({name: pick(known.pop(name), index) for name in self.values})
        vars(part).update({name: value[..., index] if value.ndim else value for name, value in known.items()})
        return part

    @np.errstate(all="ignore")
    def _map(self, formula: Callable[..., Array], argument: ArrayLike, *upper: bool) -> Array:
        points = floats(argument)
        if points.ndim == 1 and 0 < points.size <= self._block and not self.batch_shape:  # already flat, and one block
            out = np.empty(points.size)
            out[:] = formula(self, points, *upper)
            return out
        shape = np.broadcast_shapes(points.shape, self.batch_shape) if self.batch_shape else points.shape
        flat = self._flat(shape)
        points = flatten(points, shape)
        out = np.empty(points.size)
        for part in blocks(points.size, self._block):
            out[part] = formula(flat._at(part), points[part], *upper)
        return out.reshape(shape)[()]

    def _fill(self, out: Array, inside: Array, formula: Callable[[Self, Array], Array], x: Array) -> Array:
        """Overwrite `out` with the formula wherever `inside` holds."""
        if inside.all():
            return formula(self, x)
        if inside.any():
            out[inside] = formula(self._at(inside), x[inside])
        return out

    def _logpdf_anywhere(self, x: Array) -> Array:
        low, high = self.support
        if not self.batch_shape and all_between(x, low, high):
            return self._logpdf(x)
        inside = ((x > low) if self._vanishes_at_zero else (x >= low)) & (x <= high) & np.isfinite(x)
        return self._fill(np.where(np.isnan(x), np.nan, -np.inf), inside, type(self)._logpdf, x)

    def _tail_anywhere(self, x: Array, upper: bool) -> Array:
        low, high = self.support
        if not self.batch_shape and all_between(x, low, high):
            return self._tail(x, upper)
        edges = np.where(np.isnan(x), np.nan, (x >= high) != upper)
        return self._fill(edges, (x > low) & (x < high), lambda law, x: law._tail(x, upper), x)

    def _quantile_anywhere(self, q: Array, upper: bool) -> Array:
        if all_between(q, 0.0, 1.0):
            return self._quantile(q, upper)
        low, high = self.support
        first, last = (high, low) if upper else (low, high)
        edges = np.where(q == 0, first, np.where(q == 1, last, np.nan))
        return self._fill(edges, (q > 0) & (q < 1), lambda law, q: law._quantile(q, upper), q)


class SolvedLaw(Law):
    """A law whose quantiles have no closed form, and are solved for."""

    @abstractmethod
    def _evaluate(self, x: Array) -> tuple[Array, Array, Array]:
        """logpdf, cdf and sf, which share most of their work."""

    @abstractmethod
    def _guess(self, logit: Array) -> Array:
        """Roughly the x with log(cdf / sf) = logit."""

    def _tail(self, x: Array, upper: bool) -> Array:
        return self._evaluate(x)[2 if upper else 1].clip(0, 1)

    def _quantile(self, q: Array, upper: bool) -> Array:
        logit = (np.log1p(-q) - np.log(q)) if upper else (np.log(q) - np.log1p(-q))
        start = np.nan_to_num(self._guess(logit), posinf=LARGEST)

        def evaluate(x: Array, index: Array) -> tuple[Array, Array, Array]:
            return (self if index.size == q.size else self._at(index))._evaluate(x)

        return solve_quantiles(evaluate, logit, start, *self.support)

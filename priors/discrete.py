"""The base of laws on the integers."""

from abc import abstractmethod
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .arrays import BLOCK, Array, blocks
from .law import Law
from .numerics.integers import search_integers
from .numerics.special import all_between
from .sampling.uniform import open_uniform
from .supports import COUNTS, Support

REACH = 10  # of a table, in standard deviations from the mean
FEW, MANY = 50, 8000  # points from which a short table of every count pays, and a long one
SHORT_TABLE, LONG_TABLE = 500, 100_000
KNOTS = 65  # of a table that has to skip counts


class TailTable(NamedTuple):
    knots: Array
    tails: Array
    #: Whether the knots are consecutive integers.
    complete: bool


class DiscreteLaw(Law):
    """A law on `Integers`, by default the counts. `pdf` and `logpdf` are the same as `pmf` and `logpmf`.

    The underscored formulas see only whole numbers in the support, and `_tail` never sees the last of them.
    Quantiles and draws are whole numbers held as floats, so that they can also be inf or nan.
    """

    discrete = True

    @property
    def support(self) -> Support:
        return COUNTS

    @property
    def tail_indices(self) -> tuple[Array | float, Array | float]:
        """A law whose mass falls only as a power has to declare that."""
        return np.inf, np.inf

    def pmf(self, k: ArrayLike) -> Array:
        """P(X = k), which is 0 unless k is a whole number."""
        return self.pdf(k)

    def logpmf(self, k: ArrayLike) -> Array:
        """Its log."""
        return self.logpdf(k)

    @abstractmethod
    def _logpmf(self, k: Array) -> Array: ...

    def _logpdf(self, x: Array) -> Array:
        return self._fill(np.full(x.shape, -np.inf), x == np.floor(x), type(self)._logpmf, x)

    def _tail_anywhere(self, x: Array, upper: bool) -> Array:
        k = np.floor(x)
        if self.batch_shape or x.size < FEW or not (table := self._table(upper, x.size)).complete:
            return self._tail_at(k, upper)
        first, last = table.knots[0], table.knots[-1]
        if all_between(k, first - 1, last + 1):
            return table.tails.take((k - first).astype(np.intp))
        missing = ~((first <= k) & (k <= last))
        tails = table.tails.take(np.where(missing, 0, k - first).astype(np.intp))
        return self._fill(tails, missing, lambda law, k: law._tail_at(k, upper), k)

    def _tail_at(self, k: Array, upper: bool) -> Array:
        # Unlike a continuous law's, the lower end has mass of its own.
        low, high = self.support
        edges = np.where(np.isnan(k), np.nan, (k >= high) != upper)
        inside = (k >= low) & (k < high) & np.isfinite(k)
        return self._fill(edges, inside, lambda law, k: law._tail(k, upper), k).clip(0, 1)

    def _quantile(self, q: Array, upper: bool) -> Array:
        """The least k with cdf(k) ≥ q or, if `upper`, with sf(k) ≤ q."""
        if self.batch_shape:
            low, high = self._bulk()
        else:
            table = self._table(upper, q.size)
            place = (-table.tails).searchsorted(-q) if upper else table.tails.searchsorted(q)
            if table.complete and all_between(place, 0, table.knots.size):
                return table.knots.take(place)
            place = place.clip(1, table.knots.size - 1)
            low, high = table.knots[place - 1], table.knots[place]
        return search_integers(lambda k, index: self._at(index)._tail_anywhere(k, upper), q, upper, low, high)

    def _draw_many(self, n: int, rng: np.random.Generator) -> Array:
        if self.batch_shape or n < FEW or not self._is_narrow:
            return super()._draw_many(n, rng)
        if n <= BLOCK:
            return self._quantile(open_uniform(n, rng), upper=False)
        out = np.empty(n)
        for part in blocks(n):
            out[part] = self._quantile(open_uniform(part.stop - part.start, rng), upper=False)
        return out

    @cached_property
    def _is_narrow(self) -> Array:
        """Whether a search of its table is the quickest way to draw."""
        low, high = self._bulk()
        return high - low <= SHORT_TABLE

    def _bulk(self) -> tuple[Array, Array]:
        """Two whole numbers, with nearly all of the mass above the first and up to the second."""
        mean, var, *_ = self._moments()
        centre = np.floor(np.where(np.isfinite(mean), mean, 0))
        reach = np.ceil(REACH * (np.sqrt(np.where(np.isfinite(var), var, 0)) + 1)) + np.floor(
            np.spacing(np.abs(centre))
        )
        low, high = self.support
        return np.maximum(centre - reach, low - 1), np.minimum(centre + reach, high)

    def _table(self, upper: bool, points: int) -> TailTable:
        """For a law with scalar parameters. It holds what `_tail` gives, so it changes only the speed."""
        key = upper, points >= MANY
        if key not in self._tables:
            low, high = map(float, self._bulk())
            complete = bool(high - low <= (LONG_TABLE if points >= MANY else SHORT_TABLE) and high < 2.0**53)
            knots = np.arange(low, high + 1) if complete else np.unique(np.linspace(low, high, KNOTS).round())
            self._tables[key] = TailTable(knots, self._tail_at(knots, upper), complete)
        return self._tables[key]

    @cached_property
    def _tables(self) -> dict[tuple[bool, bool], TailTable]:
        return {}

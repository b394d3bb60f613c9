"""The base of laws on the integers."""

from abc import abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array
from .law import Law
from .parameters import LARGEST
from .supports import COUNTS, Support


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
        # Unlike a continuous law's, the lower end has mass of its own.
        low, high = self.support
        k = np.floor(x)
        edges = np.where(np.isnan(k), np.nan, (k >= high) != upper)
        inside = (k >= low) & (k < high) & np.isfinite(k)
        return self._fill(edges, inside, lambda law, k: law._tail(k, upper), k).clip(0, 1)

    def _quantile(self, q: Array, upper: bool) -> Array:
        """The least k with cdf(k) ≥ q or, if `upper`, with sf(k) ≤ q. It is bracketed from the mean, then bisected."""

        def reached(k: Array) -> Array:
            tail = self._tail_anywhere(k, upper)
            return tail <= q if upper else tail >= q

        mean, var, *_ = self._moments()
        centre = np.broadcast_to(np.floor(np.nan_to_num(mean, posinf=0, neginf=0)), q.shape)
        step = np.ceil(4 * np.sqrt(np.nan_to_num(var, posinf=0))) + np.maximum(np.spacing(np.abs(centre)), 1)
        low, high = centre - step, centre + step
        while True:
            too_high = reached(low) & (low > -LARGEST)
            too_low = ~reached(high) & (high < LARGEST)
            if not (too_high | too_low).any():
                break
            step = 4 * step
            low = np.where(too_high, np.maximum(centre - step, -LARGEST), low)
            high = np.where(too_low, np.minimum(centre + step, LARGEST), high)
        beyond_floats = ~reached(high)
        while True:
            middle = np.floor(low / 2 + high / 2)
            unsettled = (low < middle) & (middle < high)
            if not unsettled.any():
                return np.where(beyond_floats, np.inf, high)
            enough = reached(middle)
            low = np.where(unsettled & ~enough, middle, low)
            high = np.where(unsettled & enough, middle, high)

"""The base of laws that are built from others, and are continuous or discrete as those are."""

from abc import abstractmethod
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, blocks, floats
from ..scalar import Scalar


class Composite(Scalar):
    """Each instance says whether it is discrete."""

    @property
    def pmf(self) -> Callable[[ArrayLike], Array]:
        """P(X = k). Only a discrete law has it."""
        return self._if_discrete(self.pdf)

    @property
    def logpmf(self) -> Callable[[ArrayLike], Array]:
        """Its log."""
        return self._if_discrete(self.logpdf)

    def _if_discrete(self, method: Callable[[ArrayLike], Array]) -> Callable[[ArrayLike], Array]:
        if not self.discrete:
            raise AttributeError(f"{self!r} is continuous, so it has a pdf and no pmf")
        return method


class SingleComposite(Composite):
    """One law, not an array of them. `_tail` and `_quantile` see only one axis of points inside the support."""

    def cdf(self, x: ArrayLike) -> Array:
        """P(X ≤ x), to full relative accuracy in the lower tail."""
        return _map(self._tail_anywhere, x, upper=False)

    def sf(self, x: ArrayLike) -> Array:
        """P(X > x), to full relative accuracy in the upper tail."""
        return _map(self._tail_anywhere, x, upper=True)

    def ppf(self, q: ArrayLike) -> Array:
        """The least x with P(X ≤ x) ≥ q; nan for q outside [0, 1]."""
        return _map(self._quantile_anywhere, q, upper=False)

    def isf(self, q: ArrayLike) -> Array:
        """The least x with P(X > x) ≤ q; nan for q outside [0, 1]."""
        return _map(self._quantile_anywhere, q, upper=True)

    @abstractmethod
    def _tail(self, x: Array, upper: bool) -> Array: ...

    @abstractmethod
    def _quantile(self, q: Array, upper: bool) -> Array: ...

    def _tail_anywhere(self, x: Array, upper: bool) -> Array:
        low, high = self.support
        out = np.where(np.isnan(x), np.nan, (x >= high) != upper)
        if (inside := ((x >= low) if self.discrete else (x > low)) & (x < high) & np.isfinite(x)).any():
            out[inside] = self._tail(np.floor(x[inside]) if self.discrete else x[inside], upper)
        return out

    def _quantile_anywhere(self, q: Array, upper: bool) -> Array:
        low, high = self.support
        first, last = (high, low) if upper else (low, high)
        out = np.where(q == 0, first, np.where(q == 1, last, np.nan))
        if (inside := (q > 0) & (q < 1)).any():
            out[inside] = self._quantile(q[inside], upper)
        return out


@np.errstate(all="ignore")
def _map(formula: Callable[[Array, bool], Array], argument: ArrayLike, upper: bool) -> Array:
    points = floats(argument)
    flat = points.ravel()
    out = np.empty(flat.size)
    for part in blocks(flat.size):
        out[part] = formula(flat[part], upper)
    return out.reshape(points.shape)[()]

"""What laws, their powers and posteriors all offer."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array


class Scalar(ABC):
    """The distribution of one real number."""

    @abstractmethod
    def logpdf(self, x: ArrayLike) -> Array: ...

    @abstractmethod
    def cdf(self, x: ArrayLike) -> Array: ...

    @abstractmethod
    def sf(self, x: ArrayLike) -> Array: ...

    @abstractmethod
    def ppf(self, q: ArrayLike) -> Array: ...

    def pdf(self, x: ArrayLike) -> Array:
        """The density."""
        with np.errstate(all="ignore"):
            return np.exp(self.logpdf(x))

    def probability(self, low: ArrayLike, high: ArrayLike) -> Array:
        """P(low < X ≤ high), taken from whichever tail keeps its digits."""
        below = self.cdf(low)
        return np.maximum(np.where(below < 0.5, self.cdf(high) - below, self.sf(low) - self.sf(high)), 0.0)

"""All that the numerical methods and the samplers know of a law, and what follows from that alone."""

from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array


class Univariate(Protocol):
    def pdf(self, x: ArrayLike, /) -> Array: ...
    def logpdf(self, x: ArrayLike, /) -> Array: ...
    def cdf(self, x: ArrayLike, /) -> Array: ...
    def sf(self, x: ArrayLike, /) -> Array: ...
    def ppf(self, q: ArrayLike, /) -> Array: ...
    def isf(self, q: ArrayLike, /) -> Array: ...


def shape_of(law: Univariate) -> tuple[int, ...]:
    """That of its array parameters. It is empty for a single law."""
    return np.shape(law.ppf(0.0))


def mass_between(law: Univariate, low: ArrayLike, high: ArrayLike) -> Array:
    """P(low < X ≤ high), from whichever tail keeps its digits."""
    below = law.cdf(low)
    return np.where(below < 0.5, law.cdf(high) - below, law.sf(low) - law.sf(high))

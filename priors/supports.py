"""The sets on which laws live. Each unpacks as two ends: those of the number, or of any one component."""

import math
from typing import NamedTuple, Self

from .arrays import Array


class Support(NamedTuple):
    """Supports compare by their ends, as tuples do. `isinstance` tells their kinds apart."""

    lower: Array | float
    upper: Array | float


class Interval(Support):
    """The real numbers between the ends."""


class Integers(Support):
    """The whole numbers from one end to the other."""


class Simplex(Support):
    """Vectors of `size` shares that sum to 1."""

    size: int

    def __new__(cls, size: int) -> Self:
        support = super().__new__(cls, 0.0, 1.0)
        support.size = size
        return support

    def __getnewargs__(self) -> tuple[int]:
        return (self.size,)


class CorrelationMatrices(Support):
    """Symmetric matrices of `size` rows, with a unit diagonal and no negative eigenvalue."""

    size: int

    def __new__(cls, size: int) -> Self:
        support = super().__new__(cls, -1.0, 1.0)
        support.size = size
        return support

    def __getnewargs__(self) -> tuple[int]:
        return (self.size,)


REAL_LINE = Interval(-math.inf, math.inf)
HALF_LINE = Interval(0.0, math.inf)
UNIT_INTERVAL = Interval(0.0, 1.0)
COUNTS = Integers(0.0, math.inf)

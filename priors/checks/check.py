from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array

#: A correct sampler strays this many standard errors about once in two million tries.
STANDARD_ERRORS = 5.0


class Check(NamedTuple):
    group: str
    name: str
    unit: str
    tolerance: float
    measure: Callable[[], Array | float]
    #: The two routes that are compared, and the values at which they are.
    routes: str
    at: str

    def run(self) -> "Result":
        """A measurement that breaks down is a failure, with an error of nan."""
        try:
            with np.errstate(all="ignore"):
                return Result(self, float(self.measure()))
        except (ArithmeticError, ValueError):
            return Result(self, np.nan)


class Result(NamedTuple):
    check: Check
    error: float

    @property
    def passed(self) -> bool:
        return self.error <= self.check.tolerance


def relative_error(got: ArrayLike, true: ArrayLike) -> Array:
    return np.max(np.abs(np.divide(got, true) - 1))

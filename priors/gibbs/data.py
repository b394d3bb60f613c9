"""Checks on what a sampler is given."""

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..errors import InputError
from ..parameters import Domain

MODERATE = Domain(-1e50, 1e50, "a number between -1e50 and 1e50")
SCALE = Domain(1e-50, 1e50, "positive, from 1e-50 to 1e50")
COUNT = Domain(0, 1e12, "a whole number from 0 to 1e12")


def design(owner: str, X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    matrix = MODERATE.check(owner, "X", X)
    response = MODERATE.check(owner, "y", y)
    if matrix.ndim != 2 or not matrix.size:
        raise InputError(
            f"{owner}: X must have a row per observation and a column per coefficient, got shape {matrix.shape}"
        )
    if response.shape != matrix.shape[:1]:
        raise InputError(
            f"{owner}: y must have one value for each of X's {len(matrix)} rows, got shape {response.shape}"
        )
    return matrix, response


def one_or_each(owner: str, name: str, given: ArrayLike, domain: Domain, n: int) -> Array:
    values = domain.check(owner, name, given)
    if values.shape not in ((), (n,)):
        raise InputError(f"{owner}: {name} must be one number or {n} of them, got shape {values.shape}")
    if domain is COUNT and (broken := np.atleast_1d(values % 1).nonzero()[0]).size:
        raise InputError(f"{owner}: {name} must be {COUNT.words}, got {values.flat[broken[0]]} at index {broken[0]}")
    return np.broadcast_to(values, n)


def successes(owner: str, y: Array, trials: ArrayLike) -> Array:
    """The trials of each row, once y is known to fit in them."""
    one_or_each(owner, "y", y, COUNT, y.size)
    each = one_or_each(owner, "trials", trials, COUNT, y.size)
    if (faults := ((y > each) | (each == 0)).nonzero()[0]).size:
        i = faults[0]
        raise InputError(
            f"{owner}: trials must be at least 1 and at least y, got y = {y[i]:g} of {each[i]:g} at index {i}"
        )
    return each


def whole(owner: str, name: str, value: int, least: int) -> None:
    if not isinstance(value, int | np.integer) or value < least:
        raise InputError(f"{owner}: {name} must be a whole number, at least {least}; got {value!r}")

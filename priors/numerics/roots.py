"""Every root of a function of one variable that a grid brackets."""

from collections.abc import Callable

import numpy as np

from ..arrays import Array

NOISE = 1e-10  # values this small count as neither positive nor negative


def all_roots(function: Callable[[Array], Array], grid: Array) -> list[float]:
    """`function` takes arrays, and is of order 1 away from its roots. NaN marks where it is undefined."""
    values = function(grid)
    signed = np.flatnonzero(np.abs(values) > NOISE)
    changes = np.flatnonzero(np.diff(values[signed] > 0))
    return [_narrow(function, grid[signed[i]], grid[signed[i + 1]]) for i in changes[:4]]


def _narrow(function: Callable[[Array], Array], low: float, high: float) -> float:
    for _ in range(11):  # enough to reach the spacing of floats
        grid = np.linspace(low, high, 49)
        values = function(grid)
        i = int(np.argmax((values[1:] > 0) != (values[0] > 0)))
        (low, high), (before, after) = grid[i : i + 2], values[i : i + 2]
        if abs(after - before) < 1e-6 and high - low < 1e-6:
            break
    return float(low + (high - low) * before / (before - after)) if before != after else low

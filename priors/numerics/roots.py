"""Every root of a function of one variable that a grid brackets or comes close to.

SciPy narrows each bracket. It has nothing that looks for all of them, or for two that share one step of the grid.
"""

from collections.abc import Callable

import numpy as np

from ..arrays import Array

NOISE = 1e-10  # values this small count as neither positive nor negative


def all_roots(function: Callable[[Array], Array], grid: Array) -> list[float]:
    """`function` takes arrays, and is of order 1 away from its roots. NaN marks where it is undefined."""
    values = function(grid)
    for _ in range(4):
        if not (dips := _dips(values)).size:
            break
        grid = np.union1d(grid, np.linspace(grid[dips - 1], grid[dips + 1], 24))
        values = function(grid)
    signed = np.flatnonzero(np.abs(values) > NOISE)
    changes = np.flatnonzero(np.diff(values[signed] > 0))
    return [_narrow(function, grid[signed[i]], grid[signed[i + 1]]) for i in changes[:4]]


def _dips(values: Array) -> Array:
    """Where the function turns back so near to 0 that two roots could lie between grid points."""
    before = values[:-2]
    here = values[1:-1]
    after = values[2:]
    rises = np.sign(here) * (np.array([before, after]) - here)
    return 1 + np.flatnonzero((rises.min(0) > 0) & (rises.max(0) > np.abs(here)) & (np.abs(here) > NOISE))


def _narrow(function: Callable[[Array], Array], low: float, high: float) -> float:
    from scipy.optimize import brentq  # slow to import, and needed only here

    def at(point: float) -> float:
        return float(np.nan_to_num(function(np.array([point]))[0]))

    return float(brentq(at, low, high, xtol=1e-15, disp=False))

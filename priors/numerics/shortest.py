"""The shortest interval that holds a given mass, for all elements of a law with array parameters at once.

An interval is fixed by how the mass left out is shared between the two tails. Sliding it upwards shortens it while
the density is lower at its foot than at its head. So the shortest lies where the two densities cross, or against an
end of the support. Searches run along a new first axis, ahead of the axes of the law's parameters.
"""

import numpy as np
from scipy import special

from ..arrays import Array
from .protocol import Univariate

#: Log odds of the lower tail against the upper. At ±750 one tail is exactly empty.
SPLITS = np.concatenate([[-750], np.sinh(np.linspace(-3.6, 3.6, 49)), [750]])
SECTIONS, ROUNDS = 32, 4  # narrow a crossing a millionfold, and interpolation then squares that
TIE = 1e-12  # relative, in width
INTEGER_SECTIONS = 128
MARGIN = 4  # integers kept on each side of a bracket, where a run as short may hold more mass


def shortest_interval(law: Univariate, mass: float) -> tuple[Array, Array]:
    """For a continuous law. Among equals, as under a flat density, the central one."""
    shape = np.shape(law.ppf(0.0))

    def ends(split: Array) -> tuple[Array, Array]:
        return law.ppf((1 - mass) * special.expit(split)), law.isf((1 - mass) * special.expit(-split))

    splits = _column(SPLITS, shape)
    low, high = ends(splits)
    widths = np.nan_to_num(high - low, nan=np.inf, posinf=np.inf)
    slopes = law.logpdf(low) - law.logpdf(high)
    crossings = (slopes[:-1] < 0) & (slopes[1:] >= 0)
    best = np.where(crossings, np.minimum(widths[:-1], widths[1:]), np.inf).argmin(0)
    split = np.zeros(shape)
    if crossings.any():
        for _ in range(ROUNDS):
            splits = np.linspace(_take(splits, best), _take(splits, best + 1), SECTIONS + 1)
            foot, head = ends(splits)
            slopes = law.logpdf(foot) - law.logpdf(head)
            best = (slopes[1:-1] < 0).sum(0)
        before = _take(slopes, best)
        after = _take(slopes, best + 1)
        share = np.nan_to_num(before / (before - after), nan=0.5).clip(0, 1)
        left, right = _take(splits, best), _take(splits, best + 1)
        split = np.where(crossings.any(0), left + share * (right - left), 0.0)
    inner_low, inner_high = ends(split)
    end = np.where(widths[0] <= widths[-1] * (1 + TIE), 0, len(SPLITS) - 1)
    inner = inner_high - inner_low < _take(widths, end) * (1 + TIE)
    return np.where(inner, inner_low, _take(low, end))[()], np.where(inner, inner_high, _take(high, end))[()]


def shortest_run(law: Univariate, mass: float) -> tuple[Array, Array]:
    """The fewest consecutive integers that hold at least `mass`. Among equals, those that hold the most."""
    first, last = law.ppf(1e-17 * (1 - mass)), law.ppf(1 - mass) + 1
    while True:
        low = np.round(np.linspace(first, last, INTEGER_SECTIONS + 1))
        allowed = 1 - mass - law.cdf(low - 1)
        high = np.maximum(law.isf(allowed), low)
        spare = allowed - law.sf(high)
        if not np.any(last - first > INTEGER_SECTIONS * np.maximum(np.spacing(np.abs(last)), 1)):
            best = np.nan_to_num(high - low - spare, nan=np.inf).argmin(0)
            return _take(low, best)[()], _take(high, best)[()]
        # Counting only the part of the last integer that is needed makes the length smooth enough to search.
        best = np.nan_to_num(high - low - spare / law.pdf(high), nan=np.inf).argmin(0)
        first = np.maximum(_take(low, np.maximum(best - 1, 0)) - MARGIN, first)
        last = np.minimum(_take(low, np.minimum(best + 1, INTEGER_SECTIONS)) + MARGIN, last)


def _column(values: Array, shape: tuple[int, ...]) -> Array:
    return np.multiply.outer(values, np.ones(shape))


def _take(rows: Array, index: Array) -> Array:
    """For each element, its own row."""
    return np.take_along_axis(rows, np.asarray(index)[None], 0)[0]

"""The shortest interval that holds a given mass, for all elements of a law with array parameters at once.

An interval is fixed by how the mass left out is shared between the two tails. Sliding it upwards shortens it while
the density is lower at its foot than at its head. So the shortest lies where the two densities cross, or against an
end of the support. Searches run along a new first axis, ahead of the axes of the law's parameters.
"""

import numpy as np
from scipy import special

from ..arrays import Array
from .protocol import Univariate, shape_of

#: Log odds of the lower tail against the upper. At ±750 one tail is exactly empty.
SPLITS = np.concatenate([[-750], np.sinh(np.linspace(-3.6, 3.6, 49)), [750]])
SECTIONS, ROUNDS = 32, 4  # narrow a crossing a millionfold, and interpolation then squares that
MOST_MODES = 6  # whose crossings are narrowed
NO_MARKS = np.empty(0)
TIE = 1e-12  # relative, in width
INTEGER_SECTIONS = 128
MARGIN = 4  # integers kept on each side of a bracket, where a run as short may hold more mass


def shortest_interval(law: Univariate, mass: float, marks: Array = NO_MARKS) -> tuple[Array, Array]:
    """For a continuous law. Among equals, as under a flat density, the central one.

    Intervals that start or end at the `marks` are tried as well, so that no narrow peak is stepped over.
    """
    shape = shape_of(law)

    def ends(split: Array) -> tuple[Array, Array]:
        return law.ppf((1 - mass) * special.expit(split)), law.isf((1 - mass) * special.expit(-split))

    marked = special.logit(_masses_below(law, mass, marks) / (1 - mass))
    splits = _column(np.union1d(SPLITS, marked), shape)
    low, high = ends(splits)
    widths = np.nan_to_num(high - low, nan=np.inf, posinf=np.inf)
    slopes = law.logpdf(low) - law.logpdf(high)
    crossings = (slopes[:-1] < 0) & (slopes[1:] >= 0)
    split = np.zeros((1, *shape))
    if crossings.any():
        # Each of several modes has a crossing, and only the narrowed ones can be compared.
        ranks = np.where(crossings, np.minimum(widths[:-1], widths[1:]), np.inf).argsort(0, stable=True)
        best = ranks[: min(crossings.sum(0).max(), MOST_MODES)]
        left, right = (np.take_along_axis(splits, index, 0) for index in (best, best + 1))
        for _ in range(ROUNDS):
            splits = np.linspace(left, right, SECTIONS + 1)
            foot, head = ends(splits)
            slopes = law.logpdf(foot) - law.logpdf(head)
            step = (slopes[1:-1] < 0).cumprod(0).sum(0)
            left, right = _take(splits, step), _take(splits, step + 1)
        before = _take(slopes, step)
        after = _take(slopes, step + 1)
        share = np.nan_to_num(before / (before - after), nan=0.5).clip(0, 1)
        # At a jump in the density, or a gap in the support, one side of the crossing is the shorter.
        split = np.where(crossings.any(0), np.concatenate([left + share * (right - left), left, right]), 0.0)
    inner_lows, inner_highs = ends(split)
    inner_widths = np.nan_to_num(inner_highs - inner_lows, nan=np.inf, posinf=np.inf)
    shortest = (inner_widths <= inner_widths.min(0) * (1 + TIE)).argmax(0)
    end = np.where(widths[0] <= widths[-1] * (1 + TIE), 0, len(widths) - 1)
    inner = _take(inner_widths, shortest) < _take(widths, end) * (1 + TIE)
    return (
        np.where(inner, _take(inner_lows, shortest), _take(low, end))[()],
        np.where(inner, _take(inner_highs, shortest), _take(high, end))[()],
    )


def shortest_run(law: Univariate, mass: float, marks: Array) -> tuple[Array, Array]:
    """The fewest consecutive integers that hold at least `mass`. Among equals, those that hold the most."""
    first, last = law.ppf(1e-17 * (1 - mass)), law.ppf(1 - mass) + 1
    marked = law.ppf(_masses_below(law, mass, marks)) if marks.size else marks
    while True:
        low = np.round(np.linspace(first, last, INTEGER_SECTIONS + 1))
        if marked.size:
            low = np.union1d(low, marked.clip(first, last))
        allowed = 1 - mass - law.cdf(low - 1)
        high = np.maximum(law.isf(allowed), low)
        spare = allowed - law.sf(high)
        if not np.any(last - first > INTEGER_SECTIONS * np.maximum(np.spacing(np.abs(last)), 1)):
            best = np.nan_to_num(high - low - spare, nan=np.inf).argmin(0)
            return _take(low, best)[()], _take(high, best)[()]
        # Counting only the part of the last integer that is needed makes the length smooth enough to search.
        best = np.nan_to_num(high - low - spare / law.pdf(high), nan=np.inf).argmin(0)
        marked = marked[:0]
        first = np.maximum(_take(low, np.maximum(best - 1, 0)) - MARGIN, first)
        last = np.minimum(_take(low, np.minimum(best + 1, len(low) - 1)) + MARGIN, last)


def _masses_below(law: Univariate, mass: float, marks: Array) -> Array:
    """The lower tails of the intervals that start or end at a mark."""
    tails = np.subtract.outer(law.cdf(marks), [0, mass]) if marks.size else marks
    return tails[(tails > 0) & (tails < 1 - mass)]


def _column(values: Array, shape: tuple[int, ...]) -> Array:
    return np.multiply.outer(values, np.ones(shape))


def _take(rows: Array, index: Array) -> Array:
    """For each element, its own row."""
    return np.take_along_axis(rows, np.asarray(index)[None], 0)[0]

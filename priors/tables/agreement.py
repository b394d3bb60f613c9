"""Whether numbers that say the same thing agree, given that they were rounded."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from ..arrays import Array
from .numbers import half_units

Z_95 = float(ndtri(0.975))
#: The gap between an interval's two arms, over its width. Exact and profile intervals seldom pass it.
MOST_LOPSIDED = 0.15
#: Relative gaps: within the first, two columns are the same; past the second, a row is not like the rest.
CLOSE, APART = 0.03, 0.12


class Rounded(NamedTuple):
    """Values, and how far each may be from the number that it was rounded from."""

    values: Array
    slack: Array

    @classmethod
    def as_written(cls, values: Array) -> Rounded:
        return cls(values, half_units(values))

    @classmethod
    def exact(cls, values: Array) -> Rounded:
        return cls(values, np.zeros_like(values))

    def log(self) -> Rounded:
        positive = np.where(self.values > 0, self.values, np.nan)
        return Rounded(np.log(positive), -np.log1p(-np.minimum(self.slack / positive, 0.9)))

    def mapped(self, function: Callable[[Array], Array]) -> Rounded:
        """NaN where an increasing function is not finite. The slack is taken on the side where it is."""
        values = function(self.values)
        values[np.isinf(values)] = np.nan
        below, above = (np.abs(function(self.values + side * self.slack) - values) for side in (-1, 1))
        return Rounded(values, np.fmin(below, above))

    def sqrt(self) -> Rounded:
        roots = np.sqrt(self.values)
        return Rounded(roots, roots - np.sqrt(np.maximum(self.values - self.slack, 0)))

    def over(self, divisor: Array | float) -> Rounded:
        return Rounded(self.values / divisor, self.slack / np.abs(divisor))

    def or_else(self, other: Rounded) -> Rounded:
        missing = np.isnan(self.values)
        return Rounded(np.where(missing, other.values, self.values), np.where(missing, other.slack, self.slack))

    def gap(self, other: Rounded) -> Array:
        """The part of the difference that rounding does not explain. NaN where either is missing."""
        return np.maximum(np.abs(self.values - other.values) - self.slack - other.slack, 0)

    def relative_gap(self, other: Rounded) -> Array:
        return self.gap(other) / np.maximum(self.values, other.values)


class Interval(NamedTuple):
    estimate: Rounded
    lower: Rounded
    upper: Rounded

    def log(self) -> Interval:
        return Interval(*(part.log() for part in self))

    @property
    def half_width(self) -> Rounded:
        width = self.upper.values - self.lower.values
        return Rounded(np.where(width > 0, width, np.nan), self.lower.slack + self.upper.slack).over(2)

    @property
    def lopsidedness(self) -> Array:
        """0 where the estimate is in the middle, and 1 where it is at an end."""
        half_width = self.half_width
        middle = Rounded((self.lower.values + self.upper.values) / 2, half_width.slack)
        return self.estimate.gap(middle) / half_width.values


def mostly(holds: Array, among: Array) -> bool:
    """Whether it holds in over half of the rows where `among` is a number."""
    return bool(2 * np.count_nonzero(holds) > np.count_nonzero(~np.isnan(among)))


def are_limits(estimate: Array, lower: Array, upper: Array) -> bool:
    """Whether three columns are an estimate and its interval beyond chance: all but exactly so, in nearly every row."""
    rows = np.count_nonzero(np.isfinite(estimate + lower + upper))
    inside = (lower < estimate) & (estimate < upper)
    if rows < 2 or np.count_nonzero(inside) < 0.75 * rows:
        return False
    interval = Interval(*map(Rounded.as_written, (estimate, lower, upper)))
    sharp = inside & (interval.half_width.slack < 0.1 * interval.half_width.values)
    return any(
        np.count_nonzero(sharp & (each.lopsidedness < CLOSE)) >= 0.75 * rows for each in (interval, interval.log())
    )

"""Quantiles on the integers: a bracket is widened until it holds the answer, and then closed."""

import sys
from collections.abc import Callable

import numpy as np
from scipy import special

from ..arrays import Array

LARGEST = sys.float_info.max


def search_integers(tail: Callable[[Array, Array], Array], q: Array, upper: bool, low: Array, high: Array) -> Array:
    """The least k with cdf(k) ≥ q or, if `upper`, with sf(k) ≤ q. It is guessed to be above `low` and at most `high`.

    `tail(k, index)` gives that tail for those elements.
    """
    sign = -1 if upper else 1
    everywhere = np.arange(q.size)
    low, high = np.full(q.shape, low).clip(-LARGEST, LARGEST), np.full(q.shape, high).clip(-LARGEST, LARGEST)
    at_low, at_high = tail(low, everywhere), tail(high, everywhere)

    def probe(k: Array, index: Array) -> None:
        """Make k the end of the bracket on its side of the answer."""
        value = tail(k, index)
        reached = sign * value >= sign * q[index]
        high[index[reached]], at_high[index[reached]] = k[reached], value[reached]
        low[index[~reached]], at_low[index[~reached]] = k[~reached], value[~reached]

    step = np.maximum(high - low, np.maximum(np.spacing(np.abs(low)), 1))
    growth = 2.0
    while True:
        down = (sign * at_low >= sign * q) & (low > -LARGEST)
        up = (sign * at_high < sign * q) & (high < LARGEST)
        if not (down | up).any():
            break
        step *= growth
        growth *= 2
        low, high = (
            np.select([down, up], [np.maximum(low - step, -LARGEST), high], low),
            np.select([down, up], [low, np.minimum(high + step, LARGEST)], high),
        )
        moved = everywhere[down | up]
        at_low[moved], at_high[moved] = tail(low[moved], moved), tail(high[moved], moved)

    index = everywhere
    turn = 0
    while True:
        middle = np.floor(low[index] / 2 + high[index] / 2)
        unsettled = (low[index] < middle) & (middle < high[index])
        index, middle = index[unsettled], middle[unsettled]
        if not index.size:
            return np.where(sign * at_high >= sign * q, high, np.inf)
        turn += 1
        # Interpolation mostly ends it in two steps. Every third one halves the bracket, whatever the law.
        guess = _interpolate(q[index], low[index], high[index], at_low[index], at_high[index]) if turn % 3 else middle
        probe(np.where((low[index] < guess) & (guess < high[index]), guess, middle), index)


def _interpolate(q: Array, low: Array, high: Array, at_low: Array, at_high: Array) -> Array:
    """On the scale of Normal scores; nan where a tail is 0 or 1."""
    start = special.ndtri(at_low)
    rise = special.ndtri(at_high) - start
    guess = np.ceil(low + (high - low) * (special.ndtri(q) - start) / rise).clip(low + 1, high - 1)
    return np.where(np.isfinite(rise), guess, np.nan)

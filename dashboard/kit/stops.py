"""The values that a slider stops at: round ones, so that ν = 2 or σ = 1 is a keystroke away."""

import math
from functools import lru_cache

from dashboard.kit.words import rounded

Stops = tuple[float, ...]

#: About 10% apart, and including every whole number.
DECADE = (1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.8, 2, 2.2, 2.5, 2.8, 3, 3.3, 3.6, 4, 4.5, 5, 5.5, 6, 6.5, 7, 8, 9)


def round_step(at_least: float) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that is no less."""
    power = 10.0 ** math.floor(math.log10(at_least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= at_least * (1 - 1e-9))


@lru_cache(256)
def linear_stops(low: float, high: float, step: float | None = None) -> Stops:
    step = step or round_step((high - low) / 200)
    return tuple(rounded(i * step, 14) for i in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1))


@lru_cache(256)
def log_stops(low: float, high: float, marks: Stops = DECADE) -> Stops:
    powers = range(math.floor(math.log10(low)), math.floor(math.log10(high)) + 1)
    return tuple(value for power in powers for mark in marks if low <= (value := float(f"{mark}e{power}")) <= high)

"""Axes that stay put while a slider moves. One that rescaled with σ would hide what σ does."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from dashboard.kit.stops import round_step
from dashboard.kit.words import rounded
from priors.arrays import Array
from priors.errors import InputError

Span = tuple[float, float]
TOO_EXTREME = "These values are too extreme to draw"
SMALLEST_SHARE = 0.15  # of an axis that a curve may shrink to before the axis follows it


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float
    log: bool = False
    ticks: bool = True
    #: Places and their texts, instead of the usual numbers. On a y axis they name the rows.
    marks: tuple[tuple[float, str], ...] = ()

    def named(self, label: str) -> "Axis":
        return replace(self, label=label)

    def share(self, value: float) -> float:
        """How far along it a value lies, from 0 to 1. What is off the axis lies beyond those."""
        warp = np.log if self.log else float
        return round(float(np.clip((warp(value) - warp(self.low)) / (warp(self.high) - warp(self.low)), -1, 2)), 4)

    def spaced(self, n: int) -> Array:
        """n points that look evenly spread."""
        if self.log:
            return np.exp(np.linspace(math.log(self.low), math.log(self.high), n))
        return np.linspace(self.low, self.high, n)


class Axes:
    """The ranges in use, by name. `held` are those of the previous picture."""

    def __init__(self, held: Mapping[str, Span], locked: bool = False) -> None:
        self.held, self.locked = held, locked
        self.used: dict[str, Span] = {}

    def fit(
        self,
        name: str,
        label: str,
        low: Array | float,
        high: Array | float,
        log: bool = False,
        within: tuple[Array | float, Array | float] = (-math.inf, math.inf),
        room: float = 0.25,
    ) -> Axis:
        """An axis that shows `low` to `high`: the held one, if it still does so well.

        A new one adds `room` at each end, as a share of the span, but never leaves `within`
        nor moves an end off zero.
        """
        if log:
            name = f"log-{name}"
        held = None
        if not (math.isfinite(high - low) and low < high and (low > 0 or not log)):
            raise InputError(TOO_EXTREME)
        if name in self.held and (self.held[name][0] > 0 or not log):
            held = self.held[name]
        warp = math.log10 if log else float
        start, stop = warp(low), warp(high)
        if held and (self.locked or _shows(warp(held[0]), warp(held[1]), start, stop)):
            span = held
        else:
            # An axis that has just been outgrown will probably be outgrown again.
            margin = (stop - start) * room * (0.5 if log else 2 if held and (low < held[0] or high > held[1]) else 1)
            step = round_step((stop - start) / 12)
            ends = math.floor((start - margin) / step) * step, math.ceil((stop + margin) / step) * step
            if log:
                digits = 3 + max(math.ceil(-math.log10(stop - start)), 0)  # more where the span is narrow
                first, last = (rounded(10 ** min(max(end, -300), 300), digits) for end in ends)
            else:
                first, last = (rounded(end, 15) for end in ends)
            span = float(max(first, within[0]) if low else 0.0), float(min(last, within[1]) if high else 0.0)
        if span[1] - span[0] <= 1e-13 * max(map(abs, span)):
            raise InputError(TOO_EXTREME)
        self.used[name] = span
        return Axis(label, *span, log)


def _shows(first: float, last: float, start: float, stop: float) -> bool:
    return first <= start and stop <= last and stop - start >= SMALLEST_SHARE * (last - first)

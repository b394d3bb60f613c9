"""Where a law's mass is, and the axes and grids that show it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Generic, TypeVar, cast

import numpy as np

from dashboard.kit.axes import Axes, Axis
from dashboard.kit.words import number
from priors.arrays import Array
from priors.derived.scales import SCALES, Scale
from priors.distribution import Distribution
from priors.joint import JointLaw
from priors.scalar import Scalar

#: The probabilities whose quantiles summarise a law.
LEVELS = (6e-6, 3e-4, 0.005, 0.03, 0.1, 0.25, 0.5, 0.75, 0.9, 0.97, 0.995, 1 - 3e-4, 1 - 6e-6)
#: Whole numbers that are drawn one by one. Beyond that many they are grouped.
MOST_BARS = 120
#: The room beside the first and the last count.
HALF_BAR = 0.6
#: As links name them, such as logodds-probability.
SCALE_KEYS = {f"{each.given}-{each.shown}".replace(" ", ""): each for each in SCALES}
S = TypeVar("S", bound=Scalar, covariant=True)


class QuantileSummary(Generic[S]):
    """A law with some quantiles, solved for once, since both the axes and the grid need them.

    `margin` is the share of its span, at each end, within which the density may run off the plot.
    """

    def __init__(self, law: S, more: Sequence[float] = (), margin: float = 0.0) -> None:
        levels = sorted({0, 1, *LEVELS, *more})
        #: By probability: for LEVELS, and for any `more`.
        self.quantile: dict[float, float] = dict(zip(levels, law.ppf(levels), strict=True))
        self.law = law
        self._margin = margin
        self._marks = np.array([self.quantile[q] for q in LEVELS])
        self.lower, left, self.median, right, self.upper = (self.quantile[q] for q in (0, 0.25, 0.5, 0.75, 1))
        self.spread = right - left
        gap = min(left - self.lower, self.upper * (1 - 1e-13) - right)
        #: On an interval, with a quarter of the mass so close to one end that quantiles are no guide.
        self.piled = bool(np.isfinite(self.upper - self.lower) and gap <= 1e-6 * self.spread and not law.discrete)

    @property
    def resolution(self) -> float:
        """The spread, where the law lies so far from 0 that more digits are needed to show it."""
        return self.spread if self.spread < abs(self.median) else np.inf

    def spell(self, value: Array | float, digits: int = 3) -> str:
        return number(value, digits, self.resolution)

    def interval(self, mass: float, shortest: bool = False) -> tuple[float, float]:
        tail = (1 - mass) / 2
        if not shortest and tail in self.quantile and 1 - tail in self.quantile:
            return self.quantile[tail], self.quantile[1 - tail]
        low, high = self.law.hdi(mass) if shortest else self.law.interval(mass)
        return float(low), float(high)

    def span(self, log: bool = False) -> tuple[float, float]:
        """The central 99%, cut short where a heavy tail would squash the body. A near bound is included."""
        first, left, right, last = (self.quantile[q] for q in (0.005, 0.25, 0.75, 0.995))
        if self.law.discrete:
            reach = 4 * (right - left) + 10
            first, last = max(first, left - reach), min(last, right + reach)
            first = self.lower if first - self.lower <= (last - first) / 2 else first
            return first - 0.4, max(last, min(first + 3, self.upper)) + 0.4
        if self.piled:
            return max(self.lower, 1e-12 * self.upper) if log else self.lower, self.upper
        if log:
            return max(first, left * 1e-6, 1e-250), min(last, right * 1e6, 1e250)
        first, last = max(first, left - 2 * (right - left)), min(last, right + 2 * (right - left))
        reach = 0.5 * (last - first)
        return self.lower if first - self.lower < reach else first, self.upper if self.upper - last < reach else last

    def grid(self, x: Axis) -> Array:
        """Points across the axis, with more wherever the law has mass, so that no spike is missed."""
        if self.law.discrete:  # both sides of each step, of the masses and of the CDF
            counts = np.union1d(self.cells(x)[1:], self._marks[(self._marks > x.low) & (self._marks < x.high)])
            return np.unique(counts[:, None] + [-0.499, -0.001, 0, 0.499])
        marks = self._marks.clip(x.low, x.high)
        logs = marks[0] > 0
        warped = np.log(marks) if logs else marks
        # Eight points between quantiles, or more where those are powers of ten apart.
        counts = np.clip(20 * logs * np.diff(warped), 8, 100) * (np.diff(warped) > 0)
        steps = np.append(0, counts.astype(int).cumsum())
        dense = np.interp(np.arange(steps[-1] + 1), steps, warped)
        dense = np.exp(dense) if logs else dense
        # Both sides of a bound, so that a jump in the density is drawn upright.
        bounds = np.array([self.lower, self.upper])
        points = np.concatenate([dense, bounds, np.nextafter(bounds, [-np.inf, np.inf])])
        return np.union1d(x.spaced(140), points[(points > x.low) & (points < x.high)])

    def cells(self, x: Axis) -> Array:
        """Evenly spaced whole numbers that cover the axis. A bar holds those above one, and up to the next."""
        step = np.ceil((x.high - x.low) / MOST_BARS)
        first = np.floor(max(x.low, min(self.lower, x.high))) - 1
        return first + step * np.arange(np.ceil((x.high - first) / step) + 1)

    def height(self, x: Array, log: bool = False) -> Array:
        """The density whose areas are probabilities: on a log axis, that of log x. A count's is its mass."""
        if self.law.discrete:
            return self.law.pdf(np.round(x))
        return self.law.pdf(x) * (x if log else 1)

    def peak(self, log: bool = False) -> float:
        """A height that shows the density, without chasing a pole or a needle to its tip."""
        inner = self._marks[2:-2]
        ends = self.span(log)
        points = np.concatenate([inner, (inner[1:] + inner[:-1]) / 2])
        if self._margin and not log:
            inset = self._margin * (ends[1] - ends[0])
            points = points.clip(ends[0] + inset, ends[1] - inset)
        heights = self.height(points.clip(*ends) if log else points, log)
        if self.law.discrete:
            return float(heights.max())
        return float(min(heights.max(), 40 / np.ptp(np.log(ends) if log else ends)))


def drawn_part(law: Distribution | Scalar) -> Scalar:
    """The law itself, or the first component of a joint law."""
    return law.marginal(0) if isinstance(law, JointLaw) else cast(Scalar, law)


def summary_on(law: Scalar, scale: Scale | None, more: Sequence[float] = ()) -> QuantileSummary[Scalar]:
    """A change of scale often piles mass against an end, and the plot does not chase that."""
    return QuantileSummary(scale.of(law), more, margin=0.02) if scale else QuantileSummary(law, more)


def value_axis(
    axes: Axes,
    name: str,
    label: str,
    summaries: Sequence[QuantileSummary[Scalar]],
    log: bool = False,
    room: float = 0.25,
) -> Axis:
    lows, highs = zip(*(summary.span(log) for summary in summaries), strict=True)
    if all(summary.law.discrete for summary in summaries):
        bounds = min(each.lower for each in summaries) - HALF_BAR, max(each.upper for each in summaries) + HALF_BAR
        return _with_whole_ticks(axes.fit(name, label, min(lows), max(highs), within=bounds, room=room))
    positive = all(each.lower >= 0 for each in summaries)
    counts = any(each.law.discrete for each in summaries)
    shares = positive and not counts and all(each.upper == 1 for each in summaries)
    floor = -HALF_BAR if counts else 0
    within = floor if positive else -np.inf, 1 if shares else np.inf
    return axes.fit(name, label, min(lows), max(highs), log, within, room)


def _with_whole_ticks(x: Axis) -> Axis:
    if x.high - x.low > 5:  # then the usual ticks are whole
        return x
    return replace(x, marks=tuple((k, number(k, 16)) for k in range(math.ceil(x.low), math.floor(x.high) + 1)))


def density_axis(
    axes: Axes,
    name: str,
    label: str,
    summaries: Sequence[QuantileSummary[Scalar]],
    log: bool = False,
    logx: bool = False,
) -> Axis:
    """For `QuantileSummary.height`. `log` is of this axis, and `logx` of the one across."""
    top = max(summary.peak(logx) for summary in summaries)
    if not log:
        return axes.fit(name, label, 0, top, room=0.2)
    heights = np.concatenate([summary.height(np.linspace(*summary.span(True), 3), logx) for summary in summaries])
    heights = heights[np.isfinite(heights)]
    top = max(heights.max(), top)
    return axes.fit(name, label, max(min(heights.min(), top * 1e-3), top * 1e-30), top, log=True)

"""Controls, axes and layers that several pages share."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Generic, TypeVar

import numpy as np
from scipy import special

from priors.arrays import Array
from priors.distribution import Distribution
from priors.parameters import EXTENDED_REAL
from priors.scalar import Scalar
from priors.snippets import LIBRARIES, snippet

from .axes import Axes, Axis, Span
from .cards import Code
from .form import LARGEST, SMALLEST, FieldError, Form
from .layers import Layer, bars, strokes
from .palette import GUIDE, Ink
from .stops import linear_stops, log_stops

#: The quantiles that outline a law, symmetric about the median.
LEVELS = special.expit(np.array([-12, -8, -5.3, -3.5, -2.2, -1.1, 0, 1.1, 2.2, 3.5, 5.3, 8, 12]))
MOST_DRAWS, MOST_SEED = 100_000, 10**9
S = TypeVar("S", bound=Scalar, covariant=True)


class Outline(Generic[S]):
    """Where a law's mass is. Solved for once, since both the axes and the grid need it."""

    def __init__(self, law: S, quantiles: Sequence[float] = ()) -> None:
        found = law.ppf([0, 1, *LEVELS, *quantiles])
        self.law, (self.lower, self.upper) = law, found[:2]
        self.marks, self.quantiles = np.split(found[2:], [LEVELS.size])
        self.median, self.spread = self.marks[6], self.marks[7] - self.marks[5]
        gap = min(self.marks[5] - self.lower, self.upper * (1 - 1e-13) - self.marks[7])
        #: On an interval, with a quarter of the mass so close to one end that quantiles are no guide.
        self.piled = bool(np.isfinite(self.upper - self.lower) and gap <= 1e-6 * self.spread)

    def span(self, log: bool = False) -> tuple[float, float]:
        """The central 99%, cut short where a heavy tail would squash the body. A near bound is included."""
        first, left, right, last = self.marks[[2, 5, 7, 10]]
        if self.piled:
            return max(self.lower, 1e-12 * self.upper) if log else self.lower, self.upper
        if log:
            return max(first, left * 1e-6, 1e-250), min(last, right * 1e6, 1e250)
        first, last = max(first, left - 2 * (right - left)), min(last, right + 2 * (right - left))
        reach = 0.5 * (last - first)
        return self.lower if first - self.lower < reach else first, self.upper if self.upper - last < reach else last

    def grid(self, x: Axis) -> Array:
        """Points across the axis, with more wherever the law has mass, so that no spike is missed."""
        marks = self.marks.clip(x.low, x.high)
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

    def peak(self) -> float:
        """A height that shows the density, without chasing a pole or a needle to its tip."""
        inner = self.marks[2:-2]
        heights = self.law.pdf(np.concatenate([inner, (inner[1:] + inner[:-1]) / 2]))
        left, right = self.span()
        return float(min(heights.max(), 40 / (right - left)))


def value_axis(
    axes: Axes, name: str, label: str, outlines: Sequence[Outline[Scalar]], log: bool = False, room: float = 0.25
) -> Axis:
    lows, highs = zip(*(outline.span(log) for outline in outlines), strict=True)
    return axes.fit(name, label, min(lows), max(highs), log, room=room)


def density_axis(axes: Axes, name: str, label: str, outlines: Sequence[Outline[Scalar]], log: bool = False) -> Axis:
    if not log:
        return axes.fit(name, label, 0, max(outline.peak() for outline in outlines), room=0.2)
    heights = np.concatenate([outline.law.pdf(np.linspace(*outline.span(True), 3)) for outline in outlines])
    heights = heights[np.isfinite(heights)]
    top = max(heights.max(), *(outline.peak() for outline in outlines))
    return axes.fit(name, label, max(min(heights.min(), top * 1e-3), top * 1e-30), top, log=True)


def draw_controls(form: Form, default: int, most: int = MOST_DRAWS) -> tuple[int, int]:
    """How many draws, and their seed. The seed stays while sliders move, so the picture does not flicker."""
    n = form.whole("draws", "Draws", default, log_stops(10, min(most, 20_000), (1, 1.5, 2, 3, 5, 7)), 10, most)
    return n, seed_control(form)


def seed_control(form: Form, label: str = "Draw again") -> int:
    seed = form.whole("seed", "Seed", 1, (), 0, MOST_SEED)
    if label and form.button("redraw", label):
        form.restart({"seed": (seed + 1) % MOST_SEED}, keep_axes=True)
    return seed


def range_controls(form: Form, x: Axis, low: float, high: float, what: str = "") -> Span:
    """Two sliders that run along an axis, and that a drag on its chart also sets."""
    inner = log_stops(max(x.low, SMALLEST), min(x.high, LARGEST)) if x.log else linear_stops(x.low, x.high)
    stops = (-np.inf, *inner, np.inf)
    low = form.number("from", f"{what} from".strip().capitalize(), low, stops, EXTENDED_REAL)
    high = form.number("to", f"{what} to".strip().capitalize(), high, stops, EXTENDED_REAL)
    if low > high:
        raise FieldError("from" if "from" in form.changed else "to", "The interval must not end before it starts")
    return low, high


def code_card(form: Form, law: Distribution, name: str) -> dict[str, Code]:
    """Goes below the plots, with a link to it among the controls."""
    form.section("Take it away", aside=True)
    form.add("jump", "code", f"Code for this {law.title} ↓")
    return {"code": Code(f"This {law.title} in your model", {key: snippet(law, key, name) for key in LIBRARIES})}


def histogram(
    draws: Array,
    x: Axis,
    ink: Ink,
    label: str = "draws",
    alpha: float = 0.3,
    support: tuple[Array | float, Array | float] = (-np.inf, np.inf),
    among: Array | slice = slice(None),
) -> Layer:
    """A density out of all draws, counting those beyond the axis or not `among` these. No bar straddles a bound."""
    low, high = max(x.low, support[0]), min(x.high, support[1])
    covered = replace(x, low=float(low), high=float(high)) if low < high else x
    edges = covered.spaced(1 + int(np.clip(1.5 * draws.size**0.42, 16, 60)))
    return bars(
        edges[:-1], edges[1:], 0, np.histogram(draws[among], edges)[0] / draws.size / np.diff(edges), ink, label, alpha
    )


def upright(x: Array | float, y: Axis) -> Layer:
    return strokes([(x, [y.low, y.high])], GUIDE)


def level(y: float, x: Axis) -> Layer:
    return strokes([([x.low, x.high], y)], GUIDE)

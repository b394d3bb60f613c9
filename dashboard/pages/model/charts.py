"""Curves, outcomes, R² and the gaps between groups."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from dashboard.kit.axes import Axes, Axis
from dashboard.kit.cards import Chart
from dashboard.kit.layers import band, bars, strokes, upright
from dashboard.kit.palette import BLUE, GREY, ORANGE, PURPLE, TEAL, TEXT, Ink
from dashboard.kit.words import number
from priors.arrays import Array
from priors.regression import Draws, Plausibility
from priors.regression.families import LARGEST_COUNT
from priors.regression.variables import level_name

from .words import gap_words, r2_words, subject

CURVES, BINS, FARTHEST = 40, 40, 1e30
INSIDE, OUTSIDE = Ink(BLUE), Ink(ORANGE)
GROUP_INKS = Ink(PURPLE), Ink(TEAL), Ink(GREY)


def curves_chart(axes: Axes, check: Plausibility, predictor: str | None, body: tuple[float, float]) -> Chart:
    draws = check.draws
    grid, curves = draws.curves(predictor)
    response = draws.design.formula.response[:24]
    if draws.family.of_chances:
        y = Axis(subject(draws), -0.02, 1.02)
    elif draws.family.link == "log":
        low, high = _quantiles(curves[:CURVES].clip(1e-6, LARGEST_COUNT), 0.05, 0.95)
        ends = [end for end in (check.low, check.high) if 0 < end < math.inf]
        y = axes.fit("mean", f"mean {response}", min([low / 2, *ends]), max([high * 2, *ends]), log=True, room=0.1)
    else:
        y = _outcome_axis(axes, check, body).named(f"mean {response}")
    levels = draws.design.variables[predictor].levels if predictor else ()
    marks = tuple((float(i), level_name(level)[:12]) for i, level in enumerate(levels))[:: len(levels) // 12 + 1]
    room = 0.1 if levels else 0 if np.ptp(grid) > 1e-9 * abs(grid[0]) else max(abs(grid[0]), 1)
    x = Axis((predictor or "")[:40], float(grid[0] - room), float(grid[-1] + room), ticks=bool(predictor), marks=marks)
    parted = np.insert(curves[:CURVES], len(grid), np.nan, axis=1)  # as one stroke with gaps, which is quicker
    layers = [
        band([x.low, x.high], max(check.low, y.low), max(min(check.high, y.high), y.low), Ink(GREY), "plausible", 0.16),
        strokes(
            [(np.tile(np.append(grid, np.nan), len(parted)), parted.ravel())], INSIDE, f"{CURVES} draws", alpha=0.7
        ),
    ]
    return Chart("Curves from the prior" + ", for a typical group" * bool(draws.design.groups), x, y, layers)


def outcomes_chart(axes: Axes, check: Plausibility, body: tuple[float, float], observed: Array | None) -> Chart:
    family = check.draws.family
    x = _outcome_axis(axes, check, body)
    edges = x.spaced(BINS + 1)
    limits = np.array([check.low, check.high])
    place: Callable[[Array], Array] = np.asarray
    if family.link == "log":  # each bar holds whole numbers
        place = _placed
        edges = _placed(np.unique(np.round(10 ** edges.clip(0) - 1)) - 0.5)
        limits = np.maximum([np.ceil(check.low) - 0.5, np.floor(check.high) + 0.5], -0.5)

    def heights(values: Array, edges: Array) -> Array:
        """The end bars also hold what lies beyond them."""
        return np.histogram(place(values).clip(edges[0], edges[-1]), edges)[0] / np.diff(edges)

    values = check.values
    every = heights(values, edges) / values.size
    inside = heights(values[(values >= check.low) & (values <= check.high)], edges) / values.size
    coarse = edges[::4] if family.of_chances else edges  # shares of a few trials would fall between fine bars
    outlines = [(heights(each, coarse) / each.size, ink, label) for each, ink, label in _beside(check, observed)]
    y = _height_axis(axes, "outcome-share", np.concatenate([every, *(tops for tops, _, _ in outlines)]), x)
    layers = [
        bars(edges[:-1], edges[1:], 0, inside, INSIDE, "plausible", 0.5),
        bars(edges[:-1], edges[1:], inside, every, OUTSIDE, "outside", 0.6),
        *(upright(end, y) for end in place(limits)),
        *(strokes([(coarse.repeat(2), np.pad(tops.repeat(2), 1))], ink, label, 1.8) for tops, ink, label in outlines),
    ]
    title = "Simulated chances and outcomes" if family.of_chances else "Simulated outcomes"
    places = place(values)
    if np.mean((places < edges[0]) | (places > edges[-1])) > 0.005:
        title += "; the end bars hold all beyond"
    return Chart(title, x, y, layers, brush=("from", "to") if family.link == "identity" else None)


def _beside(check: Plausibility, observed: Array | None) -> Iterator[tuple[Array, Ink, str]]:
    """Outcomes to draw in outline. Where the bars are chances, these are shares."""
    draws = check.draws
    binary = draws.family.name == "bernoulli"
    if binary:
        yield draws.design.average(draws.y), Ink(PURPLE), "share of 1s in a data set"
    elif draws.family.of_chances:
        yield check.outcomes / np.maximum(draws.design.trials[check.rows], 1), Ink(PURPLE), "share of successes"
    if observed is not None:
        yield observed.mean(keepdims=True) if binary else observed, TEXT, "observed"


def r2_chart(axes: Axes, draws: Draws, median: float) -> Chart:
    x = Axis("R²", 0, 1)
    edges = x.spaced(21)
    heights = np.histogram(draws.r2, edges)[0] / draws.r2.size * 20
    y = _height_axis(axes, "r2-share", heights, x)
    return Chart(f"R²: median {r2_words(median)}", x, y, [bars(edges[:-1], edges[1:], 0, heights, INSIDE, alpha=0.5)])


def groups_chart(axes: Axes, draws: Draws, gaps: dict[str, Array]) -> Chart:
    ratios = draws.family.link == "log"
    # Chances that are pinned to 0 or 1 differ only by rounding, which is not worth an axis.
    least = 1 + 1e-6 if ratios else 0.05 if draws.family.of_chances else 1e-30
    top = float(np.clip(max(_quantiles(each, 0.9)[0] for each in gaps.values()), least, FARTHEST))
    if ratios:
        x = axes.fit("gap", "ratio of two groups' means", 1, top, log=True, within=(1, math.inf))
    else:
        label = f"gap between two groups' {'chances' if draws.family.of_chances else 'means'}"
        x = axes.fit("gap", label, 0, top, within=(0, 1 if draws.family.of_chances else math.inf))
    edges = x.spaced(21)
    shares = {name: np.histogram(each, edges)[0] / each.size for name, each in gaps.items()}
    y = axes.fit("gap-share", "", 0, max(0.05, *(each.max() for each in shares.values())), room=0.1)
    layers = [
        bars(edges[:-1], edges[1:], 0, heights, GROUP_INKS[i % 3], name[:24], 0.45)
        for i, (name, heights) in enumerate(shares.items())
    ]
    title = f"Groups differ by {gap_words(draws, next(iter(gaps.values())))}" if len(gaps) == 1 else "How groups differ"
    return Chart(title, x, Axis("", y.low, y.high, ticks=False), layers, legend=len(gaps) > 1)


def body_of(check: Plausibility) -> tuple[float, float]:
    """Where most outcomes lie."""
    low, high = _quantiles(check.values[:, :4].clip(-FARTHEST, FARTHEST), 0.04, 0.96)
    return low, high


def _outcome_axis(axes: Axes, check: Plausibility, body: tuple[float, float]) -> Axis:
    """It holds the plausible range and the body of the outcomes."""
    if check.draws.family.of_chances:
        return Axis(subject(check.draws), 0, 1)
    response = check.draws.design.formula.response[:24]
    ends = [*body, *filter(math.isfinite, (check.low, check.high))]
    if check.draws.family.link == "identity":
        slack = max(1e-9 * max(map(abs, ends)), 1e-30)
        return axes.fit("outcome", response, min(ends) - slack, max(ends) + slack, room=0.1)
    high = axes.fit("count", response, 0, _placed(min(max(*ends, 9), LARGEST_COUNT)), room=0.1).high
    marked = (
        [0, 1, 3, 10, 30, 100, 300, 1000]
        if high < 3.5
        else [0, *10.0 ** np.arange(0, min(high, 20), high // 6 + 1)[1:]]
    )
    marks = tuple((float(_placed(count)), number(count)) for count in marked if _placed(count) <= high)
    return Axis(response, float(_placed(-0.5)), min(high, 25), marks=marks)


def _placed(count: Array | float) -> Array:
    """Counts are drawn on a log scale that has room for 0."""
    return np.log10(1 + count)


def _height_axis(axes: Axes, name: str, heights: Array, x: Axis) -> Axis:
    y = axes.fit(name, "", 0, max(heights.max(), 1 / (x.high - x.low)), room=0.15)
    return Axis("", y.low, y.high, ticks=False)


def _quantiles(values: Array, *levels: float) -> list[float]:
    ordered = np.sort(values, axis=None)
    return [float(ordered[int(level * ordered.size)]) for level in levels]

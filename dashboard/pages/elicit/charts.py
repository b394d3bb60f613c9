"""Judgements as dots on the fitted CDFs, and chips under the densities."""

from collections.abc import Mapping, Sequence
from textwrap import shorten
from typing import NamedTuple

import numpy as np

from dashboard.kit.axes import Axes, Axis
from dashboard.kit.cards import Chart
from dashboard.kit.layers import band, bars, curve, dots, strokes
from dashboard.kit.palette import BLUE, CYCLE, GREY, TEXT, Ink
from dashboard.kit.words import percent
from priors.arrays import Array
from priors.elicitation.experts import Chips, Question
from priors.elicitation.feedback import implications
from priors.elicitation.fits import Fit
from priors.elicitation.judgements import bin_edges

LEVELS = np.array([0.002, 0.01, 0.03, 0.1, 0.25, 0.5, 0.75, 0.9, 0.97, 0.99, 0.998])
CHANCE = Axis("% below", 0, 102)
LONGEST_LABEL = 40
DENSITY = "how likely"
#: Room for the curves that fit as well. They arrive later, and should not move the axis.
HEADROOM = 1.25
#: An expert this many times as tall as the middle one runs off the top, so as not to flatten the rest.
SPIKE = 4
#: The curve keeps its colour when the best family changes under a slider.
INK = Ink(BLUE)


class Curves(NamedTuple):
    x: Array
    pdf: Array
    cdf: Array


def span_of(fit: Fit) -> tuple[float, float]:
    """All that was said or is asked back, and as much more of the tails as will not squash it."""
    asked = [each.value for each in implications(fit)]
    low, high = min(fit.judgements[0].value, *asked), max(fit.judgements[-1].value, *asked)
    first, last = fit.quantiles([0.005, 0.995])
    reach = (high - low) / 2
    return min(low, max(first, low - reach)), max(high, min(last, high + reach))


def value_axis(axes: Axes, question: Question, spans: Sequence[tuple[float, float]]) -> Axis:
    low, high = min(span[0] for span in spans), max(span[1] for span in spans)
    label = ", ".join(filter(None, [shorten(question.quantity, LONGEST_LABEL, placeholder="…"), question.unit]))
    return axes.fit("x", label, low, high, within=(question.lower, question.upper), room=0.15)


def curves_of(fit: Fit, x: Axis, points: int = 120) -> Curves:
    """With more points where its mass is, so that no spike is missed. None is on a bound, where a pole may be."""
    dense = np.interp(np.linspace(0, LEVELS.size - 1, points // 2), np.arange(LEVELS.size), fit.quantiles(LEVELS))
    inset = 1e-4 * (x.high - x.low)
    grid = np.union1d(x.spaced(points), dense).clip(x.low + inset, x.high - inset)
    return Curves(grid, fit.pdf(grid), fit.cdf(grid))


def peak_of(curves: Curves) -> float:
    """A height that shows the density, without chasing a pole."""
    body = curves.pdf[(curves.cdf > 0.08) & (curves.cdf < 0.92)]
    return float(min((body if body.size else curves.pdf).max(), 40 / np.ptp(curves.x)))


def one_expert(
    axes: Axes, question: Question, fit: Fit, others: Sequence[Fit], chips: Chips | None
) -> dict[str, Chart]:
    x = value_axis(axes, question, [(chips.low, chips.high) if chips else span_of(fit)])
    own = curves_of(fit, x)
    rivals = [curves_of(other, x, 60) for other in others]
    edges = np.array(bin_edges(len(chips.counts), chips.low, chips.high) if chips else [])
    heights = np.array(chips.counts) / sum(chips.counts) / np.diff(edges) if chips else edges
    gap = 0.03 * np.diff(edges)
    y = axes.fit("density", DENSITY, 0, max(HEADROOM * peak_of(own), heights.max(initial=0)), room=0.15)
    above, _ = implications(fit)
    tail = np.append(above.value, own.x[own.x > above.value])
    chances, values = np.array(fit.judgements).T
    density = [
        bars(edges[:-1] + gap, edges[1:] - gap, 0, heights, TEXT, "chips", 0.16),
        band(tail, 0, np.interp(tail, own.x, own.pdf), INK, f"top {percent(above.chance)}", 0.35),
        strokes([(each.x, each.pdf) for each in rivals], Ink(GREY), "fit as well", alpha=0.7),
        curve(own.x, own.pdf, INK, fit.title),
    ]
    cdf = [
        strokes([(each.x, 100 * each.cdf) for each in rivals], Ink(GREY), "fit as well", alpha=0.7),
        curve(own.x, 100 * own.cdf, INK, fit.title),
        dots(values, 100 * chances, TEXT, "answers", 8),
    ]
    return {
        "density": Chart("Which values are likely", x, _plain(y), density),
        "cdf": Chart("The answers, and the curve through them", x, CHANCE, cdf),
    }


def several_experts(
    axes: Axes, x: Axis, fits: Mapping[str, Fit], each: Sequence[Curves], pooled: Curves
) -> dict[str, Chart]:
    """An expert has the colour of their place in `CYCLE`, and is named while no two share one."""
    names = [*fits, *[""] * len(CYCLE)] if len(fits) <= len(CYCLE) else [""] * len(CYCLE)
    peaks = [peak_of(curves) for curves in each]
    tallest = min(max(peaks), SPIKE * float(np.median(peaks)))
    y = axes.fit("density", DENSITY, 0, max(tallest, peak_of(pooled)), room=0.15)
    density = [band(pooled.x, 0, pooled.pdf, TEXT, alpha=0.1)]
    cdf = []
    for i, color in enumerate(CYCLE):
        own = each[i :: len(CYCLE)]
        points = np.reshape([point for fit in [*fits.values()][i :: len(CYCLE)] for point in fit.judgements], (-1, 2))
        density.append(strokes([(curves.x, curves.pdf) for curves in own], Ink(color), names[i]))
        cdf.append(strokes([(curves.x, 100 * curves.cdf) for curves in own], Ink(color), names[i]))
        cdf.append(dots(points[:, 1], 100 * points[:, 0], Ink(color), size=5))
    density.append(curve(pooled.x, pooled.pdf, TEXT, "pool", 3))
    cdf.append(curve(pooled.x, 100 * pooled.cdf, TEXT, "pool", 3))
    return {
        "density": Chart("Each expert, and the pool", x, _plain(y), density),
        "cdf": Chart("Their answers, and the curves through them", x, CHANCE, cdf),
    }


def _plain(y: Axis) -> Axis:
    return Axis(y.label, y.low, y.high, ticks=False)

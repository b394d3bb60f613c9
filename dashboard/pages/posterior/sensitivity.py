"""μ's interval against the scale of the main prior."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from dashboard.kit.axes import Axis
from dashboard.kit.cards import Chart
from dashboard.kit.layers import band, curve, dots, level, strokes
from dashboard.kit.palette import TEXT, Ink
from dashboard.kit.words import number
from priors import Groups, Uniform
from priors.errors import InputError
from priors.inference.sensitivity import Sensitivity, at_unit_scale, sensitivity
from priors.scalar import Scalar

from .analysis import Analysis, Question
from .units import RATIO

POINTS = 25
DECADES = -2, 1  # of scales, about the data's spread


class Stretch(NamedTuple):
    """The main prior as one of a range, each of which is `unit` stretched by a value of `x`."""

    unit: Scalar
    x: Axis
    #: Where the main prior itself lies; inf for the uniform, which is the limit.
    now: float
    word: str


class Sweep:
    """A job of one step, so that it waits while a slider that it depends on is moving."""

    def __init__(self, work: Callable[[], Sensitivity | None]) -> None:
        self._work = work
        self.done = 0
        self.found: Sensitivity | None = None

    def step(self) -> None:
        self.found = self._work()
        self.done = 1


def stretch_of(analysis: Analysis) -> Stretch:
    law = analysis.main.law
    first, last = (round(math.log10(analysis.units.spread)) + decades for decades in DECADES)
    if law is None:
        return Stretch(
            Uniform(0, 1), _decades("upper bound of a uniform prior on τ", first, last + 1), math.inf, "bound"
        )
    if not (scaled := analysis.keep(at_unit_scale, law)):
        return Stretch(law, _decades("factor that stretches the prior on τ", -1, 1), 1, "factor")
    unit, scale = scaled
    first = min(first, math.floor(math.log10(scale)))
    last = max(last, math.ceil(math.log10(scale)))
    return Stretch(unit, _decades("scale of the prior on τ", first, last), scale, "scale")


def _decades(label: str, first: int, last: int) -> Axis:
    return Axis(label, 0.8 * 10.0**first, 1.2 * 10.0**last, log=True)


def swept(groups: Groups, unit: Scalar, x: Axis, question: Question) -> Sensitivity | None:
    """None where some of the priors conflict with the data beyond what floats can resolve."""
    try:
        return sensitivity(groups, unit, x.spaced(POINTS), question.mass, question.shortest, question.threshold)
    except InputError:
        return None


def live_sensitivity_chart(analysis: Analysis) -> Chart:
    stretch = stretch_of(analysis)
    needs = stretch.unit, stretch.x, analysis.question
    start = partial(Sweep, partial(analysis.keep, swept, analysis.groups, *needs))
    sweep = analysis.form.job("sensitivity", (analysis.studies, *needs), start, goal=1)
    verdict = conclusion(analysis, stretch, sweep.found) if sweep.done else "Sensitivity to the prior"
    return sensitivity_chart(analysis, stretch, sweep.found, verdict)


def sensitivity_chart(analysis: Analysis, stretch: Stretch, found: Sensitivity | None, title: str) -> Chart:
    shown = analysis.units.kind.shown
    ink = Ink(analysis.main.ink.color)
    threshold = float(shown(analysis.question.threshold))
    answer = analysis.answers.get(analysis.main.key)
    x, y = stretch.x, _pooled_axis(analysis)
    factors, *rows, changes = found or ([], [], [], [], [])
    median, low, high = shown(np.array(rows))
    now = shown(np.array(answer.summary.mu if answer else []))
    place = min(stretch.now, x.high / 1.05)
    layers = [
        band(factors, low, high, ink),
        level(threshold, x),
        curve(factors, median, ink, "median"),
        curve(factors, high, ink, "upper end", 1),
        curve(factors, low, ink, "lower end", 1),
        strokes([(place, now[1:])], TEXT, width=2),
        dots(place, now[:1], TEXT),
        dots(changes, threshold, ink, size=11, tips={stretch.word: changes}),
    ]
    return Chart(title, x, y, layers, legend=False)


def conclusion(analysis: Analysis, stretch: Stretch, found: Sensitivity | None) -> str:
    if found is None:
        return "Interval cannot be computed"
    threshold = analysis.question.threshold
    value = analysis.units.spell_exact(threshold)
    starts_in = found.low[0] <= threshold <= found.high[0]
    first, then = ("includes", "excludes") if starts_in else ("excludes", "includes")
    places = [number(change, 3) for change in found.changes]
    match places:
        case []:
            return f"Interval {first} {value} at each {stretch.word}"
        case [place]:
            return f"Interval {then} {value} from {stretch.word} {place}"
    return f"Interval crosses {value} at {stretch.word}s {', '.join(places)}"


def _pooled_axis(analysis: Analysis) -> Axis:
    """From the data, so that it stays put while the curves are worked out."""
    studies, units = analysis.studies, analysis.units
    margin = 3.5 * units.spread / math.sqrt(studies.y.size)
    ends = [studies.y.mean() - margin, studies.y.mean() + margin]
    if answer := analysis.answers.get(analysis.main.key):
        mu = answer.summary.mu
        ends += [*np.clip(mu, mu.median - 10 * margin, mu.median + 10 * margin)]
    if min(ends) - 3 * margin < analysis.question.threshold < max(ends) + 3 * margin:
        ends.append(analysis.question.threshold)
    span = np.array([min(ends) - 0.1 * margin, max(ends) + 0.1 * margin])
    low, high = units.kind.shown(span.clip(-600, 600) if units.kind is RATIO else span).tolist()
    log = units.kind is RATIO and high > 200 * low  # with less, a log axis has too few ticks
    return Axis("μ" if len(units.name) > 12 else units.name, low, high, log)

"""The product of prior and likelihood, what each predicts, and how far other data would have pulled."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dashboard.kit.axes import Axes, Axis, Span
from dashboard.kit.cards import Chart
from dashboard.kit.form import Form
from dashboard.kit.layers import Layer, band, curve, dots, strokes
from dashboard.kit.palette import BLUE, GOLD, GREEN, GUIDE, ORANGE, PURPLE, ROSE, TEAL, TEXT, Ink
from dashboard.kit.summaries import QuantileSummary
from dashboard.kit.words import law_name
from priors import Law
from priors.arrays import Array
from priors.inference.update.model import Data, Model
from priors.inference.update.predictive import predictive_of
from priors.inference.update.response import response
from priors.scalar import Scalar
from priors.supports import Integers

from .controls import Evidence
from .kinds import Kind
from .updates import Update

LIKELIHOOD = Ink(TEXT.color, "dotted")
#: The posterior takes the first of these that no prior has.
POSTERIOR_COLORS = (PURPLE, BLUE, GREEN, ORANGE, GOLD, ROSE, TEAL)
#: A far wider or taller curve is cut off at this many times the one that matters.
WIDER, TALLER = 3, 4
NOTHING = np.empty(0)
MOST_BARS, MOST_TICKS = 80, 6
#: Points for a predictive: where it has its mass, and across the rest of the axis.
DENSE, SPARSE = 49, 21


class Sweep(NamedTuple):
    """Observations along the axis, with the chance that a prior gave each, and the posterior mean after it."""

    y: Array
    chance: Array
    mean: Array


def product_chart(axes: Axes, kind: Kind, evidence: Evidence, updates: list[Update], zoom: bool) -> Chart:
    current, *pins = updates
    likelihood = QuantileSummary(evidence.latest.likelihood())
    span = _union([update.posterior.span() for update in updates])
    if not zoom:
        firsts = [update.first for update in updates]
        span = _widened(span, [likelihood, current.prior, *firsts])
    x = axes.fit("theta", f"θ, the {kind.parameter}", *span, within=kind.model.space, room=0.1)
    top = max(update.posterior.peak() for update in updates)
    top = max(top, min(max(likelihood.peak(), current.prior.peak()), TALLER * top))
    y = axes.fit("density", "density", 0, top, room=0.1)

    ink = _posterior_ink(updates)
    prior, posterior = _density(current.prior, x), _density(current.posterior, x)
    named = current.posterior.law
    layers = [
        band(prior[0], 0, prior[1], current.ink, alpha=0.1),
        band(posterior[0], 0, posterior[1], ink),
        curve(*prior, current.ink, "before" if evidence.earlier else f"prior {current.label}"),
        curve(*_density(likelihood, x), LIKELIHOOD, f"likelihood of {kind.data(evidence.latest)}"),
        curve(*posterior, ink, f"posterior {law_name(named)}" if isinstance(named, Law) else "posterior", 3.5),
    ]
    if evidence.place:
        grid, heights = _density(current.first, x) if evidence.earlier else (NOTHING, NOTHING)
        layers.append(curve(grid, heights, Ink(current.ink.color), f"first prior {current.label}", 1.2))
    for pin in pins:
        layers.append(curve(*_density(pin.prior, x), pin.ink, width=1.2, alpha=0.7))
        layers.append(curve(*_density(pin.posterior, x), pin.ink, f"posterior from {pin.label}"))
    return Chart("Prior × likelihood gives the posterior", x, y, layers)


def observation_axis(axes: Axes, kind: Kind, data: Data, updates: list[Update]) -> Axis:
    """Across what the priors expected, and what was seen."""
    model = data.model
    spans = [_reach(model, update.prior.span(), 2.5) for update in updates]
    low, high = _union([*spans, _reach(model, (data.estimate, data.estimate), 3)])
    margin = 0.5 if isinstance(model.outcomes, Integers) else 0
    first, last = model.outcomes
    within = first - margin, last + margin
    x = axes.fit("y", kind.outcome(model), low - margin, high + margin, within=within, room=0.05)
    if margin and x.high - x.low <= MOST_TICKS:  # where the usual ones would fall between counts
        return replace(x, marks=tuple((k, f"{k:,}") for k in range(math.ceil(x.low), math.floor(x.high) + 1)))
    return x


def sweep(form: Form, update: Update, x: Axis) -> Sweep:
    """It does not depend on what was seen, so it is kept while that slider moves."""
    prior, model = update.prior, update.data.model

    def make() -> Sweep:
        grid = _observations(model, x, prior, SPARSE)
        log_chance, mean = response(prior.law, model, grid)
        return Sweep(grid, np.exp(log_chance), mean)

    return form.cached(("sweep", prior.law, model, x), make)


def predictive_chart(axes: Axes, x: Axis, updates: list[Update], sweeps: list[Sweep]) -> Chart:
    current = updates[0]
    model, seen = current.data
    counts = isinstance(model.outcomes, Integers)
    grid, before, _ = sweeps[0]
    ahead = _observations(model, x, current.posterior, 0)
    after = predictive_of(current.posterior.law, model).pdf(ahead)
    top = max(before.max(), min(after.max(), TALLER * before.max()))
    y = axes.fit("chance", "chance" if counts else "density", 0, top, room=0.1)

    upper = current.conflict.above < current.conflict.below
    beyond = grid > seen if upper else grid < seen
    place = 0 if upper else beyond.sum()
    tail = np.insert(grid[beyond], place, seen), np.insert(before[beyond], place, current.conflict.chance)
    bars = counts and x.high - x.low <= MOST_BARS
    ink = _posterior_ink(updates)
    layers = [
        _filled(grid, before, bars, current.ink, "prior predictive", 0.3),
        _filled(*tail, bars, current.ink, "", 0.7),
        curve(ahead, after, ink, "posterior predictive", 2),
        dots(ahead if bars else [], after if bars else [], ink, size=5),
        strokes([(seen, [0, y.high])], TEXT, "data", 2),
    ]
    layers += [
        curve(each.y, each.chance, pin.ink, width=1.5) for pin, each in zip(updates[1:], sweeps[1:], strict=True)
    ]
    return Chart("Did the prior expect these data?", x, y, layers)


def pull_chart(axes: Axes, x: Axis, updates: list[Update], sweeps: list[Sweep]) -> Chart:
    model, seen = updates[0].data
    ends = np.clip([x.low, x.high], *model.outcomes)
    inks = [_posterior_ink(updates), *(pin.ink for pin in updates[1:])]
    layers: list[Layer] = []
    heights = [ends / model.unit, *(each.mean for each in sweeps)]
    for update, each, ink in zip(updates, sweeps, inks, strict=True):
        layers.append(curve(each.y, each.mean, ink, "" if layers else "posterior mean"))
        layers.append(dots(seen, update.moments.mean, ink, size=9))
    y = axes.fit("mean", "mean of θ", *_union(heights), room=0.05)
    kept = ends if math.isfinite(updates[0].prior_mean) else NOTHING
    guides = [
        curve(ends, ends / model.unit, LIKELIHOOD, "data alone", 1.5),
        curve(kept, updates[0].prior_mean, updates[0].ink, "prior mean", 1.5),
        strokes([(seen, [y.low, y.high])], GUIDE),
    ]
    return Chart("Had the data been different", x, y, guides + layers)


def _posterior_ink(updates: list[Update]) -> Ink:
    taken = {update.ink.color for update in updates}
    return Ink(next(color for color in POSTERIOR_COLORS if color not in taken))


def _density(summary: QuantileSummary[Scalar], x: Axis) -> tuple[Array, Array]:
    grid = summary.grid(x)
    return grid, summary.height(grid)


def _union(spans: list[Span] | list[Array]) -> Span:
    ends = np.concatenate(spans)
    return ends.min(), ends.max()


def _widened(span: Span, others: list[QuantileSummary[Scalar]]) -> Span:
    """To the middle of every other curve, and on to its ends unless it is so vague that the rest would be needles."""
    low, high = _union([span, *((each.median, each.median) for each in others)])
    reach = WIDER * (high - low)
    first, last = _union([span, *(each.span() for each in others)])
    return max(first, low - reach), min(last, high + reach)


def _reach(model: Model, span: Span, errors: float) -> Span:
    """The observations within so many standard errors of a range of θ."""
    low, high = model.unit * model.about(np.array(span), np.array([-errors, errors]))
    return low, high


def _observations(model: Model, x: Axis, law: QuantileSummary[Scalar], across: int) -> Array:
    """Where to draw the predictive of this law, with so many more points across the axis."""
    low, high = np.clip([x.low, x.high], *model.outcomes)
    counts = isinstance(model.outcomes, Integers)
    first, last = np.clip(_reach(model, (law.quantile[3e-4], law.quantile[1 - 3e-4]), 3), low, high)
    if counts and x.high - x.low <= MOST_BARS:
        return np.arange(round(low if across else first), round(high if across else last) + 1.0)
    even = np.linspace(low, high, across)
    points = np.union1d(np.linspace(first, last, DENSE), even[(even < first) | (even > last)])
    return np.unique(points.round()) if counts else points


def _filled(x: Array, heights: Array, bars: bool, ink: Ink, label: str, alpha: float) -> Layer:
    if bars:
        x = np.add.outer(x, [-0.42, -0.42, 0.42, 0.42]).ravel()
        heights = np.outer(heights, [0, 1, 1, 0]).ravel()
    return band(x, 0, heights, ink, label, alpha)

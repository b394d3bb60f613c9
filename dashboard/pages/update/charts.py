"""The product of prior and likelihood, what each predicts, and how far other data would have pulled."""

import math
from typing import NamedTuple

import numpy as np

from dashboard.controls.pins import Pin
from dashboard.kit.axes import Axes, Axis
from dashboard.kit.cards import Chart
from dashboard.kit.form import Form
from dashboard.kit.layers import Layer, band, curve, dots, strokes
from dashboard.kit.palette import BLUE, GOLD, GREEN, GUIDE, ORANGE, PURPLE, ROSE, TEAL, TEXT, Ink
from dashboard.kit.summaries import QuantileSummary, density_axis, value_axis
from dashboard.kit.words import law_name
from priors import Law
from priors.arrays import Array
from priors.inference.update.predictive import predictive_of
from priors.inference.update.response import response
from priors.scalar import Scalar
from priors.supports import Integers

from .axes import TALLER, as_bars, observations, product_axes, union
from .controls import Evidence
from .kinds import Kind
from .updates import Update

LIKELIHOOD = Ink(TEXT.color, "dotted")
#: The posterior takes the first of these that no prior has.
POSTERIOR_COLORS = (PURPLE, BLUE, GREEN, ORANGE, GOLD, ROSE, TEAL)
NOTHING = np.empty(0)


class Sweep(NamedTuple):
    """Observations along the axis, with the chance that a prior gave each, and the posterior mean after it."""

    y: Array
    chance: Array
    mean: Array


def prior_chart(axes: Axes, kind: Kind, priors: list[Pin]) -> Chart:
    summaries = [prior.summary for prior in priors]
    x = value_axis(axes, "theta", f"θ, the {kind.parameter}", summaries)
    layers = [curve(*_density(prior.summary, x), prior.ink, f"prior {prior.label}") for prior in priors]
    return Chart("Before any data", x, density_axis(axes, "density", "density", summaries), layers)


def product_chart(axes: Axes, kind: Kind, evidence: Evidence, updates: list[Update], zoom: bool) -> Chart:
    current, *pins = updates
    likelihood = QuantileSummary(evidence.latest.likelihood())
    x, y = product_axes(axes, kind, likelihood, updates, zoom)
    ink = _posterior_ink(updates)
    prior, posterior = _density(current.prior, x), _density(current.posterior, x)
    named = current.posterior.law
    layers = [
        band(prior[0], 0, prior[1], current.ink, alpha=0.1),
        band(posterior[0], 0, posterior[1], ink),
        curve(*prior, current.ink, "before" if evidence.earlier else f"prior {current.label}"),
        curve(*posterior, ink, f"posterior {law_name(named)}" if isinstance(named, Law) else "posterior", 3.5),
        # On top, since under a vague prior the two coincide.
        curve(*_density(likelihood, x), LIKELIHOOD, f"likelihood of {kind.brief(evidence.latest)}"),
    ]
    if evidence.place:
        grid, heights = _density(current.first, x) if evidence.earlier else (NOTHING, NOTHING)
        layers.append(curve(grid, heights, Ink(current.ink.color), f"first prior {current.label}", 1.2))
    for pin in pins:
        layers.append(curve(*_density(pin.prior, x), pin.ink, width=1.2, alpha=0.7))
        layers.append(curve(*_density(pin.posterior, x), pin.ink, f"posterior from {pin.label}"))
    return Chart("Prior × likelihood gives the posterior", x, y, layers)


def sweep(form: Form, update: Update, x: Axis) -> Sweep:
    """It does not depend on what was seen, so it is kept while that slider moves."""
    prior, model = update.prior, update.data.model

    def make() -> Sweep:
        grid = observations(model, x, prior, across=True)
        log_chance, mean = response(prior.law, model, grid)
        return Sweep(grid, np.exp(log_chance), mean)

    return form.cached(("sweep", prior.law, model, x), make)


def predictive_chart(axes: Axes, x: Axis, updates: list[Update], sweeps: list[Sweep]) -> Chart:
    current = updates[0]
    model, seen = current.data
    counts = isinstance(model.outcomes, Integers)
    grid, before, _ = sweeps[0]
    ahead = observations(model, x, current.posterior, across=False)
    after = predictive_of(current.posterior.law, model).pdf(ahead)
    top = max(before.max(), min(after.max(), TALLER * before.max()))
    y = axes.fit("chance", "chance" if counts else "density", 0, top, room=0.1)

    upper = current.conflict.above < current.conflict.below
    beyond = grid > seen if upper else grid < seen
    place = 0 if upper else beyond.sum()
    tail = np.insert(grid[beyond], place, seen), np.insert(before[beyond], place, current.conflict.chance)
    bars = as_bars(model, x)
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
    y = axes.fit("mean", "mean of θ", *union(heights), room=0.05)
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


def _filled(x: Array, heights: Array, bars: bool, ink: Ink, label: str, alpha: float) -> Layer:
    if bars:
        x = np.add.outer(x, [-0.42, -0.42, 0.42, 0.42]).ravel()
        heights = np.outer(heights, [0, 1, 1, 0]).ravel()
    return band(x, 0, heights, ink, label, alpha)

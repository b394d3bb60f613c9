"""The ranges of θ and of the observation, which have to serve a vague prior and sharp data at once."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from dashboard.kit.axes import Axes, Axis, Span
from dashboard.kit.summaries import QuantileSummary
from priors.arrays import Array
from priors.inference.update.model import Data, Model
from priors.scalar import Scalar
from priors.supports import Integers

from .kinds import Kind
from .updates import Update

#: A curve is cut off at so many times the range that matters on each side, and so many times the height.
WIDER, TALLER = 2, 4
#: One that is this much lower than the posterior is a flat line anyway, and gets no room.
FLATTER = 20
#: The most height that a pole is given, in units of the flat density over its law's span.
POLE = 10
#: The range that is shown beyond a pole, in units of the scale on which its density decays.
DECAYS = 2
#: A prior's values that are this many times the size of the data are out of sight.
HORIZON = 100
MOST_BARS, MOST_TICKS = 80, 6
#: Points for a predictive: where it has its mass, and across the rest of the axis.
DENSE, SPARSE = 49, 21


def product_axes(
    axes: Axes, kind: Kind, likelihood: QuantileSummary[Scalar], updates: list[Update], zoom: bool
) -> tuple[Axis, Axis]:
    """The posteriors, and every other curve that is tall enough to be seen beside them."""
    current, *pins = updates
    span = union([_posterior_span(update) for update in updates])
    height = partial(_height, width=span[1] - span[0])
    own = height(current.posterior)
    top = max([own, *(min(height(pin.posterior), TALLER * own) for pin in pins)])
    if not zoom:
        heights = {each: height(each) for each in (likelihood, current.prior, current.first)}
        shown = [each for each in heights if heights[each] > top / FLATTER]
        pinned = [pin.first for pin in pins if height(pin.first) > top / FLATTER]
        low, high = union([span, [_middle(each, span) for each in shown + pinned]])
        reach = WIDER * (high - low)
        span = union([(low, high), *(np.clip(each.span(), low - reach, high + reach) for each in shown)])
        top = max([top, *(min(heights[each], TALLER * top) for each in shown)])
    x = axes.fit("theta", f"θ, the {kind.parameter}", *span, within=kind.model.space, room=0.15)
    return x, axes.fit("density", "density", 0, top, room=0.1)


def observation_axis(axes: Axes, kind: Kind, data: Data, updates: list[Update]) -> Axis:
    """Across what the priors expected, and what was seen."""
    model = data.model
    seen = _about(model, (data.estimate, data.estimate), 3)
    far = HORIZON * np.abs(seen).max()
    expected = union([np.clip(updates[0].prior.span(), -far, far), [_middle(each.prior, seen) for each in updates]])
    low, high = model.unit * np.array(union([seen, _about(model, expected, 2.5)]))
    margin = 0.5 if isinstance(model.outcomes, Integers) else 0
    first, last = model.outcomes
    within = first - margin, last + margin
    x = axes.fit("y", kind.outcome(model), low - margin, high + margin, within=within, room=0.05)
    if margin and x.high - x.low <= MOST_TICKS:  # where the usual ones would fall between counts
        return replace(x, marks=tuple((k, f"{k:,}") for k in range(math.ceil(x.low), math.floor(x.high) + 1)))
    return x


def as_bars(model: Model, x: Axis) -> bool:
    return isinstance(model.outcomes, Integers) and x.high - x.low <= MOST_BARS


def observations(model: Model, x: Axis, law: QuantileSummary[Scalar], across: bool) -> Array:
    """Where the predictive of this law has its mass, and perhaps `across` the rest of the axis too."""
    low, high = np.clip([x.low, x.high], *model.outcomes)
    bulk = _about(model, (law.quantile[3e-4], law.quantile[1 - 3e-4]), 3)
    first, last = np.clip(model.unit * np.array(bulk), low, high)
    if as_bars(model, x):
        return np.arange(round(low if across else first), round(high if across else last) + 1.0)
    even = np.linspace(low, high, SPARSE if across else 0)
    points = np.union1d(np.linspace(first, last, DENSE), even[(even < first) | (even > last)])
    return np.unique(points.round()) if isinstance(model.outcomes, Integers) else points


def union(spans: Sequence[Sequence[float] | Array]) -> Span:
    """A law with quantiles beyond the floats may have no span, and then has no say."""
    ends = np.concatenate(spans)
    return np.fmin.reduce(ends), np.fmax.reduce(ends)


def _has_pole(law: QuantileSummary[Scalar]) -> bool:
    return not law.peak() * np.ptp(law.span()) <= POLE


def _height(law: QuantileSummary[Scalar], width: float) -> float:
    """A pole gets the less of it, the wider the range that it is seen on."""
    return POLE / np.fmax(np.ptp(law.span()), width) if _has_pole(law) else law.peak()


def _posterior_span(update: Update) -> Span:
    """Quantiles all but vanish into a pole at a bound. Variance over mean is the scale of the rest, as of a Gamma."""
    law = update.posterior
    span = law.span()
    mean, var, *_ = update.moments
    bound = min(law.lower, law.upper, key=lambda end: abs(end - law.median))
    if bound not in span or not _has_pole(law):
        return span
    reach = bound + DECAYS * np.divide(var, mean - bound)
    return union([span, [np.clip(reach, law.lower, law.upper)]]) if np.isfinite(reach) else span


def _middle(law: QuantileSummary[Scalar], span: Span) -> float:
    """Its median or, if that is out of sight of the span, the nearest value that the law finds plausible."""
    if abs(law.median) <= HORIZON * np.abs(span).max():
        return law.median
    return float(np.clip(span[0], law.quantile[0.005], law.quantile[0.995]))


def _about(model: Model, span: Span, errors: float) -> Span:
    """A range of θ, widened by so many standard errors."""
    low, high = model.about(np.array(span), np.array([-errors, errors]))
    return low, high

"""What a fit says that the expert did not, and what the judgements leave open."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .fits import Fit
from .judgements import Judgement

#: The tails to ask about: the first that lies well beyond what was stated.
TAILS = (0.05, 0.01, 0.001)
#: Nobody states a chance more finely than this, so fits whose typical gaps differ by less are equally good.
INDISTINCT = 0.01


class Implication(NamedTuple):
    """The fit gives the quantity this chance of lying above `value`, or below it."""

    chance: float
    value: float
    above: bool


class Disagreement(NamedTuple):
    """Where two fits put the same tail."""

    chance: float
    above: bool
    #: The fit with the shortest tail on that side, and the one with the longest, each with its value.
    nearest: tuple[Fit, float]
    farthest: tuple[Fit, float]


def typical_gap(fit: Fit) -> float:
    """The root mean square of the gaps between the chances that were stated and those that it gives."""
    return math.sqrt(fit.loss / len(fit.judgements))


def worst_gap(fit: Fit) -> tuple[Judgement, float]:
    """The judgement that it misses by most, and the chance that it gives instead."""
    stated, values = np.array(fit.judgements).T
    fitted = fit.law.cdf(values)
    worst = int(np.abs(fitted - stated).argmax())
    return fit.judgements[worst], float(fitted[worst])


def implications(fit: Fit) -> tuple[Implication, Implication]:
    """One for the upper tail and one for the lower, each beyond the outermost judgement."""
    above = _tail_beyond(1 - fit.judgements[-1].probability)
    below = _tail_beyond(fit.judgements[0].probability)
    high, low = fit.quantiles([1 - above, below]).tolist()
    return Implication(above, high, above=True), Implication(below, low, above=False)


def rivals(fit: Fit, fits: Sequence[Fit]) -> list[Fit]:
    """The other fits that are as good, or better."""
    limit = typical_gap(fit) + INDISTINCT
    return [other for other in fits if other.family != fit.family and typical_gap(other) <= limit]


def disagreement(fits: Sequence[Fit]) -> Disagreement:
    """Of fits to the same judgements, in whichever far tail they differ more."""
    judgements = fits[0].judgements
    chance = _tail_beyond(min(judgements[0].probability, 1 - judgements[-1].probability, TAILS[0]))
    lows, highs = np.transpose([fit.quantiles([chance, 1 - chance]) for fit in fits])
    above = bool(np.ptp(highs) >= np.ptp(lows) * (1 - 1e-6))  # a tie, as between symmetric laws, goes to the top
    values = highs if above else lows
    order = np.argsort(values if above else -values)
    nearest, farthest = ((fits[i], float(values[i])) for i in (order[0], order[-1]))
    return Disagreement(chance, above, nearest, farthest)


def _tail_beyond(stated: float) -> float:
    return next((tail for tail in TAILS if tail < 0.6 * stated), stated / 10)

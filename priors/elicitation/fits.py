"""Fit every family that suits the bounds, and rank them.

A family that runs past a bound is cut off there and fitted again. If that fits worse than it did whole, it keeps its
whole fit, and what lay past the bound is put back into the tail on that side, beyond the outermost judgement. So no
mass is outside the bounds, and they never cost any loss.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, floats
from ..derived.mixture import Mixture
from ..derived.truncated import Truncated
from ..errors import InputError
from ..scalar import Scalar
from .families import FAMILIES, Family, suitable
from .judgements import Judgement, Stated, checked_bounds, checked_judgements
from .search import Found, Search

EXACT = 1e-18  # a loss below this is rounding
ALIKE = 1e-8  # losses that differ by a smaller share are the same, to a search
#: A density that steps up by more than this share, where mass is put back, looks odd.
VISIBLE_STEP = 0.02
NEGLIGIBLE = 1e-13  # a mass past a bound that changes no loss when it is cut off


@dataclass(frozen=True)
class Fit:
    """One family's closest law."""

    family: str
    #: The sum of the squared gaps between its CDF and the judgements.
    loss: float
    #: The family's law, shifted, stretched or mirrored, before anything is cut off.
    uncut: Scalar
    bounds: tuple[float, float]
    judgements: tuple[Judgement, ...] = field(repr=False)
    #: The masses below and above the bounds that are put back into the tails. Both are 0 if it is simply cut.
    returned: tuple[float, float] = (0.0, 0.0)

    @property
    def title(self) -> str:
        return FAMILIES[self.family].title

    @property
    def spills(self) -> bool:
        """Whether `uncut` runs past a bound."""
        low, high = self.uncut.support
        return bool(low < self.bounds[0] or high > self.bounds[1])

    @property
    def stepped(self) -> bool:
        """Whether so much was put back into a tail that the density shows a step."""
        tails = self.judgements[0].probability, 1 - self.judgements[-1].probability
        return any(mass > VISIBLE_STEP * (tail - mass) for mass, tail in zip(self.returned, tails, strict=True))

    @cached_property
    def law(self) -> Scalar:
        """The prior, which has no mass outside the bounds."""
        lower, upper = self.bounds
        if not self.spills:
            return self.uncut
        within = Truncated(self.uncut, lower, upper)
        if not any(self.returned):
            return within
        tails = (lower, self.judgements[0].value), (self.judgements[-1].value, upper)
        laws = [
            within,
            *(Truncated(self.uncut, *tail) for tail, mass in zip(tails, self.returned, strict=True) if mass),
        ]
        return Mixture(laws, [1 - sum(self.returned), *filter(None, self.returned)])

    def quantiles(self, probabilities: ArrayLike) -> Array:
        """`law.ppf`. This, `cdf` and `pdf` take a tenth of the law's time, but keep no digits in the far tails."""
        levels, chances = self._knots
        return np.clip(self.uncut.ppf(np.interp(floats(probabilities), chances, levels)), *self.bounds)

    def cdf(self, x: ArrayLike) -> Array:
        """`law.cdf`."""
        return np.interp(self.uncut.cdf(x), *self._knots)

    def pdf(self, x: ArrayLike) -> Array:
        """`law.pdf`."""
        levels, chances = self._knots
        slopes = np.diff(chances) / np.maximum(np.diff(levels), 1e-300)
        piece = np.searchsorted(self._seams, floats(x))
        return self.uncut.pdf(x) * np.array([0, *slopes, 0])[piece]

    @property
    def _seams(self) -> list[float]:
        return [self.bounds[0], self.judgements[0].value, self.judgements[-1].value, self.bounds[1]]

    @cached_property
    def _knots(self) -> tuple[Array, Array]:
        """The CDFs of `uncut` and of `law` at the seams. Between those, each is linear in the other."""
        levels = self.uncut.cdf(self._seams)
        below, above = self.returned
        chances = levels - levels[0] + [0, below, below, below + above]
        return levels, chances / chances[-1]


def elicit(
    judgements: Stated, lower: float = -math.inf, upper: float = math.inf, families: Iterable[str] | None = None
) -> list[Fit]:
    """The closest law of every family that suits the bounds, or of those named, with the best first.

    `judgements` are `{probability: value}`, each for P(X ≤ value) = probability, or such pairs, as `roulette` gives.
    Raises InputError, naming the judgements, if they contradict each other or the bounds.
    """
    lower, upper = checked_bounds(lower, upper)
    checked = tuple(checked_judgements(judgements, lower, upper))
    chosen = suitable(lower, upper, len({judgement.probability for judgement in checked}))
    if not chosen:
        raise InputError("elicit: one chance does not say how uncertain the quantity is. Give another, or a bound")
    if families is not None:
        chosen = _named([families] if isinstance(families, str) else list(families), chosen)
    with np.errstate(all="ignore"):
        fits = [fit for family in chosen if (fit := _fit(family, checked, lower, upper))]
    if not fits:
        raise InputError("elicit: the values are too close together, or too far apart, for floating point to fit")
    return sorted(fits, key=lambda fit: (fit.loss, any(fit.returned)))


def preferred(fits: Sequence[Fit]) -> Fit:
    """Of ranked fits, the best whose density has no visible step."""
    return next((fit for fit in fits if not fit.stepped), fits[0])


def _named(names: Sequence[str], offered: list[Family]) -> list[Family]:
    known = [family.name for family in offered]
    if not names or not set(names) <= set(known):
        raise InputError(f"elicit: for these bounds and judgements, families must be among {', '.join(known)}")
    return [family for family in offered if family.name in names]


def _fit(family: Family, judgements: tuple[Judgement, ...], lower: float, upper: float) -> Fit | None:
    """None if floats cannot hold it."""
    p, x = np.array(judgements).T
    points = family.scaled(np.array([lower, *x, upper]), lower, upper)
    mirrored = family.anchor == "upper"
    if mirrored:
        points = points[::-1]
        p = 1 - p[::-1]
    t = points[1:-1]
    if not (np.isfinite(t).all() and (t[1:] > t[:-1]).all()):
        return None
    search = Search(family, t, p)
    found = search.whole()
    if found.loss == math.inf:
        return None
    returned = _past_the_ends(family, found, points[0], points[-1])
    if any(returned):
        cut = search.cut(points[0], points[-1], found)
        if cut.loss <= found.loss * (1 + ALIKE) + EXACT:
            found = cut
            returned = 0.0, 0.0
    try:
        uncut = family.placed(family.law(*found.parameters), lower, upper)
    except InputError:
        return None
    loss = found.loss if found.loss > EXACT else 0.0
    return Fit(family.name, loss, uncut, (lower, upper), judgements, returned[::-1] if mirrored else returned)


def _past_the_ends(family: Family, found: Found, low: float, high: float) -> tuple[float, float]:
    if low == -math.inf and high == math.inf:
        return 0.0, 0.0
    first, last = family.cdf(np.array([low, high]), *found.parameters).tolist()
    return first if first > NEGLIGIBLE else 0.0, 1 - last if 1 - last > NEGLIGIBLE else 0.0

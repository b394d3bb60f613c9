"""Several experts' answers to one question, and their linear pool."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..derived.mixture import Mixture
from ..errors import InputError
from .families import suitable
from .fits import Fit, elicit, preferred
from .judgements import Judgement, bin_edges, roulette

MOST_EXPERTS = 100
#: By method, the chances that it asks about, where those are fixed.
METHODS = {"quartiles": (0.25, 0.5, 0.75), "tertiles": (1 / 3, 0.5, 2 / 3), "quantiles": (), "roulette": ()}


@dataclass(frozen=True)
class Question:
    """What the experts are asked, and how."""

    quantity: str
    unit: str = ""
    lower: float = -math.inf
    upper: float = math.inf
    method: str = "quartiles"
    #: For the method "quantiles".
    chances: tuple[float, ...] = (0.05, 0.5, 0.95)
    #: For "roulette". An end that is None is the bound.
    bins: int = 10
    grid_low: float | None = None
    grid_high: float | None = None

    @property
    def asked(self) -> tuple[float, ...]:
        """The chances for which a value is wanted."""
        return self.chances if self.method == "quantiles" else METHODS[self.method]

    @property
    def in_shares(self) -> bool:
        """Whether an answer of 20% means 0.2."""
        return "%" not in self.unit and self.upper <= 1

    @property
    def grid(self) -> tuple[float, float]:
        low = self.lower if self.grid_low is None else self.grid_low
        high = self.upper if self.grid_high is None else self.grid_high
        return low, high


class Chips(NamedTuple):
    """So many in each of equal bins from `low` to `high`."""

    counts: tuple[int, ...]
    low: float
    high: float

    def moved(self, bins: int, low: float, high: float, most: int) -> "Chips":
        """The nearest that another grid comes to the same chances, with at `most` so many in a bin.

        Chips that lie beyond it go to its ends.
        """
        edges = bin_edges(len(self.counts), self.low, self.high)
        inner = bin_edges(bins, low, high)[1:-1]
        below = np.interp([-math.inf, *inner, math.inf], edges, np.cumsum([0, *self.counts]))
        counts = np.diff(np.rint(below))
        if counts.max() > most:
            counts = np.ceil(counts * most / counts.max())  # upwards, so that no tail is emptied
        return Chips(tuple(map(int, counts)), low, high)

    def reach_beyond(self, low: float, high: float) -> bool:
        """Whether a bin with chips in it does."""
        bins = itertools.pairwise(bin_edges(len(self.counts), self.low, self.high))
        return any(
            count and (left < low or right > high) for count, (left, right) in zip(self.counts, bins, strict=True)
        )


@dataclass(frozen=True)
class Expert:
    """One answer: either quantiles or chips."""

    name: str
    quantiles: tuple[Judgement, ...] = ()
    chips: Chips | None = None
    #: The family that they chose, if any.
    family: str = ""
    weight: float = 1.0

    @property
    def judgements(self) -> tuple[Judgement, ...]:
        return tuple(roulette(*self.chips)) if self.chips else self.quantiles

    def fit(self, lower: float, upper: float) -> Fit:
        """Of the family that they chose, if it suits, and else the preferred one."""
        judgements = self.judgements
        offered = suitable(lower, upper, len({judgement.probability for judgement in judgements}))
        chosen = [family.name for family in offered if family.name == self.family]
        return preferred(elicit(judgements, lower, upper, chosen or None))


def pool(fits: Sequence[Fit], weights: Sequence[float] | None = None) -> Mixture:
    """The linear pool: the weighted average of the experts' densities. Weights are equal unless they are given."""
    return Mixture([fit.law for fit in fits], [1.0] * len(fits) if weights is None else weights)


def pool_quantiles(fits: Sequence[Fit], weights: Sequence[float], probabilities: Sequence[float]) -> Array:
    """Those of `pool`, in a tenth of its time, to a millionth of the distance between the experts' own."""
    from scipy.optimize.elementwise import find_root  # slow to import

    own = np.array([fit.quantiles(probabilities) for fit in fits])
    low = own.min(0)
    width = own.max(0) - low

    def miss(share: Array, low: Array, width: Array, wanted: Array) -> Array:
        return np.average([fit.cdf(low + share * width) for fit in fits], axis=0, weights=weights) - wanted

    found = find_root(miss, (-0.001, 1.001), args=(low, width, np.array(probabilities)), tolerances={"xatol": 1e-6})
    return low + np.where(found.success, found.x, 0) * width  # there is no bracket where all agree


def check_count(experts: int) -> None:
    if experts > MOST_EXPERTS:
        raise InputError(f"There are {experts:,} experts, and the limit is {MOST_EXPERTS}")

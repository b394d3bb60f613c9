"""What an expert has said, as points on a CDF, and where those contradict each other."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from ..errors import InputError
from ..parameters import EXTENDED_REAL, REAL, Domain

MOST_JUDGEMENTS = 200
CHANCE = Domain(0.0, 1.0, "between 0 and 1, such as 0.25 for 25%")
CHIPS = Domain(0.0, 1e15, "a whole number, 0 or more", whole=True)


class Judgement(NamedTuple):
    """The quantity is at most `value` with this probability."""

    probability: float
    value: float

    def __str__(self) -> str:
        return f"a {100 * self.probability:.4g}% chance of being below {self.value:.15g}"


#: As `{probability: value}`, or as pairs, in which a probability may recur.
Stated: TypeAlias = Mapping[float, float] | Iterable[tuple[float, float]]


class Contradiction(InputError):
    """Judgements that no law can meet. Each of `faults` is a sentence that names some."""

    def __init__(self, faults: Sequence[str]) -> None:
        super().__init__(" ".join(faults))
        self.faults = tuple(faults)

    def __reduce__(self) -> tuple[type["Contradiction"], tuple[tuple[str, ...]]]:
        return type(self), (self.faults,)


def roulette(chips: Sequence[int], low: float, high: float) -> list[Judgement]:
    """The judgements of so many chips in each of equal bins from `low` to `high`. Chances of 0 and 1 are left out."""
    counts = CHIPS.check("roulette", "each count of chips", chips)
    if counts.ndim != 1:
        raise InputError("roulette: chips must be a list, with a count for each bin")
    edges = bin_edges(counts.size, low, high)
    total = int(counts.sum())
    below = itertools.accumulate(map(int, counts))
    return [Judgement(n / total, edge) for n, edge in zip(below, edges[1:], strict=True) if 0 < n < total]


def bin_edges(bins: int, low: float, high: float) -> list[float]:
    """As a person would write them: 0.3, and not 0.30000000000000004."""
    low, high = (float(REAL.check_one("roulette", name, end)) for name, end in (("low", low), ("high", high)))
    if low >= high:
        raise InputError(f"roulette: low must be below high, got {low:g} and {high:g}")
    places = 14 - math.floor(math.log10(max(abs(low), abs(high))))
    return [low, *(round(edge, places) + 0.0 for edge in np.linspace(low, high, bins + 1)[1:-1].tolist()), high]


def checked_bounds(lower: float, upper: float) -> tuple[float, float]:
    lower = float(EXTENDED_REAL.check_one("elicit", "lower", lower))
    upper = float(EXTENDED_REAL.check_one("elicit", "upper", upper))
    if lower >= upper:
        raise InputError(f"elicit: lower must be below upper, got {lower:g} and {upper:g}")
    return lower, upper


def checked_judgements(stated: Stated, lower: float, upper: float) -> list[Judgement]:
    """In rising order, and without those that only repeat a bound. Raises Contradiction if no law can meet them."""
    try:
        pairs = [(p, x) for p, x in (stated.items() if hasattr(stated, "items") else stated)]
    except (TypeError, ValueError):
        raise InputError("elicit: give the judgements as {probability: value}, such as {0.25: 25, 0.75: 40}") from None
    if len(pairs) > MOST_JUDGEMENTS:
        raise InputError(f"elicit: there are {len(pairs):,} judgements, and the limit is {MOST_JUDGEMENTS}")
    given = {
        Judgement(float(CHANCE.check_one("elicit", "a probability", p)), float(REAL.check_one("elicit", "a value", x)))
        for p, x in pairs
    }
    judgements = sorted(given - {(0, lower), (1, upper)})
    if faults := contradictions(judgements, lower, upper):
        raise Contradiction(faults)
    if not judgements:
        raise InputError("elicit: give at least one judgement, with a probability between 0 and 1")
    return judgements


def contradictions(judgements: Iterable[Judgement], lower: float, upper: float) -> list[str]:
    """A sentence for each judgement that the bounds rule out, and for each pair of neighbours that clash."""
    ordered = sorted(judgements)
    faults = []
    for judgement in ordered:
        if judgement.value <= lower and judgement.probability > 0:
            faults.append(f"It cannot have {judgement}, since it cannot be lower than {lower:.15g}.")
        elif judgement.value >= upper and judgement.probability < 1:
            faults.append(f"It cannot have only {judgement}, since it cannot be higher than {upper:.15g}.")
        elif judgement.probability in (0, 1):
            side = "upper" if judgement.probability else "lower"
            faults.append(f"To give it {judgement}, make that its {side} bound.")
    for first, second in itertools.pairwise(ordered):
        if second.value < first.value or (second.value == first.value and second != first):
            faults.append(f"It cannot have both {first} and {second}: a larger chance needs a larger value.")
    return faults

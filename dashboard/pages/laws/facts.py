"""What is said of a prior, in a sentence and in tables."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from dashboard.kit.cards import Table
from dashboard.kit.palette import Ink
from dashboard.kit.summaries import QuantileSummary
from dashboard.kit.words import moment, percent
from priors.arrays import Array
from priors.distribution import Moments
from priors.numerics.adaptive import Unresolved
from priors.numerics.moments import weighted_moments
from priors.scalar import Scalar

from .shading import Shading

QUANTILES = (0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99)
#: A law with less mass than this in the chosen range has left it.
LEFT = 0.001
#: A probability outside these is close to certainty, and a prior with over `PILED` of its mass there says so.
DOUBTFUL, PILED = (0.05, 0.95), 0.25
UNRESOLVED = "out of reach"


class Facts:
    """Of one law. Those of a probability are in per cent."""

    def __init__(self, summary: QuantileSummary[Scalar], shading: Shading, in_percent: bool = False) -> None:
        self.summary = summary
        self.shading = shading
        self.in_percent = in_percent
        self.law = summary.law
        self.ends = summary.interval(shading.mass, shading.shortest)
        low, high = self.ends
        #: The same interval, as the x above one value and up to another.
        self.held = (low - 1, high) if self.law.discrete else self.ends

    @cached_property
    def moments(self) -> Moments | None:
        try:
            return self.law.moments()
        except Unresolved:
            return None

    @cached_property
    def chance(self) -> float:
        """Of the chosen range."""
        return float(self.law.probability(*(self.shading.chosen or self.held)))

    @cached_property
    def cells(self) -> list[str]:
        """Mean, sd, median and interval; and the chance of the chosen range, if there is one."""
        spread = [UNRESOLVED] * 2
        if self.moments:
            mean, sd = self.moments.mean, np.sqrt(self.moments.var)
            spread = [self.spell(mean) if np.isfinite(mean) else moment(mean), self._spell_sd(sd)]
        interval = " to ".join(map(self.spell, self.ends))
        cells = [*spread, self.spell(self.summary.median), interval]
        return [*cells, percent(self.chance)] if self.shading.chosen else cells

    def spell(self, value: Array | float, digits: int = 3) -> str:
        if self.law.discrete and float(value).is_integer() and abs(value) < 1e15:
            return f"{value + 0.0:,.0f}".replace("-", "−")
        return percent(value) if self.in_percent and 0 <= value <= 1 else self.summary.spell(self.clean(value), digits)

    def clean(self, value: Array | float) -> Array | float:
        """Rounding leaves a symmetric law a mean or a median of 1e-17, where a reader expects 0."""
        return 0.0 if self.summary.lower < 0 and abs(value) < 1e-10 * self.summary.spread else value

    def range_of(self, symbol: str) -> str:
        low, high = (self.spell(end, 4) for end in self.shading.chosen or self.held)
        return f"P({low} < {symbol} ≤ {high})"

    def sentence(self, title: str, symbol: str, named: str, draws: Array | None) -> str:
        """It speaks of the chosen range only while the law is there. `named` is the quantity, in words."""
        if not self.shading.chosen or self.chance < LEFT:
            return f"This {title} {self.statement(named)}"
        opening = f"{self.range_of(symbol)} is {percent(self.chance)} under this {title}"
        if draws is None:
            return f"{opening}, and the median is {self.spell(self.summary.median)}.{self._warning()}"
        low, high = self.shading.chosen
        on_bound = low <= self.summary.lower and not self.law.discrete  # a draw may be rounded onto it
        inside = ((draws > low) | on_bound) & (draws <= high)
        return f"{opening}, and {percent(inside.mean())} of the {draws.size:,} draws fall there."

    def statement(self, named: str) -> str:
        """What follows a sentence's subject."""
        low, high = map(self.spell, self.ends)
        mass, where = self.shading.mass, f"between {low} and {high}"
        if self.law.discrete:
            mass = float(self.law.probability(*self.held))
            where = f"at {low}" if low == high else f"at {low} to {high}"
        median = self.spell(self.summary.median)
        return f"puts {named} {where} with {percent(mass)} certainty, and the median at {median}.{self._warning()}"

    def _warning(self) -> str:
        if self.in_percent:
            below, above = self.law.cdf(DOUBTFUL[0]), self.law.sf(DOUBTFUL[1])
            if below + above > PILED and min(below, above) > LEFT:
                low, high = map(percent, DOUBTFUL)
                return f" Of its weight, {percent(below + above)} lies below {low} or above {high}."
        ends = zip(self.law.support, self.law.tail_indices, strict=True)
        heaviest = min((index for end, index in ends if np.isinf(end)), default=np.inf)
        if heaviest > 2:
            return ""
        return f" Its tail is so heavy that it has no finite {'mean' if heaviest <= 1 else 'sd'}."

    def _spell_sd(self, sd: Array) -> str:
        return percent(sd) if self.in_percent and sd <= 1 else moment(sd, 3)


def summary_table(rows: Sequence[tuple[str, Facts, Ink]], symbol: str) -> Table:
    """The first row is the prior on the sliders."""
    facts = rows[0][1]
    head = ["", "mean", "sd", "median", f"{facts.shading.name} interval"]
    if facts.shading.chosen:
        head.append(facts.range_of(symbol))
    return Table("", head, [[name, *each.cells] for name, each, _ in rows], [ink for _, _, ink in rows])


def moments_table(facts: Facts, draws: Array) -> Table:
    def row(name: str, mean: Array, var: Array, *shape: Array) -> list[str]:
        centre = moment(facts.clean(mean), beside=facts.summary.resolution)
        return [name, centre, moment(var), *(moment(np.round(value, 11)) for value in shape)]

    exact = row("exact", *facts.moments) if facts.moments else ["exact", *[UNRESOLVED] * 4]
    sample = row("draws", *weighted_moments(draws, np.ones(draws.size)))
    return Table("", ["", "mean", "variance", "skewness", "ex. kurtosis"], [exact, sample])


def quantiles_table(facts: Facts, draws: Array) -> Table:
    """`draws` are sorted."""
    exact = [facts.summary.quantile[q] for q in QUANTILES]
    sample = draws[(np.array(QUANTILES) * draws.size).astype(int)]
    rows = [["exact", *map(facts.spell, exact)], ["draws", *map(facts.spell, sample)]]
    return Table("", ["quantile", *map(percent, QUANTILES)], rows)

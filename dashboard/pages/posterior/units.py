"""Effects as their readers know them: a ratio for its log, a correlation for Fisher's z, a proportion for log odds."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from scipy import special

from dashboard.kit.axes import Axis
from dashboard.kit.stops import round_step
from dashboard.kit.words import number, rounded
from priors.arrays import Array
from priors.parameters import POSITIVE, REAL, Domain
from priors.tables.studies import Studies

MOST_MARKS = 6


class Kind(NamedTuple):
    #: Empty where effects are shown as they are analysed.
    name: str
    shown: Callable[[Array], Array]
    analysed: Callable[[Array], Array]
    domain: Domain


PLAIN = Kind("", np.positive, np.positive, REAL)
RATIO = Kind("ratio", np.exp, np.log, POSITIVE)
KINDS = {
    "ZCOR": Kind("correlation", np.tanh, np.arctanh, Domain(-1 + 1e-12, 1 - 1e-12, "between -1 and 1")),
    "PLO": Kind("proportion", special.expit, special.logit, Domain(1e-30, 1 - 1e-12, "between 0 and 1")),
}


class Units:
    def __init__(self, studies: Studies) -> None:
        self.kind = RATIO if studies.log_ratio else KINDS.get(studies.measure or "", PLAIN)
        #: Words for an effect as it is shown, and as it is analysed.
        self.name = studies.meaning if self.kind in (PLAIN, RATIO) else self.kind.name
        self.analysed_name = f"log {studies.meaning}" if studies.log_ratio else studies.meaning
        self.member, self.members = (
            ("study", "studies") if studies.measure or studies.log_ratio else ("group", "groups")
        )
        self.spread = studies.spread
        # The narrowest that the pooled interval can be decides the digits, which then stay put under any prior.
        margin = 2 / np.hypot.reduce(1 / studies.se)
        self._margin = float(np.ptp(self.kind.shown(np.median(studies.y) + np.array([-margin, margin]))) / 2)
        self._margin *= 1 / 3 if self.kind is PLAIN else 2  # papers give ratios and the like fewer digits
        self._decimals = 1 - math.floor(math.log10(self._margin)) if 0 < self._margin < math.inf else math.inf

    def spell(self, y: Array | float) -> str:
        """An analysed value as it is shown. Those of one table have the same decimals, unless that would hide one."""
        value = float(self.kind.shown(y))
        if -3 <= self._decimals <= 6 and abs(value) < (1e6 if self.kind is PLAIN else 1e3):
            decimals = int(max(self._decimals, 0))
            if self.kind.domain.low < 0 or value >= 10.0**-decimals:
                return f"{round(value, decimals) + 0.0:.{decimals}f}".replace("-", "−")
        return number(value, 2, self._margin if self.kind is PLAIN else math.inf)

    def spell_interval(self, estimate: Iterable[Array | float]) -> str:
        return bracketed(map(self.spell, estimate))

    def spell_exact(self, y: float) -> str:
        """For a value that was typed."""
        return number(float(self.kind.shown(y)), 9)

    def marks(self, axis: Axis) -> tuple[tuple[float, str], ...]:
        """Round values as shown, at their places on an axis of analysed ones."""
        if self.kind is PLAIN:
            return ()
        gap = (axis.high - axis.low) / (MOST_MARKS + 1)
        marks: dict[float, str] = {}
        for value in self._round_values(axis):
            if not self.kind.domain.low <= value <= self.kind.domain.high:
                continue
            place = float(self.kind.analysed(value))
            if axis.low <= place <= axis.high and all(abs(place - other) >= gap for other in marks):
                marks[place] = number(value, 6)
        return tuple(sorted(marks.items()))

    def _round_values(self, axis: Axis) -> Iterable[float]:
        """The roundest first."""
        yield float(self.kind.shown(0.0))
        low, high = self.kind.shown(np.clip([axis.low, axis.high], -600, 600))
        if low > 0 and high > 4 * low:
            first, last = math.floor(math.log10(low)), math.ceil(math.log10(high))
            powers = sorted(range(first, last + 1), key=abs)
            yield from (10.0**power for power in powers)
            if self.kind is RATIO:
                yield from (factor * 10.0**power for factor in (5, 2) for power in powers)
                return
        step = round_step(max(high - low, 1e-12) / MOST_MARKS)
        yield from (rounded(i * step, 14) for i in range(math.ceil(low / step), math.floor(high / step) + 1))
        if self.kind is not RATIO:
            yield from (sign * (1 - 10.0**-nines) for nines in range(1, 6) for sign in (1, -1))


def bracketed(texts: Iterable[str]) -> str:
    return "{} [{}, {}]".format(*texts)

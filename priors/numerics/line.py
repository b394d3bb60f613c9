"""The map from an interval onto the whole real line, on which poles and power tails become plain exponentials."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from ..arrays import Array

#: x is evaluated within e to the ± this, which leaves room to scale it.
EDGE = 660.0
#: A position that comes back from its x within this has only been rounded.
SAME_POSITION = 1e-9
#: No two neighbouring floats lie further apart on the line, even beside a bound.
BETWEEN_FLOATS = math.log(2)


@dataclass(frozen=True)
class Line:
    """t = log(x - low) - log(high - x), without the term of an infinite end. If both are infinite, t = asinh x."""

    low: float
    high: float

    @property
    def middle(self) -> float:
        """The t that parts the two ends. A lone bound's side is all that floats reach, since x - bound may round."""
        return EDGE / 2 * (math.isinf(self.high) - math.isinf(self.low))

    def position(self, x: Array) -> Array:
        """t; infinite outside the interval."""
        if self._unbounded:
            return np.arcsinh(x)
        below, above = self._log_gaps(np.clip(x, self.low, self.high))
        return below - above

    def value(self, t: Array) -> Array:
        """x, measured from the nearer end."""
        if self._unbounded:
            return np.sinh(t)
        if self.high == math.inf:
            return self.low + np.exp(t)
        if self.low == -math.inf:
            return self.high - np.exp(-t)
        gap = np.exp(self._log_above_low(-np.abs(t)))
        return np.where(t < 0, self.low + gap, self.high - gap)

    def held_value(self, t: Array) -> Array:
        """x, kept to the floats that lie inside the interval and within the edges."""
        near, far = math.exp(-EDGE), math.exp(EDGE)
        first = max(self.low + near, math.nextafter(self.low, math.inf), -far)
        last = min(self.high - near, math.nextafter(self.high, -math.inf), far)
        return np.clip(self.value(t), first, last)

    def log_slope(self, x: Array) -> Array:
        """log dx/dt."""
        if self._unbounded:
            return np.log(np.hypot(1, x))
        width = self.high - self.low
        return sum(self._log_gaps(x)) - (math.log(width) if width < math.inf else 0)

    def log_distance(self, t: Array, centre: float = 0.0) -> Array:
        """log |x - centre|, even where x is beyond the range of floats."""
        if centre == self.low:
            return self._log_above_low(t)
        if centre == self.high:
            return Line(-self.high, -self.low)._log_above_low(-t)
        log = np.log(np.abs(self.value(t) - centre))
        return np.where(log < math.inf, log, np.abs(t) - (math.log(2) if self._unbounded else 0))

    def position_of_log(self, log_x: Array) -> Array:
        """t, from the log of a positive x."""
        x = np.clip(np.exp(log_x), self.low, self.high)
        if self.low:
            return self.position(x)
        return log_x - self._log_gaps(x)[1]

    def carried_on(self, t: Array, held: Array, log: Array, indices: tuple[Array | float, Array | float]) -> Array:
        """The log density at t, from that at the nearest position whose x is a float, by the two tail indices."""
        lower, upper = indices
        rate = np.where(t < self.middle, lower, -upper)
        # An infinite index says that nothing lies past the last float. It says nothing of the gap between two floats.
        least = np.where(np.isinf(rate), BETWEEN_FLOATS, SAME_POSITION)
        return np.where((np.abs(t - held) > least) & (log > -np.inf), log + (t - held) * rate, log)

    @property
    def _unbounded(self) -> bool:
        return self.low == -math.inf and self.high == math.inf

    def _log_above_low(self, t: Array) -> Array:
        return t if self.high == math.inf else math.log(self.high - self.low) + special.log_expit(t)

    def _log_gaps(self, x: Array) -> tuple[Array | float, Array | float]:
        below = np.log(x - self.low) if self.low > -math.inf else 0.0
        above = np.log(self.high - x) if self.high < math.inf else 0.0
        return below, above


@dataclass(frozen=True)
class PoweredLine(Line):
    """For x = y ** exponent, the line of y, turned round if need be. Its poles then stay as well resolved as y's."""

    base: Line
    exponent: float

    def position(self, x: Array) -> Array:
        return np.select([x <= self.low, x >= self.high], [-np.inf, np.inf], self.position_of_log(np.log(x)))

    def value(self, t: Array) -> Array:
        return np.exp(self.log_distance(t))

    def log_distance(self, t: Array, centre: float = 0.0) -> Array:
        log = self.exponent * self.base.log_distance(self.on_base(t))
        return np.where(log < EDGE, np.log(np.abs(np.exp(log) - centre)), log) if centre else log

    def position_of_log(self, log_x: Array) -> Array:
        return self.on_base(self.base.position_of_log(log_x / self.exponent))

    def on_base(self, t: Array) -> Array:
        """The position of y, from that of x or the other way round."""
        return t if self.exponent > 0 else -t


@dataclass(frozen=True)
class CutLine(Line):
    """The line of a law that has been given one new bound. Far from that bound it runs along the law's own line."""

    base: Line
    #: Where the bound lies on that line, and 1 if it is a lower bound or -1 if it is an upper one.
    start: float
    side: int

    def position(self, x: Array) -> Array:
        return self._from_base(self.base.position(x))

    def position_of_log(self, log_x: Array) -> Array:
        return self._from_base(self.base.position_of_log(log_x))

    def value(self, t: Array) -> Array:
        return np.clip(self.base.value(self.on_base(t)), self.low, self.high)

    def log_slope(self, x: Array) -> Array:
        return self.base.log_slope(x) + self.log_pace(self.position(x))

    def log_distance(self, t: Array, centre: float = 0.0) -> Array:
        return self.base.log_distance(self.on_base(t), centre)

    def on_base(self, t: Array) -> Array:
        """The position on the law's own line."""
        return self.start + self.side * np.logaddexp(0, self.side * t)

    def log_pace(self, t: Array) -> Array:
        """The log of the slope of `on_base`."""
        return special.log_expit(self.side * t)

    def _from_base(self, t: Array) -> Array:
        inside = np.maximum(self.side * (t - self.start), 0)
        return self.side * (inside + np.log(-np.expm1(-inside)))

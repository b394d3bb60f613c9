"""What laws, their powers and posteriors all offer."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array
from .display import Displayed
from .numerics.line import Line


class Scalar(Displayed, ABC):
    """The distribution of one real number."""

    @property
    @abstractmethod
    def support(self) -> tuple[Array | float, Array | float]:
        """The lower and upper end."""

    @abstractmethod
    def logpdf(self, x: ArrayLike) -> Array: ...

    @abstractmethod
    def cdf(self, x: ArrayLike) -> Array: ...

    @abstractmethod
    def sf(self, x: ArrayLike) -> Array: ...

    @abstractmethod
    def ppf(self, q: ArrayLike) -> Array: ...

    @abstractmethod
    def isf(self, q: ArrayLike) -> Array: ...

    def pdf(self, x: ArrayLike) -> Array:
        """The density."""
        with np.errstate(all="ignore"):
            return np.exp(self.logpdf(x))

    def probability(self, low: ArrayLike, high: ArrayLike) -> Array:
        """P(low < X ≤ high), taken from whichever tail keeps its digits."""
        below = self.cdf(low)
        return np.maximum(np.where(below < 0.5, self.cdf(high) - below, self.sf(low) - self.sf(high)), 0.0)

    @property
    def tail_indices(self) -> tuple[Array | float, Array | float]:
        """For each end, the power α at which its mass vanishes; inf if that is faster than any power.

        The mass within d of a bound goes as d^α, so α < 1 is a pole. The mass beyond a large |x| goes as |x|^-α.
        A law that does not declare them has them read off its density, as far out as floats go.
        """
        indices = []
        with np.errstate(all="ignore"):
            for end in (-np.inf, np.inf):
                far, at_far = self._held_logpdf(np.array(end))
                near, at_near = self._held_logpdf(0.9 * far)
                indices.append(np.where(at_far > -1e9, (at_near - at_far) / np.abs(far - near), np.inf)[()])
        return indices[0], indices[1]

    @property
    def line(self) -> Line:
        """The map from the support onto the real line."""
        return Line(*map(float, self.support))

    def unconstrained_logpdf(self, t: Array) -> Array:
        """The log density of `line.position(X)`, at any real t.

        Close to an end, x runs out of floats long before t does. The tail index carries on from the nearest one.
        """
        held, log = self._held_logpdf(t)
        if not (lost := np.abs(t - held) > 1e-9).any():
            return log
        lower, upper = self.tail_indices
        onwards = (t - held) * np.where(t < self.line.middle, lower, -upper)
        return np.where(lost & (log > -np.inf), log + onwards, log)

    def _held_logpdf(self, t: Array) -> tuple[Array, Array]:
        """The t nearest to this one whose x is a float, and the log density there."""
        line = self.line
        x = line.held_value(t)
        return line.position(x), self.logpdf(x) + line.log_slope(x)

"""What laws, their powers, mixtures and posteriors all offer."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from .arrays import Array
from .distribution import RandomVariable
from .numerics.line import SAME_POSITION, Line
from .numerics.protocol import mass_between, shape_of
from .numerics.shortest import NO_MARKS, shortest_interval, shortest_run
from .parameters import Domain
from .supports import Support

MASS = Domain(0.0, 1.0, "between 0 and 1")
POSITIVE_MASS = Domain(1e-300, 1.0, "above 0 and at most 1")
LANDMARK_LEVELS = special.expit(np.array([-25, -9, -2.5, 0, 2.5, 9, 25]))


class Scalar(RandomVariable):
    """The distribution of one real number."""

    #: Whether it lives on the integers, so that `pdf` gives probabilities.
    discrete: ClassVar[bool] = False

    @property
    @abstractmethod
    def support(self) -> Support:
        """Where it lives. It unpacks as the lower and the upper end."""

    @abstractmethod
    def cdf(self, x: ArrayLike) -> Array: ...

    @abstractmethod
    def sf(self, x: ArrayLike) -> Array: ...

    @abstractmethod
    def ppf(self, q: ArrayLike) -> Array: ...

    @abstractmethod
    def isf(self, q: ArrayLike) -> Array: ...

    def probability(self, low: ArrayLike, high: ArrayLike) -> Array:
        """P(low < X ≤ high), taken from whichever tail keeps its digits."""
        return np.maximum(mass_between(self, low, high), 0.0)

    def median(self) -> Array:
        """`ppf(0.5)`."""
        return self.ppf(0.5)

    def interval(self, mass: ArrayLike = 0.95) -> tuple[Array, Array]:
        """The ends of the interval that holds `mass` and leaves equal tails."""
        tail = (1 - MASS.check("interval", "mass", mass)) / 2
        return self.ppf(tail), self.isf(tail)

    def hdi(self, mass: float = 0.95) -> tuple[Array, Array]:
        """The ends of the shortest interval that holds `mass`; for a discrete law, at least `mass`, ends included.

        It is always one interval, even about two modes. So under a U-shaped density it reaches to one bound.
        """
        mass = float(POSITIVE_MASS.check_one("hdi", "mass", mass))
        if mass == 1:
            return self.interval(1)
        search = shortest_run if self.discrete else shortest_interval
        with np.errstate(all="ignore"):
            return search(self, mass, NO_MARKS if shape_of(self) else self.landmarks())

    def elements(self) -> list["Scalar"]:
        """A law for each element of its array parameters, in flat order."""
        return [self]

    def raised(self, exponent: float) -> "Scalar | None":
        """The law of X ** exponent, if it is of this family."""
        return None

    def truncated(self, lower: Array, upper: Array) -> "Scalar | None":
        """The law given lower ≤ X ≤ upper, if a family has it. The bounds lie within the support."""
        return None

    def landmarks(self) -> Array:
        """Ascending values, with no peak or jump of the density hidden between them. Integrals start from these."""
        return self.ppf(LANDMARK_LEVELS)

    @property
    def gig_parameters(self) -> tuple[Array | float, Array | float, Array | float] | None:
        """p, a and b, if it is a member of the GIG family."""
        return None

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
        if not (np.abs(t - held) > SAME_POSITION).any():
            return log
        return self.line.carried_on(t, held, log, self.tail_indices)

    def _held_logpdf(self, t: Array) -> tuple[Array, Array]:
        """The t nearest to this one whose x is a float, and the log density there."""
        line = self.line
        x = line.held_value(t)
        return line.position(x), self.logpdf(x) + line.log_slope(x)

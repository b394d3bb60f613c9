"""A count of events in an exposure."""

from __future__ import annotations

import math
from contextlib import suppress

import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import ArrayLike
from scipy import special

from ...arrays import Array
from ...errors import InputError
from ...law import Law
from ...laws.gamma import Gamma
from ...laws.gig import GIG
from ...laws.negative_binomial import NegativeBinomial
from ...laws.poisson import RATE, Poisson
from ...numerics.line import Line
from ...parameters import Domain
from ...scalar import Scalar
from ...supports import COUNTS, HALF_LINE, Support
from .counts import COUNT, log_poisson
from .model import Data, Model

EXPOSURE = Domain(0.0, 1e100, "from 0 to 1e100")
#: The logs of the shapes among which a Gamma is matched to a prior's quartiles. Its own are floats in between.
LOG_SHAPES = -6.0, 60.0


class Exposure(Model):
    """y ~ Poisson(size × θ)."""

    keyword = "poisson"
    pair = "(count, exposure)"
    subject = "a rate"
    space = HALF_LINE
    advice = 'Use Truncated(prior, 0, inf), or Transformed(prior, "exp") if it is a prior on the log rate'

    @classmethod
    def checked(cls, owner: str, size: ArrayLike) -> Exposure:
        return cls(float(EXPOSURE.check_one(owner, "exposure", size)))

    def checked_values(self, owner: str, y: ArrayLike) -> Array:
        y = COUNT.check(owner, "count", y)
        if not self.size and np.any(y):
            raise InputError(f"{owner}: there cannot be events in an exposure of 0")
        return y

    @property
    def outcomes(self) -> Support:
        return COUNTS

    @property
    def variance(self) -> Polynomial:
        return Polynomial([0, self.size])

    def score(self, theta: Array | float) -> Array:
        return 2 * np.sqrt(self.size * theta)

    def from_score(self, z: Array) -> Array:
        return np.maximum(z, 0) ** 2 / (4 * self.size)

    def log_likelihood(self, y: Array | float, line: Line, t: Array) -> Array:
        return log_poisson(y, math.log(self.size) + line.log_distance(t))

    def tail(self, y: Array, line: Line, t: Array, upper: bool) -> Array:
        """There are more than y events if event y + 1 comes in time."""
        arrival = Gamma(y + 1, self.size)
        return (arrival.cdf if upper else arrival.sf)(line.value(t))

    def draw(self, theta: Array, rng: np.random.Generator) -> Array:
        mean = self.size * theta
        held = np.clip(mean, RATE.low, RATE.high)
        # Beyond the rates that `Poisson` takes, floats miss whole numbers, and its noise is Normal.
        scores = (Poisson(held).rvs(rng=rng) - held) / np.sqrt(held)
        return np.round(np.maximum(mean, held) + scores * np.sqrt(np.clip(mean, held, 1e300)))

    def decay(self, y: float, line: Line) -> tuple[float, float]:
        return y if line.low == 0 else 0, math.inf if line.high == math.inf else 0

    def likelihood(self, y: float) -> Law:
        return Gamma(y + 1, self.size)

    def pooled(self, y: float, other: Data) -> Data:
        return Data(Exposure(self.size + other.model.size), y + other.y)

    def conjugate(self, prior: Scalar, y: Array | float) -> Law | None:
        if gamma := _as_gamma(prior):
            return Gamma(gamma.shape + y, gamma.rate + self.size)
        if prior.gig_parameters is None:
            return None
        p, a, b = prior.gig_parameters
        return GIG(p + y, a + 2 * self.size, b)

    def named_predictive(self, prior: Scalar) -> Scalar | None:
        gamma = _as_gamma(prior)
        with suppress(InputError):  # at a mean beyond those that the family takes
            return NegativeBinomial(gamma.shape / gamma.rate * self.size, gamma.shape) if gamma else None
        return None

    def worth(self, prior: Scalar) -> float:
        """The rate of the Gamma with the same quartiles. A prior on a rate need have no variance to match."""
        from scipy.optimize import brentq  # slow to import

        if gamma := _as_gamma(prior):
            return float(gamma.rate)
        first, third = prior.ppf([0.25, 0.75])

        def quartiles(log_shape: float) -> Array:
            return special.gammaincinv(math.exp(log_shape), [0.25, 0.75])

        def excess(log_shape: float) -> float:
            low, high = quartiles(log_shape)
            return float(low / high - first / third)

        least, most = LOG_SHAPES
        if excess(least) < 0 < excess(most):
            return float(np.ptp(quartiles(brentq(excess, least, most))) / (third - first))
        mean, var, *_ = prior.moments()  # floats cannot tell its quartiles apart, or cannot hold them
        return float(mean / var) if var < math.inf else 0.0


def _as_gamma(prior: Scalar) -> Gamma | None:
    match prior.gig_parameters:
        case (p, a, b) if b == 0:
            return Gamma(p, a / 2)
    return None

"""An estimate with a known standard error."""

from __future__ import annotations

import math

import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import ArrayLike
from scipy import special

from ...arrays import Array
from ...law import Law
from ...laws.half_normal import HalfNormal
from ...laws.normal import Normal
from ...laws.truncated_normal import TruncatedNormal
from ...laws.uniform import Uniform
from ...numerics.line import Line
from ...numerics.special import LOG_ROOT_2PI
from ...parameters import Domain
from ...scalar import Scalar
from ...supports import REAL_LINE, Support
from .model import Data, Model

ESTIMATE = Domain(-1e100, 1e100, "a number between -1e100 and 1e100")
STANDARD_ERROR = Domain(1e-100, 1e100, "positive, from 1e-100 to 1e100")
#: The distance between a Normal's quartiles, in standard deviations.
QUARTILE_GAP = 2 * special.ndtri(0.75)


class Measurement(Model):
    """y ~ Normal(θ, size)."""

    keyword = "normal"
    pair = "(estimate, se)"
    subject = "what is estimated"
    space = REAL_LINE

    @classmethod
    def checked(cls, owner: str, size: ArrayLike) -> Measurement:
        return cls(float(STANDARD_ERROR.check_one(owner, "se", size)))

    def checked_values(self, owner: str, y: ArrayLike) -> Array:
        return ESTIMATE.check(owner, "estimate", y)

    @property
    def outcomes(self) -> Support:
        return REAL_LINE

    @property
    def unit(self) -> float:
        return 1.0

    @property
    def log_ceiling(self) -> float:
        return -math.log(self.size) - LOG_ROOT_2PI

    @property
    def variance(self) -> Polynomial:
        return Polynomial([self.size**2])

    def score(self, theta: Array | float) -> Array:
        return np.divide(theta, self.size)

    def from_score(self, z: Array) -> Array:
        return z * self.size

    def log_likelihood(self, y: Array | float, line: Line, t: Array) -> Array:
        return self.log_ceiling - 0.5 * ((y - line.value(t)) / self.size) ** 2

    def tail(self, y: Array, line: Line, t: Array, upper: bool) -> Array:
        z = (y - line.value(t)) / self.size
        return special.ndtr(-z if upper else z)

    def draw(self, theta: Array, rng: np.random.Generator) -> Array:
        return theta + self.size * rng.standard_normal(theta.shape)

    def decay(self, y: float, line: Line) -> tuple[float, float]:
        return math.inf if line.low == -math.inf else 0, math.inf if line.high == math.inf else 0

    def likelihood(self, y: float) -> Law:
        return Normal(y, self.size)

    def pooled(self, y: float, other: Data) -> Data:
        mean, se = self._product(y, other.y, other.model.size)
        return Data(Measurement(float(se)), float(mean))

    def conjugate(self, prior: Scalar, y: Array | float) -> Law | None:
        match prior:
            case Normal():
                return Normal(*self._product(y, prior.mu, prior.sigma))
            case TruncatedNormal():
                return TruncatedNormal(*self._product(y, prior.mu, prior.sigma), *prior.support)
            case HalfNormal():
                return TruncatedNormal(*self._product(y, 0.0, prior.sigma), *prior.support)
            case Uniform():
                return TruncatedNormal(y, self.size, *prior.support)
        return None

    def named_predictive(self, prior: Scalar) -> Scalar | None:
        return Normal(prior.mu, np.hypot(prior.sigma, self.size)) if isinstance(prior, Normal) else None

    def worth(self, prior: Scalar) -> float:
        """(se / sd)², for the Normal with the same gap between its quartiles. A heavy tail has no variance to match."""
        sd = prior.sigma if isinstance(prior, Normal) else np.ptp(prior.ppf([0.25, 0.75])) / QUARTILE_GAP
        return float((self.size / sd) ** 2) if sd < math.inf else 0.0

    def _product(self, y: Array | float, mean: Array | float, sd: Array | float) -> tuple[Array, Array]:
        """The mean and the sd of this likelihood times a Normal density. No precision is formed, so none overflows."""
        both = np.hypot(self.size, sd)
        return y * (sd / both) ** 2 + mean * (self.size / both) ** 2, self.size * (sd / both)

"""Successes in a number of trials."""

from __future__ import annotations

import math

import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import ArrayLike

from ...arrays import Array
from ...errors import InputError
from ...law import Law
from ...laws.beta import Beta
from ...laws.beta_binomial import BetaBinomial
from ...laws.binomial import Binomial
from ...laws.uniform import Uniform
from ...numerics.line import Line
from ...scalar import Scalar
from ...supports import UNIT_INTERVAL, Integers, Support
from .counts import COUNT, log_poisson
from .model import Data, Model


class Trials(Model):
    """y ~ Binomial(size, θ)."""

    keyword = "binomial"
    pair = "(successes, trials)"
    subject = "a proportion"
    space = UNIT_INTERVAL
    advice = 'Use Truncated(prior, 0, 1), or Transformed(prior, "logistic") if it is a prior on the log odds'

    @classmethod
    def checked(cls, owner: str, size: ArrayLike) -> Trials:
        return cls(float(COUNT.check_one(owner, "trials", size)))

    def checked_values(self, owner: str, y: ArrayLike) -> Array:
        y = COUNT.check(owner, "successes", y)
        if np.any(y > self.size):
            raise InputError(f"{owner}: there cannot be {np.max(y):.0f} successes in {self.size:.0f} trials")
        return y

    @property
    def outcomes(self) -> Support:
        return Integers(0.0, self.size)

    @property
    def variance(self) -> Polynomial:
        return Polynomial([0, self.size, -self.size])

    def score(self, theta: Array | float) -> Array:
        return 2 * math.sqrt(self.size) * np.arcsin(np.sqrt(theta))

    def from_score(self, z: Array) -> Array:
        return np.sin(np.clip(z / (2 * math.sqrt(self.size)), 0, math.pi / 2)) ** 2

    def log_likelihood(self, y: Array | float, line: Line, t: Array) -> Array:
        """Successes and failures are two Poisson counts, given their sum."""
        n = self.size
        log_n = math.log(n)
        successes = log_poisson(y, log_n + line.log_distance(t))
        failures = log_poisson(n - y, log_n + line.log_distance(t, 1.0))
        return successes + failures - log_poisson(n, log_n)

    def tail(self, y: Array, line: Line, t: Array, upper: bool) -> Array:
        """There are more than y successes if θ exceeds the next of the trials' uniform draws, which is Beta."""
        p = line.value(t)
        rare = p < 0.5  # elsewhere 1 - θ has the digits
        from_below, from_above = Beta(y + 1, self.size - y), Beta(self.size - y, y + 1)
        out = np.empty((y.size, t.size))
        out[:, rare] = (from_below.cdf if upper else from_below.sf)(p[rare])
        out[:, ~rare] = (from_above.sf if upper else from_above.cdf)(np.exp(line.log_distance(t[~rare], 1.0)))
        return out

    def draw(self, theta: Array, rng: np.random.Generator) -> Array:
        return Binomial(self.size, theta).rvs(rng=rng)

    def decay(self, y: float, line: Line) -> tuple[float, float]:
        return y if line.low == 0 else 0, self.size - y if line.high == 1 else 0

    def likelihood(self, y: float) -> Law:
        return Beta(y + 1, self.size - y + 1)

    def pooled(self, y: float, other: Data) -> Data:
        return Data(Trials(self.size + other.model.size), y + other.y)

    def conjugate(self, prior: Scalar, y: Array | float) -> Law | None:
        beta = _as_beta(prior)
        return Beta(beta.a + y, beta.b + (self.size - y)) if beta else None

    def named_predictive(self, prior: Scalar) -> Scalar | None:
        beta = _as_beta(prior)
        return BetaBinomial(self.size, beta.a, beta.b) if beta else None

    def worth(self, prior: Scalar) -> float:
        """a + b, for the Beta with the same mean and variance."""
        if beta := _as_beta(prior):
            return float(beta.a + beta.b)
        mean, var, *_ = prior.moments()
        return max(float(mean * (1 - mean) / var) - 1, 0.0)


def _as_beta(prior: Scalar) -> Beta | None:
    return prior if isinstance(prior, Beta) else Beta(1, 1) if prior == Uniform(0, 1) else None

"""The data, and what they say given τ. θ and μ integrate out in closed form."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, blocks
from ..errors import InputError
from ..numerics.piecewise import Piecewise, panel_nodes
from ..parameters import Domain
from ..scalar import Scalar
from .scale_posterior import ScalePosterior

#: Squares and their reciprocals have to stay within the range of floats.
ESTIMATE = Domain(-1e60, 1e60, "a number between -1e60 and 1e60")
STANDARD_ERROR = Domain(1e-60, 1e60, "positive, from 1e-60 to 1e60")
OWNER = "scale_posterior"


class Groups:
    """Estimates with their standard errors. Keep one to try many priors on the same data.

    μ ~ N(0, mu_sd²), which is flat by default.
    """

    def __init__(self, y: ArrayLike, se: ArrayLike, mu_sd: float = math.inf) -> None:
        self.y = ESTIMATE.check(OWNER, "y", y)
        self.se = STANDARD_ERROR.check(OWNER, "se", se)
        if self.y.ndim != 1 or self.y.size < 2 or self.se.shape not in ((), self.y.shape):
            raise InputError(
                f"{OWNER}: y and se must be lists of one length, at least 2; "
                f"got shapes {self.y.shape} and {self.se.shape}"
            )
        self.se = np.broadcast_to(self.se, self.y.shape)
        flat = np.array_equal(mu_sd, math.inf)
        self.mu_sd = math.inf if flat else float(STANDARD_ERROR.check_one(OWNER, "mu_sd", mu_sd))
        #: The likelihood falls as τ to the minus this.
        self.decay = self.y.size - flat
        self.centre = float(np.median(self.y))

        # Below `low` the log likelihood is constant to 1e-12, and above `high` a straight line in log τ.
        reach = np.ptp(self.y) if flat else np.abs(self.y).max()
        self.low = math.log(1e-6 / np.hypot.reduce((1 + reach / self.se) / self.se))
        self.high = math.log(1e6 * self.y.size**0.5 * max(reach, self.se.max(), 0 if flat else mu_sd))
        edges = np.linspace(self.low, self.high, math.ceil(self.high - self.low) + 1)
        nodes = panel_nodes(edges[:-1], edges[1:])
        sums = np.concatenate(
            [self._sums(np.exp(nodes.flat[part])) for part in blocks(nodes.size, 1 + 2**16 // self.y.size)], 1
        )
        self._log_likelihood, self._mu_mean, self._mu_log_var = (
            Piecewise(edges, row.reshape(nodes.shape)) for row in sums
        )

    def posterior(self, prior: Scalar | None) -> ScalePosterior:
        """The posterior of τ. None stands for the uniform prior on (0, ∞)."""
        return ScalePosterior(self, prior)

    def log_likelihood(self, log_tau: Array) -> Array:
        """log p(y | τ), up to a constant."""
        return self._log_likelihood(log_tau) - self.decay * np.maximum(log_tau - self.high, 0)

    def mu_given(self, log_tau: Array) -> tuple[Array, Array]:
        """Columns of the mean and the standard deviation of μ given τ."""
        growth = np.maximum(log_tau - self.high, 0) * (self.mu_sd == math.inf)
        return self.centre + self._mu_mean(log_tau)[:, None], np.exp(self._mu_log_var(log_tau) / 2 + growth)[:, None]

    def effects_given(self, log_tau: Array, groups: Array | slice) -> tuple[Array, Array]:
        """The mean and the standard deviation of θ_j given τ: a row for each τ, a column for each group."""
        log_tau = np.minimum(log_tau, self.high)  # beyond which nothing is pooled
        mu, mu_sd = self.mu_given(log_tau)
        tau2 = np.exp(2 * log_tau)[:, None]
        se2 = self.se[groups] ** 2
        pooled = se2 / (se2 + tau2)
        return self.y[groups] + pooled * (mu - self.y[groups]), np.sqrt(pooled * (tau2 + pooled * mu_sd**2))

    def _sums(self, tau: Array) -> Array:
        """At each τ: the log likelihood, E μ less `centre`, and log var μ. Only here is the cost per group."""
        weights = 1 / np.add.outer(tau**2, self.se**2)
        y = self.y - self.centre
        precision = weights.sum(1) + self.mu_sd**-2
        mu = (weights @ y - self.centre * self.mu_sd**-2) / precision
        misfit = (weights * (y - mu[:, None]) ** 2).sum(1) + ((mu + self.centre) / self.mu_sd) ** 2
        return np.array([(np.log(weights).sum(1) - np.log(precision) - misfit) / 2, mu, -np.log(precision)])


def scale_posterior(y: ArrayLike, se: ArrayLike, prior: Scalar | None, mu_sd: float = math.inf) -> ScalePosterior:
    """The exact posterior of τ in y_j ~ N(θ_j, se_j²), θ_j ~ N(μ, τ²), μ ~ N(0, mu_sd²).

    `prior` is a law for τ, `Power(law, 0.5)` for a law on τ², or None for the uniform prior on (0, ∞).
    Raises `ImproperPosterior`, a ValueError, if the posterior cannot be normalised.
    """
    return Groups(y, se, mu_sd).posterior(prior)

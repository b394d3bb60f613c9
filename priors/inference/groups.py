"""The data, and what they say given τ. θ and μ integrate out in closed form."""

from __future__ import annotations

import math
from collections.abc import Callable
from copy import copy
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, blocks, floats
from ..errors import InputError
from ..numerics.piecewise import Piecewise, panel_nodes
from ..parameters import Domain
from ..scalar import Scalar
from .scale_posterior import ScalePosterior
from .tau_rules import log_hypot

#: Squares and their reciprocals have to stay within the range of floats.
ESTIMATE = Domain(-1e60, 1e60, "a number between -1e60 and 1e60")
STANDARD_ERROR = Domain(1e-60, 1e60, "positive, from 1e-60 to 1e60")
OWNER = "scale_posterior"


class Groups:
    """Estimates with their standard errors. Keep one to try many priors on the same data.

    μ ~ N(mu_mean, mu_sd²), which is flat by default.
    """

    def __init__(self, y: ArrayLike, se: ArrayLike, mu_sd: float = math.inf, mu_mean: float = 0.0) -> None:
        self.y = ESTIMATE.check(OWNER, "y", y)
        self.se = STANDARD_ERROR.check(OWNER, "se", se)
        if self.y.ndim != 1 or self.y.size < 2 or self.se.shape not in ((), self.y.shape):
            raise InputError(
                f"{OWNER}: y and se must be lists of one length, at least 2; "
                f"got shapes {self.y.shape} and {self.se.shape}"
            )
        self.se = np.broadcast_to(self.se, self.y.shape)
        self.centre = float(np.median(self.y))
        self.mu_sd = math.inf
        self.mu_mean = 0.0
        self._tabulate(self._sums, np.ptp(self.y), self.se)
        self._flat = copy(self)
        self._set_mu_prior(mu_sd, mu_mean)

    def with_mu_prior(self, mu_sd: float, mu_mean: float = 0.0) -> Groups:
        """The same data under another prior on μ, without going through them again."""
        groups = copy(self._flat)
        groups._flat = self._flat
        groups._set_mu_prior(mu_sd, mu_mean)
        return groups

    def posterior(self, prior: Scalar | None) -> ScalePosterior:
        """The posterior of τ. None stands for the uniform prior on (0, ∞)."""
        return ScalePosterior(self, prior)

    @property
    def decay(self) -> int:
        """The likelihood falls as τ to the minus this."""
        return self.y.size - 1 if self.mu_sd == math.inf else self.y.size

    @cached_property
    def typical_se(self) -> float:
        """The s in I² = τ² / (τ² + s²), from equation 9 of Higgins and Thompson (2002)."""
        weights = np.sort((self.se.min() / self.se) ** 2)
        # The sum over pairs is (Σw)² - Σw², without the cancellation when one weight dwarfs the rest.
        pairs = 2 * weights[1:] @ weights.cumsum()[:-1]
        return float(self.se.min() * np.sqrt((weights.size - 1) * weights.sum() / pairs))

    def i_squared(self, tau: ArrayLike) -> Array:
        """The share of a typical estimate's variance that lies between the groups."""
        with np.errstate(all="ignore"):
            return 1 / (1 + (self.typical_se / floats(tau)) ** 2)

    def log_likelihood(self, log_tau: Array) -> Array:
        """log p(y | τ), up to a constant."""
        return self._log_likelihood(log_tau) - self.decay * np.maximum(log_tau - self.high, 0)

    def mu_given(self, log_tau: Array) -> tuple[Array, Array]:
        """The mean of μ given τ, and the log of its standard deviation."""
        offset, log_sd = self._mu_offset_given(log_tau)
        return self.centre + offset, log_sd

    def prediction_given(self, log_tau: Array) -> tuple[Array, Array]:
        """The same for the effect in a new group."""
        mean, log_sd = self.mu_given(log_tau)
        return mean, log_hypot(log_sd, log_tau)

    def effects_given(self, log_tau: Array, groups: Array | int) -> tuple[Array, Array]:
        """The same for θ_j: a row for each of the `groups`, a column for each τ."""
        log_tau = np.minimum(log_tau, self.high)  # beyond which nothing is pooled
        mu, log_sd = self.mu_given(log_tau)
        tau2 = np.exp(2 * log_tau)
        y = self.y[groups, None]
        se2 = self.se[groups, None] ** 2
        pooled = se2 / (se2 + tau2)
        return y + pooled * (mu - y), (np.log(pooled) + np.log(tau2 + pooled * np.exp(2 * log_sd))) / 2

    def _mu_offset_given(self, log_tau: Array) -> tuple[Array, Array]:
        log_sd = self._mu_log_sd(log_tau)
        if self.mu_sd == math.inf:
            log_sd = log_sd + np.maximum(log_tau - self.high, 0)
        return self._mu_offset(log_tau), log_sd

    def _set_mu_prior(self, mu_sd: float, mu_mean: float) -> None:
        self.mu_mean = float(ESTIMATE.check_one(OWNER, "mu_mean", mu_mean))
        if not np.array_equal(mu_sd, math.inf):
            self.mu_sd = float(STANDARD_ERROR.check_one(OWNER, "mu_sd", mu_sd))
            self._tabulate(self._with_prior, np.ptp(np.append(self.y, self.mu_mean)), np.append(self.se, self.mu_sd))

    def _tabulate(self, at: Callable[[Array], Array], reach: float, errors: Array) -> None:
        """`at(log τ)` gives rows of the log likelihood, E μ less `centre`, and log sd μ."""
        # Below `low` the log likelihood is constant to 1e-12, and above `high` a straight line in log τ.
        self.low = math.log(1e-6 / np.hypot.reduce((1 + reach / errors) / errors))
        self.high = math.log(1e6 * self.y.size**0.5 * max(reach, errors.max()))
        edges = np.linspace(self.low, self.high, math.ceil(self.high - self.low) + 1)
        nodes = panel_nodes(edges[:-1], edges[1:])
        self._log_likelihood, self._mu_offset, self._mu_log_sd = (
            Piecewise(edges, row.reshape(nodes.shape)) for row in at(nodes.ravel())
        )

    def _sums(self, log_tau: Array) -> Array:
        """Under a flat prior on μ. Only here is the cost per group."""
        y = self.y - self.centre
        out = np.empty((3, log_tau.size))
        for part in blocks(log_tau.size, 1 + 2**16 // y.size):
            weights = 1 / np.add.outer(np.exp(2 * log_tau[part]), self.se**2)
            precision = weights.sum(1)
            mu = weights @ y / precision
            misfit = (weights * (y - mu[:, None]) ** 2).sum(1)
            out[:, part] = (np.log(weights).sum(1) - np.log(precision) - misfit) / 2, mu, -np.log(precision) / 2
        return out

    def _with_prior(self, log_tau: Array) -> Array:
        """The prior on μ is one more estimate of it, beside that of all the groups."""
        offset, log_sd = self._flat._mu_offset_given(log_tau)
        prior_offset = self.mu_mean - self.centre
        variance = np.exp(2 * log_sd)
        total = variance + self.mu_sd**2
        return np.array(
            [
                self._flat.log_likelihood(log_tau) - (np.log(total) + (offset - prior_offset) ** 2 / total) / 2,
                self.mu_sd**2 / total * offset + variance / total * prior_offset,
                log_sd + math.log(self.mu_sd) - np.log(total) / 2,
            ]
        )


def scale_posterior(
    y: ArrayLike, se: ArrayLike, prior: Scalar | None, mu_sd: float = math.inf, mu_mean: float = 0.0
) -> ScalePosterior:
    """The exact posterior of τ in y_j ~ N(θ_j, se_j²), θ_j ~ N(μ, τ²), μ ~ N(mu_mean, mu_sd²).

    `prior` is a law for τ, `Power(law, 0.5)` for a law on τ², or None for the uniform prior on (0, ∞).
    Raises `ImproperPosterior`, a ValueError, if the posterior cannot be normalised.
    """
    return Groups(y, se, mu_sd, mu_mean).posterior(prior)

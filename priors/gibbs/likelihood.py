"""One form for the logistic, probit and negative binomial likelihoods.

Each is a sum of terms w log F(t) + k t, where t is linear in the coefficients and F is a CDF. As t falls, F^w
goes from 1 to 0, so every term is a wall: a soft one if the posterior of t is narrow, and a hard one if it is wide.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import special

from ..arrays import Array
from ..numerics.special import LOG_ROOT_2PI

LIGHT = 1e5  # the weight up to which F's own rounding error is too small to matter
FACTORS = 32  # of unit weight, multiplied together before one log is taken
UNDERFLOW = 1e-300


@dataclass(frozen=True, eq=False)
class Likelihood(ABC):
    """t = design γ + offset, with a weight w and a tilt k for each term. Terms run along the last axis of t."""

    design: Array
    offset: Array
    weight: Array
    tilt: Array

    @staticmethod
    @abstractmethod
    def log_cdf(t: Array) -> Array:
        """log F(t)."""

    @staticmethod
    @abstractmethod
    def quantile(log_cdf: Array) -> Array:
        """The inverse of `log_cdf`."""

    @staticmethod
    @abstractmethod
    def hazard(t: Array) -> Array:
        """The slope of log F."""

    @staticmethod
    @abstractmethod
    def curvature(t: Array) -> Array:
        """Minus the second derivative of log F."""

    @staticmethod
    @abstractmethod
    def _cdf_and_hazard(t: Array) -> tuple[Array, Array]:
        """Quick formulas that share their work, but may underflow."""

    def arguments(self, gamma: Array) -> Array:
        """t, for each row of coefficients."""
        t = gamma @ self.design.T
        t += self.offset
        return t

    def total(self, gamma: Array) -> Array:
        """The log likelihood, up to a constant."""
        t = self.arguments(gamma)
        return self.log_cdf(t) @ self.weight + t @ self.tilt

    def walls(self, gamma: Array) -> tuple[Array, Array]:
        """Σ w log F(t), and its gradient. A sampler spends its time here."""
        t = self.arguments(gamma)
        if self._light:
            cdf, hazard = self._cdf_and_hazard(t)
            starts, weight = self._runs
            products = cdf if starts is None else np.multiply.reduceat(cdf, starts, axis=-1)
            if products.min() > UNDERFLOW:
                return np.log(products) @ weight, hazard @ self._weighted_design
        return self.log_cdf(t) @ self.weight, self.hazard(t) @ self._weighted_design

    def only(self, terms: Array | slice) -> Self:
        design = np.asfortranarray(self.design[terms])  # by column, it is quicker to multiply
        return type(self)(design, self.offset[terms], self.weight[terms], self.tilt[terms])

    def shifted(self, centre: Array, spread: Array) -> Self:
        """The same as a function of z, where γ = centre + spread z."""
        return replace(self, design=self.design @ spread, offset=self.arguments(centre))

    @cached_property
    def _light(self) -> bool:
        return bool(self.weight.max() <= LIGHT)

    @cached_property
    def _runs(self) -> tuple[Array | None, Array]:
        """Where each run of terms that share a log starts, if any do, and the weight of each log."""
        if np.any(self.weight != 1):
            return None, self.weight
        starts = np.arange(0, self.weight.size, FACTORS)
        return starts, np.ones(starts.size)

    @cached_property
    def _weighted_design(self) -> Array:
        return self.design * self.weight[:, None] if self._runs[0] is None else self.design


class LogisticLikelihood(Likelihood):
    @classmethod
    def of(cls, design: Array, offset: Array | float, successes: Array, failures: Array) -> Self:
        """A term for each row, since log F(-t) = log F(t) - t. Its sign makes the tilt the smaller count."""
        sign = np.where(successes >= failures, 1.0, -1.0)
        return cls(design * sign[:, None], offset * sign, successes + failures, -np.minimum(successes, failures))

    @staticmethod
    def log_cdf(t: Array) -> Array:
        return special.log_expit(t)

    @staticmethod
    def quantile(log_cdf: Array) -> Array:
        return log_cdf - np.log(-np.expm1(log_cdf))

    @staticmethod
    def hazard(t: Array) -> Array:
        return special.expit(-t)

    @staticmethod
    def curvature(t: Array) -> Array:
        return special.expit(-t) * special.expit(t)

    @staticmethod
    def _cdf_and_hazard(t: Array) -> tuple[Array, Array]:
        odds = np.exp(-t)
        cdf = 1 / (1 + odds)
        return cdf, np.multiply(odds, cdf, out=odds)


class ProbitLikelihood(Likelihood):
    @classmethod
    def of(cls, design: Array, successes: Array, failures: Array) -> Self:
        """A term for a row's successes, and one for its failures."""
        weight = np.concatenate([successes, failures])
        zeros = np.zeros(weight.size)
        return cls(np.vstack([design, -design]), zeros, weight, zeros).only(weight > 0)

    @staticmethod
    def log_cdf(t: Array) -> Array:
        return special.log_ndtr(t)

    @staticmethod
    def quantile(log_cdf: Array) -> Array:
        return special.ndtri_exp(log_cdf)

    @staticmethod
    def hazard(t: Array) -> Array:
        return np.sqrt(2 / np.pi) / special.erfcx(-t / np.sqrt(2))

    @staticmethod
    def curvature(t: Array) -> Array:
        hazard = ProbitLikelihood.hazard(t)
        return np.where(t > -1e3, hazard * (hazard + t), 1.0)  # the sum cancels as it nears that limit

    @staticmethod
    def _cdf_and_hazard(t: Array) -> tuple[Array, Array]:
        cdf = special.ndtr(t)
        return cdf, np.exp(-0.5 * t * t - LOG_ROOT_2PI) / cdf

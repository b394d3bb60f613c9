"""The Bayesian LASSO of Park and Casella (2008): β_j ~ N(0, σ² v_j), with v_j ~ Exponential(λ²/2).

Given β, each 1 / v_j is InverseGaussian(λσ / |β_j|, λ²). Given v, β is Gaussian, as in ridge regression.
"""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array
from ..errors import InputError
from ..laws.inverse_gamma import InverseGamma
from ..laws.inverse_gaussian import InverseGaussian
from .data import SCALE, design, one_or_each
from .gaussian import Basis, GaussianUpdate, draw_gaussian
from .lines import AugmentationWithLines
from .model import Model
from .sampler import Sampler, State, Step


class Lasso(Model):
    latent = "1/v"

    def __init__(self, X: ArrayLike, y: ArrayLike, lam: ArrayLike = 1, sigma: float | None = None) -> None:
        self.X, self.y = design("lasso", X, y)
        self.lam = one_or_each("lasso", "lam", lam, SCALE, self.X.shape[1])
        self.sigma = None if sigma is None else SCALE.check_one("lasso", "sigma", sigma)
        if sigma is None and not self.y.any():
            raise InputError("lasso: y is all zeros, which leaves σ with an improper posterior; give sigma")
        self.basis = Basis(self.X, np.sqrt(2) / self.lam)
        self.update = GaussianUpdate(self.basis.data_precision, self.basis.to_beta)
        # The design's columns are orthogonal, so the residual sum splits into these and costs nothing per row.
        self._shift = self.y @ self.basis.design
        weight = self.basis.data_precision
        self.least_squares = np.divide(self._shift, weight, out=np.zeros(weight.size), where=weight > 0)
        self._least = np.sum((self.y - self.basis.design @ self.least_squares) ** 2)

    def step(self, state: State, rng: np.random.Generator) -> Step:
        size = np.maximum(np.abs(self.beta(state.gamma)) * self.lam / state.sigma, 1e-100)
        inverse_v = InverseGaussian(self.lam**2 / size, self.lam**2).rvs(rng=rng)
        precision = self.update.precision(inverse_v)
        shift = np.tile(self._shift, (len(size), 1))
        sigma = state.sigma
        if self.sigma is None:  # drawn with β integrated out, which mixes better
            mean = np.linalg.solve(precision, shift[..., None])[..., 0]
            squares = self._residual(mean) + (inverse_v * self.beta(mean) ** 2).sum(-1)
            sigma = np.sqrt(InverseGamma(self.y.size / 2, squares[:, None] / 2).rvs(rng=rng))
        return Step(inverse_v, precision, shift, State(draw_gaussian(precision, shift, rng, sigma), sigma))

    def log_posterior(self, gamma: Array) -> Array:
        """Of β alone: an unknown σ is integrated out, by the trapezoid rule in log σ about its peak."""
        squares = self._residual(gamma)[:, None]
        penalty = (np.abs(self.beta(gamma)) @ self.lam)[:, None]
        if self.sigma is not None:
            return -(squares / (2 * self.sigma**2) + penalty / self.sigma)[:, 0]
        k = sum(self.X.shape)
        inverse = 2 * k / (penalty + np.sqrt(penalty**2 + 4 * k * squares)) * np.exp(np.linspace(-14, 6, 41) / k**0.5)
        return special.logsumexp(k * np.log(inverse) - squares * inverse**2 / 2 - penalty * inverse, axis=1)

    def response(self, eta: Array) -> Array:
        return eta

    @cached_property
    def approximation(self) -> tuple[State, Array]:
        """Ridge regression under a Normal prior of the same variance. In this basis its precision is the identity."""
        centre = self._shift[None]
        squares = self._residual(centre)[0] + self._shift**2 @ self.basis.prior_precision
        sigma = np.sqrt(squares / self.y.size) if self.sigma is None else self.sigma
        return State(centre, sigma), sigma * np.eye(self._shift.size)

    def _robust_sampler(self, start: State, rng: np.random.Generator) -> Sampler:
        return AugmentationWithLines(self, start, rng)

    def _residual(self, gamma: Array) -> Array:
        return self._least + (gamma - self.least_squares) ** 2 @ self.basis.data_precision

"""Likelihoods of the form e^(aψ) / (1 + e^ψ)^b, by the augmentation of Polson, Scott and Windle (2013).

Given β, each ω is PG(b, ψ). Given ω, β is Gaussian, as in least squares with weights ω on targets κ / ω.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array
from ..laws.polya_gamma import PolyaGamma
from ..sampling.polya_gamma import drawn_ahead
from .data import COUNT, SCALE, design, one_or_each, successes
from .gaussian import draw_gaussian
from .likelihood import LogisticLikelihood
from .model import GeneralisedLinear
from .sampler import State, Step

FEW_JUMPS = 2000  # a step, draws included, up to which drawing ahead is quicker


class PolyaGammaModel(GeneralisedLinear):
    """a = y, b = y + failures, and ψ = Xβ + offset."""

    latent = "ω"

    def __init__(self, X: Array, y: Array, failures: Array, offset: Array | float, prior_sd: Array) -> None:
        super().__init__(X, y, prior_sd)
        self.likelihood = LogisticLikelihood.of(self.basis.design[:, self._informed], offset, y, failures)
        b = y + failures
        self.b = b if np.ptp(b) else b[0]  # one b for all rows is quicker to draw with
        self.offset = offset
        self._shift = (y - b / 2)[None] @ self.basis.design

    def step(self, state: State, rng: np.random.Generator) -> Step:
        return self._given(PolyaGamma(self.b, self._psi(state)).rvs(rng=rng), rng)

    def _stepper(self, chains: int, rng: np.random.Generator) -> Callable[[State], Step]:
        each = np.broadcast_to(self.b, self.y.shape)
        if chains * (each + 1).sum() > FEW_JUMPS:
            return super()._stepper(chains, rng)
        draws = drawn_ahead(np.tile(each, chains), rng)
        return lambda state: self._given(next(draws)(self._psi(state).ravel()).reshape(chains, -1), rng)

    def _psi(self, state: State) -> Array:
        eta = state.gamma @ self.basis.design.T
        return eta + self.offset if self.offset else eta

    def _given(self, omega: Array, rng: np.random.Generator) -> Step:
        precision = self.update.precision(omega)
        shift = self._shift.repeat(len(omega), 0)
        if self.offset:
            shift -= self.offset * omega @ self.basis.design
        return Step(omega, precision, shift, State(draw_gaussian(precision, shift, rng)))


class Logistic(PolyaGammaModel):
    def __init__(self, X: ArrayLike, y: ArrayLike, trials: ArrayLike = 1, prior_sd: ArrayLike = 10) -> None:
        X, y = design("logistic", X, y)
        sd = one_or_each("logistic", "prior_sd", prior_sd, SCALE, X.shape[1])
        super().__init__(X, y, successes("logistic", y, trials) - y, 0.0, sd)

    def response(self, eta: Array) -> Array:
        return special.expit(eta)


class NegativeBinomial(PolyaGammaModel):
    """b = y + r, and the log odds are the log mean less log r."""

    def __init__(self, X: ArrayLike, y: ArrayLike, r: float, prior_sd: ArrayLike = 10) -> None:
        owner = "negative_binomial"
        X, y = design(owner, X, y)
        size = SCALE.check_one(owner, "r", r)
        one_or_each(owner, "y", y, COUNT, y.size)
        sd = one_or_each(owner, "prior_sd", prior_sd, SCALE, X.shape[1])
        super().__init__(X, y, np.full(y.size, size), -np.log(size), sd)

    def response(self, eta: Array) -> Array:
        return np.exp(eta)

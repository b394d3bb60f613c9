"""Probit regression by Albert and Chib (1993): each trial hides a z ~ N(xβ, 1), of which only the sign is seen."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array
from ..laws.truncated_normal import TruncatedNormal
from ..numerics.special import LOG_ROOT_2PI
from .data import SCALE, design, one_or_each, successes
from .gaussian import draw_gaussian
from .model import GeneralisedLinear, State, Step

MOST_ENTRIES = 10**7


class Probit(GeneralisedLinear):
    """Binomial rows are spread out into one row per trial."""

    latent = "z"

    def __init__(self, X: ArrayLike, y: ArrayLike, trials: ArrayLike = 1, prior_sd: ArrayLike = 10) -> None:
        X, y = design("probit", X, y)
        each = successes("probit", y, trials)
        if each.sum() > y.size and each.sum() * X.shape[1] > MOST_ENTRIES:
            raise ValueError(
                f"probit: each trial needs its own latent variable, so trials × coefficients may be at most "
                f"{MOST_ENTRIES:,}. The logistic model has no such limit"
            )
        outcomes = np.tile([1.0, 0.0], y.size).repeat(np.column_stack([y, each - y]).ravel().astype(int))
        sd = one_or_each("probit", "prior_sd", prior_sd, SCALE, X.shape[1])
        super().__init__(X.repeat(each.astype(int), 0), outcomes, sd)
        self._sign = 2 * outcomes - 1
        self._precision = np.eye(X.shape[1])[None]  # with unit weights, by the choice of basis

    def step(self, state: State, rng: np.random.Generator) -> Step:
        z = self._sign * TruncatedNormal(self._sign * (state.gamma @ self.basis.design.T), 1.0, 0.0).rvs(rng=rng)
        shift = z @ self.basis.design
        return Step(z, self._precision, shift, State(draw_gaussian(self._precision, shift, rng)))

    def response(self, eta: Array) -> Array:
        return special.ndtr(eta)

    def _log_likelihood(self, eta: Array) -> Array:
        return special.log_ndtr(self._sign * eta)

    def _slopes(self, eta: Array) -> tuple[Array, Array]:
        t = self._sign * eta
        hazard = np.exp(-t * t / 2 - LOG_ROOT_2PI - special.log_ndtr(t))
        return self._sign * hazard, np.clip(hazard * (hazard + t), 0, 1)

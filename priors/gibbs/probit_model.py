"""Probit regression by Albert and Chib (1993): each trial hides a z ~ N(xβ, 1), of which only the sign is seen."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array
from ..errors import InputError
from ..laws.truncated_normal import TruncatedNormal
from .data import SCALE, design, one_or_each, successes
from .gaussian import draw_gaussian
from .likelihood import ProbitLikelihood
from .model import GeneralisedLinear
from .sampler import State, Step

MOST_ENTRIES = 10**7


class Probit(GeneralisedLinear):
    latent = "z"

    def __init__(self, X: ArrayLike, y: ArrayLike, trials: ArrayLike = 1, prior_sd: ArrayLike = 10) -> None:
        X, y = design("probit", X, y)
        self.trials = successes("probit", y, trials)
        super().__init__(X, y, one_or_each("probit", "prior_sd", prior_sd, SCALE, X.shape[1]))
        self.likelihood = ProbitLikelihood.of(self.basis.design[:, self._informed], y, self.trials - y)

    def step(self, state: State, rng: np.random.Generator) -> Step:
        rows, sign, precision = self._by_trial
        z = sign * TruncatedNormal(sign * (state.gamma @ rows.T), 1.0, 0.0).rvs(rng=rng)
        shift = z @ rows
        return Step(z, precision, shift, State(draw_gaussian(precision, shift, rng)))

    def response(self, eta: Array) -> Array:
        return special.ndtr(eta)

    @cached_property
    def _by_trial(self) -> tuple[Array, Array, Array]:
        """A row of the design and a sign for each trial, and the precision given any z."""
        if self.trials.sum() > self.y.size and self.trials.sum() * self.X.shape[1] > MOST_ENTRIES:
            raise InputError(
                f"probit: augmentation needs a latent variable for each trial, so trials × coefficients may be at "
                f"most {MOST_ENTRIES:,}. The default method has no such limit"
            )
        counts = np.column_stack([self.y, self.trials - self.y]).astype(int)
        sign = np.tile([1.0, -1.0], self.y.size).repeat(counts.ravel())
        return self.basis.design.repeat(counts.sum(1), 0), sign, self.update.precision(self.trials[None])

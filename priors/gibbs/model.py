"""What the regression models share: a state, a step, and the loop."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Seed, blocks
from .chains import Chains
from .data import whole
from .gaussian import Basis, GaussianUpdate
from .metropolis import Metropolis

MOST_KEPT = 2 * 10**8  # numbers, which is 1.6 GB
#: The posterior's variance over that given the latent draws. At this, a tenth of the draws are effective.
STALLING = 5


class State(NamedTuple):
    """A row per chain: the coefficients in the coordinates of `Basis`, and the noise scale."""

    gamma: Array
    sigma: Array | float = 1.0


class Step(NamedTuple):
    """Both halves of one step: the latent draws, the Gaussian that they imply, and the state drawn from it."""

    latent: Array
    precision: Array
    shift: Array
    state: State


class Model(ABC):
    X: Array
    y: Array
    basis: Basis
    #: The symbol of the latent variable.
    latent: str

    @abstractmethod
    def step(self, state: State, rng: np.random.Generator) -> Step:
        """Advance every chain once."""

    @abstractmethod
    def log_posterior(self, gamma: Array) -> Array:
        """Up to a constant, for each row."""

    @abstractmethod
    def response(self, eta: Array) -> Array:
        """The mean of an observation, per trial, at the linear predictor eta."""

    @property
    @abstractmethod
    def approximation(self) -> tuple[State, Array]:
        """A rough Gaussian: its centre, and a matrix that turns standard Normals into its deviations."""

    def beta(self, gamma: Array) -> Array:
        return gamma @ self.basis.to_beta.T

    def conditional(self, step: Step) -> tuple[Array, Array]:
        """The mean and covariance of the Gaussian that the first chain's β was drawn from."""
        half = np.linalg.solve(step.precision[0], self.basis.to_beta.T)
        return step.shift[0] @ half, self.basis.to_beta @ half * np.ravel(step.state.sigma)[0] ** 2

    @cached_property
    def metropolis(self) -> Metropolis:
        centre, spread = self.approximation
        return Metropolis(self.log_posterior, centre.gamma, spread)

    def sample(self, draws: int = 1000, chains: int = 1, rng: Seed = None, warmup: int = 200) -> Chains:
        for name, value, least in (("draws", draws, 1), ("chains", chains, 1), ("warmup", warmup, 0)):
            whole("gibbs", name, value, least)
        (centre, spread), generator = self.approximation, np.random.default_rng(rng)
        if int(draws) * int(chains) * len(spread) > MOST_KEPT:
            raise ValueError(f"gibbs: chains × draws × coefficients must be at most {MOST_KEPT:,}")
        state = centre._replace(gamma=centre.gamma + 1.5 * generator.standard_normal((chains, len(spread))) @ spread.T)
        kept, sigma = np.empty((chains, draws, len(spread))), np.empty((chains, draws, 1))
        with np.errstate(all="ignore"):
            step, stalls = self._stepper(chains, generator), self._stalls(generator)
            for i in range(-warmup, draws):
                state = step(state).state
                if stalls:
                    state = State(self.metropolis.leap(state.gamma, generator))
                if i >= 0:
                    kept[:, i], sigma[:, i] = state
        for chain in kept:
            chain[:] = self.beta(chain)
        return Chains(kept, sigma[..., 0])

    def _stepper(self, chains: int, rng: np.random.Generator) -> Callable[[State], Step]:
        """`step`, for a long run of these chains."""
        return partial(self.step, rng=rng)

    def _stalls(self, rng: np.random.Generator) -> bool:
        """Whether augmentation alone would crawl, so that each step needs a Metropolis leap after it."""
        return False


class GeneralisedLinear(Model):
    """A log-concave likelihood in η = Xβ, under independent Normal priors."""

    def __init__(self, X: Array, y: Array, prior_sd: Array) -> None:
        self.X, self.y, self.basis = X, y, Basis(X, prior_sd)
        self.update = GaussianUpdate(self.basis.prior_precision, self.basis.design)

    @abstractmethod
    def _log_likelihood(self, eta: Array) -> Array:
        """Of each observation."""

    @abstractmethod
    def _slopes(self, eta: Array) -> tuple[Array, Array]:
        """Its first derivative, and minus its second."""

    def log_posterior(self, gamma: Array) -> Array:
        parts = (gamma[part] @ self.basis.design.T for part in blocks(len(gamma), 1 + 2**16 // self.y.size))
        likelihood = np.concatenate([self._log_likelihood(eta).sum(-1) for eta in parts])
        return likelihood - gamma**2 @ self.basis.prior_precision / 2

    def _stalls(self, rng: np.random.Generator) -> bool:
        centre, spread = self.approximation
        return bool(np.linalg.eigvalsh(spread.T @ self.step(centre, rng).precision[0] @ spread)[-1] > STALLING)

    @cached_property
    def approximation(self) -> tuple[State, Array]:
        """Laplace's, by Newton's method with the step halved until it climbs."""
        gamma = np.zeros((1, self.X.shape[1]))
        height = self.log_posterior(gamma)
        for _ in range(200):
            slope, curvature = self._slopes(gamma @ self.basis.design.T)
            gradient = slope @ self.basis.design - self.basis.prior_precision * gamma
            hessian = self.update.precision(curvature)[0]
            step = np.linalg.solve(hessian, gradient[0])
            if gradient[0] @ step < 1e-6:
                break
            for _ in range(60):
                if (there := self.log_posterior(gamma + step)) > height:
                    break
                step = step / 2
            else:
                break
            gamma, height = gamma + step, there
        return State(gamma), np.linalg.inv(np.linalg.cholesky(hessian)).T

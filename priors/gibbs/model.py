"""What the regression models share: a state, a step, and the loop."""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Seed, blocks
from .chains import Chains
from .data import whole
from .gaussian import Basis, GaussianUpdate

MOST_KEPT = 2 * 10**8  # numbers, which is 1.6 GB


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

    def metropolis(self, gamma: Array, height: Array, rng: np.random.Generator) -> tuple[Array, Array]:
        """One random-walk step, at the scale that is best for a Gaussian. `height` is the log posterior."""
        spread = self.approximation[1]
        proposal = gamma + 2.38 / len(spread) ** 0.5 * rng.standard_normal(gamma.shape) @ spread.T
        there = self.log_posterior(proposal)
        moved = height - there < rng.standard_exponential(len(gamma))
        return np.where(moved[:, None], proposal, gamma), np.where(moved, there, height)

    def sample(self, draws: int = 1000, chains: int = 1, rng: Seed = None, warmup: int = 200) -> Chains:
        for name, value, least in (("draws", draws, 1), ("chains", chains, 1), ("warmup", warmup, 0)):
            whole("gibbs", name, value, least)
        (centre, spread), generator = self.approximation, np.random.default_rng(rng)
        if int(draws) * int(chains) * len(spread) > MOST_KEPT:
            raise ValueError(f"gibbs: chains × draws × coefficients must be at most {MOST_KEPT:,}")
        state = centre._replace(gamma=centre.gamma + 1.5 * generator.standard_normal((chains, len(spread))) @ spread.T)
        beta, sigma = np.empty((chains, draws, len(spread))), np.empty((chains, draws, 1))
        with np.errstate(all="ignore"):
            for i in range(-warmup, draws):
                state = self.step(state, generator).state
                if i >= 0:
                    beta[:, i], sigma[:, i] = self.beta(state.gamma), state.sigma
        return Chains(beta, sigma[..., 0])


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

    @cached_property
    def approximation(self) -> tuple[State, Array]:
        """Laplace's, by Newton's method with the step halved until it climbs."""
        gamma = np.zeros((1, self.X.shape[1]))
        height = self.log_posterior(gamma)
        for _ in range(200):
            slope, curvature = self._slopes(gamma @ self.basis.design.T)
            gradient, hessian = (
                slope @ self.basis.design - self.basis.prior_precision * gamma,
                self.update.precision(curvature)[0],
            )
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

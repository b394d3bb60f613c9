"""What the regression models share: a step of augmentation, a rough Gaussian, and the loop."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property, partial
from typing import Literal, TypeAlias

import numpy as np
from scipy.linalg import block_diag

from ..arrays import Array, Seed, blocks
from ..errors import InputError
from .approximation import Gaussian, approximate
from .chains import Chains
from .data import whole
from .gaussian import Basis, GaussianUpdate
from .hamiltonian import Hamiltonian
from .likelihood import Likelihood
from .metropolis import Metropolis
from .sampler import Augmentation, Sampler, State, Step

Method: TypeAlias = Literal["auto", "augmentation"]
MOST_KEPT = 2 * 10**8  # numbers, which is 1.6 GB
SCATTER = 1.5  # of the chains' starts, in standard deviations


class Model(ABC):
    X: Array
    y: Array
    basis: Basis
    #: The symbol of the latent variable.
    latent: str

    @abstractmethod
    def step(self, state: State, rng: np.random.Generator) -> Step:
        """Advance every chain once, by augmentation."""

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

    @abstractmethod
    def _robust_sampler(self, start: State, rng: np.random.Generator) -> Sampler:
        """One that also mixes where augmentation stalls."""

    def beta(self, gamma: Array) -> Array:
        return gamma @ self.basis.to_beta.T

    def conditional(self, step: Step) -> tuple[Array, Array]:
        """The mean and covariance of the Gaussian that the first chain's β was drawn from."""
        half = np.linalg.solve(step.precision[0], self.basis.to_beta.T)
        return step.shift[0] @ half, self.basis.to_beta @ half * np.ravel(step.state.sigma)[0] ** 2

    @cached_property
    def metropolis(self) -> Metropolis:
        return Metropolis(self.log_posterior, self.approximation[1])

    def sampler(self, chains: int, rng: np.random.Generator, method: Method = "auto") -> Sampler:
        if method == "augmentation":
            return Augmentation(self._stepper(chains, rng), self._start(chains, rng))
        if method == "auto":
            return self._robust_sampler(self._start(chains, rng), rng)
        raise InputError(f"gibbs: method must be 'auto' or 'augmentation', got {method!r}")

    def sample(
        self, draws: int = 1000, chains: int = 1, rng: Seed = None, warmup: int = 200, method: Method = "auto"
    ) -> Chains:
        for name, value, least in (("draws", draws, 1), ("chains", chains, 1), ("warmup", warmup, 0)):
            whole("gibbs", name, value, least)
        p = self.X.shape[1]
        if int(draws) * int(chains) * p > MOST_KEPT:
            raise InputError(f"gibbs: chains × draws × coefficients must be at most {MOST_KEPT:,}")
        kept = np.empty((chains, draws, p))
        sigma = np.empty((chains, draws, 1))
        with np.errstate(all="ignore"):
            sampler = self.sampler(chains, np.random.default_rng(rng), method)
            for step in range(warmup):
                sampler.warm_up(step, warmup)
            for i in range(draws):
                kept[:, i], sigma[:, i] = sampler.advance()
        for chain in kept:
            chain[:] = self.beta(chain)
        return Chains(kept, sigma[..., 0], sampler.moves, self.X, self._log_posterior_of_beta)

    def _log_posterior_of_beta(self, beta: Array) -> Array:
        return self.log_posterior(beta @ self.basis.to_gamma.T)

    def _stepper(self, chains: int, rng: np.random.Generator) -> Callable[[State], Step]:
        """`step`, for a long run of these chains."""
        return partial(self.step, rng=rng)

    def _start(self, chains: int, rng: np.random.Generator) -> State:
        """Scattered about the centre, but drawn back from beyond any wall."""
        centre, spread = self.approximation
        offsets = SCATTER * rng.standard_normal((chains, len(spread))) @ spread.T
        lowest = self.log_posterior(centre.gamma) - SCATTER**2 * (len(spread) + 4)
        for _ in range(30):
            if not (far := self.log_posterior(centre.gamma + offsets) < lowest).any():
                break
            offsets[far] *= 0.7
        return centre._replace(gamma=centre.gamma + offsets)


class GeneralisedLinear(Model):
    """A log-concave likelihood in η = Xβ, under independent Normal priors."""

    #: Of the coordinates that the data speak of. The rest are standard Normals, as under the prior.
    likelihood: Likelihood

    def __init__(self, X: Array, y: Array, prior_sd: Array) -> None:
        self.X = X
        self.y = y
        self.basis = Basis(X, prior_sd)
        self.update = GaussianUpdate(self.basis.prior_precision, self.basis.design)
        self._informed = slice(self.basis.rank)

    def log_posterior(self, gamma: Array) -> Array:
        parts = blocks(len(gamma), 1 + 2**16 // self.y.size)
        likelihood = np.concatenate([self.likelihood.total(gamma[part, self._informed]) for part in parts])
        return likelihood - gamma**2 @ self.basis.prior_precision / 2

    @cached_property
    def approximation(self) -> tuple[State, Array]:
        centre, spread, _ = self._gaussian
        rest = self.X.shape[1] - self.basis.rank
        return State(np.pad(centre, (0, rest))[None]), block_diag(spread, np.eye(rest))

    @cached_property
    def _gaussian(self) -> Gaussian:
        return approximate(self.likelihood, self.basis.prior_precision[self._informed])

    def _robust_sampler(self, start: State, rng: np.random.Generator) -> Sampler:
        prior_precision = self.basis.prior_precision[self._informed]
        return Hamiltonian(self.likelihood, prior_precision, self._gaussian, start.gamma, rng)

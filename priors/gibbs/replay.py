"""A Gibbs chain and a Metropolis chain on one posterior, any step of which can be shown again."""

from functools import cached_property

import numpy as np

from ..arrays import Array
from .model import Model
from .sampler import State, Step


class Replay:
    """Each step has a seed of its own, so a chain does not depend on how it was grown."""

    def __init__(self, model: Model, seed: int) -> None:
        self.model, self.seed = model, seed
        self.done = 0
        centre, spread = model.approximation
        # Start off to one side, so that the chain is seen to find the posterior.
        start = centre.gamma + 3 * (-1.0) ** np.arange(len(spread)) @ spread.T / len(spread) ** 0.5
        #: For each step: the Gibbs γ, the Metropolis γ, and σ.
        self._history = np.hstack([start, start, [[centre.sigma]]])
        self._height = model.log_posterior(start)

    @cached_property
    def typical_latent(self) -> Array:
        """One draw of the latent variables, given β at the centre of the posterior."""
        return self.model.step(self.model.approximation[0], self._rng(0)).latent[0]

    def step(self) -> None:
        """Add one to both chains."""
        if self.done + 1 == len(self._history):
            self._history = np.concatenate([self._history, self._history])
        rng = self._rng(self.done + 1)
        state = self.model.step(self._state(self.done), rng).state
        walker = self._history[None, self.done, self.model.X.shape[1] : -1]
        walker, self._height = self.model.metropolis.walk(walker, self._height, rng)
        self.done += 1
        self._history[self.done] = np.concatenate([state.gamma[0], walker[0], np.ravel(state.sigma)])

    def halves(self, number: int) -> Step:
        """Both halves of that step, counted from 1."""
        return self.model.step(self._state(number - 1), self._rng(number))

    def chains(self, steps: int) -> tuple[Array, Array]:
        """β of the Gibbs sampler and of Metropolis: the start, then a row for each step."""
        gibbs, walker = np.hsplit(self._history[: steps + 1, :-1], 2)
        return self.model.beta(gibbs), self.model.beta(walker)

    def _state(self, steps: int) -> State:
        return State(self._history[None, steps, : self.model.X.shape[1]], self._history[steps, -1])

    def _rng(self, number: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, number])

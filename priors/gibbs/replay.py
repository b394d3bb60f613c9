"""A Gibbs chain and a Metropolis chain on one posterior, grown a little at a time."""

import time
from functools import cached_property

import numpy as np

from ..arrays import Array
from .diagnostics import Diagnostics, diagnose
from .model import Model
from .sampler import State, Step

FEWEST_STEPS = 8  # to diagnose


class Run:
    """Each step has a seed of its own, so any step can be shown again, and a link gives the same chain."""

    def __init__(self, model: Model, seed: int) -> None:
        self.model, self.seed = model, seed
        centre, spread = model.approximation
        # Start off to one side, so that the chain is seen to find the posterior.
        start = centre.gamma + 3 * (-1.0) ** np.arange(len(spread)) @ spread.T / len(spread) ** 0.5
        #: For each step: the Gibbs γ, the Metropolis γ, and σ.
        self._history = np.hstack([start, start, [[centre.sigma]]])
        self._height, self.steps = model.log_posterior(start), 0
        self._diagnosed: dict[tuple[int, int], Diagnostics] = {}

    @cached_property
    def typical_latent(self) -> Array:
        """One draw of the latent variables, given β at the centre of the posterior."""
        return self.model.step(self.model.approximation[0], self._rng(0)).latent[0]

    def grow(self, target: int, deadline: float) -> None:
        """Towards `target` steps, until about that time at the latest."""
        p = self.model.X.shape[1]
        while self.steps < target and time.perf_counter() < deadline:
            if self.steps + 1 == len(self._history):
                self._history = np.concatenate([self._history, self._history])
            rng, before = self._rng(self.steps + 1), self._history[self.steps]
            state = self.model.step(self._state(self.steps), rng).state
            walker, self._height = self.model.metropolis.walk(before[None, p:-1], self._height, rng)
            self.steps += 1
            self._history[self.steps] = np.concatenate([state.gamma[0], walker[0], np.ravel(state.sigma)])

    def step(self, number: int) -> Step:
        """Both halves of that step, counted from 1."""
        return self.model.step(self._state(number - 1), self._rng(number))

    def chains(self, steps: int) -> tuple[Array, Array]:
        """β of the Gibbs sampler and of Metropolis: the start, then a row for each step."""
        gibbs, walker = np.hsplit(self._history[: steps + 1, :-1], 2)
        return self.model.beta(gibbs), self.model.beta(walker)

    def diagnostics(self, sampler: int, steps: int, also: Array) -> Diagnostics:
        """Of each β of one of the `chains`, and then of the combination `also`. The latest are kept."""
        if steps < FEWEST_STEPS:
            return Diagnostics(*np.full((2, also.size + 1), np.nan))
        if (sampler, steps) not in self._diagnosed:
            beta = self.chains(steps)[sampler][1:]
            self._diagnosed = {key: found for key, found in self._diagnosed.items() if key[1] == steps}
            self._diagnosed[sampler, steps] = diagnose(np.column_stack([beta, beta @ also])[None])
        return self._diagnosed[sampler, steps]

    def _state(self, steps: int) -> State:
        return State(self._history[None, steps, : self.model.X.shape[1]], self._history[steps, -1])

    def _rng(self, number: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, number])

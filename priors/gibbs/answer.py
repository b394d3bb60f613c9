"""The posterior's true mean and covariance, to set beside a chain that may have stalled."""

from functools import cached_property

import numpy as np

from ..arrays import Array
from .model import Model
from .plane import exact_plane
from .sampler import Sampler

CHAINS, WARMUP, DRAWS = 8, 150, 350  # which give each mean to about a thirtieth of its sd


class Answer:
    """By quadrature for two coefficients. For more, by the default sampler, a step at a time."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.plane = exact_plane(model) if model.X.shape[1] == 2 else None
        #: Of β, once all the steps that are needed are done.
        self.moments: tuple[Array, Array] | None = self.plane.moments() if self.plane else None
        self.done = 0
        self._draws: list[Array] = []

    @staticmethod
    def steps_needed(model: Model) -> int:
        return 0 if model.X.shape[1] == 2 else WARMUP + DRAWS

    def step(self) -> None:
        if self.done < WARMUP:
            self._sampler.warm_up(self.done, WARMUP)
        else:
            self._draws.append(self._sampler.advance().gamma)
        self.done += 1
        if len(self._draws) == DRAWS:
            beta = self.model.beta(np.concatenate(self._draws))
            self.moments = beta.mean(0), np.atleast_2d(np.cov(beta.T))
            self._draws.clear()

    @cached_property
    def _sampler(self) -> Sampler:
        return self.model.sampler(CHAINS, np.random.default_rng(0))

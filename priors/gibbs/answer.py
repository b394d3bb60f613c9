"""The posterior's true mean and covariance, to set beside a chain that may have stalled."""

import time

import numpy as np

from ..arrays import Array
from .model import Model
from .plane import exact_plane
from .sampler import Sampler

CHAINS, WARMUP, DRAWS = 8, 150, 350  # which give each mean to about a thirtieth of its sd


class Answer:
    """By quadrature for two coefficients. For more, by the library's default sampler, a little at a time."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.plane = exact_plane(model) if model.X.shape[1] == 2 else None
        #: Of β, once they are known.
        self.moments: tuple[Array, Array] | None = self.plane.moments() if self.plane else None
        self._sampler: Sampler | None = None
        self._steps = 0
        self._draws: list[Array] = []

    @property
    def progress(self) -> float | None:
        return None if self.moments else self._steps / (WARMUP + DRAWS)

    def grow(self, deadline: float) -> None:
        while not self.moments and time.perf_counter() < deadline:
            self._sampler = self._sampler or self.model.sampler(CHAINS, np.random.default_rng(0))
            if self._steps < WARMUP:
                self._sampler.warm_up(self._steps, WARMUP)
            else:
                self._draws.append(self._sampler.advance().gamma)
            self._steps += 1
            if len(self._draws) == DRAWS:
                beta = self.model.beta(np.concatenate(self._draws))
                self.moments = beta.mean(0), np.cov(beta.T)
                self._sampler, self._draws = None, []

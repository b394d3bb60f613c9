"""Moves along lines, for the LASSO's coefficients that augmentation barely shifts.

With φ = β / σ, the latent v lets a coefficient move by about √(|φ| / λ) a step. If the data leave it free, as they
do for collinear columns, it has about |φ| to cover. Each such coefficient is then also drawn along a line on which
the others make up for it: from evenly spaced points, in proportion to the posterior given σ.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Array
from .sampler import REFIT_EVERY, Augmentation, State

if TYPE_CHECKING:
    from .lasso_model import Lasso

STALLING = 2.5  # a coefficient's variance over that given v. At this, about a fifth of its draws are effective
POINTS = 12


class AugmentationWithLines(Augmentation):
    def __init__(self, model: Lasso, start: State, rng: np.random.Generator) -> None:
        super().__init__(partial(model.step, rng=rng), start)
        self.model = model
        self.rng = rng
        self._recent: list[Array] = []
        self._choose_lines(model.beta(start.gamma) / start.sigma)

    @property
    def moves(self) -> dict[str, float]:
        return super().moves | ({"line": len(self._lines)} if len(self._lines) else {})

    def advance(self) -> State:
        gamma, sigma = super().advance()
        if len(self._lines):
            self.state = State(self._along_lines(gamma, np.broadcast_to(sigma, (len(gamma), 1))), sigma)
        return self.state

    def warm_up(self, step: int, steps: int) -> None:
        gamma, sigma = self.advance()
        self._recent.append(self.model.beta(gamma) / sigma)
        if len(self._recent) == REFIT_EVERY:
            self._choose_lines(np.concatenate(self._recent))
            self._recent.clear()

    def _choose_lines(self, phi: Array) -> None:
        """Compare two Gaussians: under a prior as wide as each coefficient is large, and under a typical v."""
        size = np.sqrt((phi**2).mean(0))
        lam = self.model.lam
        to_beta = self.model.basis.to_beta
        variances = np.array([size**2 + lam**-2, size / lam + lam**-2])
        free, given = np.linalg.solve(self.model.update.precision(1 / variances), to_beta.T[None])
        variance = np.vecdot(free.T, to_beta)
        stalled = variance > STALLING * np.vecdot(given.T, to_beta)
        #: A row of γ / σ for each: one standard deviation of that coefficient, and what the rest do on average.
        self._lines = free.T[stalled] / np.sqrt(variance[stalled, None])

    def _along_lines(self, gamma: Array, sigma: Array) -> Array:
        model = self.model
        rng = self.rng
        chains = np.arange(len(gamma))
        shape = len(self._lines), len(gamma), 1
        # The present point has a random place among the others, which makes the choice exact.
        steps = (np.arange(POINTS) - rng.integers(POINTS, size=shape)) * rng.lognormal(-1.2, 0.6, shape)
        pulls = self._lines * model.basis.data_precision
        noise = rng.gumbel(size=steps.shape) - steps**2 * np.vecdot(pulls, self._lines)[:, None, None] / 2
        misfit = (gamma - model.least_squares) / sigma
        penalties = model.beta(gamma) * model.lam / sigma
        for line, pull, slope, step, score in zip(
            self._lines, pulls, model.beta(self._lines) * model.lam, steps, noise, strict=True
        ):
            trials = penalties[:, None] + step[..., None] * slope
            chosen = chains, (score - step * (misfit @ pull)[:, None] - np.abs(trials).sum(-1)).argmax(1)
            misfit = misfit + step[chosen][:, None] * line
            penalties = trials[chosen]
        return model.least_squares + misfit * sigma

"""Random-walk Metropolis, with a proposal shaped by a Gaussian approximation to the posterior."""

from collections.abc import Callable

import numpy as np

from ..arrays import Array


class Metropolis:
    """`spread` turns standard Normals into the approximation's deviations. Points have a row per chain."""

    def __init__(self, log_posterior: Callable[[Array], Array], spread: Array) -> None:
        self.log_posterior = log_posterior
        self.spread = spread

    def walk(self, point: Array, height: Array, rng: np.random.Generator) -> tuple[Array, Array]:
        """One step, at the scale that is best for a Gaussian. `height` is the log posterior."""
        proposal = point + 2.38 / len(self.spread) ** 0.5 * rng.standard_normal(point.shape) @ self.spread.T
        there = self.log_posterior(proposal)
        moved = height - there < rng.standard_exponential(len(point))
        return np.where(moved[:, None], proposal, point), np.where(moved, there, height)

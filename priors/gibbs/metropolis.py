"""Metropolis steps whose proposals are shaped by a Gaussian approximation to the posterior."""

from collections.abc import Callable

import numpy as np

from ..arrays import Array


class Metropolis:
    """`spread` turns standard Normals into deviations from `centre`. Points have a row per chain."""

    def __init__(self, log_posterior: Callable[[Array], Array], centre: Array, spread: Array) -> None:
        self.log_posterior, self.centre, self.spread = log_posterior, centre, spread
        self._whiten = np.linalg.inv(spread)

    def walk(self, point: Array, height: Array, rng: np.random.Generator) -> tuple[Array, Array]:
        """One random-walk step, at the scale that is best for a Gaussian. `height` is the log posterior."""
        proposal = point + 2.38 / len(self.spread) ** 0.5 * rng.standard_normal(point.shape) @ self.spread.T
        return _accept(point, height, proposal, self.log_posterior(proposal), rng)

    def leap(self, point: Array, rng: np.random.Generator) -> Array:
        """One step with an independent proposal: a Student t, whose tails outlast any log-concave posterior's."""
        chains, p = point.shape
        nu = max(4, p)
        z = rng.standard_normal(point.shape) * np.sqrt(nu / rng.chisquare(nu, (chains, 1)))
        both = np.concatenate([point, self.centre + z @ self.spread.T])
        squares = (((both - self.centre) @ self._whiten.T) ** 2).sum(1)
        weights = self.log_posterior(both) + (nu + p) / 2 * np.log1p(squares / nu)
        return _accept(point, weights[:chains], both[chains:], weights[chains:], rng)[0]


def _accept(point: Array, here: Array, proposal: Array, there: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    moved = here - there < rng.standard_exponential(len(point))
    return np.where(moved[:, None], proposal, point), np.where(moved, there, here)

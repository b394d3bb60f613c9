"""The sum of Gammas that defines the Pólya-Gamma law, cut short."""

import numpy as np

from ..arrays import Array, Seed


def gamma_sum_weights(c: Array | float, terms: int) -> Array:
    """The weights of the first Gammas in PG(b, c). The cut sum has mean b times their sum."""
    return 1 / (2 * np.pi**2 * (np.arange(terms) + 0.5) ** 2 + c * c / 2)


def gamma_sum_draws(b: Array | float, c: Array | float, terms: int, size: int, rng: Seed = None) -> Array:
    """Draws of the sum cut at `terms`, which are biased low. `PolyaGamma.rvs` is exact."""
    return gamma_sum_weights(c, terms) @ np.random.default_rng(rng).standard_gamma(b, (terms, size))

"""Inverse Gaussian draws by the two roots of Michael, Schucany and Haas (1976).

λ (X - μ)² / (μ² X) is χ²₁. Its two roots are μ / r and μ r, and the smaller has odds r to 1.
Only r is computed, from positive terms, so the smaller root cannot cancel to zero.
"""

import numpy as np

from ..arrays import Array


def draw_inverse_gaussian(mu: Array, ratio: Array, n: int, rng: np.random.Generator) -> Array:
    """`ratio` is μ / λ."""
    return pick_root(mu, np.square(rng.standard_normal(n)) * (0.5 * ratio), rng.random(n))


def pick_root(mu: Array, y: Array, uniform: Array) -> Array:
    """The draw that y = χ²₁ μ / (2λ) and a uniform give."""
    r = 1 + y + np.sqrt(y) * np.sqrt(y + 2)
    # A maximum picks the root without a branch, which a random choice would keep mispredicting.
    return mu * np.maximum(r * (uniform * (1 + r) < 1), 1 / r)

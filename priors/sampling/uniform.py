"""Uniform draws for inverting a CDF."""

import numpy as np

from ..arrays import Array


def open_uniform(shape: int | tuple[int, ...], rng: np.random.Generator) -> Array:
    """Never 0 or 1, whose quantiles may be infinite."""
    return np.maximum(rng.random(shape), 2.0**-54)

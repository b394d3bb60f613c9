"""GIG draws, element by element, by rejection in u = log(x / mode), after Devroye (2014).

The log density h(u) is concave with its top at h(0) = 0, so it lies under 0 and under a tangent on
either side. Any tangents give exact draws; these touch about one e-fold down, where the hat is tight.
"""

import numpy as np

from ..arrays import Array
from ..numerics.gig_kernel import STEEP, reach
from .rejection import until_accepted


def draw_relative_to_mode(A: Array, B: Array, n: int, rng: np.random.Generator) -> Array:
    """x / mode, given A and B of `gig_kernel` at the mode, where p = A - B."""
    ahead = np.array([A, B])  # one row for each side
    behind = ahead[::-1]
    touch = reach(0.8, ahead, behind)
    rise, fall = ahead * np.expm1(np.minimum(touch, STEEP)), behind * np.expm1(-touch)
    tail = 1 / (rise - fall)  # the area under each tangent
    flat = touch + ((ahead - behind) * touch - rise - fall) * tail
    return np.exp(until_accepted(_propose, n, rng, A, B, flat[0], -flat[1], tail[0], -tail[1]))


def _propose(
    n: int, rng: np.random.Generator, A: Array, B: Array, right: Array, left: Array, above: Array, below: Array
) -> tuple[Array, Array]:
    first = left + below
    position = first + rng.random(n) * (right + above - first)
    core = np.minimum(np.maximum(position, left), right)
    tail = np.where(position > 0, above, below)
    hat = np.log1p((core - position) / tail)
    u = core - hat * tail
    capped = np.minimum(np.maximum(u, -STEEP), STEEP)
    depth = A * (np.expm1(capped) - u) + B * (np.expm1(-capped) + u)
    return u, depth + hat < rng.standard_exponential(n)

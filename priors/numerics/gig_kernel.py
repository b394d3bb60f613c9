"""The GIG density seen from one point x, in the coordinate u = log(x' / x).

With A = a x / 2 and B = b / (2x), the density of u relative to its value at 0 is exp(h(u)), where

    h(u) = p u - A (e^u - 1) - B (e^-u - 1).

h is concave. Its integral gives each tail and the normaliser, with no Bessel function to
overflow. The view to the left is the view to the right with p negated and A and B swapped.
"""

import numpy as np

from ..arrays import Array
from .quadrature import gauss_legendre

DEPTH = 36.0  # e-folds after which a tail is below rounding
STEEP = 700.0  # e^u is capped here, so that a coefficient of 0 gives 0 and not 0 × inf


def height(u: Array, p: Array, A: Array, B: Array) -> Array:
    """h(u), for u ≥ 0."""
    return p * u - A * np.expm1(np.minimum(u, STEEP)) - B * np.expm1(-u)


def decline(u: Array, p: Array, A: Array, B: Array) -> Array:
    """-h'(u), for u ≥ 0."""
    return A * np.exp(np.minimum(u, STEEP)) - B * np.exp(-u) - p


def reach(depth: Array | float, A: Array, B: Array) -> Array:
    """A u by which h has fallen `depth` e-folds, if it does not rise at 0: each term alone suffices."""
    ahead, behind = depth / A, depth / B
    return np.minimum(np.log1p(ahead + np.sqrt(2 * ahead)), behind + np.sqrt(2 * behind))


def extent(depth: float, p: Array, A: Array, B: Array) -> Array:
    """`reach`, tightened. Newton's method stays beyond the root of a concave function."""
    end = np.minimum(reach(depth, A, B), depth / np.abs(A - B - p))
    for _ in range(2):
        end = end + (height(end, p, A, B) + depth) / decline(end, p, A, B)
    return end


def mass_ahead(p: Array, A: Array, B: Array) -> Array:
    """The integral of exp(h) over u > 0, from a point at or beyond the mode."""
    end = extent(DEPTH, p, A, B)
    # Only the two ends bend sharply, so panels widen towards the middle: five span any length.
    longest = np.max(end, initial=0.0, where=np.isfinite(end))
    if longest <= 5:
        cuts = [end]
    elif longest <= 30:
        cuts = [np.minimum(end / 3, 4), end - np.minimum(end / 3, 5), end]
    else:
        near, far = np.minimum(end / 5, 4.5), np.minimum(end / 2.5, 32)
        cuts = [near, far, end - far, end - near, end]
    nodes, weights = gauss_legendre(32)
    total = 0 * end
    start = 0 * end
    for stop in cuts:
        u = start + np.multiply.outer(nodes, stop - start)
        total = total + (stop - start) * (weights @ np.exp(height(u, p, A, B)))
        start = stop
    # Where A overflows there is no mass ahead to speak of.
    return np.where(np.isfinite(total), total, 0.0)

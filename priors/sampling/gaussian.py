"""Normal and χ²₁ variates by the Box-Muller pair, written with a tangent.

NumPy vectorises tan but not sin and cos, which makes this about twice as fast as its own Normals
up to NumPy 2.5. From 2.6 its own are the faster.
"""

import numpy as np

from ..arrays import Array

#: Below this, one call of NumPy's generator is cheaper than several vectorised ones.
PAIRS_FROM = 1500 if np.lib.NumpyVersion(np.__version__) < "2.6.0" else np.inf


def chi_square(n: int, rng: np.random.Generator) -> Array:
    """Squares of independent standard Normals."""
    if n < PAIRS_FROM:
        return np.square(rng.standard_normal(n))
    out, tan = _radii_and_tangents(n, np.pi / 2, rng)
    tan *= tan
    out[0] /= 0.5 + 0.5 * tan
    np.multiply(out[0], tan, out=out[1])
    return out.reshape(-1)[:n]


def normal(n: int, rng: np.random.Generator) -> Array:
    """Independent standard Normals."""
    if n < PAIRS_FROM:
        return rng.standard_normal(n)
    out, tan = _radii_and_tangents(n, np.pi, rng)
    square = tan * tan
    radius = np.sqrt(2 * out[0]) / (1 + square)
    np.multiply(radius, 1 - square, out=out[0])
    np.multiply(radius, 2 * tan, out=out[1])
    return out.reshape(-1)[:n]


def _radii_and_tangents(n: int, span: float, rng: np.random.Generator) -> tuple[Array, Array]:
    """Room for the pairs, with half the squared radii in its first row, and tangents of uniform angles."""
    out = np.empty((2, (n + 1) // 2))
    rng.standard_exponential(out=out[0])
    return out, np.tan(span * rng.random(out.shape[1]))

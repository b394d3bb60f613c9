"""The Pólya-Gamma Laplace transform L(s) = [cosh(c/2) / cosh(w/2)]^b, w² = c² + 2s, and its inverse.

The density is the integral of e^(sx) L(s) / (2πi) along a contour, and the CDF that of the same over s.
Put s = (z² - z_c²) / 2 with z_c² = c² + π². Every singularity of L then lies on the imaginary z axis,
and along the line z = z₀ + iy the integrand decays like the Gaussian exp(-x y² / 2).

With z₀ at the saddle point nothing cancels, so far tails keep their relative accuracy. With z₀ at
least three Gaussian widths from the singularities, a midpoint rule of 18 nodes reaches rounding
level. The CDF's pole at z = z_c may come as close as it likes: the midpoint rule's error from a
simple pole is known exactly, and is added back.

Throughout, c ≥ 0. Complex functions are spelt out in real ones, which NumPy vectorises.
"""

from functools import cache

import numpy as np
from scipy import special

from ..arrays import Array

STEP, NODES, CLEARANCE = 0.48, 18, 3.0  # in Gaussian widths, 1/√x
LARGE_B = 1e3  # from here on, b times a rounding error in log cosh would show
CIRCLE = 64


def unit_mean(c: Array) -> Array:
    """The mean of PG(1, c)."""
    return np.where(c < 1e-8, 0.25, np.tanh(c / 2) / (2 * c))


def log_laplace(s: Array, b: Array, c: Array, w: Array | None = None) -> Array:
    """log L at complex s with Im s ≥ 0, on the branch that is continuous there."""
    w = np.sqrt(c * c + 2 * s) if w is None else w
    gap = 2 * s / (w + np.maximum(c, 1e-300))  # w - c
    decay = np.exp(-w.real)
    tan = np.tan(w.imag / 2)
    bump = 2 * decay / (1 + tan * tan)
    real, imag = bump - np.expm1(-w.real), -bump * tan  # 1 + e^-w
    ratio = gap / 2  # becomes log(cosh(w/2) / cosh(c/2))
    ratio.real += np.log(real * real + imag * imag) / 2 - np.log1p(np.exp(-c))
    ratio.imag += np.arctan2(imag, real)
    if np.max(b) > LARGE_B:
        excess = -special.expm1(gap / 2) * special.expm1(-(w + c) / 2) / (1 + np.exp(-c))
        ratio = np.where(np.abs(gap) < 1, special.log1p(excess), ratio)
    return -b * ratio


def unit_cumulants(c: Array) -> tuple[Array, Array]:
    """A length r and the second to fourth cumulants of r × PG(1, c), by Cauchy's formula.

    The closed forms cancel for small c and the series is slow for large c; this is neither.
    """
    radius = (c * c + np.pi**2) / 4
    angles = np.pi * (2 * np.arange(CIRCLE // 2) + 1) / CIRCLE
    log = log_laplace(np.multiply.outer(np.exp(1j * angles), radius), np.ones(()), c)
    orders = np.array([[2], [3], [4]])
    return radius, (np.array([[2], [-6], [24]]) * np.exp(-1j * orders * angles) @ log).real * 2 / CIRCLE


def invert(x: Array, b: Array, c: Array) -> tuple[Array, Array, Array]:
    """logpdf, cdf and sf of PG(b, c) at x > 0."""
    mean = unit_mean(c)
    pole = np.hypot(c, np.pi)
    width = 1 / np.sqrt(x)
    # Dividing by the table's value at the mean cancels its error where large b would magnify it.
    saddle = _saddle(np.clip(x / b, 1e-300, 1e300)) * (pole / _saddle(mean))
    apex = np.hypot(saddle, CLEARANCE * width)
    step = STEP * width
    z = _complex(apex, np.multiply.outer(np.arange(NODES) + 0.5, step))
    s = (z - pole) * (z + pole) / 2
    log = log_laplace(s, b, c, _sqrt((z - np.pi) * (z + np.pi)))
    exponent = s * x + log
    size = exponent[0].real
    terms = _exp(exponent - size) * z

    # For tiny b, L is nearly a constant, whose inverse is 0: leave it out before it swamps the rest.
    constant = np.zeros(x.shape)
    remainder = np.ones(x.shape)
    if (flat := b * (1 + width) < 0.05).any():
        level = log[0, flat].real
        terms[:, flat] *= -special.expm1(level - log[:, flat])
        constant[flat] = np.exp(level)
        remainder[flat] = -np.expm1(level)

    density, mass = (values.real.sum(0) * step / np.pi for values in (terms, terms / s))
    # So far out that the sums are noise, `size` alone has every digit of the log density.
    sound = (np.abs(size) < 1e15) & np.isfinite(density) & (density > 0)
    logpdf = np.where(size < 1e15, size + np.log(np.where(sound, density, 1.0)), -np.inf)  # else it overflowed
    mass = np.where(sound, mass * np.exp(size), 0.0)

    # The pole counts only while the integrand grows towards it more slowly than the rule's error shrinks.
    side = np.sign(apex - pole)
    felt = side * (b * mean - x) * pole * step < 2 * np.pi
    pull = np.where(felt & sound, 2 * np.pi * (apex - pole) / step, side * np.inf)
    return logpdf, constant + remainder * special.expit(-pull) + mass, remainder * special.expit(pull) - mass


def _saddle(mean: Array) -> Array:
    """The z at which PG(1, ·), tilted to s(z), has this mean."""
    return _rough_saddle(mean) * np.interp(np.log(mean), *_saddle_corrections())


def _rough_saddle(mean: Array) -> Array:
    """Exact as the mean tends to 0 or to infinity."""
    return np.sqrt(0.25 + 2 * mean) / mean


@cache
def _saddle_corrections() -> tuple[Array, Array]:
    z = np.geomspace(1e9, 1e-4, 3000)
    w = np.sqrt(z * z - np.pi**2 + 0j)
    mean = (np.tanh(w / 2) / (2 * w)).real
    return np.log(mean), z / _rough_saddle(mean)


def _complex(real: Array, imag: Array) -> Array:
    out = np.empty(imag.shape, complex)
    out.real, out.imag = real, imag
    return out


def _sqrt(z: Array) -> Array:
    """The principal root, for Im z > 0."""
    large = np.sqrt((np.abs(z) + np.abs(z.real)) / 2)
    small = z.imag / (2 * large)
    right = z.real > 0
    return _complex(np.where(right, large, small), np.where(right, small, large))


def _exp(z: Array) -> Array:
    tan = np.tan(z.imag / 2)
    scale = np.exp(z.real) / (1 + tan * tan)
    return _complex(scale * (1 - tan * tan), 2 * scale * tan)

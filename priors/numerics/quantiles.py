"""Quantiles by Newton's method inside a bracket.

The equation is asinh(log(cdf / sf)) = constant, and steps multiply the distance to an end of
the support. In those coordinates, power, exponential and Gaussian tails are all close to linear.
A step that leaves the bracket becomes a bisection of the floats in it, so 64 of those must finish.
"""

from collections.abc import Callable

import numpy as np

from ..arrays import Array

NEWTON_STEPS, BISECTIONS = 24, 65
CLOSE = 1e-8  # in log odds; the last step squares it


def solve_quantiles(
    evaluate: Callable[[Array, Array], tuple[Array, Array, Array]],
    target: Array,
    start: Array,
    lower: Array | float,
    upper: Array | float,
    bracket: tuple[Array, Array] | None = None,
) -> Array:
    """Solve log(cdf / sf) = target. `evaluate(x, index)` gives logpdf, cdf and sf of those elements.

    `lower` and `upper` are the ends of the support, and the `bracket` unless a narrower one is known.
    """
    low, high = np.full(target.shape, lower), np.full(target.shape, upper)
    edge = np.where(np.isfinite(high) & ((target > 0) | np.isinf(low)), high, low)
    low, high = bracket or (low, high)
    x = np.clip(start, np.nextafter(low, high), np.nextafter(high, low))
    out = np.empty(target.shape)
    index = np.arange(target.size)
    for step in range(NEWTON_STEPS + BISECTIONS):
        logpdf, cdf, sf = evaluate(x, index)
        log_cdf = np.log(cdf)
        log_sf = np.log(sf)
        logit = log_cdf - log_sf
        short = logit < target
        low, high = np.where(short, x, low), np.where(short, high, x)
        dx = (np.arcsinh(target) - np.arcsinh(logit)) * np.hypot(1, logit) * np.exp(log_cdf + log_sf - logpdf)
        new = _advance(x, dx, edge)
        done = (np.abs(logit - target) < CLOSE) | ((new == x) & (np.abs(logit - target) < 1))
        done |= np.isnan(logit)  # no law at these parameters, which fits may try
        astray = ~(done | ((low < new) & (new < high) & (step < NEWTON_STEPS)))
        if astray.any():
            middle = _middle_float(low, high)
            exhausted = astray & (middle == low)
            new = np.where(astray, np.where(exhausted & np.isinf(high), high, middle), new)
            done |= exhausted
        out[index] = x = np.minimum(np.maximum(new, low), high)
        if done.all():
            break
        if done.any():
            index, x, target, low, high, edge = (v[~done] for v in (index, x, target, low, high, edge))
    return out


def _advance(x: Array, dx: Array, edge: Array) -> Array:
    """Step by dx to first order, without ever crossing `edge`."""
    gap = x - edge
    growth = dx / gap
    scaled = np.where(growth < -1, edge + gap * np.exp(growth), x + gap * np.expm1(growth))
    return np.where(np.isinf(edge), x + dx, scaled)


def _middle_float(low: Array, high: Array) -> Array:
    """The float with as many floats below it as above it in [low, high]."""
    a, b = (np.abs(end).view(np.int64) * np.where(end < 0, -1, 1) for end in (low, high))
    middle = (a >> 1) + (b >> 1) + (a & b & 1)
    return np.copysign(np.abs(middle).view(float), middle)

"""Mean, variance, skewness and excess kurtosis: of weighted points, of a mixture, and under a power tail."""

import numpy as np

from ..arrays import Array


def weighted_moments(points: Array, weights: Array) -> tuple[Array, Array, Array, Array]:
    """Mean, variance, skewness and excess kurtosis along the last axis, centred before any power."""
    weights = weights / weights.sum(-1, keepdims=True)
    mean = (weights * points).sum(-1)
    centred = points - mean[..., None]
    # Scaled first, so that fourth powers neither overflow nor underflow.
    unit = np.abs(centred).max(-1)
    centred = centred / unit[..., None]
    squares = centred * centred
    m2, m3, m4 = ((weights * squares * factor).sum(-1) for factor in (1.0, centred, squares))
    return mean, m2 * unit * unit, m3 / m2 / np.sqrt(m2), m4 / m2 / m2 - 3


def mixed_moments(weights: Array, moments: Array) -> tuple[Array, Array, Array, Array]:
    """The same four for a mixture, from a row of them for each part. Those that diverge in a part do so in all."""
    means, variances, skews, exkurts = moments.T
    mean = weights @ means
    if not np.isfinite([*means, *variances]).all():
        return mean, np.float64(np.inf), np.float64(np.nan), np.float64(np.nan)
    # From the heaviest part's mean, whose own rounding then stays out of the spread.
    shifts = means - means[weights.argmax()]
    shifts -= weights @ shifts
    unit = np.hypot(shifts, np.sqrt(variances)).max() or 1.0
    d = shifts / unit
    v = variances / unit / unit
    third = np.where(variances > 0, np.where(np.isinf(skews), skews, skews * v**1.5), 0.0)
    fourth = np.where(variances > 0, (exkurts + 3) * v * v, 0.0)
    m2 = weights @ (v + d * d)
    m3 = weights @ (third + 3 * d * v + d**3)
    m4 = np.inf if np.isinf(exkurts).any() else weights @ (fourth + 4 * d * third + 6 * d * d * v + d**4)
    return mean, m2 * unit * unit, m3 / m2 / np.sqrt(m2), m4 / m2 / m2 - 3


def finite_moments(tail_index: Array, *moments: Array | float) -> tuple[Array, ...]:
    """Keep the moments of order below `tail_index`; mark the others infinite or undefined."""
    shape_mark = np.where(tail_index > 2, np.inf, np.nan)
    return tuple(
        np.where(tail_index > order, moment, np.inf if order <= 2 else shape_mark)
        for order, moment in enumerate(moments, start=1)
    )

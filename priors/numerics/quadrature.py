"""Gauss-Legendre rules."""

from functools import cache

import numpy as np

from ..arrays import Array


@cache
def gauss_legendre(order: int, panels: int = 1) -> tuple[Array, Array]:
    """Nodes and weights on [0, 1], split into equal panels."""
    nodes, weights = np.polynomial.legendre.leggauss(order)
    starts = np.arange(panels)[:, None]
    return ((starts + (nodes + 1) / 2) / panels).ravel(), np.tile(weights, panels) / (2 * panels)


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
    return mean, m2 * unit * unit, m3 / m2**1.5, m4 / m2**2 - 3

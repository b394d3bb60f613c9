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

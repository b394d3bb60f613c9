"""A smooth function as a Chebyshev polynomial on each of a row of panels."""

from functools import cached_property

import numpy as np
from numpy.polynomial import chebyshev

from ..arrays import Array

DEGREE = 16
POINTS = chebyshev.chebpts2(DEGREE + 1)
TO_COEFFICIENTS = np.linalg.inv(chebyshev.chebvander(POINTS, DEGREE)).T
TO_INTEGRAL = TO_COEFFICIENTS @ chebyshev.chebint(np.eye(DEGREE + 1), lbnd=-1).T
#: The Clenshaw-Curtis weights of POINTS on [-1, 1].
WEIGHTS = TO_INTEGRAL.sum(1)


def panel_nodes(left: Array, right: Array) -> Array:
    """A row of nodes for each panel, its ends included."""
    return left[:, None] + np.multiply.outer(right - left, (POINTS + 1) / 2)


class Piecewise:
    """Interpolates `values`, given at the `panel_nodes` of consecutive `edges`."""

    def __init__(self, edges: Array, values: Array) -> None:
        self.edges = edges
        self.values = values
        self.half = np.diff(edges) / 2

    def __call__(self, t: Array) -> Array:
        return self._series(self._coefficients, t)[1]

    def tails(self, t: Array) -> tuple[Array, Array]:
        """The integrals from the first edge to t, and from t to the last."""
        panel, part = self._series(self._integrals, t)
        below, above = self._cumulative
        return below[panel] + part, above[panel] - part

    @cached_property
    def weights(self) -> Array:
        """The values times their quadrature weights."""
        return self.values * WEIGHTS * self.half[:, None]

    @cached_property
    def _coefficients(self) -> Array:
        return self.values @ TO_COEFFICIENTS

    @cached_property
    def _integrals(self) -> Array:
        return self.values @ TO_INTEGRAL * self.half[:, None]

    @cached_property
    def _cumulative(self) -> tuple[Array, Array]:
        masses = self.weights.sum(1)
        return np.append(0, masses.cumsum()), masses[::-1].cumsum()[::-1]

    def _series(self, coefficients: Array, t: Array) -> tuple[Array, Array]:
        """Beyond the edges, the value at the nearer one."""
        panel = np.searchsorted(self.edges[1:-1], t)
        u = np.clip((t - self.edges[panel]) / self.half[panel] - 1, -1, 1)
        if u.size < 100:  # where the recurrence is all overhead
            return panel, np.vecdot(
                np.cos(np.arccos(u)[..., None] * np.arange(len(coefficients.T))), coefficients[panel]
            )
        return panel, chebyshev.chebval(u, coefficients.T[:, panel], tensor=False)

"""The exact posterior of a model with two coefficients, on a grid."""

from typing import NamedTuple

import numpy as np
from scipy.interpolate import RectBivariateSpline

from ..arrays import Array
from .model import GeneralisedLinear, Model

POINTS, WIDTH = 61, 5.5  # along each axis; standard deviations each way
MANY_ROWS, FEW_POINTS = 1000, 11


class Plane(NamedTuple):
    #: Of shape (POINTS, POINTS, 2). The grid is sheared to lie along the posterior.
    beta: Array
    log_density: Array  # 0 at its highest

    def levels(self, masses: list[float]) -> Array:
        """The log densities above which these shares of the posterior lie."""
        ordered = np.sort(self.log_density, axis=None)[::-1]
        held = np.exp(ordered).cumsum()
        return np.interp(masses, held / held[-1], ordered)


def exact_plane(model: Model) -> Plane:
    state, spread = model.approximation
    centre, axis = state.gamma[0], np.linspace(-WIDTH, WIDTH, POINTS)
    # With many rows each point is dear, but the log density is then so near a quadratic that a spline is exact enough.
    coarse = isinstance(model, GeneralisedLinear) and model.y.size > MANY_ROWS
    known = np.linspace(-WIDTH, WIDTH, FEW_POINTS) if coarse else axis
    for _ in range(6):  # refit the grid to the moments found on it, since a skewed posterior outgrows Laplace's
        gamma, sampled = (centre + np.stack(np.meshgrid(u, u, indexing="ij"), -1) @ spread.T for u in (axis, known))
        log = model.log_posterior(sampled.reshape(-1, 2)).reshape(known.size, -1)
        log = RectBivariateSpline(known, known, log, kx=5, ky=5)(axis, axis) if coarse else log
        weights = np.exp(log - log.max())
        if 1 - weights[4:-4, 4:-4].sum() / weights.sum() < 5e-4:
            break
        centre = np.average(gamma.reshape(-1, 2), 0, weights.ravel())
        spread = 1.1 * np.linalg.cholesky(np.cov(gamma.reshape(-1, 2).T, aweights=weights.ravel(), ddof=0))
    return Plane(model.beta(gamma), log - log.max())

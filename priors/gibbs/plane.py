"""The exact posterior of a model with two coefficients, on a grid."""

from typing import NamedTuple

import numpy as np
from scipy.interpolate import RectBivariateSpline

from ..arrays import Array
from .model import GeneralisedLinear, Model

POINTS, WIDTH = 61, 5.5  # along each axis; standard deviations each way
AXIS = np.linspace(-WIDTH, WIDTH, POINTS)
MANY_ROWS = 300  # from which points are dear enough to try a spline between some of them
SPLINE_ERROR = 1e-3  # as a share of the highest density
BORDER, BORDER_MASS = 4, 5e-4  # points along each side, and the most that they may hold


class Plane(NamedTuple):
    #: Of shape (POINTS, POINTS, 2). The grid is sheared to lie along the posterior.
    beta: Array
    log_density: Array  # 0 at its highest

    def levels(self, masses: list[float]) -> Array:
        """The log densities above which these shares of the posterior lie."""
        ordered = np.sort(self.log_density, axis=None)[::-1]
        held = np.exp(ordered).cumsum()
        return np.interp(masses, held / held[-1], ordered)

    def moments(self) -> tuple[Array, Array]:
        """The mean and the covariance."""
        return _moments(self.beta, np.exp(self.log_density))


def exact_plane(model: Model) -> Plane:
    state, spread = model.approximation
    centre = state.gamma[0]
    standard = np.stack(np.meshgrid(AXIS, AXIS, indexing="ij"), -1)
    for _ in range(12):  # refit the grid to the moments found on it, until it holds the posterior and resolves it
        gamma = centre + standard @ spread.T
        log = _log_density(model, gamma)
        weights = np.exp(log - log.max())
        mean, covariance = _moments(standard, weights)
        contained = weights[BORDER:-BORDER, BORDER:-BORDER].sum() > (1 - BORDER_MASS) * weights.sum()
        if contained and np.linalg.eigvalsh(covariance)[0] > 0.25:
            break
        centre = centre + spread @ mean
        spread = spread @ np.linalg.cholesky(covariance + 0.01 * np.eye(2)) * 1.3
    return Plane(model.beta(gamma), log - log.max())


def _log_density(model: Model, gamma: Array) -> Array:
    """On the whole grid. A spline serves only if one with half its knots already predicts the other half."""
    if isinstance(model, GeneralisedLinear) and model.y.size > MANY_ROWS:
        knots = AXIS[::3]
        known = _on_grid(model, gamma[::3, ::3])
        rough = RectBivariateSpline(knots[::2], knots[::2], known[::2, ::2], kx=5, ky=5)(knots, knots)
        fine = RectBivariateSpline(knots, knots, known, kx=5, ky=5)(AXIS, AXIS)
        top = max(rough.max(), fine.max())
        if top < known.max() + 1 and np.abs(np.exp(rough - top) - np.exp(known - top)).max() < SPLINE_ERROR:
            return fine
    return _on_grid(model, gamma)


def _on_grid(model: Model, gamma: Array) -> Array:
    return model.log_posterior(gamma.reshape(-1, 2)).reshape(gamma.shape[:2])


def _moments(points: Array, weights: Array) -> tuple[Array, Array]:
    flat = points.reshape(-1, 2)
    return np.average(flat, 0, weights.ravel()), np.cov(flat.T, aweights=weights.ravel(), ddof=0)

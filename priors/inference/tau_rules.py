"""Values of log τ with their probabilities, over which the Normals that hold given τ are averaged."""

import math

import numpy as np

from ..arrays import Array
from ..derived.weighted import Weighted
from ..errors import InputError

LARGEST_LOG = 350.0  # of τ, so that τ² is a float
PANEL = 2.0  # in log τ: narrow enough for any Normal's tail as a function of its sd
NEGLIGIBLE = 1e-15  # a node's probability
#: How far above `Groups.low`, in log τ, everything is still linear in τ² to eight digits.
LINEAR = math.log(1e4)
WIDTH, NODES = 1.5, 12  # of each stretch of log √(τ² + floor²), in a compressed rule


def mixing_rule(posterior: Weighted, low: float, high: float) -> tuple[Array, Array]:
    """The posterior's own rule, with its smallest values of τ as one. `low` and `high` are those of its `Groups`."""
    with np.errstate(all="ignore"):
        log_tau, weights = _nodes(posterior)
        if log_tau.max() > LARGEST_LOG:
            raise InputError("scale_posterior: τ² lies beyond the range of floating point")
        if weights[log_tau > high].sum() > 1e-5:  # the prior holds τ where its panels may be too wide
            marks = posterior.line.position_of_log(np.arange(low, log_tau.max() + PANEL, PANEL))
            log_tau, weights = _nodes(Weighted(posterior, np.zeros_like, marks))
    if (small := log_tau < low + LINEAR).any():
        mean_square = np.average(np.exp(2 * (log_tau[small] - low).clip(min=-LINEAR)), weights=weights[small])
        log_tau = np.append(low + np.log(mean_square) / 2, log_tau[~small])
        weights = np.append(weights[small].sum(), weights[~small])
    return log_tau, weights / weights.sum()


def log_hypot(a: Array | float, b: Array | float) -> Array:
    """The log sd of a sum, from those of its two terms."""
    return np.logaddexp(2 * a, 2 * b) / 2


def _nodes(law: Weighted) -> tuple[Array, Array]:
    t, weights = law.rule()
    kept = weights > NEGLIGIBLE
    return law.line.log_distance(t[kept]), weights[kept]


def compressed(log_tau: Array, weights: Array, log_floor: float) -> tuple[Array, Array]:
    """Gauss rules with a tenth of the nodes, for anything that τ enters as τ² + s² with s above the floor."""
    height = log_hypot(log_tau - log_floor, 0)
    stretch = (height - height.min()) // WIDTH
    rules = [_gauss(height[stretch == each], weights[stretch == each]) for each in np.unique(stretch)]
    height, weights = np.hstack(rules)
    with np.errstate(divide="ignore"):
        return log_floor + height + np.log(-np.expm1(-2 * height)) / 2, weights


def _gauss(points: Array, weights: Array) -> Array:
    """Rows of nodes and weights, by the eigenvalues of Golub and Welsch."""
    low, high = points.min(), points.max()
    if points.size <= NODES or low == high:
        return np.array([points, weights])
    angles = np.arccos(2 * (points - low) / (high - low) - 1)
    basis = np.linalg.qr(np.sqrt(weights)[:, None] * np.cos(np.outer(angles, np.arange(NODES)))).Q
    nodes, vectors = np.linalg.eigh((basis.T * points) @ basis)
    return np.array([nodes.clip(low, high), weights.sum() * vectors[0] ** 2])

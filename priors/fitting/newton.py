"""Several parameters at once, by a damped Newton's method on the quantiles.

The residuals are the quantiles' centre and the logs of the gaps between them. These are close to
linear in the coordinates of `Space`, however far away the start, and never saturate as probabilities do.
"""

import itertools

import numpy as np

from ..arrays import Array
from .belief import Belief
from .space import Space

LENGTHS = np.array([1, 2, 0.4, 0.1, 0.01])  # of the Newton step, all tried in one call
NUDGE, LONGEST_STEP, STEPS = 1e-6, 8.0, 60


def closest_fit(space: Space, belief: Belief) -> Array:
    """The coordinates that come closest to the belief."""
    d = len(space.free)
    starts = np.maximum(np.array(list(itertools.product((0, -2.5, 2.5), repeat=d))).T, space.lowest)
    residuals, slopes = _linearise(space, belief, starts)
    best, lowest = starts[:, 0], np.inf
    for i in np.argsort(_cost(residuals))[:3]:
        theta, cost = _descend(space, belief, starts[:, i], residuals[i], slopes[i])
        if cost < lowest:
            best, lowest = theta, cost
        if belief.is_met_by(space.law(best)):
            break
    return best


def _descend(space: Space, belief: Belief, theta: Array, residual: Array, slope: Array) -> tuple[Array, float]:
    # The centre has to be right to a small part of the gaps, however narrow they are.
    cost, enough = _cost(residual), 1e-18 * min(np.ptp(space.straighten(belief.values)), 1) ** 2
    for _ in range(STEPS):
        if cost < enough or not np.isfinite(slope).all():
            break
        step = -np.linalg.lstsq(slope, residual)[0]
        # A weight that barely matters acts in proportion to itself and not to its log, so also step in the weight.
        plain = np.where(space.logs, np.log1p(np.maximum(step, -0.999)), step)
        steps = np.column_stack([_capped(step)[:, None] * LENGTHS, _capped(plain)])
        trials = np.maximum(theta[:, None] + steps, space.lowest)
        residuals, slopes = _linearise(space, belief, trials)
        if not _cost(residuals).min() < 0.5 * cost:
            # In a curved valley a long step lands on the wall. Also try each one brought back to the floor.
            usable = np.isfinite(slopes).all((1, 2)) & np.isfinite(residuals).all(1)
            back = np.linalg.pinv(slopes[usable], rcond=1e-2) @ residuals[usable, :, None]
            trials = np.hstack([trials, np.maximum(trials[:, usable] - back[..., 0].T, space.lowest)])
            residuals, slopes = _linearise(space, belief, trials)
        i = np.argmin(_cost(residuals))
        if not _cost(residuals[i]) < 0.999 * cost:
            break
        theta, residual, slope, cost = trials[:, i], residuals[i], slopes[i], _cost(residuals[i])
    return theta, float(cost)


def _capped(step: Array) -> Array:
    return step * (LONGEST_STEP / max(np.abs(step).max(), LONGEST_STEP))


def _linearise(space: Space, belief: Belief, points: Array) -> tuple[Array, Array]:
    """Residuals and their Jacobian at each column of `points`."""
    d = len(points)
    nudged = points[:, :, None] + NUDGE * np.eye(d, d + 1, 1)[:, None, :]
    quantiles = space.law(nudged[..., None]).ppf(belief.probabilities)
    found, wanted = space.straighten(quantiles), space.straighten(belief.values)
    residuals = np.concatenate([(found - wanted).mean(-1, keepdims=True), np.log(np.diff(found) / np.diff(wanted))], -1)
    return residuals[:, 0], (residuals[:, 1:] - residuals[:, :1]).swapaxes(1, 2) / NUDGE


def _cost(residuals: Array) -> Array:
    return np.nan_to_num((residuals**2).sum(-1), nan=np.inf, posinf=np.inf)

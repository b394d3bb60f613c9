"""A Gaussian close to a posterior: the prior times a parabola in place of each term of the log likelihood.

Newton's method gives Laplace's parabolas, which see only the mode. Expectation propagation (Minka 2001) then
moves each until the Gaussian has the mean and variance in t that it would have with the true term. That finds
the bulk of a skewed posterior, or of one that walls cut out of the prior. It sets a sampler's speed, never its law.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from ..arrays import Array, blocks
from ..errors import InputError
from .likelihood import Likelihood

NEWTON_STEPS = 500
HALVINGS = 60
SWEEPS = 60
BEND = 10.0  # the size of t within which a term curves
LONGEST_FALL = 1000.0  # e-folds a coefficient from the mode to the mean, where a sound posterior has about one
NODES = np.linspace(-5.4, 5.4, 28)  # in standard deviations of a term's t
SETTLED = 0.03  # a sweep's change, in standard deviations or as a share of a variance


class Gaussian(NamedTuple):
    """centre + spread z, for standard Normal z."""

    centre: Array
    spread: Array
    #: Of each term's parabola.
    curvature: Array


def approximate(likelihood: Likelihood, prior_precision: Array) -> Gaussian:
    """Under independent Normal priors with mean 0."""
    with np.errstate(all="ignore"):
        mode = laplace(likelihood, prior_precision)
        gaussian = _propagate(likelihood, prior_precision, mode)
        fall = _height(likelihood, prior_precision, mode.centre) - _height(likelihood, prior_precision, gaussian.centre)
    if not fall < LONGEST_FALL * prior_precision.size:
        raise InputError(
            "gibbs: X times prior_sd is too large for floating point to resolve; rescale X's largest columns"
        )
    return gaussian


def laplace(likelihood: Likelihood, prior_precision: Array) -> Gaussian:
    """By Newton's method, with the step halved until it climbs."""
    height = partial(_height, likelihood, prior_precision)
    centre = np.zeros(prior_precision.size)
    spread = np.eye(prior_precision.size)
    here = height(centre)
    for _ in range(NEWTON_STEPS):
        slope, curvature = _taylor(likelihood, centre)
        spread = _whitened(spread, likelihood.design @ spread, curvature, prior_precision)
        step = spread @ ((slope @ likelihood.design - prior_precision * centre) @ spread)
        move, size = np.abs(likelihood.design @ step), np.abs(likelihood.arguments(centre))
        # Beyond a wall the height is level to rounding long before the mode is reached, so the test is on t.
        if np.all(move < 0.01 + 1e-9 * size):
            return Gaussian(centre + step, spread, curvature)
        # Where a term is straight, Newton's step has no bound. So no t may much more than double.
        step /= max(1, (move / (BEND + size)).max())
        for _ in range(HALVINGS):
            if (there := height(centre + step)) >= here - 1e-13 * abs(here):
                break
            step = step / 2
        centre = centre + step
        here = there
    return Gaussian(centre, spread, curvature)


def widen(likelihood: Likelihood, prior_precision: Array, gaussian: Gaussian, draws: Array) -> Gaussian:
    """Flatten the parabolas of terms whose t clearly varies more among `draws` than the Gaussian allows.

    Propagation counts a wall again for each term that repeats it, as the rows of a group with no events do.
    """
    rows = likelihood.design @ gaussian.spread
    z = np.linalg.solve(gaussian.spread, (draws - draws.mean(0)).T)
    ratio = np.vecdot(rows @ (z @ z.T / len(draws)), rows) / np.vecdot(rows, rows)
    narrow = ratio > 1 + 10 / len(draws) ** 0.5  # about four standard errors, as draws are correlated
    if not narrow.any():
        return gaussian
    curvature = gaussian.curvature / np.where(narrow, ratio, 1)
    return Gaussian(draws.mean(0), _whitened(gaussian.spread, rows, curvature, prior_precision), curvature)


def _propagate(likelihood: Likelihood, prior_precision: Array, gaussian: Gaussian) -> Gaussian:
    """Each parabola is held as its slope at the centre, and its curvature. All move at once."""
    centre, spread, _ = gaussian
    slope, curvature = _taylor(likelihood, centre)
    for sweep in range(SWEEPS):
        white = likelihood.shifted(centre, spread)
        rows = white.design
        sd = np.maximum(np.linalg.norm(rows, axis=1), 1e-30)
        mean, variance = _tilted_moments(white, sd, slope * sd, curvature * sd**2)
        more_slope = mean / variance / sd
        more_curvature = np.maximum((1 / variance - 1) / sd**2, -curvature)
        # Like terms all ask for the same move, and so together overshoot. Keep the sum near the Gaussian in hand.
        pull = np.abs(rows @ (more_slope @ rows) / sd).max()
        if not np.isfinite(pull):  # the scales are beyond what floats resolve
            break
        squeeze = np.abs(np.linalg.eigvalsh(rows.T * more_curvature @ rows)).max()
        if max(pull, squeeze) < SETTLED:
            break
        share = (1 - sweep / SWEEPS) / max(1, 2 * pull, 1.5 * squeeze)
        slope = slope + share * more_slope
        curvature = curvature + share * more_curvature
        spread = _whitened(spread, rows, curvature, prior_precision)
        step = spread @ ((slope @ likelihood.design - prior_precision * centre) @ spread)
        centre = centre + step
        slope -= curvature * (likelihood.design @ step)
    return Gaussian(centre, spread, curvature)


def _tilted_moments(white: Likelihood, sd: Array, slope: Array, curvature: Array) -> tuple[Array, Array]:
    """Of each t in standard units, once its parabola is replaced by its true term."""
    u = NODES[:, None]
    mean, variance = np.empty((2, sd.size))
    for part in blocks(sd.size, 512):
        terms = white.only(part)
        distance = u * sd[part]
        log = terms.log_cdf(terms.offset + distance) * terms.weight + distance * terms.tilt
        log -= u * slope[part] + u * u / 2 * (1 - curvature[part])
        mass = np.exp(log - log.max(0))
        mass /= mass.sum(0)
        mean[part] = NODES @ mass
        variance[part] = NODES**2 @ mass - mean[part] ** 2
    return mean, np.maximum(variance, 0.1)


def _height(likelihood: Likelihood, prior_precision: Array, gamma: Array) -> Array:
    """The log posterior, up to a constant."""
    return likelihood.total(gamma) - gamma**2 @ prior_precision / 2


def _taylor(likelihood: Likelihood, gamma: Array) -> tuple[Array, Array]:
    """Each term's slope in t, and minus its second derivative."""
    t = likelihood.arguments(gamma)
    return likelihood.weight * likelihood.hazard(t) + likelihood.tilt, likelihood.weight * likelihood.curvature(t)


def _whitened(spread: Array, rows: Array, curvature: Array, prior_precision: Array) -> Array:
    """The spread under these curvatures. Starting from the last one keeps wild scales well conditioned."""
    precision = rows.T * curvature @ rows + spread.T * prior_precision @ spread
    precision += 1e-12 * np.diag(np.diag(precision))  # rounding must not make it singular
    # SciPy's triangular solve starts threads at any size, and on a busy machine waits milliseconds for them.
    return np.linalg.solve(np.linalg.cholesky(precision), spread.T).T

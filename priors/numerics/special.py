"""Special functions in the forms that keep their digits."""

import math

import numpy as np
from scipy import special

from ..arrays import Array

LOG_ROOT_2PI = math.log(2 * math.pi) / 2
ROOT_2 = math.sqrt(2)


def all_between(x: Array, low: Array | float, high: Array | float) -> bool:
    """Whether there are values, all strictly between two numbers. On a short array `argmin` is quicker than `min`."""
    if not x.ndim:
        return bool(low < x < high)
    return bool(x.size and low < x.item(x.argmin()) and x.item(x.argmax()) < high)


def stirling_error(a: Array) -> Array:
    """log Γ(a) less Stirling's formula. Differences of log Γ cancel for large a; these do not."""
    r = 1 / (a * a)
    series = (1 / 12 - r * (1 / 360 - r * (1 / 1260 - r * (1 / 1680 - r / 1188)))) / a
    return np.where(a > 15, series, special.gammaln(a) - (a - 0.5) * np.log(a) + a - LOG_ROOT_2PI)


def log_ratio(x: Array, centre: Array, gap: Array | None = None) -> Array:
    """log(x / centre), with full relative accuracy near the centre and no overflow far from it.

    `gap` is x - centre, where that is known better than x is.
    """
    log = np.log(x / centre)
    log = np.where(np.abs(log) < 700, log, np.log(x) - np.log(centre))
    return np.where(np.abs(log) < 0.5, np.log1p((x - centre if gap is None else gap) / centre), log)


def log_quotient(x: Array, scale: Array) -> Array:
    """log(x / scale) with no overflow. It is quicker than `log_ratio`, and near 0 has only absolute accuracy."""
    log = np.log(x / scale)
    return log if all_between(log, -700, 700) else np.where(np.abs(log) < 700, log, np.log(x) - np.log(scale))


def scaled_exp(scale: Array, log: Array) -> Array:
    """scale × exp(log), even where the second factor is beyond the range of floats."""
    if all_between(log, -700, 700):
        return scale * np.exp(log)
    return np.where(np.abs(log) < 700, scale * np.exp(log), np.exp(log + np.log(scale)))


def log_power(x: Array, centre: Array, exponent: Array, gap: Array | None = None) -> Array:
    """log((x / centre)^exponent), with 0^0 = 1."""
    return np.where(exponent == 0, 0.0, exponent * log_ratio(x, centre, gap))


def log_dirichlet_at_mean(alpha: Array) -> Array:
    """With components on the first axis. By Stirling's formula, in which the large terms of log Γ cancel on paper."""
    total = alpha.sum(0)
    log = (len(alpha) - 1) * (np.log(total) / 2 - LOG_ROOT_2PI) + stirling_error(total)
    return log - (np.log(alpha / total) / 2 + stirling_error(alpha)).sum(0)


def log_binomial(successes: Array, failures: Array, p: Array, q: Array) -> Array:
    """The log of the Binomial probability, for counts that need not be whole. q is 1 - p, with digits of its own.

    By Stirling's formula, as in Loader's method, so that the large terms cancel on paper.
    """
    s, f = successes, failures
    n = s + f
    gap = s * q - f * p  # s less its mean
    stirling = stirling_error(n) - stirling_error(s) - stirling_error(f)
    peak = np.where((s == 0) | (f == 0), 0.0, stirling + (np.log(n) - np.log(s) - np.log(f)) / 2 - LOG_ROOT_2PI)
    return peak - log_power(s, n * p, s, gap) - log_power(f, n * q, f, -gap)


def normal_score(logit: Array) -> Array:
    """The standard Normal quantile with these log odds."""
    return np.copysign(special.ndtri_exp(special.log_expit(-np.abs(logit))), logit)

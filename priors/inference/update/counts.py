"""What successes in trials and events in an exposure have in common."""

import numpy as np
from scipy import special

from ...arrays import Array
from ...numerics.adaptive import LOWEST
from ...numerics.line import EDGE
from ...numerics.special import LOG_ROOT_2PI, stirling_error
from ...parameters import Domain

COUNT = Domain(0.0, 1e15, "a whole number from 0 to 1e15", whole=True)
#: Up to here, terms of size k log k leave the log likelihood eleven decimals.
LARGE_COUNT = 10_000


def log_poisson(k: Array | float, log_mean: Array | float) -> Array:
    """log P(k). For large k the usual formula cancels, so it is then measured from its peak."""
    log_mean = np.minimum(np.maximum(log_mean, LOWEST), EDGE)
    if np.max(k) < LARGE_COUNT:
        return k * log_mean - np.exp(log_mean) - special.gammaln(k + 1)
    held = np.maximum(k, 1.0)
    at_peak = -np.log(held) / 2 - LOG_ROOT_2PI - stirling_error(held)
    gap = log_mean - np.log(held)
    log = at_peak - held * (np.expm1(gap) - gap)
    return log if np.all(k) else np.where(k == 0, -np.exp(log_mean), log)

"""Poisson and binomial outcomes by inversion, so that each moves smoothly with its mean.

NumPy's samplers use a varying share of their stream, and SciPy's quantiles take a hundred times as long as these.
The method is that of Giles (2016): an expansion about the Normal, checked against the cdf where it is a close call.
"""

import numpy as np
from scipy import special

from ..arrays import BLOCK, Array, blocks, pick
from ..laws.binomial import Binomial
from ..laws.poisson import Poisson

#: Below this mean the probabilities are summed from 0.
SUMMED_BELOW = 12.0
#: Above this variance the expansion is exact to the spacing of floats.
EXACT_FROM = 1e12


def poisson_quantiles(u: Array, mean: Array) -> Array:
    return _quantiles(u, mean, np.float64(0))


def binomial_quantiles(u: Array, trials: Array, chance: Array) -> Array:
    """Counts whichever of successes and failures is the rarer."""
    flipped = chance > 0.5
    p = np.where(flipped, 1 - chance, chance)
    rarer = _quantiles(np.where(flipped, 1 - u, u), trials * p, p)
    return np.where(flipped, trials - rarer, rarer)


@np.errstate(all="ignore")
def _quantiles(u: Array, mean: Array, p: Array) -> Array:
    """Of the binomial with this mean and chance. At p = 0 it is the Poisson."""
    shape = mean.shape
    u, mean = u.ravel(), mean.ravel()
    p = p.ravel() if p.ndim else p
    out = np.empty(u.size)
    close_calls = []
    for part in blocks(u.size, 4 * BLOCK):  # long, since each makes many calls
        out[part] = _summed(u[part], mean[part], pick(p, part))
        large = np.flatnonzero(mean[part] >= SUMMED_BELOW) + part.start
        out[large], doubtful = _expanded(u[large], mean[large], pick(p, large))
        close_calls.append(large[doubtful])
    if (close := np.concatenate(close_calls)).size:
        out[close] = _walked(np.maximum(out[close], 0), u[close], mean[close], pick(p, close))
    return out.reshape(shape)


def _summed(u: Array, mean: Array, p: Array) -> Array:
    """It leaves a large mean at 0."""
    out = np.zeros(u.size)
    places = np.arange(u.size)
    mass = np.exp(mean * np.where(p > 0, np.log1p(-p) / p, -1))
    left = u - mass
    top = mean / (1 - p)
    odds = p / (1 - p)
    going = np.flatnonzero((left > 0) & (mean < SUMMED_BELOW))
    k = 0
    while going.size:
        places, left, mass, top, odds = (pick(each, going) for each in (places, left, mass, top, odds))
        counts = np.full(going.size, k + 1, np.uint8)
        for _ in range(4):  # steps between weedings
            k += 1
            mass *= top
            mass *= 1 / k
            left -= mass
            top -= odds
            counts += left > 0
        out[places] = counts
        going = np.flatnonzero((left > 0) & (mass > 1e-17))
    return out


def _expanded(u: Array, mean: Array, p: Array) -> tuple[Array, Array]:
    """The quantiles, and which of them may be a little off."""
    z = special.ndtri(u)
    square = z * z
    pq = p * (1 - p)
    variance = mean * (1 - p)
    sd = np.sqrt(variance)
    x = mean + sd * z + (2 + 2 * p + (1 - 2 * p) * square) / 6 + z * (14 * pq - 2 - (1 + 2 * pq) * square) / (72 * sd)
    k = np.where(np.isfinite(mean), np.floor(x), np.inf)
    error = (4 + square * (2 + square)) / (80 * variance)
    return k, (variance < EXACT_FROM) & ((np.abs(x - k - 0.5) > 0.5 - error) | (square > 9))


def _walked(k: Array, u: Array, mean: Array, p: Array) -> Array:
    """From a near guess to the least k whose cdf reaches u."""
    law = Binomial(np.round(mean / p), p) if p.any() else Poisson(mean)
    while True:
        reached, passed = law.cdf([k, k - 1]) >= u
        if np.all(reached & ~passed):
            return k
        k = k + ~reached - passed

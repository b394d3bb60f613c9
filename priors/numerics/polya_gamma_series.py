"""The Pólya-Gamma density and CDF by their alternating series, which are cheaper than inversion where they are sound.

The first term is an Inverse Gaussian density. Relative to it, term n is
(-1)^n (b)_n / n! × (2n + b) / b × exp(-n (n + b) / (2x)).
Every term is a multiple of an Inverse Gaussian density, and so integrates to two Normal CDFs.
"""

import numpy as np
from scipy import special

from ..arrays import Array
from .special import LOG_ROOT_2PI

ORDERS = np.arange(1.0, 13.0)[:, None]
MOST_TERMS = 24  # of the CDF, beyond which inversion is as quick
DEPTH = 28.0  # e-folds by which the last term is below the first


def series_logpdf(x: Array, b: Array, c: Array) -> tuple[Array, Array]:
    """The log density for c ≥ 0, and where it can be trusted: the sum has ended and has not cancelled."""
    n = ORDERS
    terms = np.cumprod((1 - n - b) / n, 0) * (2 * n / b + 1) * np.exp(np.maximum(n * (n + b) / -2 / x, -700))
    total = 1 + terms.sum(0)
    sizes = np.abs(terms)
    sound = (sizes[-1] < 1e-14 * total) & (sizes.max(0) < 500 * total)
    first = np.log(b / 2) - LOG_ROOT_2PI - 1.5 * np.log(x) - ((b / 2 - c * x) / np.sqrt(x)) ** 2 / 2
    return first + b * np.log1p(np.exp(-c)) + np.log(total), sound


def series_cdf(x: Array, b: Array, c: Array) -> tuple[Array, Array]:
    """The CDF for c ≥ 0, and a bound on its error."""
    lasts = np.sqrt(b * b / 4 + 2 * DEPTH * x) - b / 2
    n = np.arange(1 + lasts[lasts < MOST_TERMS].max(initial=4))[:, None]
    # With h = n + b/2, a term is a weight times Φ((cx - h)/√x) + e^(2hc) Φ(-(cx + h)/√x), which share one Gaussian.
    decay = np.exp(-c)
    weights = np.cumprod(np.where(n, (n + (b - 1)) / n * decay, (1 + decay) ** b / 2), 0)
    root = np.sqrt(2 * x)
    barrier = (n + b / 2) / root
    drift = c / 2 * root
    z = barrier - drift
    sizes = special.erfcx(z)
    sizes += special.erfcx(np.add(barrier, drift, out=barrier), out=barrier)
    z *= z
    rounding = 2e-16 * (2 + b + 2 * z[0])
    sizes /= np.exp(z, out=z)
    sizes *= weights
    added, taken = sizes[::2].sum(0), sizes[1::2].sum(0)
    # That far out the terms fall ever faster, so the last ratio bounds the next.
    following = np.where(lasts < MOST_TERMS, sizes[-1] * np.fmin(sizes[-1] / sizes[-2], 1), np.inf)
    return added - taken, following + rounding * (added + taken) + 1e-290 * weights[0]

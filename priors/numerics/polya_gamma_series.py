"""The Pólya-Gamma density by its alternating series: twenty times cheaper than inversion, where it is sound.

The first term is an Inverse Gaussian density. Relative to it, term n is
(-1)^n (b)_n / n! × (2n + b) / b × exp(-n (n + b) / (2x)).
"""

import numpy as np

from ..arrays import Array
from .special import LOG_ROOT_2PI

ORDERS = np.arange(1.0, 13.0)[:, None]


def series_logpdf(x: Array, b: Array, c: Array) -> tuple[Array, Array]:
    """The log density for c ≥ 0, and where it can be trusted: the sum has ended and has not cancelled."""
    n = ORDERS
    terms = np.cumprod((1 - n - b) / n, 0) * (2 * n / b + 1) * np.exp(np.maximum(n * (n + b) / -2 / x, -700))
    total, sizes = 1 + terms.sum(0), np.abs(terms)
    sound = (sizes[-1] < 1e-14 * total) & (sizes.max(0) < 500 * total)
    first = np.log(b / 2) - LOG_ROOT_2PI - 1.5 * np.log(x) - ((b / 2 - c * x) / np.sqrt(x)) ** 2 / 2
    return first + b * np.log1p(np.exp(-c)) + np.log(total), sound

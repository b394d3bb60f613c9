"""-E log p(X), along the last axis of a law whose parameters have 1 there."""

import numpy as np
from scipy import special

from ..arrays import Array
from .protocol import Univariate

#: The tanh-sinh rule in probability, which is blind to scale, poles and tails. It stops 1e-12 from each end.
STEPS = np.linspace(-2.85, 2.85, 31)
LEVELS = special.expit(np.pi * np.sinh(STEPS))
WEIGHTS = np.cosh(STEPS) * LEVELS * LEVELS[::-1]
MOST_TERMS = 500  # of a sum over the integers, beyond which they are sampled


def entropy(law: Univariate, discrete: bool) -> Array:
    if not discrete:
        x = law.ppf(LEVELS)
        lower, upper = law.ppf(0.0), law.ppf(1.0)
        held = np.clip(x, np.nextafter(lower, upper), np.nextafter(upper, lower))  # off any pole
        return -law.logpdf(held) @ WEIGHTS / WEIGHTS.sum()
    ends = law.ppf(LEVELS[[0, -1]])
    first = np.nan_to_num(ends.min())
    count = np.nan_to_num(np.ptp(ends)) + 1
    offsets = np.unique(np.round([np.linspace(0, count, MOST_TERMS), np.geomspace(1, count, MOST_TERMS)]))
    return special.entr(law.pdf(first + offsets)) @ np.gradient(offsets)

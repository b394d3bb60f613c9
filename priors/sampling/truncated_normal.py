"""Truncated Normal draws, element by element.

Each element first tries one plain Normal. Those that miss use Robert's (1995) Exponential
proposal from the nearer bound, cut at the farther one. The draw is built as an offset from that
bound, so it keeps its digits a million standard deviations out.
"""

import numpy as np

from ..arrays import Array, pick
from .rejection import until_accepted


def draw_truncated_normal(
    mu: Array, sigma: Array, lower: Array, upper: Array, n: int, rng: np.random.Generator
) -> Array:
    x = mu + sigma * rng.standard_normal(n)
    missed = ((x < lower) | (x > upper)).nonzero()[0]
    if missed.size:
        mu, sigma, lower, upper = [pick(value, missed) for value in (mu, sigma, lower, upper)]
        below, above = lower - mu, mu - upper
        start = np.maximum(below, above) / sigma
        width = (upper - lower) / sigma
        # The best rate less `start`; in a narrow interval, its middle is better.
        lead = np.minimum(2 / (start + np.sqrt(start * start + 4)), 0.5000001 * width)
        rate = start + lead
        cut = (np.expm1(-rate * width),) if width.min() < np.inf else ()
        offset = sigma * until_accepted(_propose, missed.size, rng, rate, lead, *cut)
        inside = np.where(below > above, lower + offset, upper - offset)
        x[missed] = np.minimum(np.maximum(inside, lower), upper)
    return x


def _propose(
    n: int, rng: np.random.Generator, rate: Array, lead: Array, cut: Array | None = None
) -> tuple[Array, Array]:
    offset = (rng.standard_exponential(n) if cut is None else -np.log1p(cut * rng.random(n))) / rate
    return offset, np.square(offset - lead) < 2 * rng.standard_exponential(n)

"""Quantiles in the body of a smooth law, in a third of the time of the bracketed solver, which takes the rest."""

from collections.abc import Callable

import numpy as np
from scipy import special

from ..arrays import Array
from .special import LOG_ROOT_2PI

STEPS = 6
CLOSE = 3e-6  # in Normal scores; the last step squares it
FURTHEST = 13.0  # in log odds: out to there, a cdf near 1 still has ten digits of its tail


def body_quantiles(at: Callable[[Array], tuple[Array, Array]], logit: Array, start: Array) -> Array | None:
    """`at(x)` gives the log density and the cdf, whose Normal score is close to linear. None unless all settle."""
    if not np.all(np.abs(logit) < FURTHEST):
        return None
    target = special.ndtri(special.expit(logit))
    x = start
    for _ in range(STEPS):
        logpdf, cdf = at(x)
        score = special.ndtri(cdf)
        x = x + (target - score) * np.exp(-0.5 * score * score - LOG_ROOT_2PI - logpdf)
        if np.all(np.abs(target - score) < CLOSE):
            return x
    return None

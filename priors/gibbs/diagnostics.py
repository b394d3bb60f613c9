"""The rank-normalised split diagnostics of Vehtari and others (2021), as `arviz-stats` defines them.

They are written out here to treat many quantities in one call. Draws are of shape (chains, draws, ...).
"""

from typing import NamedTuple

import numpy as np
from scipy import fft, special

from ..arrays import Array, blocks

FEWEST_DRAWS = 4  # per chain


class Diagnostics(NamedTuple):
    """Both are nan for too few draws, and for a quantity that never moved."""

    #: The bulk effective sample size, over all chains.
    ess: Array
    #: The larger of those for the location and for the spread. It compares the halves of a lone chain.
    rhat: Array


def diagnose(draws: Array) -> Diagnostics:
    chains, n, *shape = draws.shape
    series = draws.reshape(chains, n, -1).transpose(2, 0, 1)
    out = np.full((2, len(series)), np.nan)
    if n >= FEWEST_DRAWS:
        for part in blocks(len(series), 1 + 2**15 // (chains * n)):
            halves = np.concatenate([series[part, :, : n // 2], series[part, :, -(n // 2) :]], 1)
            scores = _scores(halves)
            folded = _scores(np.abs(halves - np.median(halves, (1, 2), keepdims=True)))
            with np.errstate(all="ignore"):
                found = _effective_size(scores), np.fmax(_r_hat(scores), _r_hat(folded))
            out[:, part] = np.where(np.ptp(halves, (1, 2)) > 0, found, np.nan)
    return Diagnostics(*out.reshape(2, *shape))


def _effective_size(z: Array) -> Array:
    """By Geyer's initial monotone sequence."""
    _, chains, n = z.shape
    length = fft.next_fast_len(2 * n)
    spectrum = np.abs(np.fft.rfft(z - z.mean(2, keepdims=True), length)) ** 2
    covariance = np.fft.irfft(spectrum.mean(1), length)[:, : 2 * max((n - 1) // 2, 1)] / n
    within, total = _variances(z)
    correlation = 1 - (within[:, None] - covariance) / total[:, None]
    correlation[:, 0] = 1
    even = correlation[:, ::2]
    pairs = even + correlation[:, 1::2]
    counted = np.logical_and.accumulate(pairs[:, :-1] > 0, 1)
    time = 2 * (np.minimum.accumulate(pairs[:, :-1], 1) * counted).sum(1) - 1
    # The even lag of the first pair that is left out lessens the bias where draws alternate.
    last = np.arange(len(z)), counted.sum(1)
    time += np.where(pairs[last] >= 0, even[last], np.maximum(even[last], 0))
    return chains * n / np.maximum(time, 1 / np.log10(chains * n))


def _r_hat(z: Array) -> Array:
    within, total = _variances(z)
    return np.sqrt(total / within)


def _variances(z: Array) -> tuple[Array, Array]:
    """Within the chains, and in all."""
    n = z.shape[2]
    within = z.var(2, ddof=1).mean(1)
    return within, within * (n - 1) / n + z.mean(2).var(1, ddof=1)


def _scores(halves: Array) -> Array:
    """Every draw replaced by the Normal score of its rank. Ties share their mean rank."""
    flat = halves.reshape(len(halves), -1)
    size = flat.shape[1]
    order = flat.argsort(1)
    starts = np.flatnonzero(np.diff(np.take_along_axis(flat, order, 1), prepend=np.nan))
    counts = np.diff(starts, append=flat.size)
    ranks = starts % size + (counts + 1) / 2
    scores = np.empty(flat.shape)
    np.put_along_axis(scores, order, special.ndtri((ranks - 0.375) / (size + 0.25)).repeat(counts).reshape(-1, size), 1)
    return scores.reshape(halves.shape)

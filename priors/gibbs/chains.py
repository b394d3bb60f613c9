"""A sampler's output, with the rank-normalised split diagnostics of Vehtari and others (2021)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from ..arrays import Array

FEWEST_DRAWS = 8  # per chain, below which the diagnostics are nan


@dataclass(frozen=True, eq=False)
class Chains:
    #: Of shape (chains, draws, coefficients).
    beta: Array
    #: The noise scale, of shape (chains, draws). It is 1 except in the LASSO.
    sigma: Array | float = 1.0

    @cached_property
    def ess(self) -> Array:
        """The bulk effective sample size of each coefficient, over all chains."""
        return np.array([effective_size(draws) for draws in np.moveaxis(self.beta, -1, 0)])

    @cached_property
    def rhat(self) -> Array:
        """R-hat of each coefficient. Above about 1.01, the chains have not yet mixed."""
        return np.array([r_hat(draws) for draws in np.moveaxis(self.beta, -1, 0)])


def effective_size(draws: Array) -> float:
    """Of an array (chains, draws), by Geyer's initial monotone sequence."""
    if not _enough(draws):
        return np.nan
    z = _scores(draws)
    n = z.shape[1]
    length = 2 ** (2 * n - 1).bit_length()
    spectrum = np.abs(np.fft.rfft(z - z.mean(1, keepdims=True), length)) ** 2
    covariance = np.fft.irfft(spectrum.mean(0), length)[: n - n % 2] / n
    within, total = _variances(z)
    correlation = np.append(1, 1 - (within - covariance[1:]) / total)
    pairs = np.minimum.accumulate(correlation.reshape(-1, 2).sum(1))
    return float(z.size / max(2 * pairs[pairs > 0].sum() - 1, 1 / np.log10(z.size)))


def r_hat(draws: Array) -> float:
    """Of an array (chains, draws): the larger of those for the location and for the spread."""
    if not _enough(draws):
        return np.nan
    variances = (_variances(_scores(values)) for values in (draws, np.abs(draws - np.median(draws))))
    return float(max(total / within if within else np.inf for within, total in variances) ** 0.5)


def _enough(draws: Array) -> bool:
    half = draws.shape[1] // 2
    return draws.shape[1] >= FEWEST_DRAWS and bool(np.ptp(np.hstack([draws[:, :half], draws[:, -half:]])))


def _scores(draws: Array) -> Array:
    """Each chain cut in two, with every draw replaced by the Normal score of its rank."""
    half = draws.shape[1] // 2
    split = np.concatenate([draws[:, :half], draws[:, -half:]])
    _, back, counts = np.unique(split, return_inverse=True, return_counts=True)
    ranks = counts.cumsum() - (counts - 1) / 2
    return special.ndtri((ranks - 0.375) / (split.size + 0.25))[back].reshape(split.shape)


def _variances(z: Array) -> tuple[float, float]:
    """Within the chains, and in all."""
    n, within = z.shape[1], z.var(1, ddof=1).mean()
    return within, within * (n - 1) / n + z.mean(1).var(ddof=1)

"""Effects and their variances from what studies report. They equal those of metafor's `escalc`, at its defaults."""

import numpy as np
from scipy.special import poch

from ..arrays import Array

CORRECTION = 0.5  # added to every cell of a study that has an empty one


def corrected(*cells: Array) -> list[Array]:
    added = CORRECTION * (np.min(cells, axis=0) == 0)
    return [cell + added for cell in cells]


def from_counts(
    measure: str, events1: Array, failures1: Array, events2: Array, failures2: Array
) -> tuple[Array, Array]:
    """The log odds ratio, the log risk ratio or the risk difference."""
    a, b, c, d = corrected(events1, failures1, events2, failures2)
    if measure == "OR":
        return np.log(a * d / (b * c)), 1 / a + 1 / b + 1 / c + 1 / d
    n1, n2 = a + b, c + d
    if measure == "RR":
        return np.log(a * n2 / (c * n1)), b / (a * n1) + d / (c * n2)
    return a / n1 - c / n2, a * b / n1**3 + c * d / n2**3


def from_means(
    measure: str, mean1: Array, sd1: Array, n1: Array, mean2: Array, sd2: Array, n2: Array
) -> tuple[Array, Array]:
    """The mean difference, or Hedges' g with its exact correction for bias."""
    if measure == "MD":
        return mean1 - mean2, sd1**2 / n1 + sd2**2 / n2
    freedom = n1 + n2 - 2
    pooled_sd = np.sqrt(((n1 - 1) * sd1**2 + (n2 - 1) * sd2**2) / freedom)
    unbiasing = poch((freedom - 1) / 2, 0.5) / np.sqrt(freedom / 2)
    g = unbiasing * (mean1 - mean2) / pooled_sd
    return g, 1 / n1 + 1 / n2 + g**2 / (2 * (n1 + n2))


def from_correlations(r: Array, n: Array) -> tuple[Array, Array]:
    """Fisher's z."""
    return np.arctanh(r), 1 / (n - 3)


def from_proportions(events: Array, failures: Array) -> tuple[Array, Array]:
    """The log odds."""
    a, b = corrected(events, failures)
    return np.log(a / b), 1 / a + 1 / b

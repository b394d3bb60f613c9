"""The tails of the Beta: SciPy's, mended in the two places where they fail."""

import numpy as np
from scipy import special

from ..arrays import Array, pick
from .special import all_between, log_binomial

CANCELS = 1e-3  # below which a tail is not taken as 1 less the other
#: If both shapes are whole and one is below the first of these, SciPy sums powers of a rounded 1 - x.
#: That loses digits once the other is beyond the second.
FEW, MANY = 40, 1e4
UNDERFLOWS = 1e-200  # a tail below which SciPy's intermediate terms may have
TERMS = 12  # of the continued fraction, which that far out has long converged


def beta_tails(a: Array, b: Array, x: Array) -> tuple[Array, Array]:
    """The cdf and the sf. `betaincc` is ten times slower, so it serves only where 1 - cdf loses digits."""
    if not all_between(a + b, 0, MANY):
        a, b = (np.where((one < FEW) & (other > MANY), np.nextafter(one, FEW), one) for one, other in ((a, b), (b, a)))
    cdf = special.betainc(a, b, x)
    sf = 1 - cdf
    if (lost := sf < CANCELS).any():
        sf[lost] = special.betaincc(pick(a, lost), pick(b, lost), x[lost])
    if not all_between(cdf, UNDERFLOWS, 2):
        _mend_far_tail(cdf, a, b, x, 1 - x)
    if not all_between(sf, UNDERFLOWS, 2):
        _mend_far_tail(sf, b, a, 1 - x, x)
    return cdf, sf


def beta_tail(a: Array, b: Array, x: Array, y: Array, upper: bool) -> Array:
    """One tail, for arrays of shapes. y is 1 - x with digits of its own, and SciPy gets the smaller of the two."""
    swap = x > y
    cdf, sf = beta_tails(*np.broadcast_arrays(np.where(swap, b, a), np.where(swap, a, b), np.minimum(x, y)))
    return np.where(swap != upper, sf, cdf)


def _mend_far_tail(cdf: Array, a: Array, b: Array, x: Array, y: Array) -> None:
    """Overwrite the tiny values by the continued fraction of DiDonato and Morris, with its factor in logs."""
    far = (cdf < UNDERFLOWS) & ((a * y - b * x > 20) | (x * (b + 1) < 1e-6))  # where it converges at once
    if not far.any():
        return
    a, b, x, y = (pick(value, far) for value in (a, b, x, y))
    log_factor = log_binomial(a, b, x, y) + np.log(a / (a + b) * b)
    shortfall = a * y - b * x
    fraction = np.inf
    for m in range(TERMS, -1, -1):
        numerator = (a + m) * (a + b + m) * (m + 1) * (b - m - 1) * (x / (a + 2 * m + 1)) ** 2
        term = m + m * (b - m) * x / (a + abs(2 * m - 1)) + (a + m) * (shortfall + 1 + m * (1 + y)) / (a + 2 * m + 1)
        fraction = term + numerator / fraction
    cdf[far] = np.nan_to_num(np.exp(log_factor - np.log(fraction)))

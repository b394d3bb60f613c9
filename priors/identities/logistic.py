"""The identity of Polson, Scott and Windle (2013), and the Gamma sum that defines its mixing law.

e^(aψ) / (1 + e^ψ)^b = 2^(-b) e^(κψ) E e^(-ωψ²/2), with κ = a - b/2 and ω ~ PG(b, 0).
"""

import numpy as np

from ..arrays import Array, blocks
from ..laws.polya_gamma import PolyaGamma
from ..sampling.gamma_sum import gamma_sum_draws as gamma_sum_draws
from ..sampling.gamma_sum import gamma_sum_weights as gamma_sum_weights


def likelihood(a: float, b: float, psi: Array) -> Array:
    """The left side: a successes in b trials at log odds psi, without the binomial coefficient."""
    return np.exp(a * psi - b * np.logaddexp(0, psi))


def gaussian_given(a: float, b: float, psi: Array, omega: Array | float) -> Array:
    """The right side for one ω: a Gaussian in psi with mean κ/ω and variance 1/ω."""
    return np.exp((a - b / 2) * psi - omega * psi**2 / 2 - b * np.log(2))


def laplace_estimate(law: PolyaGamma, t: Array, draws: Array) -> tuple[Array, Array]:
    """The Monte Carlo estimate of `law.laplace(t)` from its draws, and the exact standard error."""
    distinct, back = np.unique(t, return_inverse=True)
    total = sum(np.exp(np.multiply.outer(-distinct, draws[part])).sum(1) for part in blocks(draws.size, 1024))
    variance = np.maximum(law.laplace(2 * t) - law.laplace(t) ** 2, 0)
    return np.asarray(total)[back] / draws.size, np.sqrt(variance / draws.size)


def likelihood_estimate(a: float, b: float, psi: Array, draws: Array) -> tuple[Array, Array]:
    """The right side averaged over draws of PG(b, 0), and the exact standard error."""
    estimate, error = laplace_estimate(PolyaGamma(b, 0), psi**2 / 2, draws)
    factor = gaussian_given(a, b, psi, 0.0)
    return factor * estimate, factor * error


def gamma_sum_bias(c: float, terms: int) -> float:
    """The share of the mean that is lost by cutting the sum."""
    return float(1 - gamma_sum_weights(c, terms).sum() / PolyaGamma(1, c).moments().mean)

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array, pick
from ..law import SolvedLaw
from ..numerics.special import LOG_ROOT_2PI, ROOT_2, normal_score
from ..parameters import REAL, Parameter, location_parameter, scale_parameter
from ..supports import REAL_LINE

#: From this α|z|, the forms with Owen's T cancel, and Gauss-Laguerre quadrature has converged.
STEEP = 2.5
NODES, WEIGHTS = np.polynomial.laguerre.laggauss(24)


class SkewNormal(SolvedLaw):
    """Azzalini's law: a Normal's density, times twice the Normal CDF at alpha × z."""

    title = "Skew Normal"
    color = "gold"
    formula = r"p(x) = \frac{2}{\sigma} \phi(z) \, \Phi(\alpha z), \quad z = \frac{x-\mu}{\sigma}"
    story = (
        "A Normal with one tail thinned. α = 0 is the Normal, and a large α is the Half-Normal, so its skewness never "
        "reaches 1. Unless α is 0, μ is not the mean and σ is not the standard deviation."
    )
    mu = location_parameter()
    sigma = scale_parameter("σ")
    alpha = Parameter("α", REAL, (-10.0, 10.0), 3.0, "slant")
    support = REAL_LINE
    tail_indices = np.inf, np.inf

    def __init__(self, mu: ArrayLike, sigma: ArrayLike, alpha: ArrayLike) -> None:
        super().__init__(mu, sigma, alpha)

    def _moments(self) -> tuple[Array, ...]:
        mean = math.sqrt(2 / math.pi) * self.alpha / np.hypot(1, self.alpha)
        var = 1 - mean**2
        lean = mean / np.sqrt(var)
        return self.mu + self.sigma * mean, self.sigma**2 * var, (2 - np.pi / 2) * lean**3, 2 * (np.pi - 3) * lean**4

    def _logpdf(self, x: Array) -> Array:
        z = self._score(x)
        return special.log_ndtr(self.alpha * z) - z * z / 2 + (math.log(2) - LOG_ROOT_2PI - np.log(self.sigma))

    def _evaluate(self, x: Array) -> tuple[Array, Array, Array]:
        return self._logpdf(x), *self._tails(x)

    def _tail(self, x: Array, upper: bool) -> Array:
        return self._tails(x)[upper]

    def _tails(self, x: Array) -> tuple[Array, Array]:
        """Both follow from the thin tail at the same distance, since |X - mu| is Half-Normal whatever the slant."""
        z = self._score(x)
        h = np.abs(z)
        within = special.erf(h / ROOT_2)
        thin = _thin_tail(h, np.abs(self.alpha), within)
        long_side = (z > 0) == (self.alpha >= 0)
        outer = np.where(long_side, special.erfc(h / ROOT_2) - thin, thin)
        inner = np.where(long_side, within + thin, 1 - thin)
        return np.where(z > 0, inner, outer), np.where(z > 0, outer, inner)

    def _guess(self, logit: Array) -> Array:
        # Mirrored to a positive slant. Above 0 the cdf lies between the Normal's and the Half-Normal's.
        sign = np.where(self.alpha < 0, -1.0, 1.0)
        slant = np.abs(self.alpha)
        logit = sign * logit
        at_zero = np.arctan2(1, slant) / np.pi
        log_cdf = special.log_expit(logit)
        thin = special.ndtri_exp(log_cdf - np.log(2 * at_zero)) / np.hypot(1, slant)
        long = np.maximum(normal_score(logit), -special.ndtri_exp(special.log_expit(-logit) - np.log(2 - 2 * at_zero)))
        return self.mu + sign * self.sigma * np.where(log_cdf < np.log(at_zero), thin, long)

    def _draw(self, n: int, rng: np.random.Generator) -> Array:
        folded, plain = rng.standard_normal((2, n))
        return self.mu + self.sigma / np.hypot(1, self.alpha) * (self.alpha * np.abs(folded) + plain)

    def _score(self, x: Array) -> Array:
        """Held where its square has long overflowed, so that a slant of 0 never meets an infinity."""
        return np.maximum(np.minimum((x - self.mu) / self.sigma, 1e200), -1e200)


def _thin_tail(h: Array, slant: Array, within: Array) -> Array:
    """P(Z < -h) for a positive slant α: the integral of exp(-h²(1 + x²)/2) / (π(1 + x²)) from α upwards."""
    g = slant * h
    # Owen's T by whichever of its two forms has a second argument below 1.
    gentle = slant <= 1
    larger = np.maximum(g, h)
    twice_t = 2 * special.owens_t(larger, np.minimum(slant, 1 / slant))
    beyond = special.ndtr(-larger)
    tail = np.where(gentle, beyond - twice_t, twice_t - beyond * within)
    if (steep := g > STEEP).any():
        h, g = pick(h, steep), g[steep]
        squares = (g * g)[:, None] + 2 * NODES
        integral = 1 / (np.sqrt(squares) * (squares + (h * h)[:, None])) @ WEIGHTS
        tail[steep] = np.exp(-(h * h + g * g) / 2) * h / np.pi * integral
    return tail

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array
from ..law import SolvedLaw
from ..numerics.special import LOG_ROOT_2PI, ROOT_2
from ..parameters import REAL, Parameter, location_parameter, scale_parameter
from ..spelling import Kernel, R, Spellings, Stan
from ..supports import REAL_LINE

#: From this α|z|, the forms with Owen's T cancel, and Gauss-Laguerre quadrature has converged.
STEEP = 2.5
NODES, WEIGHTS = np.polynomial.laguerre.laggauss(24)
OUTLINE = np.linspace(-10, 10, 400)  # log odds
MANY = 50  # quantiles, from which an outline pays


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
    spellings = Spellings(
        scipy="skewnorm(a=$alpha, loc=$mu, scale=$sigma)",
        pymc='SkewNormal("$name", alpha=$alpha, mu=$mu, sigma=$sigma)',
        pymc_has_cdf=False,
        numpyro=Kernel(
            "dist.Normal($mu, $sigma).log_prob($name) + dist.Normal().log_cdf($alpha * ($name - $mu) / $sigma)",
            "real",
        ),
        stan=Stan("skew_normal($mu, $sigma, $alpha)"),
        r=R(
            "log(2) + dnorm(x, $mu, $sigma, log = TRUE) + pnorm($alpha * (x - $mu) / $sigma, log.p = TRUE)",
            "$mu + $sigma * ($alpha * abs(rnorm(n)) + rnorm(n)) / sqrt(1 + ($alpha)^2)",
        ),
    )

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
        z = self._score(x)
        thin = _thin_tail(np.abs(z), np.abs(self.alpha))
        return self._logpdf(x), _mass_below(z, self.alpha >= 0, thin), _mass_below(-z, self.alpha < 0, thin)

    def _tail(self, x: Array, upper: bool) -> Array:
        z = self._score(x)
        return _mass_below(-z if upper else z, (self.alpha >= 0) != upper, _thin_tail(np.abs(z), np.abs(self.alpha)))

    def _guess(self, logit: Array) -> Array:
        if self.batch_shape or logit.size < MANY:
            return self._rough_quantile(logit)
        guess = np.interp(logit, *self._outline, left=np.nan, right=np.nan)
        return self._fill(guess, np.isnan(guess), SkewNormal._rough_quantile, logit)

    @cached_property
    def _outline(self) -> tuple[Array, Array]:
        """Log odds and their quantiles, so close together that two of Newton's steps are enough from there."""
        x = self._rough_quantile(OUTLINE)
        _, cdf, sf = self._evaluate(x)
        return np.log(cdf / sf), x

    def _rough_quantile(self, logit: Array) -> Array:
        # Mirrored, so that the smaller tail is the lower one. On each side of 0 it is roughly half of a Normal.
        side = np.copysign(1, -logit)
        alpha = side * self.alpha
        mass = special.expit(-np.abs(logit))
        at_zero = np.arctan2(1, alpha) / np.pi
        below = special.ndtri(mass / (2 * at_zero)) / np.hypot(1, np.maximum(alpha, 0))
        above = ROOT_2 * special.erfinv(np.maximum(mass - at_zero, 0) / (1 - at_zero))  # slow outside its domain
        return self.mu + self.sigma * side * np.where(mass < at_zero, below, above)

    def _draw(self, n: int, rng: np.random.Generator) -> Array:
        folded, plain = rng.standard_normal((2, n))
        return self.mu + self.sigma / np.hypot(1, self.alpha) * (self.alpha * np.abs(folded) + plain)

    def _score(self, x: Array) -> Array:
        """Held where its square has long overflowed, so that a slant of 0 never meets an infinity."""
        return np.maximum(np.minimum((x - self.mu) / self.sigma, 1e200), -1e200)


def _mass_below(z: Array, thin_below: Array, thin: Array) -> Array:
    """From the thin tail at the same distance, since |Z| is Half-Normal whatever the slant."""
    half = z / ROOT_2
    return _either(
        thin_below,
        lambda: np.minimum(np.maximum(special.erf(half), 0) + thin, 1),
        lambda: np.minimum(special.erfc(-half), 1) - thin,
    )


def _thin_tail(h: Array, slant: Array) -> Array:
    """P(Z < -h) for a positive slant α: the integral of exp(-h²(1 + x²)/2) / (π(1 + x²)) from α upwards."""
    g = slant * h
    # Owen's T by whichever of its two forms has a second argument below 1.
    tail = _either(
        slant <= 1,
        lambda: special.ndtr(-h) - 2 * special.owens_t(h, slant),
        lambda: 2 * special.owens_t(g, 1 / slant) - special.ndtr(-g) * special.erf(h / ROOT_2),
    )
    if (steep := (g > STEEP).nonzero()[0]).size:
        h, g = h[steep], g[steep]
        squares = np.add.outer(2 * NODES, g * g)
        integral = WEIGHTS @ (1 / (np.sqrt(squares) * (squares + h * h)))
        tail[steep] = np.exp((h * h + g * g) / -2) * h / np.pi * integral
    return np.maximum(tail, 0)  # it may round below where it underflows


def _either(condition: Array, first: Callable[[], Array], second: Callable[[], Array]) -> Array:
    """`np.where`, which works out only one side for a single condition."""
    if condition.ndim:
        return np.where(condition, first(), second())
    return first() if condition else second()

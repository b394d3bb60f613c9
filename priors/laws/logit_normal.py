import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array
from ..law import Law
from ..numerics.moments import weighted_moments
from ..numerics.quadrature import gauss_legendre
from ..numerics.special import LOG_ROOT_2PI
from ..parameters import POSITIVE, Parameter, location_parameter
from ..spelling import R, Spellings, Stan
from ..supports import UNIT_INTERVAL
from .log_normal import LogNormal

#: The edges of panels for the moments: Normal scores, and the log odds over which the logistic function bends.
SCORES, BEND = np.linspace(-38, 38, 39), np.linspace(-40, 40, 21)
STAN_DENSITY = """  real logit_normal_lpdf(real x, real mu, real sigma) {
    return normal_lpdf(logit(x) | mu, sigma) - log(x) - log1m(x);
  }"""
R_DENSITY = """{
  p <- pmin(pmax(x, 0), 1)
  ifelse(x <= 0 | x >= 1, -Inf, dnorm(qlogis(p), $mu, $sigma, log = TRUE) - log(p) - log1p(-p))
}"""


class LogitNormal(Law):
    """The probability whose log odds are N(mu, sigma²)."""

    title = "Logit-Normal"
    color = "purple"
    dash = "dotdash"
    formula = (
        r"p(x) = \frac{1}{x(1-x)\sigma\sqrt{2\pi}} "
        r"\exp\left(-\frac{(\operatorname{logit} x-\mu)^2}{2\sigma^2}\right), \quad 0 < x < 1"
    )
    story = (
        "What a Normal prior on the log odds says about the probability. A wide one is not vague: centred at 0, it "
        "has two peaks once σ passes 1.41, and at σ = 10 it is nearly sure that the event happens always or never."
    )
    mu = location_parameter("mean of the log odds", unit=0)
    sigma = Parameter("σ", POSITIVE, (0.05, 3.0), 1.0, "scale of the log odds", log=True)
    support = UNIT_INTERVAL
    tail_indices = np.inf, np.inf
    spellings = Spellings(
        scipy="johnsonsb(a=-$mu / $sigma, b=1 / $sigma)",
        pymc='LogitNormal("$name", mu=$mu, sigma=$sigma)',
        numpyro="TransformedDistribution(dist.Normal($mu, $sigma), dist.transforms.SigmoidTransform())",
        stan=Stan("logit_normal($mu, $sigma)", STAN_DENSITY),
        r=R(R_DENSITY, "plogis(rnorm(n, mean = $mu, sd = $sigma))"),
    )

    def __init__(self, mu: ArrayLike, sigma: ArrayLike) -> None:
        super().__init__(mu, sigma)

    def unconstrained_logpdf(self, t: Array) -> Array:
        return -(((t - self.mu) / self.sigma) ** 2) / 2 - np.log(self.sigma) - LOG_ROOT_2PI

    def _moments(self) -> tuple[Array, ...]:
        """They have no closed form. The law is mirrored to lie towards 0, where floats are dense."""
        mu, sigma = np.broadcast_arrays(-np.abs(self.mu), self.sigma)
        mean, *rest = _by_quadrature(mu[..., None], sigma[..., None])
        # Where even the fourth moment comes from tiny values, those are their own odds.
        tiny = mu + sigma * (4 * sigma + 10) < BEND[0]
        limit = LogNormal._unchecked({"mu": mu, "sigma": sigma})._moments()
        mean, var, skew, exkurt = np.where(tiny, limit, (mean, *rest))
        return np.where(self.mu > 0, 1 - mean, mean), var, skew * np.sign(-self.mu) + 0.0, exkurt

    def _logpdf(self, x: Array) -> Array:
        log = self.unconstrained_logpdf(special.logit(x)) - np.log(x) - np.log1p(-x)
        return np.where((x > 0) & (x < 1), log, -np.inf)

    def _tail(self, x: Array, upper: bool) -> Array:
        return special.ndtr((special.logit(x) - self.mu) / (-self.sigma if upper else self.sigma))

    def _quantile(self, q: Array, upper: bool) -> Array:
        return special.expit(self.mu + (-self.sigma if upper else self.sigma) * special.ndtri(q))

    def _draw(self, n: int, rng: np.random.Generator) -> Array:
        return special.expit(self.mu + self.sigma * rng.standard_normal(n))


def _by_quadrature(mu: Array, sigma: Array) -> tuple[Array, ...]:
    bends = ((BEND - mu) / sigma).clip(SCORES[0], SCORES[-1])
    edges = np.sort(np.concatenate([bends, np.broadcast_to(SCORES, (*mu.shape[:-1], SCORES.size))], -1))
    nodes, weights = gauss_legendre(24)
    widths = np.diff(edges)[..., None]
    z = (edges[..., :-1, None] + widths * nodes).reshape(*mu.shape[:-1], -1)
    masses = (widths * weights).reshape(z.shape) * np.exp(-z * z / 2)
    # The distance from the median, as a product, since the difference cancels for a small σ.
    step = sigma * z
    size = special.expit(mu + np.maximum(step, 0)) * special.expit(-mu - np.minimum(step, 0)) * np.expm1(-np.abs(step))
    shift, var, skew, exkurt = weighted_moments(np.copysign(size, z), masses)
    mean = special.expit(mu[..., 0]) + np.nan_to_num(shift)
    underflowed = ~(var > 0) & (sigma[..., 0] > 1)
    return mean, np.nan_to_num(var), np.where(underflowed, np.inf, skew), np.where(underflowed, np.inf, exkurt)

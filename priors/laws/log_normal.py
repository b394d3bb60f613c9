import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array
from ..law import Law
from ..numerics.special import LOG_ROOT_2PI
from ..parameters import POSITIVE, Parameter, location_parameter
from ..spelling import Alias, R, Spellings, Stan


class LogNormal(Law):
    """exp(X) for X ~ N(mu, sigma²)."""

    title = "Log-Normal"
    formula = r"p(x) = \frac{1}{x\sigma\sqrt{2\pi}} \exp\left(-\frac{(\log x-\mu)^2}{2\sigma^2}\right), \quad x > 0"
    story = "A prior for a scale that is known to within a factor. Unlike the half laws, it rules out zero."
    mu = location_parameter("mean of log x", unit=0)
    sigma = Parameter("σ", POSITIVE, (0.05, 3.0), 0.5, "scale of log x", log=True)
    _vanishes_at_zero = True
    tail_indices = np.inf, np.inf
    spellings = Spellings(
        scipy="lognorm(s=$sigma, scale=math.exp($mu))",
        pymc='LogNormal("$name", mu=$mu, sigma=$sigma)',
        numpyro="LogNormal(loc=$mu, scale=$sigma)",
        stan=Stan("lognormal($mu, $sigma)"),
        r=R.named("lnorm", "meanlog = $mu, sdlog = $sigma"),
        aliases=(
            Alias("Stan", "log_normal(mu, sigma)", "mu, sigma"),
            Alias("PyMC", "Lognormal(mu=0, sigma=1)", "mu, sigma"),
            Alias("JAGS", "dlnorm(meanlog, taulog)", "meanlog, taulog**-0.5"),
            Alias("JAGS", "dlnorm(meanlog, *, sdlog)", "meanlog, sdlog"),
        ),
    )

    def __init__(self, mu: ArrayLike, sigma: ArrayLike) -> None:
        super().__init__(mu, sigma)

    def raised(self, exponent: float) -> "LogNormal":
        return LogNormal(exponent * self.mu, abs(exponent) * self.sigma)

    def unconstrained_logpdf(self, t: Array) -> Array:
        return -(((t - self.mu) / self.sigma) ** 2) / 2 - np.log(self.sigma) - LOG_ROOT_2PI

    def _moments(self) -> tuple[Array, ...]:
        square = self.sigma**2
        # One exponential each, since a factor may leave the range of floats where the product does not.
        var = np.exp(2 * (self.mu + square) + np.log(-np.expm1(-square)))
        e = np.expm1(square)
        return np.exp(self.mu + square / 2), var, (e + 3) * np.sqrt(e), e * (16 + e * (15 + e * (6 + e)))

    def _logpdf(self, x: Array) -> Array:
        log = np.log(x)
        return self.unconstrained_logpdf(log) - log

    def _tail(self, x: Array, upper: bool) -> Array:
        return special.ndtr((np.log(x) - self.mu) / (-self.sigma if upper else self.sigma))

    def _quantile(self, q: Array, upper: bool) -> Array:
        return np.exp(self.mu + (-self.sigma if upper else self.sigma) * special.ndtri(q))

    def _draw(self, n: int, rng: np.random.Generator) -> Array:
        return np.exp(self.mu + self.sigma * rng.standard_normal(n))

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array
from ..law import Law
from ..numerics.special import LOG_ROOT_2PI
from ..parameters import location_parameter, scale_parameter
from ..spelling import Alias, Kernel, R, Spellings, Stan
from ..supports import REAL_LINE
from .half_normal import HalfNormal
from .truncated_normal import FAR_KERNEL, TruncatedNormal


class Normal(Law):
    """N(mu, sigma²)."""

    title = "Normal"
    color = "grey"
    dash = "dashed"
    formula = r"p(x) = \frac{1}{\sigma\sqrt{2\pi}} \exp\left(-\frac{(x-\mu)^2}{2\sigma^2}\right)"
    story = "The law that every augmentation aims for: with a Gaussian likelihood, the update is linear algebra."
    mu = location_parameter("mean")
    sigma = scale_parameter("σ", "standard deviation")
    support = REAL_LINE
    tail_indices = np.inf, np.inf
    spellings = Spellings(
        scipy="norm(loc=$mu, scale=$sigma)",
        pymc='Normal("$name", mu=$mu, sigma=$sigma)',
        numpyro="Normal(loc=$mu, scale=$sigma)",
        stan=Stan("normal($mu, $sigma)"),
        r=R.named("norm", "mean = $mu, sd = $sigma"),
        aliases=(
            Alias("Stan", "std_normal()", "0, 1"),
            # These two are how a Truncated Normal is written far out.
            Alias("Stan", "far_normal(mu, sigma)", "mu, sigma"),
            Kernel(FAR_KERNEL),
            Alias("SciPy", "Normal(*, mu=0, sigma=1)", "mu, sigma"),
            Alias("SciPy", "halfnorm(loc, scale)", "loc, scale", "loc, inf"),
            Alias("JAGS", "dnorm(mean, tau)", "mean, tau**-0.5"),
            Alias("JAGS", "dnorm(mean, *, sd)", "mean, sd"),
            Alias("JAGS", "dnorm(mean, *, var)", "mean, sqrt(var)"),
        ),
    )

    def __init__(self, mu: ArrayLike, sigma: ArrayLike) -> None:
        super().__init__(mu, sigma)

    def truncated(self, lower: Array, upper: Array) -> HalfNormal | TruncatedNormal:
        if self.mu == lower == 0 and upper == np.inf:
            return HalfNormal(self.sigma)
        return TruncatedNormal(self.mu, self.sigma, lower, upper)

    def _moments(self) -> tuple[Array | float, ...]:
        return self.mu, self.sigma**2, 0.0, 0.0

    def _logpdf(self, x: Array) -> Array:
        return -(((x - self.mu) / self.sigma) ** 2) / 2 - np.log(self.sigma) - LOG_ROOT_2PI

    def _tail(self, x: Array, upper: bool) -> Array:
        return special.ndtr((self.mu - x if upper else x - self.mu) / self.sigma)

    def _quantile(self, q: Array, upper: bool) -> Array:
        return self.mu + (-self.sigma if upper else self.sigma) * special.ndtri(q)

    def _draw(self, n: int, rng: np.random.Generator) -> Array:
        return self.mu + self.sigma * rng.standard_normal(n)

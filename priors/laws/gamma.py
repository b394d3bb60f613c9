from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array
from ..law import Law
from ..numerics.special import LOG_ROOT_2PI, log_power, stirling_error
from ..parameters import POSITIVE, Parameter, scale_parameter
from ..spelling import Alias, R, Spellings, Stan
from .gig import GIG

LARGE_SHAPE = 5000
CENTRAL = 4.0  # standard deviations, within which SciPy has an expansion for any large shape
#: Below this, rate × x is near underflow. The cdf there is a plain power of x, which is worked in logs.
TINY = 1e-290


class Gamma(Law):
    """The Gamma law, by shape and rate."""

    title = "Gamma"
    color = "orange"
    dash = "dashed"
    formula = r"p(x) = \frac{r^\alpha}{\Gamma(\alpha)} x^{\alpha-1} e^{-r x}, \quad x > 0"
    story = "The GIG at b = 0. As the law of a Normal's variance it gives the normal-gamma prior."
    shape = Parameter("α", POSITIVE, (0.1, 100.0), 2.0, "shape", log=True)
    rate = scale_parameter("r", "rate", unit=-1)
    _table_from = 50_000
    spellings = Spellings(
        scipy="gamma(a=$shape, scale=1 / $rate)",
        pymc='Gamma("$name", alpha=$shape, beta=$rate)',
        numpyro="Gamma(concentration=$shape, rate=$rate)",
        stan=Stan("gamma($shape, $rate)"),
        r=R.named("gamma", "shape = $shape, rate = $rate"),
        aliases=(
            Alias("Stan", "chi_square(nu)", "nu / 2, 0.5"),
            Alias("SciPy", "chi2(df, scale)", "df / 2, 0.5 / scale"),
            Alias("PyMC", "Gamma(*, mu, sigma)", "(mu / sigma) ** 2, mu / sigma**2"),
            Alias("PyMC", "ChiSquared(nu)", "nu / 2, 0.5"),
            Alias("NumPyro", "Chi2(df)", "df / 2, 0.5"),
            Alias("R", "dgamma(shape, *, scale)", "shape, 1 / scale"),
            Alias("R", "dgamma2(mu, scale)", "mu / scale, 1 / scale"),
            Alias("R", "dchisq(df)", "df / 2, 0.5"),
            Alias("JAGS", "dgamma(shape, rate)", "shape, rate"),
            Alias("JAGS", "dgamma(shape, *, scale)", "shape, 1 / scale"),
            Alias("JAGS", "dchisqr|dchisq(df)", "df / 2, 0.5"),
        ),
    )

    def __init__(self, shape: ArrayLike, rate: ArrayLike) -> None:
        super().__init__(shape, rate)

    @property
    def tail_indices(self) -> tuple[Array | float, Array | float]:
        return self.shape, np.inf

    @property
    def gig_parameters(self) -> tuple[Array | float, Array | float, Array | float]:
        return self.shape, 2 * self.rate, 0.0

    def _moments(self) -> tuple[Array, ...]:
        mean = self.shape / self.rate
        return mean, mean / self.rate, 2 / np.sqrt(self.shape), 6 / self.shape

    def _logpdf(self, x: Array) -> Array:
        shape = self.shape
        mean = self.shape / self.rate
        at_mean = np.log(self.rate) - np.log(shape) / 2 - LOG_ROOT_2PI - stirling_error(shape)
        return at_mean + log_power(x, mean, shape - 1) - self.rate * (x - mean)

    def _tail(self, x: Array, upper: bool) -> Array:
        z = self.rate * x
        tail = (special.gammaincc if upper else special.gammainc)(self.shape, z)
        if (tiny := z < TINY).any():
            log_cdf = self._log_cdf_at_tiny() + self.shape * (np.log(self.rate) + np.log(x) - np.log(TINY))
            tail = np.where(tiny, -np.expm1(log_cdf) if upper else np.exp(log_cdf), tail)
        return self._at_large_shapes(tail, lambda law, x: law._tail(x, upper), x, z)

    def _quantile(self, q: Array, upper: bool) -> Array:
        z = (special.gammainccinv if upper else special.gammaincinv)(self.shape, q)
        x = self._scaled(z, lambda: self._log_cdf_at_tiny() - (np.log1p(-q) if upper else np.log(q)))
        return self._at_large_shapes(x, lambda law, q: law._quantile(q, upper), q, z)

    def _draw(self, n: int, rng: np.random.Generator) -> Array:
        return self._scaled(rng.standard_gamma(self.shape, n), lambda: rng.standard_exponential(n))

    def _log_cdf_at_tiny(self) -> Array:
        above = special.gammaincc(self.shape, TINY)
        return np.where(above < 0.5, np.log1p(-above), self.shape * np.log(TINY) - special.gammaln(self.shape + 1))

    def _scaled(self, z: Array, fall: Callable[[], Array]) -> Array:
        """z / rate. For a tiny z, `fall` gives the e-folds by which its cdf is below that of TINY."""
        if z.min() >= TINY:
            return z / self.rate
        return np.where(z < TINY, np.exp(np.log(TINY) - fall() / self.shape - np.log(self.rate)), z / self.rate)

    def _at_large_shapes(self, out: Array, formula: Callable[[GIG, Array], Array], at: Array, z: Array) -> Array:
        """SciPy's incomplete Gamma functions lose their tails at large shapes, where the GIG's integral does not."""
        if self.shape.max() <= LARGE_SHAPE:
            return out
        large = (self.shape > LARGE_SHAPE) & ~(np.abs(z - self.shape) < CENTRAL * np.sqrt(self.shape))
        return self._fill(out, large, lambda law, at: formula(GIG(law.shape, 2 * law.rate, 0), at), at)

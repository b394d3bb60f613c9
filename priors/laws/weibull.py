import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array
from ..law import Law
from ..numerics.moments import weighted_moments
from ..numerics.special import log_quotient, scaled_exp
from ..parameters import POSITIVE, Parameter, scale_parameter
from ..spelling import Alias, R, Spellings, Stan

#: From here the Gamma functions in the central moments cancel, and the trapezoid rule over log E takes over.
LARGE_SHAPE = 8
LOG_E = np.arange(-56, 4.5, 0.2)


class Weibull(Law):
    """scale × E^(1 / shape), for a standard Exponential E."""

    title = "Weibull"
    color = "blue"
    dash = "dotdash"
    formula = r"p(x) = \frac{k}{s} \left(\frac{x}{s}\right)^{k-1} e^{-(x/s)^k}, \quad x \ge 0"
    story = (
        "A waiting time whose hazard is a power of the time so far. It falls for k < 1, is steady at k = 1, which is "
        "the Exponential, and rises beyond. Whatever the shape, 63% of the mass lies below the scale."
    )
    shape = Parameter("k", POSITIVE, (0.3, 30.0), 1.5, "shape", log=True)
    scale = scale_parameter("s")
    spellings = Spellings(
        scipy="weibull_min(c=$shape, scale=$scale)",
        pymc='Weibull("$name", alpha=$shape, beta=$scale)',
        numpyro="Weibull(scale=$scale, concentration=$shape)",
        stan=Stan("weibull($shape, $scale)"),
        r=R.named("weibull", "shape = $shape, scale = $scale"),
        aliases=(
            Alias("Stan", "rayleigh(sigma)", "2, sqrt(2) * sigma"),
            Alias("SciPy", "rayleigh(scale)", "2, sqrt(2) * scale"),
            Alias("JAGS", "dweib|dweibull(shape, lambda_)", "shape, lambda_ ** (-1 / shape)"),
        ),
    )

    def __init__(self, shape: ArrayLike, scale: ArrayLike) -> None:
        super().__init__(shape, scale)

    @property
    def tail_indices(self) -> tuple[Array | float, Array | float]:
        return self.shape, np.inf

    def _moments(self) -> tuple[Array, ...]:
        l1, l2, l3, l4 = (special.gammaln(1 + order / self.shape) for order in (1, 2, 3, 4))
        # Each central moment as a share of the raw one, so that nothing overflows before the result does.
        c2 = -np.expm1(2 * l1 - l2)
        c3 = 1 - 3 * np.exp(l1 + l2 - l3) + 2 * np.exp(3 * l1 - l3)
        c4 = 1 - 4 * np.exp(l1 + l3 - l4) + 6 * np.exp(2 * l1 + l2 - l4) - 3 * np.exp(4 * l1 - l4)
        log_scale = np.log(self.scale)
        wide = (
            np.exp(l2 + 2 * log_scale) * c2,
            np.exp(l3 - 1.5 * l2) * c3 / c2**1.5,
            np.exp(l4 - 2 * l2) * c4 / c2**2 - 3,
        )
        _, var, skew, exkurt = weighted_moments(np.expm1(LOG_E / self.shape[..., None]), np.exp(LOG_E - np.exp(LOG_E)))
        narrow = var * self.scale * self.scale, skew, exkurt
        return np.exp(l1 + log_scale), *(
            np.where(self.shape < LARGE_SHAPE, *pair) for pair in zip(wide, narrow, strict=True)
        )

    def _logpdf(self, x: Array) -> Array:
        log = log_quotient(x, self.scale)
        power = np.where(self.shape == 1, 0.0, (self.shape - 1) * log)
        return np.log(self.shape) - np.log(self.scale) + power - np.exp(self.shape * log)

    def _tail(self, x: Array, upper: bool) -> Array:
        log_sf = -np.exp(self.shape * log_quotient(x, self.scale))
        return np.exp(log_sf) if upper else -np.expm1(log_sf)

    def _quantile(self, q: Array, upper: bool) -> Array:
        return scaled_exp(self.scale, np.log(-(np.log(q) if upper else np.log1p(-q))) / self.shape)

    def _draw(self, n: int, rng: np.random.Generator) -> Array:
        return scaled_exp(self.scale, np.log(rng.standard_exponential(n)) / self.shape)

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..law import Law
from ..numerics.moments import finite_moments
from ..numerics.special import LOG_ROOT_2PI, log_ratio, stirling_error
from ..parameters import POSITIVE, Parameter, scale_parameter
from ..spelling import Alias, R, Spellings, Stan
from .gamma import Gamma


class InverseGamma(Law):
    """scale / X for X ~ Gamma(shape, 1)."""

    title = "Inverse Gamma"
    color = "rose"
    dash = "dashdot"
    formula = r"p(x) = \frac{s^\alpha}{\Gamma(\alpha)} x^{-\alpha-1} e^{-s/x}, \quad x > 0"
    story = "The GIG at a = 0, and the conjugate prior for a variance. Mixed into a Normal it gives Student's t."
    shape = Parameter("α", POSITIVE, (0.5, 100.0), 3.0, "shape", log=True)
    scale = scale_parameter("s")
    _vanishes_at_zero = True
    spellings = Spellings(
        scipy="invgamma(a=$shape, scale=$scale)",
        pymc='InverseGamma("$name", alpha=$shape, beta=$scale)',
        # NumPyro's `rate` is the textbook scale.
        numpyro="InverseGamma(concentration=$shape, rate=$scale)",
        stan=Stan("inv_gamma($shape, $scale)"),
        r=R(
            "ifelse(x <= 0, -Inf, dgamma(1 / x, shape = $shape, rate = $scale, log = TRUE) - 2 * log(abs(x)))",
            "1 / rgamma(n, shape = $shape, rate = $scale)",
        ),
        aliases=(
            Alias("Stan", "inv_chi_square(nu)", "nu / 2, 0.5"),
            Alias("Stan", "scaled_inv_chi_square(nu, s)", "nu / 2, nu * s**2 / 2"),
            Alias("PyMC", "InverseGamma(alpha)", "alpha, 1"),
            Alias("PyMC", "InverseGamma(*, mu, sigma)", "2 + (mu / sigma) ** 2, mu * (1 + (mu / sigma) ** 2)"),
            Alias("R", "dinvgamma(shape, scale=1)", "shape, scale"),
            Alias("JAGS", "dinvgamma(shape, scale)", "shape, scale"),
        ),
    )

    def __init__(self, shape: ArrayLike, scale: ArrayLike) -> None:
        super().__init__(shape, scale)

    @property
    def tail_indices(self) -> tuple[Array | float, Array | float]:
        return np.inf, self.shape

    @property
    def gig_parameters(self) -> tuple[Array | float, Array | float, Array | float]:
        return -self.shape, 0.0, 2 * self.scale

    def _moments(self) -> tuple[Array, ...]:
        a = self.shape
        mean = self.scale / (a - 1)
        skew = 4 * np.sqrt(a - 2) / (a - 3)
        return finite_moments(a, mean, mean**2 / (a - 2), skew, (30 * a - 66) / (a - 3) / (a - 4))

    def _logpdf(self, x: Array) -> Array:
        shape = self.shape
        centre = self.scale / self.shape
        at_centre = np.log(shape) / 2 - np.log(centre) - LOG_ROOT_2PI - stirling_error(shape)
        pull = np.where(2 * x < centre, shape - self.scale / x, shape * ((x - centre) / x))
        return at_centre - (shape + 1) * log_ratio(x, centre) + pull

    def _tail(self, x: Array, upper: bool) -> Array:
        return self._reciprocal()._tail_anywhere(1 / x, not upper)

    def _quantile(self, q: Array, upper: bool) -> Array:
        return 1 / self._reciprocal()._quantile(q, not upper)

    def _draw(self, n: int, rng: np.random.Generator) -> Array:
        return 1 / self._reciprocal()._draw(n, rng)

    def _reciprocal(self) -> Gamma:
        return Gamma._unchecked({"shape": self.shape, "rate": self.scale})

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..law import Law
from ..parameters import location_parameter, scale_parameter
from ..spelling import Alias, R, Spellings, Stan
from ..supports import REAL_LINE


class Laplace(Law):
    """The double Exponential."""

    title = "Laplace"
    formula = r"p(x) = \frac{1}{2s} \exp\left(-\frac{|x-\mu|}{s}\right)"
    story = "The prior behind the LASSO, and a Normal whose variance is Exponential."
    mu = location_parameter()
    scale = scale_parameter("s")
    support = REAL_LINE
    tail_indices = np.inf, np.inf
    spellings = Spellings(
        scipy="laplace(loc=$mu, scale=$scale)",
        pymc='Laplace("$name", mu=$mu, b=$scale)',
        numpyro="Laplace(loc=$mu, scale=$scale)",
        stan=Stan("double_exponential($mu, $scale)"),
        r=R("-abs(x - $mu) / $scale - log(2 * $scale)", "$mu + $scale * (rexp(n) - rexp(n))"),
        aliases=(
            Alias("SciPy", "expon(loc, scale)", "loc, scale", "loc, inf"),
            Alias("R", "dlaplace(location=0, lambda_=1)", "location, lambda_"),
            Alias("JAGS", "ddexp(location, rate)", "location, 1 / rate"),
        ),
    )

    def __init__(self, mu: ArrayLike, scale: ArrayLike) -> None:
        super().__init__(mu, scale)

    def _moments(self) -> tuple[Array | float, ...]:
        return self.mu, 2 * self.scale**2, 0.0, 3.0

    def _logpdf(self, x: Array) -> Array:
        return -np.abs(x - self.mu) / self.scale - np.log(2 * self.scale)

    def _tail(self, x: Array, upper: bool) -> Array:
        beyond = np.exp(-np.abs(x - self.mu) / self.scale) / 2
        return np.where((x > self.mu) == upper, beyond, 1 - beyond)

    def _quantile(self, q: Array, upper: bool) -> Array:
        distance = -self.scale * np.log(2 * np.minimum(q, 1 - q))
        return self.mu + np.where((q < 0.5) == upper, distance, -distance)

    def _draw(self, n: int, rng: np.random.Generator) -> Array:
        return self.mu + self.scale * rng.laplace(size=n)

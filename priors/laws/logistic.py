import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array
from ..law import Law
from ..parameters import location_parameter, scale_parameter
from ..spelling import Alias, R, Spellings, Stan
from ..supports import REAL_LINE


class Logistic(Law):
    """mu + scale × the log odds of a Uniform probability."""

    title = "Logistic"
    color = "purple"
    dash = "dashed"
    formula = r"p(x) = \frac{e^{-z}}{s \left(1 + e^{-z}\right)^2}, \quad z = \frac{x-\mu}{s}"
    story = (
        "A bell whose tails fall as an Exponential's do. Logistic(0, 1) on the log odds is exactly flat on the "
        "probability, and any wider one piles its mass up near 0 and 1."
    )
    mu = location_parameter("mean")
    scale = scale_parameter("s")
    support = REAL_LINE
    tail_indices = np.inf, np.inf
    spellings = Spellings(
        scipy="logistic(loc=$mu, scale=$scale)",
        pymc='Logistic("$name", mu=$mu, s=$scale)',
        numpyro="Logistic(loc=$mu, scale=$scale)",
        stan=Stan("logistic($mu, $scale)"),
        r=R.named("logis", "location = $mu, scale = $scale"),
        aliases=(Alias("JAGS", "dlogis(location, rate)", "location, 1 / rate"),),
    )
    _table_from = 100_000

    def __init__(self, mu: ArrayLike, scale: ArrayLike) -> None:
        super().__init__(mu, scale)

    def _moments(self) -> tuple[Array | float, ...]:
        return self.mu, (np.pi * self.scale) ** 2 / 3, 0.0, 1.2

    def _logpdf(self, x: Array) -> Array:
        z = np.abs(x - self.mu) / self.scale
        return -z - 2 * np.log1p(np.exp(-z)) - np.log(self.scale)

    def _tail(self, x: Array, upper: bool) -> Array:
        return special.expit((self.mu - x if upper else x - self.mu) / self.scale)

    def _quantile(self, q: Array, upper: bool) -> Array:
        return self.mu + (-self.scale if upper else self.scale) * special.logit(q)

    def _draw(self, n: int, rng: np.random.Generator) -> Array:
        return rng.logistic(self.mu, self.scale, n)

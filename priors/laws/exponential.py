import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..law import Law
from ..parameters import scale_parameter
from ..spelling import Alias, R, Spellings, Stan


class Exponential(Law):
    """The Exponential law, by its rate."""

    title = "Exponential"
    color = "gold"
    dash = "dotdash"
    formula = r"p(x) = r e^{-r x}, \quad x \ge 0"
    story = "As the law of a Normal's variance it gives the Laplace prior, and so the Bayesian LASSO."
    rate = scale_parameter("r", "rate", unit=-1)
    tail_indices = 1.0, np.inf
    spellings = Spellings(
        scipy="expon(scale=1 / $rate)",
        pymc='Exponential("$name", lam=$rate)',
        numpyro="Exponential(rate=$rate)",
        stan=Stan("exponential($rate)"),
        r=R.named("exp", "rate = $rate"),
        aliases=(
            Alias("PyMC", "Exponential(*, scale)", "1 / scale"),
            Alias("JAGS", "dexp(rate)", "rate"),
        ),
    )

    def __init__(self, rate: ArrayLike) -> None:
        super().__init__(rate)

    @property
    def gig_parameters(self) -> tuple[Array | float, Array | float, Array | float]:
        return 1.0, 2 * self.rate, 0.0

    def _moments(self) -> tuple[Array | float, ...]:
        return 1 / self.rate, self.rate**-2.0, 2.0, 6.0

    def _logpdf(self, x: Array) -> Array:
        return np.log(self.rate) - self.rate * x

    def _tail(self, x: Array, upper: bool) -> Array:
        return np.exp(-self.rate * x) if upper else -np.expm1(-self.rate * x)

    def _quantile(self, q: Array, upper: bool) -> Array:
        return -(np.log(q) if upper else np.log1p(-q)) / self.rate

    def _draw(self, n: int, rng: np.random.Generator) -> Array:
        return rng.standard_exponential(n) / self.rate

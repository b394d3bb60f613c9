from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array
from ..law import Law
from ..numerics.special import LOG_ROOT_2PI, log_power, stirling_error
from ..parameters import POSITIVE, Parameter, scale_parameter
from .gig import GIG

LARGE_SHAPE = 5000


class Gamma(Law):
    """The Gamma law, by shape and rate."""

    title = "Gamma"
    formula = r"p(x) = \frac{r^\alpha}{\Gamma(\alpha)} x^{\alpha-1} e^{-r x}, \quad x > 0"
    story = "The GIG at b = 0. As the law of a Normal's variance it gives the normal-gamma prior."
    shape = Parameter("α", POSITIVE, (0.1, 100.0), 2.0, "shape", log=True)
    rate = scale_parameter("r", "rate", unit=-1)
    _table_from = 50_000

    def __init__(self, shape: ArrayLike, rate: ArrayLike) -> None:
        super().__init__(shape, rate)

    def _moments(self) -> tuple[Array, ...]:
        mean = self.shape / self.rate
        return mean, mean / self.rate, 2 / np.sqrt(self.shape), 6 / self.shape

    def _logpdf(self, x: Array) -> Array:
        shape, mean = self.shape, self.shape / self.rate
        at_mean = np.log(self.rate) - np.log(shape) / 2 - LOG_ROOT_2PI - stirling_error(shape)
        return at_mean + log_power(x, mean, shape - 1) - self.rate * (x - mean)

    def _tail(self, x: Array, upper: bool) -> Array:
        tail = (special.gammaincc if upper else special.gammainc)(self.shape, self.rate * x)
        return self._mended(tail, lambda law, x: law._tail(x, upper), x)

    def _quantile(self, q: Array, upper: bool) -> Array:
        x = (special.gammainccinv if upper else special.gammaincinv)(self.shape, q) / self.rate
        return self._mended(x, lambda law, q: law._quantile(q, upper), q)

    def _mended(self, out: Array, formula: Callable[[GIG, Array], Array], at: Array) -> Array:
        """SciPy's incomplete Gamma functions lose their tails at large shapes, where the GIG's integral does not."""
        if self.shape.max() <= LARGE_SHAPE:
            return out
        large = np.broadcast_to(self.shape > LARGE_SHAPE, at.shape)
        return self._fill(out, large, lambda law, at: formula(GIG(law.shape, 2 * law.rate, 0), at), at)

    def _draw(self, n: int, rng: np.random.Generator) -> Array:
        return rng.standard_gamma(self.shape, n) / self.rate

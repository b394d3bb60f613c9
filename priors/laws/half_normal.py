import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array
from ..law import Law
from ..numerics.special import LOG_ROOT_2PI, ROOT_2
from ..parameters import scale_parameter
from ..spelling import R, Rival, Spellings, Stan
from .truncated_normal import TruncatedNormal


class HalfNormal(Law):
    """|X| for X ~ N(0, sigma²)."""

    title = "Half-Normal"
    category = "constrain"
    color = "blue"
    dash = "dashed"
    formula = r"p(x) = \frac{2}{\sigma\sqrt{2\pi}} \exp\left(-\frac{x^2}{2\sigma^2}\right), \quad x \ge 0"
    story = (
        "A Normal folded at zero. As a prior on a scale it allows zero, and all but rules out anything beyond a few "
        "σ. Choose it when you really do know the order of magnitude."
    )
    sigma = scale_parameter("σ")
    tail_indices = 1.0, np.inf
    spellings = Spellings(
        scipy="halfnorm(scale=$sigma)",
        pymc='HalfNormal("$name", sigma=$sigma)',
        numpyro="HalfNormal(scale=$sigma)",
        stan=Stan("normal(0, $sigma)", cut=True),
        r=R.named("norm", "sd = $sigma").folded(),
    )

    def __init__(self, sigma: ArrayLike) -> None:
        super().__init__(sigma)

    @property
    def rival(self) -> Rival:
        return Rival("NumPy", lambda n, rng: self.sigma * np.abs(rng.standard_normal(n)))

    def truncated(self, lower: Array, upper: Array) -> TruncatedNormal:
        return TruncatedNormal(0, self.sigma, lower, upper)

    def _moments(self) -> tuple[Array | float, ...]:
        pi = math.pi
        skew = ROOT_2 * (4 - pi) / (pi - 2) ** 1.5
        exkurt = 8 * (pi - 3) / (pi - 2) ** 2
        return self.sigma * math.sqrt(2 / pi), self.sigma**2 * (1 - 2 / pi), skew, exkurt

    def _logpdf(self, x: Array) -> Array:
        return math.log(2) - LOG_ROOT_2PI - np.log(self.sigma) - (x / self.sigma) ** 2 / 2

    def _tail(self, x: Array, upper: bool) -> Array:
        return (special.erfc if upper else special.erf)(x / self.sigma / ROOT_2)

    def _quantile(self, q: Array, upper: bool) -> Array:
        return self.sigma * ROOT_2 * (special.erfcinv if upper else special.erfinv)(q)

    def _draw(self, n: int, rng: np.random.Generator) -> Array:
        out = rng.standard_normal(n)
        np.abs(out, out=out)
        out *= self.sigma
        return out

    def _draw_many(self, n: int, rng: np.random.Generator) -> Array:
        return self._draw(n, rng)  # which works in place, and so gains nothing from blocks

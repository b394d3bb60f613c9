import math

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..law import Law
from ..parameters import location_parameter, scale_parameter
from ..spelling import Alias, R, Spellings, Stan
from ..supports import REAL_LINE
from .half_cauchy import HalfCauchy


class Cauchy(Law):
    """Its quartiles are mu ± scale."""

    title = "Cauchy"
    color = "orange"
    formula = r"p(x) = \frac{1}{\pi s \left(1 + (x-\mu)^2/s^2\right)}"
    story = (
        "Half of the mass lies within one scale of the centre, and the rest is spread so far that there is no mean. "
        "As a prior on an effect it shrinks small estimates and leaves large ones almost alone."
    )
    mu = location_parameter("median")
    scale = scale_parameter("s")
    support = REAL_LINE
    tail_indices = 1.0, 1.0
    spellings = Spellings(
        scipy="cauchy(loc=$mu, scale=$scale)",
        pymc='Cauchy("$name", alpha=$mu, beta=$scale)',
        numpyro="Cauchy(loc=$mu, scale=$scale)",
        stan=Stan("cauchy($mu, $scale)"),
        r=R.named("cauchy", "location = $mu, scale = $scale"),
        aliases=(
            Alias("SciPy", "halfcauchy(loc, scale)", "loc, scale", "loc, inf"),
            Alias("NumPyro", "TruncatedCauchy(loc=0, scale=1, low=-inf, high=inf)", "loc, scale", "low, high"),
        ),
    )
    _table_from = 150_000

    def __init__(self, mu: ArrayLike, scale: ArrayLike) -> None:
        super().__init__(mu, scale)

    def truncated(self, lower: Array, upper: Array) -> HalfCauchy | None:
        return HalfCauchy(self.scale) if self.mu == lower == 0 and upper == np.inf else None

    def _moments(self) -> tuple[float, ...]:
        return math.nan, math.inf, math.nan, math.nan

    def _logpdf(self, x: Array) -> Array:
        return np.log(self.scale / np.pi) - 2 * np.log(np.hypot(self.scale, x - self.mu))

    def _tail(self, x: Array, upper: bool) -> Array:
        return np.arctan2(self.scale, x - self.mu if upper else self.mu - x) / np.pi

    def _quantile(self, q: Array, upper: bool) -> Array:
        # A tangent, as two sines that each keep their digits: at the centre, and in the tails.
        side = 0.5 - q if upper else q - 0.5
        return self.mu + self.scale * np.sin(np.pi * side) / np.sin(np.pi * np.minimum(q, 1 - q))

    def _draw(self, n: int, rng: np.random.Generator) -> Array:
        return self.mu + self.scale * rng.standard_cauchy(n)

import math

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..law import Law
from ..parameters import scale_parameter
from ..spelling import R, Spellings, Stan


class HalfCauchy(Law):
    """|X| for a Cauchy X centred at 0. Its median is `scale`."""

    title = "Half-Cauchy"
    category = "constrain"
    color = "orange"
    dash = "dotted"
    formula = r"p(x) = \frac{2}{\pi s \left(1 + x^2/s^2\right)}, \quad x \ge 0"
    story = (
        "Flat near zero, with a tail so heavy that it has no mean. As a prior on a scale it makes a suggestion that "
        "the data can overrule. Watch the sample mean: it never settles."
    )
    scale = scale_parameter("s", "scale and median")
    _table_from = 250_000
    tail_indices = 1.0, 1.0
    spellings = Spellings(
        scipy="halfcauchy(scale=$scale)",
        pymc='HalfCauchy("$name", beta=$scale)',
        numpyro="HalfCauchy(scale=$scale)",
        stan=Stan("cauchy(0, $scale)", cut=True),
        r=R.named("cauchy", "scale = $scale").folded(),
    )

    def __init__(self, scale: ArrayLike) -> None:
        super().__init__(scale)

    def _moments(self) -> tuple[float, ...]:
        return math.inf, math.inf, math.nan, math.nan

    def _logpdf(self, x: Array) -> Array:
        return np.log(self.scale * (2 / np.pi)) - 2 * np.log(np.hypot(self.scale, x))

    def _tail(self, x: Array, upper: bool) -> Array:
        return (np.arctan2(self.scale, x) if upper else np.arctan2(x, self.scale)) / (np.pi / 2)

    def _quantile(self, q: Array, upper: bool) -> Array:
        tan = np.tan(np.pi / 2 * np.minimum(q, 1 - q))  # never near the pole of tan
        return np.where((q > 0.5) == upper, self.scale * tan, self.scale / tan)

    def _draw(self, n: int, rng: np.random.Generator) -> Array:
        return self.scale * np.tan(np.pi / 2 * rng.random(n))

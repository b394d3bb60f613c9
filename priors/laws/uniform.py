import math

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..law import Law
from ..parameters import REAL, Parameter
from ..spelling import Alias, R, Spellings, Stan
from ..supports import Interval


class Uniform(Law):
    """The flat law on [lower, upper]."""

    title = "Uniform"
    formula = r"p(x) = \frac{1}{u - l}, \quad l \le x \le u"
    story = (
        "Every value between the bounds is as likely as any other, and no data can ever move the posterior outside "
        "them. It is flat only on this scale: a prior that is uniform on σ is not uniform on σ² or on log σ."
    )
    # The two ranges do not overlap, so that every position of the sliders is a law.
    lower = Parameter("l", REAL, (-10.0, 0.0), -1.0, "lower bound", unit=1)
    upper = Parameter("u", REAL, (0.1, 10.0), 1.0, "upper bound", unit=1)
    tail_indices = 1.0, 1.0
    spellings = Spellings(
        scipy="uniform(loc=$lower, scale=$upper - $lower)",
        pymc='Uniform("$name", lower=$lower, upper=$upper)',
        numpyro="Uniform(low=$lower, high=$upper)",
        stan=Stan("uniform($lower, $upper)"),
        r=R.named("unif", "min = $lower, max = $upper"),
        aliases=(
            Alias("SciPy", "Uniform(*, a, b)", "a, b"),
            Alias("JAGS", "dunif(min, max)", "min, max"),
        ),
    )

    def __init__(self, lower: ArrayLike, upper: ArrayLike) -> None:
        super().__init__(lower, upper)
        self._require(self.lower < self.upper, "lower must be below upper")
        with np.errstate(over="ignore"):
            self._require(self._width < math.inf, "upper - lower must be finite")

    @property
    def support(self) -> Interval:
        return Interval(self.lower, self.upper)

    @property
    def _width(self) -> Array:
        return self.upper - self.lower

    def truncated(self, lower: Array, upper: Array) -> "Uniform":
        return Uniform(lower, upper)

    def _moments(self) -> tuple[Array | float, ...]:
        return self.lower / 2 + self.upper / 2, self._width**2 / 12, 0.0, -1.2

    def _logpdf(self, x: Array) -> Array:
        return np.full(x.shape, -np.log(self._width))

    def _tail(self, x: Array, upper: bool) -> Array:
        return (self.upper - x if upper else x - self.lower) / self._width

    def _quantile(self, q: Array, upper: bool) -> Array:
        # From the nearer bound, which keeps its digits.
        start, end = (self.upper, self.lower) if upper else (self.lower, self.upper)
        far = np.rint(q)
        return np.where(far, end, start) + (q - far) * (end - start)

    def _draw(self, n: int, rng: np.random.Generator) -> Array:
        return np.minimum(rng.random(n) * self._width + self.lower, self.upper)

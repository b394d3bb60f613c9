import math

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..law import Law
from ..numerics.moments import finite_moments
from ..numerics.special import all_between, log_ratio, scaled_exp
from ..parameters import POSITIVE, Parameter, scale_parameter
from ..spelling import Alias, R, Spellings, Stan
from ..supports import Interval


class Pareto(Law):
    """minimum × exp(E / shape), for a standard Exponential E."""

    title = "Pareto"
    color = "rose"
    dash = "dotted"
    formula = r"p(x) = \frac{\alpha m^\alpha}{x^{\alpha+1}}, \quad x \ge m"
    story = (
        "A pure power tail above a minimum: however far out you are, the chance of going twice as far is the same. "
        "Only the moments of order below α exist."
    )
    shape = Parameter("α", POSITIVE, (0.5, 50.0), 3.0, "tail index", log=True)
    minimum = scale_parameter("m", "minimum")
    spellings = Spellings(
        scipy="pareto(b=$shape, scale=$minimum)",
        pymc='Pareto("$name", alpha=$shape, m=$minimum)',
        numpyro="Pareto(scale=$minimum, alpha=$shape)",
        stan=Stan("pareto($minimum, $shape)"),
        r=R(
            "ifelse(x < $minimum, -Inf, log($shape / abs(x)) + $shape * log($minimum / abs(x)))",
            "$minimum * exp(rexp(n) / $shape)",
        ),
        aliases=(
            Alias("R", "dpareto(xmin, alpha=1)", "alpha, xmin"),
            Alias("JAGS", "dpar(alpha, c)", "alpha, c"),
        ),
    )

    def __init__(self, shape: ArrayLike, minimum: ArrayLike) -> None:
        super().__init__(shape, minimum)

    @property
    def support(self) -> Interval:
        return Interval(self.minimum, math.inf)

    @property
    def tail_indices(self) -> tuple[Array | float, Array | float]:
        return 1.0, self.shape

    def _moments(self) -> tuple[Array, ...]:
        a = self.shape
        excess = self.minimum / (a - 1)
        skew = 2 * (a + 1) / (a - 3) * np.sqrt((a - 2) / a)
        exkurt = 6 * (1 + (1 - (6 + 2 / a) / a) / a) * (a / (a - 3)) * (a / (a - 4))
        return finite_moments(a, self.minimum + excess, excess**2 * (a / (a - 2)), skew, exkurt)

    def _logpdf(self, x: Array) -> Array:
        return np.log(self.shape) - np.log(x) - self.shape * self._log_multiple(x)

    def _tail(self, x: Array, upper: bool) -> Array:
        log_sf = -self.shape * self._log_multiple(x)
        return np.exp(log_sf) if upper else -np.expm1(log_sf)

    def _quantile(self, q: Array, upper: bool) -> Array:
        return scaled_exp(self.minimum, (np.log(q) if upper else np.log1p(-q)) / -self.shape)

    def _draw(self, n: int, rng: np.random.Generator) -> Array:
        return scaled_exp(self.minimum, rng.standard_exponential(n) / self.shape)

    def _log_multiple(self, x: Array) -> Array:
        """log(x / minimum)."""
        log = np.log1p((x - self.minimum) / self.minimum)
        return log if all_between(log, -1, math.inf) else log_ratio(x, self.minimum)

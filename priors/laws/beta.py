from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array
from ..law import SolvedLaw
from ..numerics.incomplete_beta import beta_tails
from ..numerics.special import log_dirichlet_at_mean, log_power
from ..parameters import POSITIVE, Parameter
from ..spelling import Alias, R, Spellings, Stan
from ..supports import UNIT_INTERVAL


class Beta(SolvedLaw):
    """The Beta law on [0, 1]."""

    title = "Beta"
    formula = r"p(x) = \frac{x^{a-1} (1-x)^{b-1}}{B(a, b)}, \quad 0 \le x \le 1"
    story = "One component of a Dirichlet, set against all the others together."
    a = Parameter("a", POSITIVE, (0.1, 100.0), 2.0, "weight towards 1", log=True)
    b = Parameter("b", POSITIVE, (0.1, 100.0), 5.0, "weight towards 0", log=True)
    support = UNIT_INTERVAL
    spellings = Spellings(
        scipy="beta(a=$a, b=$b)",
        pymc='Beta("$name", alpha=$a, beta=$b)',
        numpyro="Beta(concentration1=$a, concentration0=$b)",
        stan=Stan("beta($a, $b)"),
        r=R.named("beta", "shape1 = $a, shape2 = $b"),
        aliases=(
            Alias("Stan", "beta_proportion(mu, kappa)", "mu * kappa, (1 - mu) * kappa"),
            Alias("PyMC", "Beta(*, mu, nu)", "mu * nu, (1 - mu) * nu"),
            Alias(
                "PyMC",
                "Beta(*, mu, sigma)",
                "mu * (mu * (1 - mu) / sigma**2 - 1), (1 - mu) * (mu * (1 - mu) / sigma**2 - 1)",
            ),
            Alias("NumPyro", "BetaProportion(mean, concentration)", "mean * concentration, (1 - mean) * concentration"),
            Alias("R", "dbeta2(prob, theta)", "prob * theta, (1 - prob) * theta"),
            Alias("JAGS", "dbeta(shape1, shape2)", "shape1, shape2"),
        ),
    )

    def __init__(self, a: ArrayLike, b: ArrayLike) -> None:
        super().__init__(a, b)

    @property
    def tail_indices(self) -> tuple[Array | float, Array | float]:
        return self.a, self.b

    def _moments(self) -> tuple[Array, ...]:
        total = self.a + self.b
        mean = self.a / total
        lean = (self.b - self.a) / total
        product = mean * (self.b / total)
        skew = 2 * lean * np.sqrt((total + 1) / product) / (total + 2)
        exkurt = 6 * (lean**2 * (total + 1) / (product * (total + 2)) - 1) / (total + 3)
        return mean, product / (total + 1), skew, exkurt

    @cached_property
    def _log_at_mean(self) -> Array:
        return log_dirichlet_at_mean(np.array(np.broadcast_arrays(self.a, self.b)))

    def _logpdf(self, x: Array) -> Array:
        a, b = self.a, self.b
        mean, rest = a / (a + b), b / (a + b)
        gap = np.where(a < b, x - mean, rest - (1 - x))  # from the share that keeps its digits
        return self._log_at_mean + log_power(x, mean, a - 1, gap) + log_power(1 - x, rest, b - 1, -gap)

    def _evaluate(self, x: Array) -> tuple[Array, Array, Array]:
        return self._logpdf(x), *beta_tails(self.a, self.b, x)

    def _guess(self, logit: Array) -> Array:
        # SciPy's inverses are a start only: in far tails they can be off by orders of magnitude.
        q = special.expit(-np.abs(logit))
        a, b = np.where(logit < 0, self.a, self.b), np.where(logit < 0, self.b, self.a)
        near = special.betaincinv(a, b, q)
        return np.where(logit < 0, near, 1 - near)

    def _draw(self, n: int, rng: np.random.Generator) -> Array:
        return rng.beta(self.a, self.b, n)

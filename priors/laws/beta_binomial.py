from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..discrete import DiscreteLaw
from ..numerics.masses import MassTable, log_masses
from ..numerics.special import log_binomial
from ..parameters import POSITIVE, Parameter
from ..spelling import Alias, R, Spellings, Stan
from ..supports import Integers
from .binomial import TRIALS, Binomial

FEW_TRIALS = 10_000  # up to which every probability is added up
R_DENSITY = """{
  k <- pmin(pmax(round(x), 0), $n)
  ifelse(x != k, -Inf, lchoose($n, k) + lbeta(k + $a, $n - k + $b) - lbeta($a, $b))
}"""


class BetaBinomial(DiscreteLaw):
    """The successes in n trials whose shared chance is Beta(a, b). Its tails have no closed form, and are summed."""

    title = "Beta-Binomial"
    color = "green"
    formula = r"P(X = k) = \binom{n}{k} \frac{B(k + a, n - k + b)}{B(a, b)}, \quad k = 0, 1, \dots, n"
    story = (
        "The successes in n trials whose chance is itself uncertain, and so what a Beta prior predicts. At a = b = 1 "
        "every count is as likely as any other, and as a + b grows it narrows to the Binomial."
    )
    n = Parameter("n", TRIALS, (1.0, 100.0), 20.0, "trials")
    a = Parameter("a", POSITIVE, (0.1, 100.0), 2.0, "weight towards n", log=True)
    b = Parameter("b", POSITIVE, (0.1, 100.0), 5.0, "weight towards 0", log=True)
    spellings = Spellings(
        scipy="betabinom(n=$n, a=$a, b=$b)",
        pymc='BetaBinomial("$name", alpha=$a, beta=$b, n=$n)',
        numpyro="BetaBinomial(concentration1=$a, concentration0=$b, total_count=$n)",
        stan=Stan("beta_binomial($n, $a, $b)"),
        r=R(R_DENSITY, "rbinom(n, size = $n, prob = rbeta(n, $a, $b))"),
        aliases=(
            Alias("R", "dbetabinom(size, prob, theta)", "size, prob * theta, (1 - prob) * theta"),
            Alias("JAGS", "dbetabin(a, b, n)", "n, a, b"),
        ),
    )

    def __init__(self, n: ArrayLike, a: ArrayLike, b: ArrayLike) -> None:
        super().__init__(n, a, b)

    @property
    def support(self) -> Integers:
        return Integers(0.0, self.n)

    def _moments(self) -> tuple[Array, ...]:
        n = self.n
        total = self.a + self.b
        product = (self.a / total) * (self.b / total)
        var = n * product * ((total + n) / (total + 1))
        spread = np.where(var > 0, var, np.nan)  # a sure count has no shape
        skew = (self.b - self.a) / total * ((total + 2 * n) / (total + 2)) / np.sqrt(spread)
        # The fourth cumulant over the second, arranged so that the Binomial's is not left as a difference.
        extra = 6 * (n - 1) / (total + 2) * ((total + n + 1) / (total + 3))
        ratio = 1 - 6 * product + extra * (1 - product * (5 + 1 / (total + 1)))
        return n * (self.a / total), var, skew, ratio / spread

    def _logpmf(self, k: Array) -> Array:
        # Likelihood times prior over posterior, at any chance. At the posterior mean no term is needlessly large.
        k, rest, a, b = np.broadcast_arrays(k, self.n - k, self.a, self.b)
        total = self.a + self.b + self.n
        p, q = (a + k) / total, (b + rest) / total
        likelihood, prior, posterior = log_binomial(np.array([k, a, a + k]), np.array([rest, b, b + rest]), p, q)
        return likelihood + prior - posterior + np.log(self.a / (self.a + self.b)) + np.log(self.b / (b + rest) / p)

    def _tail(self, k: Array, upper: bool) -> Array:
        if self.batch_shape:
            return self._sum(k, np.full(k.shape, self.n)) if upper else self._sum(np.full(k.shape, -1.0), k)
        if self.n > FEW_TRIALS:
            return self._masses.tail(k, upper)
        sums = self._probabilities[:0:-1].cumsum()[::-1] if upper else self._probabilities.cumsum()
        return sums[k.astype(np.intp)]

    def _draw(self, n: int, rng: np.random.Generator) -> Array:
        return Binomial._unchecked({"n": self.n, "p": rng.beta(self.a, self.b, n)})._draw(n, rng)

    def _sum(self, left: Array, right: Array) -> Array:
        """P(left < X ≤ right) for each element, parted at the mean, since a narrow peak would lie there."""

        def log_probabilities(k: Array, owner: Array) -> Array:
            return self._at(owner.repeat(k.shape[1]))._logpmf(k.ravel()).reshape(k.shape)

        middle = np.floor(self._moments()[0]).clip(left, right)
        first = log_masses(log_probabilities, left, middle, whole=True)
        second = log_masses(log_probabilities, middle, right, whole=True)
        return np.exp(first) + np.exp(second)

    @cached_property
    def _probabilities(self) -> Array:
        return np.exp(self._logpmf(np.arange(float(self.n) + 1)))

    @cached_property
    def _masses(self) -> MassTable:
        mean, var, *_ = self._moments()
        steps = 2.0 ** np.arange(5, float(np.log2(self.n)))
        marks = [steps, self.n - steps, np.floor(mean + np.sqrt(var) * np.arange(-40, 41, 2))]
        return MassTable(self._logpmf, -1.0, float(self.n), np.concatenate(marks), whole=True)

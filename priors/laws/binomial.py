import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..discrete import DiscreteLaw
from ..numerics.incomplete_beta import beta_tail
from ..numerics.special import log_binomial
from ..parameters import Domain, Parameter
from ..spelling import Alias, R, Spellings, Stan
from ..supports import Integers

#: Not far beyond this, floats no longer hold every whole number.
TRIALS = Domain(0.0, 1e15, "a whole number from 0 to 1e15", whole=True)
CHANCE = Domain(0.0, 1.0, "between 0 and 1")


class Binomial(DiscreteLaw):
    """The number of successes in n independent trials, each with the chance p."""

    title = "Binomial"
    color = "blue"
    formula = r"P(X = k) = \binom{n}{k} p^k (1-p)^{n-k}, \quad k = 0, 1, \dots, n"
    story = (
        "The successes in n independent trials that share one chance. A Beta prior on that chance gives a Beta "
        "posterior. With many trials and a small chance it is close to the Poisson."
    )
    n = Parameter("n", TRIALS, (1.0, 100.0), 20.0, "trials")
    p = Parameter("p", CHANCE, (0.01, 0.99), 0.3, "chance of success")
    spellings = Spellings(
        scipy="binom(n=$n, p=$p)",
        pymc='Binomial("$name", n=$n, p=$p)',
        numpyro="Binomial(total_count=$n, probs=$p)",
        stan=Stan("binomial($n, $p)"),
        r=R.named("binom", "size = $n, prob = $p"),
        aliases=(
            Alias("Stan", "bernoulli(theta)", "1, theta"),
            Alias("Stan", "bernoulli_logit(alpha)", "1, inv_logit(alpha)"),
            Alias("Stan", "binomial_logit(n, alpha)", "n, inv_logit(alpha)"),
            Alias("SciPy", "bernoulli(p)", "1, p"),
            Alias("PyMC", "Bernoulli(p)", "1, p"),
            Alias("PyMC", "Bernoulli(*, logit_p)", "1, inv_logit(logit_p)"),
            Alias("PyMC", "Binomial(n, *, logit_p)", "n, inv_logit(logit_p)"),
            Alias("NumPyro", "Bernoulli(probs)", "1, probs"),
            Alias("NumPyro", "Bernoulli(*, logits)", "1, inv_logit(logits)"),
            Alias("NumPyro", "Binomial(total_count=1, *, logits)", "total_count, inv_logit(logits)"),
            Alias("R", "dbern(prob)", "1, prob"),
            Alias("JAGS", "dbern(prob)", "1, prob"),
            Alias("JAGS", "dbin|dbinom(prob, size)", "size, prob"),
        ),
    )

    def __init__(self, n: ArrayLike, p: ArrayLike) -> None:
        super().__init__(n, p)

    @property
    def support(self) -> Integers:
        return Integers(0.0, self.n)

    def _moments(self) -> tuple[Array, ...]:
        product = self.p * (1 - self.p)
        var = self.n * product
        spread = np.where(var > 0, var, np.nan)  # a sure count has no shape
        return self.n * self.p, var, (1 - 2 * self.p) / np.sqrt(spread), (1 - 6 * product) / spread

    def _logpmf(self, k: Array) -> Array:
        return log_binomial(k, self.n - k, self.p, 1 - self.p)

    def _tail(self, k: Array, upper: bool) -> Array:
        # There are over k successes if the next smallest of n Uniforms, which is a Beta, falls below p.
        return beta_tail(k + 1, self.n - k, self.p, 1 - self.p, not upper)

    def _draw(self, n: int, rng: np.random.Generator) -> Array:
        trials = self.n.astype(np.int64) if self.n.ndim else int(self.n)
        return rng.binomial(trials, self.p, n).astype(float)

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..discrete import DiscreteLaw
from ..numerics.incomplete_beta import beta_tail
from ..numerics.special import log_binomial
from ..parameters import POSITIVE, Parameter
from ..spelling import Alias, R, Spellings, Stan
from .poisson import RATE, draw_poisson


class NegativeBinomial(DiscreteLaw):
    """A Poisson count whose rate is a Gamma of mean mu and shape r. Its variance is mu + mu² / r."""

    title = "Negative Binomial"
    color = "orange"
    formula = (
        r"P(X = k) = \frac{\Gamma(k + r)}{k! \, \Gamma(r)} "
        r"\left(\frac{r}{r + \mu}\right)^r \left(\frac{\mu}{r + \mu}\right)^k, \quad k = 0, 1, 2, \dots"
    )
    story = (
        "A Poisson count whose rate is itself uncertain, and so what a Gamma prior on a rate predicts. Its variance "
        "is μ + μ²/r: a small r gives many zeros and a long tail, and a large r is the Poisson."
    )
    mu = Parameter("μ", RATE, (0.1, 100.0), 4.0, "mean count", log=True)
    r = Parameter("r", POSITIVE, (0.1, 100.0), 3.0, "shape", log=True)
    spellings = Spellings(
        scipy="nbinom(n=$r, p=$r / ($r + $mu))",
        pymc='NegativeBinomial("$name", mu=$mu, alpha=$r)',
        numpyro="NegativeBinomial2(mean=$mu, concentration=$r)",
        stan=Stan("neg_binomial_2($mu, $r)"),
        r=R.named("nbinom", "size = $r, mu = $mu"),
        aliases=(
            Alias("Stan", "neg_binomial(alpha, beta)", "alpha / beta, alpha"),
            Alias("Stan", "neg_binomial_2_log(eta, phi)", "exp(eta), phi"),
            Alias("PyMC", "NegativeBinomial(*, p, n)", "n * (1 - p) / p, n"),
            Alias("NumPyro", "GammaPoisson(concentration, rate=1)", "concentration / rate, concentration"),
            Alias("R", "dnbinom(size, prob)", "size * (1 - prob) / prob, size"),
            Alias("JAGS", "dnegbin|dnbinom(prob, size)", "size * (1 - prob) / prob, size"),
        ),
    )

    def __init__(self, mu: ArrayLike, r: ArrayLike) -> None:
        super().__init__(mu, r)

    def _moments(self) -> tuple[Array, ...]:
        excess = self.mu / self.r
        var = self.mu * (1 + excess)
        return self.mu, var, (1 + 2 * excess) / np.sqrt(var), 6 / self.r + 1 / var

    def _logpmf(self, k: Array) -> Array:
        return log_binomial(self.r, k, *self._chances()) + np.log(self.r) - np.log(self.r + k)

    def _tail(self, k: Array, upper: bool) -> Array:
        return beta_tail(self.r, k + 1, *self._chances(), upper)

    def _draw(self, n: int, rng: np.random.Generator) -> Array:
        return draw_poisson(rng.gamma(self.r, self.mu / self.r, n), n, rng)

    def _chances(self) -> tuple[Array, Array]:
        """Of a success and of a failure, where the count is of the failures before success r."""
        total = self.r + self.mu
        return self.r / total, self.mu / total

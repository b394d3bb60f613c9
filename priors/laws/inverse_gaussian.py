import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array, pick
from ..law import SolvedLaw
from ..numerics.gig_kernel import mass_ahead
from ..numerics.special import LOG_ROOT_2PI, ROOT_2, normal_score
from ..parameters import scale_parameter
from ..sampling.inverse_gaussian import draw_inverse_gaussian
from ..spelling import Alias, Kernel, R, Rival, Spellings, Stan

STAN_DENSITY = """  real inverse_gaussian_lpdf(real x, real mu, real lam) {
    return 0.5 * log(lam / (2 * pi())) - 1.5 * log(x) - lam * square(x / mu - 1) / (2 * x);
  }"""


class InverseGaussian(SolvedLaw):
    """The Wald law, with mean mu and shape lam."""

    title = "Inverse Gaussian"
    category = "mix scales"
    color = "gold"
    dash = "dashed"
    formula = (
        r"p(x) = \sqrt{\frac{\lambda}{2\pi x^3}} \exp\left(-\frac{\lambda (x-\mu)^2}{2\mu^2 x}\right), "
        r"\quad x > 0"
    )
    story = (
        "The time that a drifting Brownian motion takes to reach a barrier. In the Bayesian LASSO it is the law of "
        "each local precision given its coefficient. Large λ makes it nearly Normal; small λ piles it near zero and "
        "leaves a long tail to keep the mean at μ."
    )
    mu = scale_parameter("μ", "mean")
    lam = scale_parameter("λ", "shape", example=3.0)
    _vanishes_at_zero = True
    _table_from = 100_000
    tail_indices = np.inf, np.inf
    spellings = Spellings(
        scipy="invgauss(mu=$mu / $lam, scale=$lam)",
        pymc='Wald("$name", mu=$mu, lam=$lam)',
        numpyro=Kernel("-1.5 * jnp.log($name) - $lam * ($name / $mu - 1) ** 2 / (2 * $name)"),
        stan=Stan("inverse_gaussian($mu, $lam)", STAN_DENSITY),
        r=R.named("invgauss", "mean = $mu, shape = $lam", package="statmod"),
        aliases=(
            Alias("SciPy", "wald(scale)", "scale, scale"),
            Alias("PyMC", "Wald(mu, *, phi)", "mu, mu * phi"),
            Alias("PyMC", "Wald(*, lam, phi)", "lam / phi, lam"),
        ),
    )

    def __init__(self, mu: ArrayLike, lam: ArrayLike) -> None:
        super().__init__(mu, lam)

    @property
    def gig_parameters(self) -> tuple[Array | float, Array | float, Array | float]:
        return -0.5, self.lam / self.mu**2, self.lam

    @property
    def rival(self) -> Rival:
        return Rival("NumPy", lambda n, rng: rng.wald(self.mu, self.lam, n))

    def _moments(self) -> tuple[Array, ...]:
        ratio = self.mu / self.lam
        return self.mu, self.mu**2 * ratio, 3 * np.sqrt(ratio), 15 * ratio

    def _score(self, x: Array, centre: Array) -> Array:
        return (x - centre) / np.sqrt(x) * (np.sqrt(self.lam) / self.mu)

    def _logpdf(self, x: Array) -> Array:
        return (np.log(self.lam) - 3 * np.log(x) - self._score(x, self.mu) ** 2) / 2 - LOG_ROOT_2PI

    def _evaluate(self, x: Array) -> tuple[Array, Array, Array]:
        logpdf = self._logpdf(x)
        z = self._score(x, self.mu)
        # The textbook's exp(2λ/μ) Φ(·), with the overflowing factor cancelled by hand.
        mirror = np.exp(-z * z / 2) * special.erfcx(self._score(x, -self.mu) / ROOT_2) / 2
        above = special.ndtr(-z)
        sf = above - mirror
        if (lost := sf < 0.01 * above).any():
            far = x[lost]
            mu = pick(self.mu, lost)
            lam = pick(self.lam, lost)
            ahead = mass_ahead(np.array(-0.5), lam / mu * (far / mu) / 2, lam / far / 2)
            sf[lost] = np.exp(logpdf[lost] + np.log(far)) * ahead
        return logpdf, special.ndtr(z) + mirror, sf

    def _guess(self, logit: Array) -> Array:
        ratio = self.mu / self.lam
        gaussian = self.mu * np.exp(2 * np.arcsinh(normal_score(logit) * np.sqrt(ratio) / 2))
        # Without drift the barrier is reached later, at a Lévy time.
        levy = np.where(logit < 0, special.erfcinv(special.expit(logit)), special.erfinv(special.expit(-logit)))
        return np.minimum(gaussian, self.lam / (2 * levy * levy))

    def _draw(self, n: int, rng: np.random.Generator) -> Array:
        return draw_inverse_gaussian(self.mu, self.mu / self.lam, n, rng)

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array
from ..law import SolvedLaw
from ..numerics.incomplete_beta import beta_tails
from ..numerics.moments import finite_moments
from ..numerics.special import LOG_ROOT_2PI, log_ratio, stirling_error
from ..parameters import POSITIVE, Parameter, scale_parameter
from ..spelling import Alias, Program, R, Rival, Spellings, Stan

#: SciPy has no Half-t. The square of a t is an F, which keeps the digits of the lower tail.
IN_SCIPY = """import numpy as np
from scipy import special, stats


class HalfT(stats.rv_continuous):
    def _logpdf(self, x, nu):
        return np.log(2) + stats.t.logpdf(x, nu)

    def _pdf(self, x, nu):
        return 2 * stats.t.pdf(x, nu)

    def _cdf(self, x, nu):
        return stats.f.cdf(x**2, 1, nu)

    def _sf(self, x, nu):
        return 2 * stats.t.sf(x, nu)

    def _ppf(self, q, nu):
        return stats.f.ppf(q, 1, nu) ** 0.5

    def _isf(self, q, nu):
        return stats.t.isf(q / 2, nu)

    def _munp(self, n, nu):
        ratio = special.beta((n + 1) / 2, (nu - n) / 2) / special.beta(0.5, nu / 2)
        return np.where(n < nu, nu ** (n / 2) * ratio, np.inf)


$name = HalfT(a=0, name="half_t")($nu, scale=$sigma)"""


class HalfStudentT(SolvedLaw):
    """sigma × |T| for Student's T with nu degrees of freedom."""

    title = "Half-t"
    category = "constrain"
    color = "green"
    formula = r"p(x) \propto \left(1 + \frac{x^2}{\nu\sigma^2}\right)^{-(\nu+1)/2}, \quad x \ge 0"
    story = (
        "The dial between two priors for a scale: ν = 1 is the Half-Cauchy, and large ν is the Half-Normal. The tail "
        "falls as a power, so only the moments of order below ν exist."
    )
    sigma = scale_parameter("σ")
    nu = Parameter("ν", POSITIVE, (0.5, 200.0), 3.0, "degrees of freedom", log=True)
    _table_from = 200_000
    spellings = Spellings(
        scipy=Program(IN_SCIPY),
        pymc='HalfStudentT("$name", nu=$nu, sigma=$sigma)',
        pymc_has_cdf=False,
        numpyro="FoldedDistribution(dist.StudentT($nu, 0.0, $sigma))",
        stan=Stan("student_t($nu, 0, $sigma)", cut=True),
        r=R("dt(x / $sigma, df = $nu, log = TRUE) - log($sigma)", "$sigma * rt(n, df = $nu)").folded(),
        aliases=(Alias("PyMC", "HalfStudentT(nu, *, lam)", "lam**-0.5, nu"),),
    )

    def __init__(self, sigma: ArrayLike, nu: ArrayLike) -> None:
        super().__init__(sigma, nu)

    @property
    def tail_indices(self) -> tuple[Array | float, Array | float]:
        return 1.0, self.nu

    @property
    def _log_peak(self) -> Array:
        """The log density at 0, for sigma = 1."""
        nu = self.nu
        gammas = nu / 2 * np.log1p(1 / nu) - 0.5 + stirling_error((nu + 1) / 2) - stirling_error(nu / 2)
        return gammas + math.log(2) - LOG_ROOT_2PI

    @property
    def rival(self) -> Rival:
        return Rival("NumPy", lambda n, rng: self.sigma * np.abs(rng.standard_t(self.nu, n)))

    def _moments(self) -> tuple[Array, ...]:
        nu = self.nu
        m1 = np.exp(self._log_peak) * nu / (nu - 1)
        m2 = nu / (nu - 2)
        m3 = 2 * m1 * (nu / (nu - 3))
        m4 = 3 * m2 * (nu / (nu - 4))
        var = m2 - m1**2
        skew = (m3 - 3 * m1 * m2 + 2 * m1**3) / var**1.5
        exkurt = (m4 - 4 * m1 * m3 + 6 * m1**2 * m2 - 3 * m1**4) / var**2 - 3
        return finite_moments(nu, self.sigma * m1, self.sigma**2 * var, skew, exkurt)

    def _logpdf(self, x: Array) -> Array:
        log_odds = 2 * log_ratio(x, self.sigma * np.sqrt(self.nu))
        return self._log_peak - np.log(self.sigma) - (self.nu + 1) / 2 * np.logaddexp(0, log_odds)

    def _evaluate(self, x: Array) -> tuple[Array, Array, Array]:
        logpdf = self._logpdf(x)
        odds = (x / self.sigma) ** 2 / self.nu
        # The incomplete Beta function gets the smaller of its two equivalent arguments.
        near = odds < 1
        argument = np.minimum(odds, 1) / (1 + odds)
        first = np.where(near, 0.5, self.nu / 2)
        second = np.where(near, self.nu / 2, 0.5)
        mass, rest = beta_tails(first, second, argument)
        # Where the square leaves the range of floats, the leading term is exact.
        leading = np.exp(logpdf + np.log(x)) / (2 * first)
        mass, rest = np.where(argument > 1e-290, (mass, rest), (leading, 1 - leading))
        return logpdf, np.where(near, mass, rest), np.where(near, rest, mass)

    def _guess(self, logit: Array) -> Array:
        # The tail is close to that of a Normal at z² = ν log(1 + t²/ν).
        z = -special.ndtri_exp(special.log_expit(-logit) - math.log(2))
        far = np.sqrt(self.nu * np.expm1(z * z / self.nu))
        return self.sigma * np.maximum(far, special.expit(logit) * np.exp(-self._log_peak))

    def _draw(self, n: int, rng: np.random.Generator) -> Array:
        # The radius of a spherical t in the plane has a closed-form quantile (Bailey 1994).
        e = rng.standard_exponential(n) / self.nu
        tan = np.tan(np.pi / 2 * rng.random(n))
        return self.sigma * np.exp(e) * np.sqrt(np.expm1(-2 * e) * -self.nu / (1 + tan * tan))

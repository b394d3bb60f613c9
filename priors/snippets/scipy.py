"""SciPy. The first positional argument of its half laws is the location, so scales go by keyword."""

from ..distribution import Distribution
from ..laws.half_student_t import HalfStudentT
from .spelling import fill, named_form

CALLS = {
    "TruncatedNormal": "truncnorm(($lower - $mu) / $sigma, ($upper - $mu) / $sigma, loc=$mu, scale=$sigma)",
    "HalfNormal": "halfnorm(scale=$sigma)",
    "HalfCauchy": "halfcauchy(scale=$scale)",
    "InverseGaussian": "invgauss($mu / $lam, scale=$lam)",
    "GIG": "geninvgauss($p, ($a * $b) ** 0.5, scale=($b / $a) ** 0.5)",
    "Dirichlet": "dirichlet($alpha)",
    "Gamma": "gamma($shape, scale=1 / $rate)",
    "InverseGamma": "invgamma($shape, scale=$scale)",
    "Exponential": "expon(scale=1 / $rate)",
    "LogNormal": "lognorm($sigma, scale=math.exp($mu))",
    "Beta": "beta($a, $b)",
    "Laplace": "laplace(loc=$mu, scale=$scale)",
    "Normal": "norm(loc=$mu, scale=$sigma)",
}
#: SciPy has no Half-t. The square of a t is an F, which keeps the digits of the lower tail.
HALF_T = """import numpy as np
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


def write(law: Distribution, name: str) -> str:
    law = named_form(law)
    if isinstance(law, HalfStudentT):
        return fill(HALF_T, law, name)
    if (call := CALLS.get(type(law).__name__)) is None:
        return ""
    imports = "import math\n" * ("math." in call) + "from scipy import stats"
    return fill(f"{imports}\n\n$name = stats.{call}", law, name).replace("- -", "+ ")

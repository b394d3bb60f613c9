"""SciPy. The first positional argument of its half laws is the location, so scales go by keyword."""

from ..distribution import Distribution
from .spelling import fill, named_form

CALLS = {
    "TruncatedNormal": "truncnorm(($lower - $mu) / $sigma, ($upper - $mu) / $sigma, loc=$mu, scale=$sigma)",
    "HalfNormal": "halfnorm(scale=$sigma)",
    "HalfCauchy": "halfcauchy(scale=$scale)",
    "HalfStudentT": "truncate($sigma * stats.make_distribution(stats.t)(df=$nu), lb=0)",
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


def write(law: Distribution, name: str) -> str:
    law = named_form(law)
    if (call := CALLS.get(type(law).__name__)) is None:
        return ""
    imports = "import math\n" * ("math." in call) + "from scipy import stats"
    return fill(f"{imports}\n\n$name = stats.{call}", law, name).replace("- -", "+ ")

"""R: a log density and a sampler."""

from ..distribution import Distribution
from .spelling import fill, named_form


def _built_in(name: str, arguments: str, package: str = "") -> tuple[str, str]:
    return f"{package}d{name}(x, {arguments}, log = TRUE)", f"{package}r{name}(n, {arguments})"


def _folded(log_density: str, draws: str) -> tuple[str, str]:
    return f"ifelse(x < 0, -Inf, log(2) + {log_density})", f"abs({draws})"


#: The truncnorm package's density fails from 8 sd out, where the difference of Normal CDFs cancels.
TRUNCATED_DENSITY = """{
  ends <- (c($lower, $upper) - $mu) / $sigma
  tails <- sort(pnorm(ends, lower.tail = ends[1] < 0, log.p = TRUE))
  log_mass <- tails[2] + log(-expm1(tails[1] - tails[2]))
  ifelse(x < $lower | x > $upper, -Inf, dnorm(x, $mu, $sigma, log = TRUE) - log_mass)
}"""
CALLS = {
    "TruncatedNormal": (TRUNCATED_DENSITY, "truncnorm::rtruncnorm(n, a = $lower, b = $upper, mean = $mu, sd = $sigma)"),
    "HalfNormal": _folded(*_built_in("norm", "sd = $sigma")),
    "HalfCauchy": _folded(*_built_in("cauchy", "scale = $scale")),
    "HalfStudentT": _folded("dt(x / $sigma, df = $nu, log = TRUE) - log($sigma)", "$sigma * rt(n, df = $nu)"),
    "InverseGaussian": _built_in("invgauss", "mean = $mu, shape = $lam", "statmod::"),
    "GIG": _built_in("gig", "lambda = $p, chi = $b, psi = $a", "GIGrvg::"),
    "PolyaGamma": ("", "BayesLogit::rpg(n, h = $b, z = $c)"),
    "Dirichlet": _built_in("dirichlet", "alpha = $alpha", "brms::"),
    "Gamma": _built_in("gamma", "shape = $shape, rate = $rate"),
    "InverseGamma": (
        "ifelse(x <= 0, -Inf, dgamma(1 / x, shape = $shape, rate = $scale, log = TRUE) - 2 * log(abs(x)))",
        "1 / rgamma(n, shape = $shape, rate = $scale)",
    ),
    "Exponential": _built_in("exp", "rate = $rate"),
    "LogNormal": _built_in("lnorm", "meanlog = $mu, sdlog = $sigma"),
    "Beta": _built_in("beta", "shape1 = $a, shape2 = $b"),
    "Laplace": ("-abs(x - $mu) / $scale - log(2 * $scale)", "$mu + $scale * (rexp(n) - rexp(n))"),
    "Normal": _built_in("norm", "mean = $mu, sd = $sigma"),
}


def write(law: Distribution, name: str) -> str:
    law = named_form(law)
    if type(law).__name__ not in CALLS:
        return ""
    density, draws = CALLS[type(law).__name__]
    first = f"${{name}}_logpdf <- function(x) {density}" if density else f"# BayesLogit has no {law.title} density."
    return fill(f"{first}\n${{name}}_draws <- function(n) {draws}", law, name, "Inf", "c({})")

"""Stan. A half law is the whole law on a parameter that is declared positive."""

from ..distribution import Distribution
from .spelling import fill, finite_bounds, named_form

CALLS = {
    "TruncatedNormal": "normal($mu, $sigma)",
    "HalfNormal": "normal(0, $sigma)",
    "HalfCauchy": "cauchy(0, $scale)",
    "HalfStudentT": "student_t($nu, 0, $sigma)",
    "InverseGaussian": "inverse_gaussian($mu, $lam)",
    "GIG": "gig($p, $a, $b)",
    "Dirichlet": "dirichlet($alpha')",
    "Gamma": "gamma($shape, $rate)",
    "InverseGamma": "inv_gamma($shape, $scale)",
    "Exponential": "exponential($rate)",
    "LogNormal": "lognormal($mu, $sigma)",
    "Beta": "beta($a, $b)",
    "Laplace": "double_exponential($mu, $scale)",
    "Normal": "normal($mu, $sigma)",
}
RESERVED = set(
    """array auto break cholesky_factor_corr cholesky_factor_cov column_stochastic_matrix complex complex_matrix
    complex_row_vector complex_vector continue corr_matrix cov_matrix data else export extern false fatal_error for
    functions generated if in int jacobian lower matrix model multiplier offset ordered parameters
    positive_ordered print profile quantities real reject repeat return row_stochastic_matrix row_vector simplex static
    struct sum_to_zero_matrix sum_to_zero_vector target then transformed true tuple typedef unit_vector until upper var
    vector void while""".split()  # noqa: SIM905
)
#: For the laws that Stan lacks.
FUNCTIONS = {
    "InverseGaussian": """  real inverse_gaussian_lpdf(real x, real mu, real lam) {
    return 0.5 * log(lam / (2 * pi())) - 1.5 * log(x) - lam * square(x / mu - 1) / (2 * x);
  }""",
    "GIG": """  // Not normalised, so p, a and b must be fixed numbers.
  real gig_lpdf(real x, real p, real a, real b) {
    return (p - 1) * log(x) - (a * x + b / x) / 2;
  }""",
}


def write(law: Distribution, name: str) -> str:
    law = named_form(law)
    family = type(law).__name__
    if family not in CALLS:
        return ""
    bounds = ", ".join(finite_bounds(law, "lower", "upper"))
    kind = f"simplex[{law.values['alpha'].size}]" if family == "Dirichlet" else f"real<{bounds}>" if bounds else "real"
    functions = f"functions {{\n{FUNCTIONS[family]}\n}}\n" if family in FUNCTIONS else ""
    return fill(f"{functions}parameters {{\n  {kind} $name;\n}}\nmodel {{\n  $name ~ {CALLS[family]};\n}}", law, name)

"""Stan. A half law is the whole law on a parameter that is declared positive."""

from ..distribution import Distribution
from ..spelling import finite_bounds
from ..supports import CorrelationMatrices, Integers, Simplex, Support
from .template import fill

RESERVED = set(
    """array auto break cholesky_factor_corr cholesky_factor_cov column_stochastic_matrix complex complex_matrix
    complex_row_vector complex_vector continue corr_matrix cov_matrix data else export extern false fatal_error for
    functions generated if in int jacobian lower matrix model multiplier offset ordered parameters
    positive_ordered print profile quantities real reject repeat return row_stochastic_matrix row_vector simplex static
    struct sum_to_zero_matrix sum_to_zero_vector target then transformed true tuple typedef unit_vector until upper var
    vector void while""".split()  # noqa: SIM905
)


def write(law: Distribution, name: str) -> str:
    spelling = law.spellings.stan
    if spelling is None:
        return ""
    blocks = {"functions": spelling.functions} if spelling.functions else {}
    if isinstance(law.support, Integers):
        blocks["generated quantities"] = (
            f"  // Stan has no integer parameters, so this is a draw. For data, write y ~ {spelling.call};\n"
            f"  int $name = {spelling.call.replace('(', '_rng(', 1)};"
        )
    else:
        blocks["parameters"] = f"  {_declared_type(law.support)} $name;"
        blocks["model"] = f"  target += {spelling.increment};" if spelling.increment else f"  $name ~ {spelling.call};"
    return fill("\n".join(f"{block} {{\n{body}\n}}" for block, body in blocks.items()), law, name)


def _declared_type(support: Support) -> str:
    if isinstance(support, Simplex):
        return f"simplex[{support.size}]"
    if isinstance(support, CorrelationMatrices):
        return f"corr_matrix[{support.size}]"
    bounds = ", ".join(finite_bounds(support, "lower", "upper"))
    return f"real<{bounds}>" if bounds else "real"

"""brms, whose priors are Stan's. Class sd is a standard deviation, never a variance."""

from ..distribution import Distribution
from ..law import Law
from .spelling import fill, finite_bounds, named_form
from .stan import CALLS, FUNCTIONS


def write(law: Distribution, name: str) -> str:
    law = named_form(law)
    family = type(law).__name__
    if family not in CALLS:
        return ""
    call, vector = CALLS[family].replace("'", ""), "c({})"
    if not isinstance(law, Law):
        meaning, place = "the steps of a monotonic effect mo(x)", ['class="simo"', 'coef="mox1"']
    elif law.support == (0, float("inf")):
        meaning, place = "the standard deviation between groups", ['class="sd"']
    else:
        meaning, place = "every slope", ['class="b"', *finite_bounds(law, "lb", "ub")]
    lines = ["library(brms)", "", f"# On {meaning}. Pass it as brm(..., prior = ${{name}}_prior)"]
    lines.append(f'${{name}}_prior <- set_prior("{call}", {", ".join(place).replace("=", " = ")})')
    if family in FUNCTIONS:
        lines.append(f"# brms has no {law.title} prior, so also pass stanvars = ${{name}}_density")
        lines.append(f'${{name}}_density <- stanvar(block = "functions", scode = "\n{_functions(law)}\n")')
    return fill("\n".join(lines), law, name, vector=vector)


def _functions(law: Distribution) -> str:
    """brms applies a prior to a vector, and divides by its mass above the lower bound, which here is all of it."""
    stem, names = CALLS[type(law).__name__].partition("(")[0], ", ".join(law.values)
    declared = ", ".join(f"real {name}" for name in law.values)
    return f"""{FUNCTIONS[type(law).__name__]}
  real {stem}_lpdf(vector x, {declared}) {{
    real total = 0;
    for (value in x) total += {stem}_lpdf(value | {names});
    return total;
  }}
  real {stem}_lccdf(real zero, {declared}) {{
    return 0;
  }}"""

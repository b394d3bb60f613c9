"""brms, whose priors are Stan's. Each is for one class of parameter, which only the user can say."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..distribution import Distribution
from ..errors import InputError
from ..spelling import Brms, finite_bounds
from ..supports import HALF_LINE, REAL_LINE, UNIT_INTERVAL, CorrelationMatrices, Integers, Interval, Simplex, Support
from .template import fill


class Role(NamedTuple):
    label: str
    meaning: str
    #: The values that such a parameter can take; None for a vector or a matrix.
    limits: Interval | None
    coef: str = ""
    #: The kind of support, for a vector or a matrix.
    kind: type[Support] | None = None


#: By brms's class.
ROLES = {
    "Intercept": Role("Intercept", "the intercept, at the predictors' means", REAL_LINE),
    "b": Role("Every slope", "every slope", REAL_LINE),
    "sd": Role("Sd between groups", "the standard deviation between groups", HALF_LINE),
    "sigma": Role("Residual sd", "the residual standard deviation", HALF_LINE),
    "shape": Role("Shape", "the shape of a negative binomial, Gamma or Weibull response", HALF_LINE),
    "phi": Role("Beta precision", "the precision of a Beta response", HALF_LINE),
    "zi": Role("Zero inflation", "the chance of an extra zero", UNIT_INTERVAL),
    "simo": Role("Monotonic steps", "the steps of a monotonic effect mo(x)", None, "mox1", Simplex),
    "cor": Role("Correlations", "the correlations between a group's effects", None, kind=CorrelationMatrices),
}
SLOPE = "b_"  # as brms names the slope of one predictor: b_age


def write(law: Distribution, name: str, role: str | None = None) -> str:
    """With no role, and a name that is none, the code asks for one."""
    spelling = spelling_of(law)
    if spelling is None:
        return ""
    bounds = [] if _is_joint(law.support) else finite_bounds(law.support, "lb", "ub")
    if role := role or _named_role(law, name):
        brms_class, checked = _checked(law, role)
        place = [f'class="{brms_class}"']
        if checked.coef:
            place.append(f'coef="{checked.coef}"')
        if law.support != checked.limits:
            place += bounds
        lines = [f"# On {checked.meaning}. Pass it as brm(..., prior = ${{name}}_prior)"]
        opening = ""
    else:
        place = ["class=class", *bounds, "..."]
        lines = ['# Say which class of parameter it is for, as in brm(..., prior = ${name}_prior("b"))']
        opening = "function(class, ...) "
    arguments = ", ".join(place).replace("=", " = ")
    if isinstance(law.support, CorrelationMatrices):
        lines.append(f"# It was chosen for a matrix of {law.support.size} rows, which brms takes from the formula")
    lines.append(f'${{name}}_prior <- {opening}set_prior("{spelling.call}", {arguments})')
    if spelling.functions:
        lines.append(f"# {spelling.reason}, so also pass stanvars = ${{name}}_density")
        lines.append(f'${{name}}_density <- stanvar(block = "functions", scode = "\n{spelling.functions}\n")')
    return fill("\n".join(["library(brms)", "", *lines]), law, name, vector="c({})")


def spelling_of(law: Distribution) -> Brms | None:
    """The law's own for brms, or else Stan's. No parameter in brms is an integer."""
    spellings = law.spellings
    if spellings.brms is not None:
        return spellings.brms
    if spellings.stan is None or isinstance(law.support, Integers):
        return None
    if not spellings.stan.functions:
        return Brms(spellings.stan.call)
    stem = spellings.stan.call.partition("(")[0]
    functions = spellings.stan.functions + vector_functions(stem, list(law.values))
    return Brms(spellings.stan.call, functions, f"brms has no {law.title} prior")


def vector_functions(stem: str, parameters: Sequence[str] = ()) -> str:
    """brms applies a prior to a vector, and divides by its mass within the bounds, for which any constant will do."""
    given = f" | {', '.join(parameters)}" if parameters else ""
    declared = "".join(f", real {name}" for name in parameters)
    return f"""
  real {stem}_lpdf(vector x{declared}) {{
    real total = 0;
    for (value in x) total += {stem}_lpdf(value{given});
    return total;
  }}
  real {stem}_lccdf(real bound{declared}) {{
    return 0;
  }}
  real {stem}_lcdf(real bound{declared}) {{
    return bound;
  }}"""


def _is_joint(support: Support) -> bool:
    return any(role.kind and isinstance(support, role.kind) for role in ROLES.values())


def _named_role(law: Distribution, name: str) -> str | None:
    """The role that brms itself gives this name. τ is the groups' spread or correlations, if the law can be."""
    if name == "tau":
        return next((kind for kind in ("sd", "cor") if _suits(law, ROLES[kind])), None)
    classes = {kind.casefold(): kind for kind in ROLES} | {"b_intercept": "Intercept"}
    return classes.get(name.casefold(), name if name.startswith(SLOPE) else None)


def _checked(law: Distribution, role: str) -> tuple[str, Role]:
    """The class and the role, if brms would use the law as it is."""
    if re.fullmatch(rf"{SLOPE}[\w:.]+", role, re.ASCII):
        coef = role.removeprefix(SLOPE)
        if law.support != REAL_LINE:
            raise InputError(f"snippet: brms cannot bound a single slope, as this {law.title} would need")
        return "b", Role(coef, f"the slope of {coef}", REAL_LINE, coef)
    if role not in ROLES:
        raise InputError(f"snippet: role must be one of {', '.join(ROLES)}, or b_x for the slope of x; got {role!r}")
    if not _suits(law, ROLES[role]):
        raise InputError(f"snippet: this {law.title} takes values that are impossible for {ROLES[role].meaning}")
    return role, ROLES[role]


def _suits(law: Distribution, role: Role) -> bool:
    if role.limits is None:
        return type(law.support) is role.kind
    lower, upper = law.support
    return not _is_joint(law.support) and bool(role.limits.lower <= lower and upper <= role.limits.upper)

"""brms, whose priors are Stan's. Each is for one class of parameter, which only the user can say."""

import math
import re
from typing import NamedTuple

from ..distribution import Distribution
from ..errors import InputError
from ..law import Law
from .spelling import fill, finite_bounds, is_far_out, named_form
from .stan import CALLS, FUNCTIONS


class Role(NamedTuple):
    label: str
    meaning: str
    #: The values that such a parameter can take; None for the shares of a whole.
    limits: tuple[float, float] | None
    coef: str = ""


ANY, POSITIVE = (-math.inf, math.inf), (0, math.inf)
#: By brms's class.
ROLES = {
    "Intercept": Role("Intercept", "the intercept, at the predictors' means", ANY),
    "b": Role("Every slope", "every slope", ANY),
    "sd": Role("Sd between groups", "the standard deviation between groups", POSITIVE),
    "sigma": Role("Residual sd", "the residual standard deviation", POSITIVE),
    "shape": Role("Shape", "the shape of a negative binomial, Gamma or Weibull response", POSITIVE),
    "phi": Role("Beta precision", "the precision of a Beta response", POSITIVE),
    "zi": Role("Zero inflation", "the chance of an extra zero", (0, 1)),
    "simo": Role("Monotonic steps", "the steps of a monotonic effect mo(x)", None, "mox1"),
}
SLOPE = "b_"  # as brms names the slope of one predictor: b_age
FAR_NORMAL = """  real far_normal_lpdf(real x, real mu, real sigma) { return normal_lpdf(x | mu, sigma); }
  real far_normal_lpdf(vector x, real mu, real sigma) { return normal_lpdf(x | mu, sigma); }
  // Not normalised: these only stand in for the mass that brms divides by, which underflows.
  real far_normal_lccdf(real bound, real mu, real sigma) { return 0; }
  real far_normal_lcdf(real bound, real mu, real sigma) { return bound; }"""


def write(law: Distribution, name: str, role: str | None = None) -> str:
    """With no role, and a name that is none, the code asks for one."""
    law = named_form(law)
    family = type(law).__name__
    if family not in CALLS:
        return ""
    call, bounds = CALLS[family].replace("'", ""), finite_bounds(law, "lb", "ub")
    own, reason = "", f"brms has no {law.title} prior"
    if family in FUNCTIONS:
        own = _functions(law)
    elif is_far_out(law):
        call, own, reason = f"far_{call}", FAR_NORMAL, "brms's own Normal fails this far out"
    if role := role or _named_role(law, name):
        kind, (_, meaning, limits, coef) = _checked(law, role)
        place = [f'class="{kind}"', f'coef="{coef}"'] if coef else [f'class="{kind}"']
        if isinstance(law, Law) and law.support != limits:
            place += bounds
        lines = [f"# On {meaning}. Pass it as brm(..., prior = ${{name}}_prior)"]
        opening = ""
    else:
        place = ["class=class", *bounds, "..."]
        lines = ['# Say which class of parameter it is for, as in brm(..., prior = ${name}_prior("b"))']
        opening = "function(class, ...) "
    lines.append(f'${{name}}_prior <- {opening}set_prior("{call}", {", ".join(place).replace("=", " = ")})')
    if own:
        lines.append(f"# {reason}, so also pass stanvars = ${{name}}_density")
        lines.append(f'${{name}}_density <- stanvar(block = "functions", scode = "\n{own}\n")')
    return fill("\n".join(["library(brms)", "", *lines]), law, name, vector="c({})")


def _named_role(law: Distribution, name: str) -> str | None:
    """The role that brms itself gives this name. τ is the spread between groups, if the law can be one's."""
    if name == "tau":
        return "sd" if _suits(law, ROLES["sd"]) else None
    classes = {kind.casefold(): kind for kind in ROLES} | {"b_intercept": "Intercept"}
    return classes.get(name.casefold(), name if name.startswith(SLOPE) else None)


def _checked(law: Distribution, role: str) -> tuple[str, Role]:
    """The class and the role, if brms would use the law as it is."""
    if re.fullmatch(rf"{SLOPE}[\w:.]+", role, re.ASCII):
        coef = role.removeprefix(SLOPE)
        if not isinstance(law, Law) or law.support != ANY:
            raise InputError(f"snippet: brms cannot bound a single slope, as this {law.title} would need")
        return "b", Role(coef, f"the slope of {coef}", ANY, coef)
    if role not in ROLES:
        raise InputError(f"snippet: role must be one of {', '.join(ROLES)}, or b_x for the slope of x; got {role!r}")
    if not _suits(law, ROLES[role]):
        raise InputError(f"snippet: this {law.title} takes values that are impossible for {ROLES[role].meaning}")
    return role, ROLES[role]


def _suits(law: Distribution, role: Role) -> bool:
    if not isinstance(law, Law):
        return role.limits is None
    return role.limits is not None and bool(role.limits[0] <= law.support[0] and law.support[1] <= role.limits[1])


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

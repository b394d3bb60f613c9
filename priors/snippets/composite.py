"""Spellings for a Truncated and a Mixture, put together from those of the laws in them."""

import math
from collections.abc import Callable

from ..derived.mixture import Mixture
from ..derived.truncated import Truncated
from ..distribution import Distribution
from ..scalar import Scalar
from ..spelling import Brms, Kernel, Program, R, Spellings, Stan, finite_bounds, numpyro_constraint
from ..supports import Support
from . import brms
from .helpers import DRAW_BETWEEN, DRAW_MIXTURE, MIXTURE, TRUNCATE
from .template import fill

#: With less of the law between the bounds, drawing until a value falls there is too slow.
LEAST_MASS_TO_REJECT = 1e-4
#: And brms, which takes that mass as a difference, may find none.
LEAST_MASS_FOR_BRMS = 1e-12


class CannotWrite(Exception):
    """Its message is the reason."""


class Spelt(Distribution):
    """Stands for a composite law before a library's writer. Its templates already hold their numbers."""

    parameters = ()

    def __init__(self, law: Scalar, library: str) -> None:
        if not isinstance(law, Truncated | Mixture):
            raise CannotWrite(f"it has no {type(law).__name__}")
        self._ends: Support
        self._spellings: Spellings
        vars(self).update(title=type(law).__name__, _ends=law.support, _spellings=COMPOSERS[library](law))

    @property
    def support(self) -> Support:
        return self._ends

    @property
    def spellings(self) -> Spellings:
        return self._spellings


def simplest(law: Scalar | Distribution) -> Scalar | Distribution:
    """The same law, without a truncation or a mixture that it can do without."""
    if isinstance(law, Mixture) and len(parts := law.weighted_laws()) == 1:
        return simplest(parts[0][0])
    if isinstance(law, Truncated):
        base = simplest(law.law)
        assert isinstance(base, Scalar)
        if base.support == law.support:
            return base
        if isinstance(base, Truncated):
            return simplest(Truncated(base.law, *law.support))
        return base.truncated(*law.support) or law
    return law.named_form() if isinstance(law, Distribution) else law


def _priors(law: Scalar | Distribution) -> tuple[str, set[str]]:
    """The expression, and the classes that it needs."""
    if isinstance(law, Truncated):
        inner, classes = _priors(law.law)
        bounds = finite_bounds(Support(law.lower, law.upper), "lower", "upper")
        return f"Truncated({', '.join([inner, *bounds])})", classes | {"Truncated"}
    if isinstance(law, Mixture):
        parts, needs = zip(*map(_priors, law.laws), strict=True)
        return f"Mixture([{', '.join(parts)}], {list(law.weights)})", {"Mixture"}.union(*needs)
    family = _family(law)
    if family.spellings.priors:
        raise CannotWrite(f"a {family.title} cannot be a part of it")
    arguments = ", ".join(f"{key}=${key}" for key in family.values)
    return _filled(f"{type(law).__name__}({arguments})", family), {type(law).__name__}


def caption(law: Scalar | Distribution, name: str) -> str:
    """For code that does not show which law it is. Empty unless the law is made of built-in families."""
    try:
        return f"In Priors, {name} is {_priors(law)[0]}"
    except CannotWrite:
        return ""


def _family(law: Scalar | Distribution) -> Distribution:
    if not isinstance(law, Distribution):
        raise CannotWrite(f"a {type(law).__name__} cannot be a part of it there")
    return law


def _filled(template: str, law: Distribution, infinity: str = 'float("inf")') -> str:
    return fill(template, law, "${name}", infinity)


def _plain(spelling: object, law: Distribution) -> str:
    if not isinstance(spelling, str) or "\n" in spelling:
        raise CannotWrite(f"it has no {law.title} of its own to build on")
    return _filled(spelling.partition("  #")[0], law)


def _weighted(law: Mixture) -> list[tuple[Scalar | Distribution, float]]:
    return [(simplest(part), weight) for part, weight in law.weighted_laws()]


def _on_one_support(law: Mixture) -> list[tuple[Distribution, float]]:
    parts = [(_family(part), weight) for part, weight in _weighted(law)]
    if any(part.support != law.support for part, _ in parts):
        raise CannotWrite("its densities fail outside their supports, and these laws have different ones")
    return parts


def _log_mass(law: Truncated) -> float:
    """Of the part that is kept."""
    middle = law.median()
    return float(law.law.logpdf(middle) - law.logpdf(middle))


def _scipy(law: Scalar | Distribution) -> str:
    if isinstance(law, Scalar) and law.discrete:
        raise CannotWrite("the code for it covers only continuous laws")
    if isinstance(law, Truncated):
        return f"truncate({', '.join([_scipy(simplest(law.law)), *finite_bounds(law.support, 'lb', 'ub')])})"
    if isinstance(law, Mixture):
        parts, weights = zip(*_weighted(law), strict=True)
        return f"mixture([{', '.join(map(_scipy, parts))}], weights={list(weights)})"
    return f"stats.{_plain(_family(law).spellings.scipy, _family(law))}"


def _scipy_program(law: Truncated | Mixture) -> Program:
    code = _scipy(law)
    imports = "import numpy as np\nfrom scipy import stats"
    if "math." in code:
        imports = f"import math\n{imports}"
    helpers = [helper for call, helper in [("truncate(", TRUNCATE), ("mixture(", MIXTURE)] if call in code]
    return Program("\n\n\n".join([imports, *helpers, f"$name = {code}"]))


def _pymc(law: Scalar | Distribution, needs_cdf: bool = False) -> str:
    def unnamed(part: Scalar | Distribution) -> str:
        return "pm." + _pymc(part, isinstance(law, Truncated)).replace('("${name}", ', ".dist(", 1)

    if isinstance(law, Truncated):
        arguments = [unnamed(simplest(law.law)), *finite_bounds(law.support, "lower", "upper")]
        return f'Truncated("${{name}}", {", ".join(arguments)})'
    if isinstance(law, Mixture):
        if needs_cdf:
            raise CannotWrite("it cannot truncate a mixture")
        parts, weights = zip(*_weighted(law), strict=True)
        return f'Mixture("${{name}}", w={list(weights)}, comp_dists=[{", ".join(map(unnamed, parts))}])'
    family = _family(law)
    if needs_cdf and not family.spellings.pymc_has_cdf:
        raise CannotWrite(f"it has no CDF for a {family.title}")
    return _plain(family.spellings.pymc, family)


def _numpyro(law: Scalar | Distribution) -> str | Kernel:
    if isinstance(law, Mixture):
        parts, weights = zip(*_on_one_support(law), strict=True)
        listed = ", ".join(f"dist.{_plain(part.spellings.numpyro, part)}" for part in parts)
        return f"MixtureGeneral(dist.Categorical(probs=jnp.array({list(weights)})), [{listed}])"
    if not isinstance(law, Truncated):
        family = _family(law)
        spelling = family.spellings.numpyro
        return (
            Kernel(_filled(spelling.log_density, family)) if isinstance(spelling, Kernel) else _plain(spelling, family)
        )
    if law.discrete:
        raise CannotWrite("it truncates only continuous laws")
    whole = _numpyro(simplest(law.law))
    log_density = whole.log_density if isinstance(whole, Kernel) else f"dist.{whole}.log_prob($name)"
    return Kernel(log_density, numpyro_constraint(law.support), "NumPyro truncates few laws")


def _stan(law: Scalar | Distribution) -> Stan:
    """The declared bounds do the truncating."""
    if isinstance(law, Truncated | Mixture) and law.discrete:
        raise CannotWrite("it has no integer parameters")
    if isinstance(law, Truncated):
        return _stan(simplest(law.law))._replace(cut=True)
    if isinstance(law, Mixture):
        terms = []
        for part, weight in _on_one_support(law):
            spelling = _stan(part)
            if spelling.cut or spelling.functions:
                raise CannotWrite(f"it has no normalised density for a {part.title}")
            terms.append(f"log({weight!r}) + {spelling.call.replace('(', '_lpdf($name | ', 1)}")
        return Stan("", increment="log_sum_exp({\n    " + ",\n    ".join(terms) + "\n  })")
    family = _family(law)
    if not (own := family.spellings.stan):
        raise CannotWrite(f"it has no {family.title}")
    return own._replace(call=_filled(own.call, family))


def _brms(law: Truncated | Mixture) -> Brms:
    base = simplest(law.law) if isinstance(law, Truncated) else law
    if not isinstance(law, Truncated) or not isinstance(base, Distribution):
        raise CannotWrite("a prior there is a single law")
    if not (spelling := brms.spelling_of(base)):
        raise CannotWrite(f"it has no {base.title} prior")
    if _log_mass(law) < math.log(LEAST_MASS_FOR_BRMS):
        raise CannotWrite("it divides by the mass between the bounds, which is too small")
    return spelling._replace(call=_filled(spelling.call, base))


def _r(law: Scalar | Distribution) -> R:
    if isinstance(law, Truncated):
        whole = _r(simplest(law.law))
        if (log_mass := _log_mass(law)) < math.log(LEAST_MASS_TO_REJECT):
            raise CannotWrite("too little of the law lies between the bounds to draw from it by rejection")
        lower, upper = (repr(float(end)).replace("inf", "Inf") for end in law.support)
        log_density = f"ifelse(x < {lower} | x > {upper}, -Inf, {whole.log_density} + {-log_mass!r})"
        draws = f"draw_between(n, function(n) {whole.draws}, {lower}, {upper})"
        return R(log_density, draws, helpers=(*whole.helpers, DRAW_BETWEEN))
    if isinstance(law, Mixture):
        parts = [(_r(part), weight) for part, weight in _weighted(law)]
        logs = ",\n".join(f"  log({weight!r}) + {part.log_density}" for part, weight in parts)
        weights = ", ".join(repr(weight) for _, weight in parts)
        samplers = ",\n".join(f"  function(n) {part.draws}" for part, _ in parts)
        helpers = (*(helper for part, _ in parts for helper in part.helpers), DRAW_MIXTURE)
        return R(f"log_sum(\n{logs}\n)", f"draw_mixture(\n  n, c({weights}),\n{samplers}\n)", helpers=helpers)
    family = _family(law)
    if not (own := family.spellings.r) or not own.log_density:
        raise CannotWrite(f"it has no {family.title} density")
    return R(_filled(own.log_density, family, "Inf"), _filled(own.draws, family, "Inf"))


def _priors_program(law: Truncated | Mixture) -> Program:
    code, classes = _priors(law)
    return Program(f"from priors import {', '.join(sorted(classes))}\n\n$name = {code}")


COMPOSERS: dict[str, Callable[[Truncated | Mixture], Spellings]] = {
    "priors": lambda law: Spellings(priors=_priors_program(law)),
    "scipy": lambda law: Spellings(scipy=_scipy_program(law)),
    "pymc": lambda law: Spellings(pymc=_pymc(law)),
    "numpyro": lambda law: Spellings(numpyro=_numpyro(law)),
    "stan": lambda law: Spellings(stan=_stan(law)),
    "brms": lambda law: Spellings(brms=_brms(law)),
    "r": lambda law: Spellings(r=_r(law)),
}

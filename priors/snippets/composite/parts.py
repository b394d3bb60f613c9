"""The laws inside a Truncated or a Mixture, and their spellings."""

from ...derived.mixture import Mixture
from ...derived.truncated import Truncated
from ...distribution import Distribution
from ...scalar import Scalar
from ...spelling import CannotWrite
from ..template import fill

#: With less of the law between the bounds, drawing until a value falls there is too slow.
LEAST_MASS_TO_REJECT = 1e-4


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


def family_of(law: Scalar | Distribution) -> Distribution:
    if not isinstance(law, Distribution):
        raise CannotWrite(f"a {type(law).__name__} cannot be a part of it there")
    return law


def filled(template: str, law: Distribution, infinity: str = 'float("inf")') -> str:
    return fill(template, law, "${name}", infinity)


def plain_call(spelling: object, law: Distribution) -> str:
    if not isinstance(spelling, str) or "\n" in spelling:
        raise CannotWrite(f"it has no {law.title} of its own to build on")
    return filled(spelling.partition("  #")[0], law)


def weighted_parts(law: Mixture) -> list[tuple[Scalar | Distribution, float]]:
    return [(simplest(part), weight) for part, weight in law.weighted_laws()]


def parts_on_one_support(law: Mixture) -> list[tuple[Distribution, float]]:
    parts = [(family_of(part), weight) for part, weight in weighted_parts(law)]
    if any(part.support != law.support for part, _ in parts):
        raise CannotWrite("its densities fail outside their supports, and these laws have different ones")
    return parts


def log_kept_mass(law: Truncated) -> float:
    """Of the part that is kept."""
    middle = law.median()
    return float(law.law.logpdf(middle) - law.logpdf(middle))

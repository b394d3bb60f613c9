"""Put a law's values into a template, spelt as one language spells them."""

import math
from string import Template

from ..arrays import Array
from ..distribution import Distribution
from ..law import Law
from ..laws.gamma import Gamma
from ..laws.gig import GIG
from ..laws.inverse_gamma import InverseGamma
from ..laws.truncated_normal import TruncatedNormal

FAR = 5  # standard deviations; single precision gives out soon after


def fill(template: str, law: Distribution, name: str, infinity: str = 'float("inf")', vector: str = "[{}]") -> str:
    """Every digit is kept, and every number is a real, so that no language divides integers."""

    def spell(value: Array) -> str:
        if value.ndim:
            return vector.format(", ".join(map(spell, value)))
        return repr(float(value)).replace("inf", infinity)

    return Template(template).substitute({key: spell(value) for key, value in law.values.items()}, name=name)


def named_form(law: Distribution) -> Distribution:
    """A GIG on its boundary under the name that other libraries know, since their GIG has no boundary."""
    if isinstance(law, GIG) and law.b == 0:
        return Gamma(law.p, law.a / 2)
    if isinstance(law, GIG) and law.a == 0:
        return InverseGamma(-law.p, law.b / 2)
    return law


def is_far_out(law: Distribution) -> bool:
    """Whether it is a Normal cut so far out that other libraries lose the mass that they divide by."""
    return isinstance(law, TruncatedNormal) and bool(max(law.lower - law.mu, law.mu - law.upper) > FAR * law.sigma)


def finite_bounds(law: Distribution, lower: str, upper: str) -> list[str]:
    """The ends of the support that are finite, as arguments with these names."""
    ends = zip((lower, upper), law.support, strict=True) if isinstance(law, Law) else ()
    return [f"{key}={float(end)!r}" for key, end in ends if math.isfinite(end)]

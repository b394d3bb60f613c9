"""A prior's centre and scale, read from the units that its parameters declare."""

import math
from typing import NamedTuple

from ..arrays import Array
from ..derived.affine import Affine
from ..derived.mixture import Mixture
from ..derived.truncated import Truncated
from ..law import Law
from ..laws.log_normal import LogNormal
from ..scalar import Scalar


class Standard(NamedTuple):
    """X = location + scale × a draw of `law`."""

    law: Scalar
    location: float = 0.0
    scale: float = 1.0


def standard(law: Scalar) -> Standard:
    """So that a slider on a location or a scale needs no new quantiles."""
    if not isinstance(law, Law) or law.discrete:
        return Standard(law)
    scales = [each for each in law.parameters if each.unit and each.log]
    places = [each.name for each in law.parameters if each.unit and not each.log]
    if len(scales) != 1 or abs(scales[0].unit) != 1 or places not in ([], ["mu"]):
        return Standard(law)
    unit = type(law)(**law.values | {scales[0].name: 1.0} | dict.fromkeys(places, 0.0))
    return Standard(
        unit, float(law.values["mu"]) if places else 0.0, float(law.values[scales[0].name] ** scales[0].unit)
    )


def centre_of(law: Scalar) -> float:
    """The point that it narrows towards. A prior that fixes a sign keeps that sign."""
    if 0 in tuple(law.support):
        return 0.0
    unit, location, _ = standard(law)
    return float(law.median()) if unit is law else location


def narrowed(law: Scalar, factor: float, centre: float) -> Scalar | None:
    """The law of centre + factor × (X − centre), if it is of the same family. Scales are rounded to two figures."""

    def moved(place: Array | float) -> float:
        return float(f"{centre + factor * (place - centre):.12g}")

    if isinstance(law, Truncated):
        whole = narrowed(law.law, factor, centre)
        return whole and Truncated(whole, moved(law.lower), moved(law.upper))
    if isinstance(law, Mixture):
        parts = [part for each in law.laws if (part := narrowed(each, factor, centre))]
        return Mixture(parts, law.weights) if len(parts) == len(law.laws) else None
    if isinstance(law, Affine):
        return Affine(law.base, moved(law.shift), float(f"{factor * law.scale:.12g}"))
    if isinstance(law, LogNormal):
        return LogNormal(math.floor(100 * (law.mu + math.log(factor))) / 100, law.sigma)
    if not isinstance(law, Law) or law.discrete:
        return None
    sized = [each for each in law.parameters if each.unit]
    if not sized or any(abs(each.unit) != 1 for each in sized) or (centre and all(each.log for each in sized)):
        return None
    values = law.values
    for each in sized:
        old = values[each.name]
        values[each.name] = two_figures(old * factor**each.unit, up=each.unit < 0) if each.log else moved(old)
    return type(law)(**values)


def two_figures(value: Array | float, up: bool = False) -> float:
    """Rounded towards 0, or away from it."""
    if not value:
        return 0.0
    power = math.floor(math.log10(value)) - 1
    figures = round(float(value) / 10.0**power, 9)
    return float(f"{math.ceil(figures) if up else math.floor(figures)}e{power}")

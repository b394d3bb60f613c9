"""Numbers as people read and type them."""

import inspect
import math
import re
from collections.abc import Sequence

from priors.arrays import Array
from priors.derived.mixture import Mixture
from priors.derived.truncated import Truncated
from priors.distribution import Distribution
from priors.errors import InputError
from priors.scalar import Scalar

SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
SUBSCRIPT = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def subscript(n: int) -> str:
    return str(n).translate(SUBSCRIPT)


def number(value: Array | float, digits: int = 4, beside: Array | float = math.inf) -> str:
    """`value` to `digits` figures, or to more if that many would hide a spread of `beside`."""
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "∞" if value > 0 else "−∞"
    if 0 < beside < abs(value):
        digits = min(16, digits + int(min(math.log10(abs(value) / beside), 16)))
    mantissa, _, power = f"{value + 0.0:.{digits}g}".partition("e")
    if power and 0 < int(power) < 6:
        mantissa = f"{float(f'{mantissa}e{power}'):,.0f}"
        power = ""
    if power:
        mantissa = ("" if mantissa == "1" else f"{mantissa}×") + "10" + str(int(power)).translate(SUPERSCRIPT)
    return mantissa.replace("-", "−")


def estimate(mean: Array | float, sd: Array | float) -> str:
    """mean ± sd, with two figures of the sd, and the mean to the same place."""
    if not sd > 0:
        return f"{number(mean)} ± 0"
    place = math.floor(math.log10(rounded(sd, 2))) - 1
    return f"{_to_place(mean, place)} ± {_to_place(sd, place)}"


def _to_place(value: Array | float, place: int) -> str:
    """Rounded to a multiple of 10 to that power."""
    value = round(float(value), -place) + 0.0
    if -7 <= place <= 4:
        return f"{value:,.{max(-place, 0)}f}".replace("-", "−")
    return number(value, min(math.floor(math.log10(abs(value))) - place + 1, 16)) if value else "0"


def moment(value: Array | float, digits: int = 4, beside: Array | float = math.inf) -> str:
    return "infinite" if math.isinf(value) else number(value, digits, beside)


def law_title(law: Distribution | Scalar) -> str:
    """Such as Gamma, or truncated Gamma."""
    if isinstance(law, Truncated):
        return f"truncated {law_title(law.law)}"
    if isinstance(law, Distribution):
        return law.title
    return "mixture" if isinstance(law, Mixture) else "prior"


def law_name(law: Distribution | Scalar) -> str:
    """Such as GIG(1.5, 2, 1). A location has the digits that its scale calls for."""
    if isinstance(law, Truncated):
        width = law.upper - law.lower
        return f"{law_name(law.law)} from {_argument(law.lower, width)} to {_argument(law.upper, width)}"
    if isinstance(law, Mixture):
        parts = zip(law.weights, law.laws, strict=True)
        return " + ".join(f"{number(weight, 3)} {_bracketed(part)}" for weight, part in parts)
    if not isinstance(law, Distribution):
        arguments = (getattr(law, name) for name in argument_names(type(law)))
        spelt = (law_name(x) if isinstance(x, Scalar) else x if isinstance(x, str) else number(x) for x in arguments)
        return f"{type(law).__name__}({', '.join(spelt)})"
    scales = {p.unit: law.values[p.name] for p in law.parameters if p.log}
    digits = (
        _argument(value, math.inf if p.log else scales.get(p.unit, math.inf))
        for p in law.parameters
        for value in law.values[p.name].flat
    )
    return f"{law.title}({', '.join(digits)})"


def argument_names(kind: type) -> list[str]:
    """Of a law that is built from others, which keeps each argument under its name."""
    return list(inspect.signature(kind).parameters)


def _bracketed(part: Scalar) -> str:
    return f"({law_name(part)})" if isinstance(part, Mixture) else law_name(part)


def _argument(value: Array | float, beside: Array | float) -> str:
    return number(value, 3 if abs(value) < 999 else 6, beside)  # never with a comma in it


def percent(share: Array | float) -> str:
    """Never rounds a share below 1 up to 100%."""
    return number(100 * share, 3, beside=100 * (1 - share) * 10) + "%"


def chances(probabilities: Sequence[Array | float]) -> list[str]:
    """In one form, so that they can be compared: per cent while none is rare, and else as 1 in so many."""
    if min(probabilities) > 0.05:
        return [percent(p) for p in probabilities]
    return list(map(_one_in, probabilities))


def _one_in(chance: Array | float) -> str:
    if chance > 0.5:  # between 1 in 2 and 1 in 1, two figures say too little
        return percent(chance)
    return f"1 in {number(1 / chance, 2)}" if chance > 1e-300 else "below 1 in 10³⁰⁰"


def to_text(value: Array | float) -> str:
    """The shortest text that reads back as exactly this number."""
    return repr(float(value) + 0.0).removesuffix(".0").replace("e+", "e").replace("e-0", "e-")


def blank_or_text(value: float | None) -> str:
    return "" if value is None else to_text(value)


def rounded(value: Array | float, digits: int = 3) -> float:
    return float(f"{value:.{digits}g}")


def from_text(text: str) -> float:
    """A typed number: also with a decimal comma, a typographic minus, ∞, or as a percentage."""
    plain = text.strip().replace("−", "-").replace("∞", "inf")
    per_cent = plain.endswith("%")
    plain = plain.removesuffix("%").rstrip()
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", plain):
        raise InputError(
            f"“{text}” could mean {plain.replace(',', '')} or {plain.replace(',', '.')}; type one of those"
        )
    try:
        value = float(plain.replace(",", "."))
    except ValueError:
        raise InputError(f"“{text[:40]}” is not a number") from None
    return rounded(value / 100, 15) if per_cent else value

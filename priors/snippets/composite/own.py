"""A composite law for Priors itself."""

import re

from ...derived.mixture import Mixture
from ...derived.pieces import Piece
from ...derived.truncated import Truncated
from ...distribution import Distribution
from ...scalar import Scalar
from ...spelling import CannotWrite, Program, finite_bounds
from ...supports import Support
from .parts import family_of, filled
from .terms import piece_family


def whole(law: Truncated | Mixture) -> Program:
    code, classes = _expression(law)
    return Program(f"from priors import {', '.join(sorted(classes))}\n\n$name = {code}")


def caption(law: Scalar | Distribution, name: str) -> str:
    """For code that does not show which law it is. Empty unless the law is made of built-in families."""
    try:
        return f"In Priors, {name} is {_expression(law)[0]}"
    except CannotWrite:
        return ""


def _expression(law: Scalar | Distribution) -> tuple[str, set[str]]:
    """The expression, and the classes that it needs."""
    if isinstance(law, Truncated):
        inner, classes = _expression(law.law)
        bounds = finite_bounds(Support(law.lower, law.upper), "lower", "upper")
        return f"Truncated({', '.join([inner, *bounds])})", classes | {"Truncated"}
    if isinstance(law, Mixture):
        parts, needs = zip(*map(_expression, law.laws), strict=True)
        return f"Mixture([{', '.join(parts)}], {list(law.weights)})", {"Mixture"}.union(*needs)
    family = family_of(law)
    if family.spellings.priors:
        raise CannotWrite(f"a {family.title} cannot be a part of it")
    arguments = ", ".join(f"{key}=${key}" for key in family.values)
    return filled(f"{type(law).__name__}({arguments})", family), {type(law).__name__}


def in_pieces(law: Scalar, pieces: list[Piece]) -> Program:
    for piece in pieces:
        if piece_family(piece).spellings.priors:
            raise CannotWrite(f"a {piece_family(piece).title} cannot be a part of it")
    code = re.sub(r"\binf\b", 'float("inf")', repr(law))
    classes = sorted(set(re.findall(r"\b[A-Z]\w*(?=\()", code)))
    return Program(f"from priors import {', '.join(classes)}\n\n$name = {code}")

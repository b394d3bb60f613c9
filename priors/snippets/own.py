"""A law as code for Priors itself."""

import re
import textwrap

from ..derived.affine import Affine
from ..derived.mixture import Mixture
from ..derived.truncated import Truncated
from ..distribution import Distribution
from ..scalar import Scalar
from ..spelling import CannotWrite, comment, finite_bounds
from ..supports import Support
from .composite.parts import family_of, filled
from .template import fill

CAPTION_WIDTH = 110


def write(law: Distribution | Scalar, name: str) -> str:
    if isinstance(law, Distribution) and (program := law.spellings.priors):
        return fill(program.text, law, name)
    code = _expression(law)
    classes = sorted(set(re.findall(r"\b\w+(?=\()", code)) - {"float"})
    return f"from priors import {', '.join(classes)}\n\n{name} = {code}"


def caption(law: Distribution | Scalar, name: str, library: str) -> list[str]:
    """Comments for code that does not show which law it is. None unless the law is made of built-in families."""
    try:
        words = f"In Priors, {name} is {_expression(law)}"
    except CannotWrite:
        return []
    # Wrapped, since R's console cuts off a long line and runs the rest.
    lines = textwrap.wrap(words, CAPTION_WIDTH, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False)
    return [comment(library, line) for line in lines]


def _expression(law: Distribution | Scalar) -> str:
    if isinstance(law, Truncated):
        bounds = finite_bounds(Support(law.lower, law.upper), "lower", "upper")
        return f"Truncated({', '.join([_expression(law.law), *bounds])})"
    if isinstance(law, Mixture):
        return f"Mixture([{', '.join(map(_expression, law.laws))}], {list(law.weights)})"
    if isinstance(law, Affine):
        return f"Affine({_expression(law.base)}, shift={law.shift!r}, scale={law.scale!r})"
    family = family_of(law)
    if family.spellings.priors:
        raise CannotWrite(f"a {family.title} cannot be a part of it")
    arguments = ", ".join(f"{key}=${key}" for key in family.values)
    return filled(f"{type(law).__name__}({arguments})", family)

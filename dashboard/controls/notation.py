"""Any law of one number as a line of text, for links: Truncated(Normal(0,1),0,inf), say. It is parsed, never run."""

import ast
from functools import lru_cache
from typing import Any

import numpy as np

from dashboard.kit.fields import checked_number
from dashboard.kit.words import argument_names, law_name, law_title, number, to_text
from priors import FAMILIES
from priors.derived.affine import Affine
from priors.derived.mixture import Mixture
from priors.derived.power import Power
from priors.derived.transformed import Transformed
from priors.derived.truncated import Truncated
from priors.distribution import Distribution
from priors.errors import InputError
from priors.parameters import EXTENDED_REAL
from priors.scalar import Scalar

#: Laws that are built from others. Each is written with its arguments in order.
BUILT: dict[str, Any] = {kind.__name__: kind for kind in (Truncated, Mixture, Power, Transformed, Affine)}
DEEPEST = 8
LONGEST_LABEL = 60


class NotALaw(InputError):
    """The text does not have the form of one."""


@lru_cache(256)
def law_label(law: Distribution | Scalar) -> str:
    """Its name, for a legend or a cell. One that is too long is described, since part of a name is another law's."""
    name = law_name(law)
    if len(name) <= LONGEST_LABEL or isinstance(law, Distribution):
        return name
    kind = "law" if law_title(law) == "prior" else law_title(law)
    return f"{kind} with median {number(law.median())}"


def write_law(law: Distribution | Scalar) -> str:
    name = type(law).__name__
    if name in BUILT:
        arguments = [getattr(law, field) for field in argument_names(BUILT[name])]
    elif isinstance(law, Distribution) and name in FAMILIES:
        arguments = list(law.values.values())
    else:
        raise InputError(f"A {name} cannot be written as text")
    return f"{name}({','.join(map(_write, arguments))})"


@lru_cache(256)
def read_law(text: str) -> Distribution | Scalar:
    try:
        tree = ast.parse(text.strip().replace("−", "-").replace("∞", "inf"), mode="eval")
        return _law(tree.body, DEEPEST)
    except (NotALaw, SyntaxError, MemoryError, RecursionError, TypeError):
        raise NotALaw("a law with all its parameters, such as HalfStudentT(2.5,3)") from None


def _write(value: Any) -> str:
    if isinstance(value, Scalar):
        return write_law(value)
    if isinstance(value, tuple):
        return f"[{','.join(map(_write, value))}]"
    return value if isinstance(value, str) else to_text(value)


def _law(node: ast.expr, depth: int) -> Distribution | Scalar:
    match node:
        case ast.Call(ast.Name(name), values, []) if name in FAMILIES and len(values) == len(FAMILIES[name].parameters):
            pairs = zip(values, FAMILIES[name].parameters, strict=True)
            return FAMILIES[name](*(checked_number(ast.unparse(value), p.name, p.domain) for value, p in pairs))
        case ast.Call(ast.Name(name), values, []) if (
            name in BUILT and depth and len(values) == len(argument_names(BUILT[name]))
        ):
            named = zip(values, argument_names(BUILT[name]), strict=True)
            law: Scalar = BUILT[name](*(_argument(value, field, depth - 1) for value, field in named))
            if not np.ndim(law.ppf(0.0)):
                return law
    raise NotALaw


def _argument(node: ast.expr, label: str, depth: int) -> object:
    match node:
        case ast.Call():
            return _law(node, depth)
        case ast.List(items):
            return [_argument(item, label, depth) for item in items]
        case ast.Name(word) if word != "inf":
            return word
    return checked_number(ast.unparse(node), label, EXTENDED_REAL)

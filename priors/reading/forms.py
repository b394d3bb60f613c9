"""The calls that each library has, worked out from the spellings that the laws declare."""

import ast
import inspect
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from string import Template
from typing import NamedTuple

from ..distribution import Distribution
from ..law import Law
from ..spelling import Alias
from .syntax import called, expression
from .tokens import STAN, R, tokenize

#: What a library takes an argument to be, if a template names it and the text leaves it out.
DEFAULTS = {
    "SciPy": {"loc": 0, "scale": 1},
    "PyMC": {"mu": 0, "sigma": 1, "s": 1, "lam": 1, "lower": 0, "upper": 1, "h": 1, "z": 0},
    "NumPyro": {"loc": 0, "scale": 1, "rate": 1, "low": 0, "high": 1, "total_count": 1},
    "R": {"mean": 0, "sd": 1, "meanlog": 0, "sdlog": 1, "location": 0, "scale": 1, "rate": 1, "min": 0, "max": 1},
}
#: Of a matrix or a simplex. A formula may use it, since it often comes from outside the call.
SIZE = "size"
#: In a formula, marks a parameter of the law, as against an argument of the call.
OWN = "_"
INVERSES = {"exp": "log", "log": "exp", "array": "array"}


class Form(NamedTuple):
    """One way to call one law."""

    family: type[Distribution]
    #: In order, with their defaults.
    arguments: dict[str, ast.expr | None]
    #: How many of them can be given without a keyword.
    positional: int
    #: A formula for each parameter, which may use those before it.
    values: dict[str, ast.expr]
    #: Arguments that have no choice, such as the `loc` of SciPy's Gamma.
    fixed: dict[str, ast.expr]
    bounds: tuple[ast.expr, ...] = ()
    #: A shift and a scale that the family has no parameters for.
    placement: tuple[ast.expr, ...] = ()


def families(base: type[Distribution] = Distribution) -> Iterator[type[Distribution]]:
    """The built-in ones. What a text means does not depend on which other classes a program has made."""
    for family in base.__subclasses__():
        if "parameters" in vars(family) and family.__module__.startswith("priors.laws."):
            yield family
        yield from families(family)


@cache
def forms(library: str) -> dict[str, list[Form]]:
    """By the name that is called, in the order to try: aliases, templates, and last whatever truncates or moves."""
    ranked: list[tuple[int, str, Form]] = []
    for family in families():
        for alias in _aliases(family, library):
            names, bracket, arguments = alias.signature.partition("(")
            form = _from_alias(family, bracket + arguments, alias)
            ranked += [(2 if alias.bounds else 0, name, form) for name in names.split("|")]
        call = _template(family, library)
        if isinstance(call, ast.Call) and (solved := _from_template(family, call, DEFAULTS.get(library, {}))):
            ranked.append((1, called(call), solved))
    found = defaultdict(list)
    for _, name, form in sorted(ranked, key=lambda entry: entry[0]):
        found[name].append(_with_loc_and_scale(form) if library == "SciPy" else form)
    if library == "SciPy":
        for each in found.values():
            each += filter(None, map(_moved, each[:]))
    return dict(found)


def _aliases(family: type[Distribution], library: str) -> list[Alias]:
    spellings = family.example().spellings
    if library == "priors" and not spellings.priors:
        given = inspect.signature(family).parameters.values()
        signature = ", ".join(str(each.replace(annotation=each.empty)) for each in given)
        return [Alias(library, f"{family.__name__}({signature})", ", ".join(each.name for each in given))]
    return [alias for alias in spellings.aliases if isinstance(alias, Alias) and alias.library == library]


def _from_alias(family: type[Distribution], signature: str, alias: Alias) -> Form:
    function = ast.parse(f"def f{signature}: ...").body[0]
    assert isinstance(function, ast.FunctionDef)
    given = function.args
    defaults = [*[None] * (len(given.args) - len(given.defaults)), *given.defaults, *given.kw_defaults]
    arguments = dict(zip((each.arg for each in given.args + given.kwonlyargs), defaults, strict=True))
    values = dict(zip((each.name for each in family.parameters), _formulas(alias.values), strict=True))
    return Form(family, arguments, len(given.args), values, {}, _formulas(alias.bounds))


def _formulas(text: str) -> tuple[ast.expr, ...]:
    listed = ast.parse(f"[{text}]", mode="eval").body
    assert isinstance(listed, ast.List)
    return tuple(listed.elts)


def _template(family: type[Distribution], library: str) -> ast.expr | None:
    """The call that `snippet` writes, if it is a plain one, without the variable."""
    spellings = family.example().spellings
    text = {
        "SciPy": spellings.scipy,
        "PyMC": spellings.pymc,
        "NumPyro": spellings.numpyro,
        "Stan": spellings.stan and not spellings.stan.cut and spellings.stan.call,
        "R": spellings.r and spellings.r.log_density.endswith("log = TRUE)") and spellings.r.log_density,
    }.get(library)
    if not isinstance(text, str) or not text or "\n" in text:
        return None
    text = re.sub(r'"\$name", |(?<=\()x, |, log = TRUE', "", text)
    text = Template(text).substitute({each.name: OWN + each.name for each in family.parameters})
    if library in ("Stan", "R"):
        return expression(tokenize(text, STAN if library == "Stan" else R))
    return ast.parse(text, mode="eval").body


def _from_template(family: type[Distribution], call: ast.Call, defaults: dict[str, int]) -> Form | None:
    """Solves each argument that has one unknown in it, until no more can be."""
    unknown = {OWN + each.name for each in family.parameters}
    # An argument with no keyword goes by the name of the parameter in it.
    pending = {_names(node, unknown)[0].removeprefix(OWN): node for node in call.args if _names(node, unknown)}
    if len(pending) < len(call.args):
        return None
    pending |= {str(keyword.arg): keyword.value for keyword in call.keywords}
    arguments: dict[str, ast.expr | None] = {
        name: ast.Constant(defaults[name]) if name in defaults else None for name in pending
    }
    values: dict[str, ast.expr] = {}
    for name in [*pending] * len(pending):
        if name in pending and len(found := _names(pending[name], unknown)) == 1:
            solution = _solve(pending.pop(name), ast.Name(name), unknown)
            if solution is None:
                return None
            values[found[0].removeprefix(OWN)] = solution
            unknown.remove(found[0])
    if unknown == {OWN + SIZE}:
        values[SIZE] = ast.Name(SIZE)
    elif unknown:
        return None
    return Form(family, arguments, len(arguments), values, pending)


def _names(node: ast.expr, among: set[str]) -> list[str]:
    return [each.id for each in ast.walk(node) if isinstance(each, ast.Name) and each.id in among]


def _solve(node: ast.expr, result: ast.expr, unknown: set[str]) -> ast.expr | None:
    """The unknown in `node = result`, by undoing one operation at a time."""
    match node:
        case ast.Name():
            return result
        case ast.UnaryOp(sign, inner):
            return _solve(inner, ast.UnaryOp(sign, result), unknown)
        case ast.Call(args=[inner]) if called(node) in INVERSES:
            return _solve(inner, ast.Call(ast.Name(INVERSES[called(node)]), [result], []), unknown)
        case ast.BinOp(left, ast.Sub() | ast.Div() as sign, right) if _names(right, unknown):
            return _solve(right, ast.BinOp(left, sign, result), unknown)
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() | ast.Div() as sign, right):
            inner, other = (left, right) if _names(left, unknown) else (right, left)
            undo = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult}[type(sign)]
            return _solve(inner, ast.BinOp(result, undo(), other), unknown)
    return None


def _with_loc_and_scale(form: Form) -> Form:
    """Every law of SciPy ends with these two, even where our family has no place for them."""
    standard: dict[str, ast.expr] = {name: ast.Constant(value) for name, value in DEFAULTS["SciPy"].items()}
    shapes = {name: default for name, default in form.arguments.items() if name not in standard}
    fixed = {name: value for name, value in standard.items() if name not in form.arguments}
    positional = len(shapes) + len(standard) if form.positional else 0
    return form._replace(arguments=shapes | standard, positional=positional, fixed=form.fixed | fixed)


def _moved(form: Form) -> Form | None:
    """The same call of SciPy's, with any loc and scale."""
    if not form.positional or not issubclass(form.family, Law) or form.family.discrete:
        return None
    standard = DEFAULTS["SciPy"]
    if not form.fixed or form.fixed.keys() - standard:
        return None
    placement = (ast.Name(name) if name in form.fixed else ast.Constant(value) for name, value in standard.items())
    return form._replace(fixed={}, placement=tuple(placement))

"""Stan's arithmetic, and the densities in what is added to `target`."""

import ast
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import NamedTuple

from ..errors import InputError
from .calls import Call, laws_of, mixed, single
from .constants import Scope
from .findings import AnyLaw
from .syntax import called, spelt
from .values import Value, entries_of

SUFFIX = re.compile(r"_lu?p[dm]f$")
LENGTHS = {"rows", "cols", "size", "num_elements"}


class StanScope(Scope):
    """Stan drops the remainder when it divides whole numbers, so 5 / 2 is 2."""

    def __init__(self) -> None:
        super().__init__()
        self.integers: set[str] = set()
        self.data: set[str] = set()

    def _value(self, node: ast.expr, known: Mapping[str, Value]) -> Value:
        value = super()._value(node, known)
        if not known and isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div) and self._is_integer(node):
            return entries_of(value)[0].to_integral_value("ROUND_DOWN")
        return value

    def _is_integer(self, node: ast.expr) -> bool:
        self.spend()
        match node:
            case ast.BinOp(left, sign, right):
                return not isinstance(sign, ast.Pow) and self._is_integer(right) and self._is_integer(left)
            case ast.UnaryOp(operand=operand):
                return self._is_integer(operand)
            case ast.Name(name):
                return name in self.integers
        return isinstance(node, ast.Constant) and isinstance(node.value, int)


def stan_laws(call: Call, scope: Scope, notes: list[str], size: int | None = None) -> list[AnyLaw]:
    return laws_of(call, "Stan", scope, notes, size)


class Density(NamedTuple):
    """One call, or a mixture of them."""

    variable: ast.expr
    calls: list[Call]
    weights: list[ast.expr]

    def laws(self, scope: Scope, notes: list[str], size: int | None) -> list[AnyLaw]:
        if not self.weights:
            return stan_laws(self.calls[0], scope, notes, size)
        weights = [Decimal(scope.number(weight)) for weight in self.weights]
        return [mixed([single(stan_laws(call, scope, notes)) for call in self.calls], weights, scope)]


def densities(node: ast.expr, scope: StanScope) -> list[Density]:
    """Those that the sum adds. Any other term has to be a constant, such as the mass that a truncation keeps."""
    found = []
    for term, is_added in _terms(node):
        if is_added and (density := _density(term)):
            found.append(density)
        elif not _is_constant(term, scope):
            raise InputError(f"It adds {spelt(term)} to the log density, which is not the density of a law")
    return found


def kept_between(node: ast.expr) -> tuple[ast.expr | None, ast.expr | None]:
    """The bounds whose mass the sum divides by, as brms writes it: `- 1 * normal_lccdf(0 | 0, 1)` and the like."""
    calls = [each for term, is_added in _terms(node) if not is_added for each in ast.walk(term)]
    above, below = (
        [Call.of(each).need(0) for each in calls if isinstance(each, ast.Call) and called(each).endswith(suffix)]
        for suffix in ("_lccdf", "_lcdf")
    )
    match above, below:
        case ([lower, upper], []) | ([], [upper, lower]):  # within log_diff_exp
            return lower, upper
    return next(iter(above), None), next(iter(below), None)


def _terms(node: ast.expr, is_added: bool = True) -> Iterator[tuple[ast.expr, bool]]:
    match node:
        case ast.BinOp(left, ast.Add() | ast.Sub() as sign, right):
            yield from _terms(left, is_added)
            yield from _terms(right, is_added == isinstance(sign, ast.Add))
        case _:
            yield node, is_added


def _density(node: ast.expr) -> Density | None:
    if SUFFIX.search(called(node)):
        call = Call.of(node)
        return Density(call.need(0), [call.without(first=True)._replace(name=SUFFIX.sub("", call.name))], [])
    match called(node), node:
        case "log_mix", ast.Call(args=[ast.List(weights), ast.List(parts)]):
            return _mixture(parts, weights)
        case "log_mix", ast.Call(args=[share, first, second]):
            return _mixture([first, second], [share, _rest(share)])
        case "log_sum_exp", ast.Call(args=[ast.List(terms)] | [*terms]):
            weighted = [pair for pair in map(_weighted, terms) if pair]
            if len(weighted) == len(terms):
                return _mixture([part for part, _ in weighted], [weight for _, weight in weighted])
    return None


def _weighted(term: ast.expr) -> tuple[ast.expr, ast.expr] | None:
    """The density and its weight, in `log(w) + density`."""
    if isinstance(term, ast.BinOp) and isinstance(term.op, ast.Add):
        log, part = sorted([term.left, term.right], key=lambda side: bool(SUFFIX.search(called(side))))
        if called(log) in ("log", "log1m"):
            share = Call.of(log).need(0)
            return part, share if called(log) == "log" else _rest(share)
    return None


def _rest(share: ast.expr) -> ast.expr:
    return ast.BinOp(ast.Constant(1), ast.Sub(), share)


def _mixture(nodes: list[ast.expr], weights: list[ast.expr]) -> Density | None:
    parts = [part for part in map(_density, nodes) if part and not part.weights]
    if len(parts) < len(nodes) or len({ast.dump(part.variable) for part in parts}) != 1:
        return None
    return Density(parts[0].variable, [part.calls[0] for part in parts], weights)


def _is_constant(node: ast.expr, scope: StanScope) -> bool:
    match node:
        case ast.Name(name):
            return name in scope.data
        case ast.Call(args=arguments):
            return called(node) in LENGTHS or all(_is_constant(each, scope) for each in arguments)
    return all(_is_constant(child, scope) for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr))

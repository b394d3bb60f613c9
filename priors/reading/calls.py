"""From a call in some library to laws."""

import ast
import math
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import cache
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from ..derived.affine import Affine
from ..derived.mixture import Mixture
from ..derived.truncated import Truncated
from ..distribution import Distribution
from ..errors import InputError
from ..joint import JointLaw
from ..scalar import Scalar
from .constants import Scope
from .findings import AnyLaw
from .forms import OWN, SIZE, Form, forms
from .limits import MOST_COMPONENTS
from .syntax import DOT, called, spelt, variable_name
from .values import Value, broadcast, entries_of

Bounds: TypeAlias = tuple[float, float]
UNBOUNDED = (-math.inf, math.inf)
#: What a law counts as, in steps of arithmetic. To cut or mix one may take an integral or, for counts, a long sum.
FAMILY_STEPS, COMPOSITE_STEPS, DISCRETE_STEPS = 5, 100, 500
#: Why some well-known names give no law.
NOT_READ = {
    "N": "The second number of N may be an sd or a variance. Write normal(mean, sd)",
    "horseshoe": "Priors has no law for horseshoe on one number. The page sparsity shows it on many slopes",
    "R2D2": "Priors has no law for R2D2 on one number. The page sparsity shows it on many slopes",
}


class Call(NamedTuple):
    name: str
    arguments: Sequence[ast.expr]
    keywords: Mapping[str, ast.expr]

    @classmethod
    def of(cls, node: ast.expr) -> Self:
        if not isinstance(node, ast.Call) or not called(node):
            raise InputError(f"{spelt(node)} is not a distribution with its arguments")
        return cls(called(node), node.args, {keyword.arg or "**": keyword.value for keyword in node.keywords})

    def without(self, *keywords: str, first: bool = False) -> Self:
        kept = {key: value for key, value in self.keywords.items() if key not in keywords}
        return self._replace(arguments=self.arguments[1:] if first else self.arguments, keywords=kept)

    def get(self, position: int, *keywords: str) -> ast.expr | None:
        """An argument, however it was given. None is the same as leaving it out."""
        given = [*self.arguments[position : position + 1], *(self.keywords.get(key) for key in keywords)]
        return next((node for node in given if node and not _is_none(node)), None)

    def need(self, position: int, *keywords: str) -> ast.expr:
        if node := self.get(position, *keywords):
            return node
        raise InputError(f"{self.name} needs its argument {keywords[0] if keywords else position + 1}")


def laws_of(call: Call, library: str, scope: Scope, notes: list[str], size: int | None = None) -> list[AnyLaw]:
    """One law, or one for each element if the arguments are vectors. `size` is that of a matrix or a simplex."""
    candidates = forms(library).get(call.name)
    if not candidates:
        raise InputError(NOT_READ.get(call.name, f"Priors has no law for {call.name.replace(DOT, '.')}"))
    complaint = ""
    for form in candidates:
        bound = _bind(call, form, library)
        if bound is None:
            continue
        known = {SIZE: Decimal(size or 2)} | {name: scope.value(node) for name, node in bound.items()}
        for name, formula in form.values.items():
            known[OWN + name] = scope.formula(formula, known)
        odd = [name for name, formula in form.fixed.items() if not _equal(known[name], scope.formula(formula, known))]
        if odd:
            complaint = complaint or f"Its {odd[0]} is {spelt(bound[odd[0]])}, and Priors has no such {call.name}"
            continue
        if not size and SIZE in form.values and spelt(form.values[SIZE]) == SIZE and SIZE not in bound:
            notes.append("The text does not give the size of the matrix, so 2 is assumed.")
        return _build(form, known, scope, size)
    listed = " or ".join(dict.fromkeys(f"{call.name}({', '.join(form.arguments)})" for form in candidates))
    raise InputError(complaint or f"Its arguments do not fit {listed.replace('lambda_', 'lambda')}")


def _bind(call: Call, form: Form, library: str) -> dict[str, ast.expr] | None:
    """The node of each argument, if the call fits the form. R fills by position what the keywords leave."""
    keywords = {key: node for key, node in call.keywords.items() if not _is_none(node)}
    places = [name for name in list(form.arguments)[: form.positional] if library != "R" or name not in keywords]
    given = {name: node for name, node in zip(places, call.arguments, strict=False) if not _is_none(node)}
    if len(call.arguments) > len(places) or keywords.keys() - form.arguments.keys() or keywords.keys() & given.keys():
        return None
    bound = {name: node for name, node in (form.arguments | given | keywords).items() if node}
    return bound if len(bound) == len(form.arguments) else None


def scales_of(call: Call, library: str) -> set[str]:
    """The variables that stand alone where only a positive number can."""
    for form in forms(library).get(call.name, []):
        if bound := _bind(call, form, library):
            positive = [spelt(form.values[each.name]) for each in form.family.parameters if each.domain.low > 0]
            return {variable_name(bound[argument]) for argument in positive if argument in bound}
    return set()


def bounds_of(lower: ast.expr | None, upper: ast.expr | None, scope: Scope) -> Bounds:
    return (
        -math.inf if lower is None or _is_none(lower) else scope.number(lower),
        math.inf if upper is None or _is_none(upper) else scope.number(upper),
    )


def confined(law: AnyLaw, bounds: Bounds, scope: Scope) -> AnyLaw:
    """The law itself if the bounds cut nothing off, else a named family where there is one."""
    lower, upper = bounds
    low, high = map(float, law.support)
    if lower <= low and high <= upper:
        return law
    if not isinstance(law, Scalar):
        raise InputError("Priors cannot bound a law of several numbers")
    if isinstance(law, Truncated):
        return confined(law.law, (max(lower, float(law.lower)), min(upper, float(law.upper))), scope)
    low, high = max(lower, low), min(upper, high)
    if low < high and (named := law.truncated(np.float64(low), np.float64(high))):
        return named
    spend_on([law], scope)
    return Truncated(law, lower if lower > law.support[0] else -math.inf, upper if upper < law.support[1] else math.inf)


def mixed(laws: Sequence[AnyLaw], weights: Sequence[Decimal], scope: Scope) -> Mixture:
    parts = [law for law in laws if isinstance(law, Scalar)]
    if len(parts) < len(laws) or sum(map(_count, parts)) > MOST_COMPONENTS:
        raise InputError(f"Priors reads mixtures of at most {MOST_COMPONENTS} laws, each of one number")
    spend_on(parts, scope)
    return Mixture(parts, [float(weight) for weight in weights])


def moved(law: AnyLaw, shift: float, scale: float, scope: Scope) -> Affine:
    if not isinstance(law, Scalar) or law.discrete:
        raise InputError("Priors can shift and stretch only a continuous law of one number")
    spend_on([law], scope)
    return Affine(law, shift, scale)


def spend_on(laws: Sequence[AnyLaw], scope: Scope) -> None:
    for law in laws:
        is_discrete = isinstance(law, Scalar) and law.discrete
        scope.spend(_count(law) * (DISCRETE_STEPS if is_discrete else COMPOSITE_STEPS))


def single(laws: Sequence[AnyLaw]) -> AnyLaw:
    if len(laws) != 1:
        raise InputError("It has a vector of laws where Priors can read only one")
    return laws[0]


def _count(law: AnyLaw) -> int:
    if isinstance(law, Truncated):
        return 1 + _count(law.law)
    if isinstance(law, Affine):
        return 1 + _count(law.base)
    return 1 + sum(map(_count, law.laws)) if isinstance(law, Mixture) else 1


def _build(form: Form, known: Mapping[str, Value], scope: Scope, size: int | None) -> list[AnyLaw]:
    values = [known[OWN + parameter.name] for parameter in form.family.parameters]
    if issubclass(form.family, JointLaw):
        return [form.family(*map(_joint_value, values, _takes_vectors(form.family), [size] * len(values)))]
    rows = broadcast([*values, *(scope.formula(each, known) for each in form.bounds or form.placement)])
    laws: list[AnyLaw] = []
    for row in rows if len(set(rows)) > 1 else rows[:1]:
        scope.spend(FAMILY_STEPS)
        numbers = [float(entry) + 0.0 for entry in row]
        law: AnyLaw = form.family(*numbers[: len(values)])
        if form.bounds:
            law = confined(law, (numbers[-2], numbers[-1]), scope)
        if form.placement:
            law = moved(law, numbers[-2], numbers[-1], scope)
        laws.append(law)
    return laws


@cache
def _takes_vectors(family: type[Distribution]) -> list[bool]:
    return [value.ndim > 0 for value in family.example().values.values()]


def _joint_value(value: Value, is_vector: bool, size: int | None) -> list[float] | float:
    entries = [float(entry) for entry in entries_of(value)]
    if len(entries) > 1:
        return entries
    if is_vector and not size:
        raise InputError("The text does not say how many shares it has")
    return entries * (size or 1) if is_vector else entries[0]


def _equal(first: Value, second: Value) -> bool:
    return all(float(a) == float(b) for a, b in broadcast([first, second]))


def _is_none(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and node.value is None

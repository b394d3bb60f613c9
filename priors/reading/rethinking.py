"""The formulas of R's rethinking package. Text with none is read as plain R."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from ..errors import InputError
from . import r
from .calls import UNBOUNDED, Bounds, Call, confined, laws_of, scales_of
from .constants import Scope
from .findings import Entry, Findings
from .forms import forms
from .r_assignments import ARROWS, constants_of
from .stan_declarations import declarations
from .statements import Statement, statements
from .syntax import NOT_UNDERSTOOD, expression, named_variable, variable_name
from .tokens import STAN, R, Tokens, calls, is_call, names_in, partition, split, tokenize

HALVES = {"half_normal": "normal", "dhalfnorm": "dnorm"}
#: For each multivariate Normal, the position of its standard deviations.
JOINT_SCALES = {"multi_normal": 2, "dmvnorm": 2, "dmvnorm2": 1, "dmvnormNC": 0, "compose_noncentered": 0}


class Model(NamedTuple):
    """What the other lines say of a parameter."""

    scope: Scope
    scales: set[str]
    sizes: dict[str, int]
    constraints: dict[str, Tokens]


def read(findings: Findings) -> None:
    tokens = tokenize(findings.text, R)
    script = list(statements(tokens, ";,"))
    groups = [group.inside for name, group in calls(tokens) if name.text in ("alist", "list")]
    lists = [list(statements(inside, ";,")) for inside in groups if partition(inside, "~")[1]]
    scope = constants_of(tokens, [*script, *(each for model in lists for each in model)])
    if not lists and not any(partition(each.tokens, "~")[1] for each in script):
        r.read(script, scope, findings)
        return
    constraints = _constraints(tokens)
    for model in lists or [script]:
        scales = {name for each in model for name in _scales(each.tokens)}
        sizes = {name: size for each in model for name, size in _sizes(each.tokens, scope)}
        for statement in model:
            with findings.attempt(findings.entry(statement.tokens)) as entry:
                _read_formula(statement.tokens, Model(scope, scales, sizes, constraints), entry, findings)


def _read_formula(tokens: Tokens, model: Model, entry: Entry, findings: Findings) -> None:
    declared, left, right = _parts(tokens)
    if not right:
        if not partition(tokens, *ARROWS)[1] and not is_call(tokens):
            raise InputError(NOT_UNDERSTOOD)
        return
    names = _names(left)
    entry.name = ", ".join(names)
    call = Call.of(expression(right))
    is_half = call.name in HALVES
    call = call._replace(name=HALVES.get(call.name, call.name))
    size = _declared_size(declared, model.scope) or model.sizes.get(entry.name)
    laws = laws_of(call, _library(call), model.scope, entry.notes, size)
    for i, name in enumerate(names):
        own = Entry(entry.line, entry.source, name, notes=list(entry.notes))
        chosen = [laws[i]] if len(laws) == len(names) else laws
        lower, upper = _bounds(model.constraints.get(name, declared), model.scope)
        if is_half:
            lower = max(lower, 0.0)
        elif name in model.scales and max(lower, chosen[0].support[0]) < 0:
            own.notes.append("It is the scale of another line, so it is positive.")
            lower = 0.0
        findings.add(own, [confined(law, (lower, upper), model.scope) for law in chosen])


def _parts(tokens: Tokens) -> tuple[Tokens, Tokens, Tokens]:
    """The type, the variable and the law in `vector[2]:a ~ normal(0, 1)`. The law is empty if there is no `~`."""
    left, _, right = partition(tokens, "~")
    declared, colon, variable = partition(left, ":")
    return (declared, variable, right) if colon else ((), left, right)


def _names(left: Tokens) -> list[str]:
    """There are two in `c(a, b)[cafe]`."""
    parts = split(left[1].inside) if is_call(left[:2]) and left[0].text == "c" else [left]
    return [named_variable(expression(part)) for part in parts]


def _declared_size(declared: Tokens, scope: Scope) -> int | None:
    return scope.size(expression(split(declared[-1].inside)[0])) if declared and declared[-1].inside else None


def _sizes(tokens: Tokens, scope: Scope) -> Iterator[tuple[str, int]]:
    """A multivariate Normal gives its size to the correlation matrix among its arguments."""
    declared, left, right = _parts(tokens)
    if is_call(right) and right[0].text in JOINT_SCALES:
        with suppress(InputError, RecursionError):
            size = _declared_size(declared, scope) or len(_names(left))
            yield from ((name, size) for name in names_in(right) if size > 1)


def _library(call: Call) -> str:
    """ulam also takes Stan's names."""
    return "Stan" if call.name in forms("Stan") else "R"


def _scales(tokens: Tokens) -> Iterator[str]:
    """The package bounds a variable at 0 if another line needs it to be positive."""
    with suppress(InputError, RecursionError):
        call = Call.of(expression(partition(tokens, "~", *ARROWS)[2]))
        call = call._replace(name=HALVES.get(call.name, call.name))
        if call.name in JOINT_SCALES:
            yield variable_name(call.need(JOINT_SCALES[call.name], "sigma"))
        yield from scales_of(call, _library(call))


def _constraints(tokens: Tokens) -> dict[str, Tokens]:
    """From `constraints = list(b = "lower=0")`, as Stan's declarations."""
    found = {}
    for _, group in calls(tokens):
        for argument in split(group.inside):
            if len(argument) == 4 and argument[0].text == "constraints":
                for part in split(argument[3].inside):
                    if len(part) == 3:
                        found[part[0].content] = tokenize(f"real<{part[2].content}>", STAN)
    return found


def _bounds(declared: Tokens, scope: Scope) -> Bounds:
    found = declarations(Statement([*declared, *tokenize("x", STAN)], ()))
    return found[0].bounds(scope) if found else UNBOUNDED

"""Plain R: calls such as `dnorm(x, 0, 1)` and `rgamma(n, 2, 3)`, and the samplers that `snippet` writes."""

import ast
from collections.abc import Iterator

from ..errors import InputError
from .calls import Call, bounds_of, confined, laws_of, mixed
from .constants import Scope
from .findings import OPERAND, AnyLaw, Findings
from .forms import forms
from .functions import TRANSFORMS, only_holds
from .patterns import recognise
from .r_assignments import ARROWS
from .statements import CONTROL, Statement
from .syntax import NOT_UNDERSTOOD, expression
from .tokens import Token, Tokens, calls, compact, is_call, partition, split, walk
from .values import entries_of

SAMPLER = "function(n)"
SIGNS = {"+", "-", "*", "/", "^", "**", "%", "<", ">", "<=", ">=", "==", "!="}
PIPES = ("|>", "%>%")
#: In tokens. Each pipe nests the calls one deeper, so a longer chain counts as arithmetic.
LONGEST_PIPED = 60


def read(script: list[Statement], scope: Scope, findings: Findings) -> None:
    samplers = [each.tokens for each in script if compact(each.tokens[2:4]) == SAMPLER]
    samplers = [tokens for tokens in samplers if tokens[0].text.endswith("_draws")]
    for tokens in samplers:
        with findings.attempt(findings.entry(tokens, tokens[0].text.removesuffix("_draws"))) as entry:
            findings.add(entry, [_drawn(tokens[2:], scope)])
    if not samplers:
        for statement in script:
            _read_calls(statement.tokens, scope, findings)


def _drawn(function: Tokens, scope: Scope) -> AnyLaw:
    body = function[2:]
    if found := recognise("R", compact(body)):
        return found[0]
    match (body[0].text, split(body[1].inside)) if is_call(body) else None:
        case "draw_between", [_, inner, lower, upper]:
            return confined(_drawn(inner, scope), bounds_of(expression(lower), expression(upper), scope), scope)
        case "draw_mixture", [_, weights, *parts]:
            laws = [_drawn(part, scope) for part in parts]
            return mixed(laws, entries_of(scope.value(expression(weights))), scope)
    raise InputError("It is not a sampler that Priors writes")


def _read_calls(tokens: Tokens, scope: Scope, findings: Findings) -> None:
    target, sign, value = partition(tokens, *ARROWS)
    found = [pair for pair in calls(tokens) if pair[0].text[0] in "dr" and f"d{pair[0].text[1:]}" in forms("R")]
    if not found and not sign and not is_call(tokens):
        findings.refuse(findings.entry(tokens), NOT_UNDERSTOOD)
    operands = {token.start for token in _operands(value if sign else tokens)}
    keywords = _keywords(tokens)
    for pair in found:
        name = keywords.get(pair[0].start, compact(target) if sign else "")
        with findings.attempt(findings.entry(tokens, name)) as entry:
            call = Call.of(expression(pair))
            # rethinking leaves out the point at which a density is wanted.
            has_point = bool(call.arguments) and isinstance(call.arguments[0], ast.Name) and "x" not in call.keywords
            if has_point and call.name[0] == "d":
                entry.name = pair[1].inside[0].text
            if pair[0].start in operands and not (call.name[0] == "d" and (has_point or "x" in call.keywords)):
                raise InputError(OPERAND)
            call = call.without("x", "n", "log", first=has_point if call.name[0] == "d" else "n" not in call.keywords)
            findings.add(entry, laws_of(call._replace(name=f"d{call.name[1:]}"), "R", scope, entry.notes))


def _operands(tokens: Tokens) -> Iterator[Token]:
    """Every token that is within some arithmetic, such as a product, or is given to a function such as `pmax`."""
    for part in split(tokens):
        if len(part) <= LONGEST_PIPED:
            part = _unpiped(part)
        if any(token.text in SIGNS for token in part):
            yield from walk(part)
            continue
        for i, token in enumerate(part):
            function = part[i - 1].text if is_call(part[i - 1 : i + 1]) else ""
            is_given = bool(function) and not only_holds(function) and function not in CONTROL | {"function"}
            for argument in split(token.inside):
                is_variable = bool(partition(argument, "=")[1]) and function not in TRANSFORMS
                yield from walk(argument) if is_given and not is_variable else _operands(argument)


def _unpiped(tokens: Tokens) -> Tokens:
    """`a |> f(b)` as `f(a, b)`. Any other use of a pipe keeps its signs."""
    done: list[Token] = []
    for token in tokens:
        done.append(token)
        for pipe in PIPES:
            start = len(done) - len(pipe) - 2
            if start > 0 and is_call(done[-2:]) and "".join(each.text for each in done[start:-2]) == pipe:
                comma = done[start]._replace(text=",")
                done = [done[-2], token._replace(inside=(*done[:start], comma, *token.inside))]
    return done


def _keywords(tokens: Tokens) -> dict[int, str]:
    """By where it starts, the keyword of each call that is a whole argument, as in `tibble(a = rnorm(n))`."""
    arguments = (partition(argument, "=") for token in walk(tokens) for argument in split(token.inside))
    return {value[0].start: compact(key) for key, _, value in arguments if is_call(value) and compact(key) != "data"}

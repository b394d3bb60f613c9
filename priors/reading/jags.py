"""JAGS, BUGS and NIMBLE, whose Normal and its kin take a precision."""

from collections.abc import Iterator

from ..errors import InputError
from .calls import UNBOUNDED, Call, bounds_of, confined, laws_of
from .constants import Scope
from .findings import FLAT, Entry, Findings
from .forms import forms
from .r_assignments import ARROWS, constants_of
from .statements import TRUNCATION, Statement, statements
from .syntax import NOT_UNDERSTOOD, expression, named_variable
from .tokens import R, Tokens, calls, is_call, partition, tokenize


def read(findings: Findings) -> None:
    tokens = tokenize(findings.text, R)
    every = list(_at_any_depth(tokens))
    scope = constants_of(tokens, every)
    # In a script, only the model counts.
    model = [each for each in every if any(head.endswith(("model", "nimbleCode", "function()")) for head in each.heads)]
    for statement in model or every:
        with findings.attempt(findings.entry(statement.tokens)) as entry:
            left, sign, right = partition(statement.tokens, "~", *ARROWS)
            if sign == "~":
                entry.name = named_variable(expression(left))
                _read_law(right, scope, entry, findings)
            elif not sign and left[0].text in forms("JAGS"):
                _read_law(left, scope, entry, findings)
            elif not sign and not is_call(left) and left[0].text not in ("var", "model"):
                raise InputError(NOT_UNDERSTOOD)


def _at_any_depth(tokens: Tokens) -> Iterator[Statement]:
    """A model may be an argument, as in `cat("model {...}")` and `nimbleCode({...})`."""
    for statement in statements(tokens, ";,"):
        holders = [(name, group) for name, group in calls(statement.tokens) if any(t.opens("{") for t in group.inside)]
        if not holders:
            yield statement
        for name, group in holders:
            yield from (each for each in statements(group.inside, ";,", (name.text,)) if len(each.heads) > 1)


def _read_law(tokens: Tokens, scope: Scope, entry: Entry, findings: Findings) -> None:
    bounds = UNBOUNDED
    if len(tokens) > 2 and tokens[-2].text in TRUNCATION:
        ends = Call.of(expression(tokens[-2:]))
        bounds = bounds_of(ends.get(0), ends.get(1), scope)
        tokens = tokens[:-2]
    call = Call.of(expression(tokens))
    if call.name == "T":  # NIMBLE's T(law, lower, upper)
        bounds = bounds_of(call.get(1), call.get(2), scope)
        call = Call.of(call.need(0))
    if call.name in ("dflat", "dhalfflat"):
        raise InputError(FLAT)
    findings.add(entry, [confined(law, bounds, scope) for law in laws_of(call, "JAGS", scope, entry.notes)])

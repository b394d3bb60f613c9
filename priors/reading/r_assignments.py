"""The constants of a text in R's syntax, which JAGS, brms and rethinking share."""

from .constants import Scope
from .statements import Statement
from .syntax import identifier
from .tokens import Tokens, calls, compact, is_call, partition, split

ARROWS = ("<-", "<<-", "=")


def constants_of(tokens: Tokens, every: list[Statement]) -> Scope:
    """From assignments, and from the lists in which R passes data."""
    scope = Scope()
    listed = [part for name, group in calls(tokens) if name.text == "list" for part in split(group.inside)]
    heads = [group for name, group in calls(tokens) if name.text in ("for", "function")]
    variables = [part[0] for group in heads for part in split(group.inside) if part]
    for statement in [*(each.tokens for each in every), *listed]:
        target, sign, value = partition(statement, "~", *ARROWS)
        if not sign or not target or compact(target) == compact(value):
            continue
        if sign != "~" and target[0].kind == "name" and not is_call(target):
            scope.assign_tokens(target, value)
        else:  # such as `c(a, b)[i] ~` and `logit(p) <-`
            variables += [*target, *(inner for token in target if token.opens("(") for inner in token.inside)]
    for variable in variables:
        scope.assign(identifier(variable.text), None)
    return scope

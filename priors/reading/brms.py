"""brms: calls of `prior` and `set_prior`, and the tables that it prints."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from ..errors import InputError
from . import stan
from .brms_table import Row, tables
from .calls import UNBOUNDED, Call, confined
from .constants import Scope
from .findings import FLAT, Entry, Findings
from .r_assignments import constants_of
from .stan_densities import StanScope, stan_laws
from .statements import statements
from .syntax import expression
from .tokens import STAN, R, Token, Tokens, calls, compact, is_call, partition, split, tokenize

#: Whether each function takes its arguments without quotes.
FUNCTIONS = {"prior": True, "prior_": False, "prior_string": False, "set_prior": False}
ARGUMENTS = ("prior", "class", "coef", "group", "resp", "dpar", "nlpar", "lb", "ub")
POSITIVE = "sd sigma shape phi kappa beta disc bs ndt sds sdgp lscale sdme sderr sdcar sdb"
#: What brms gives each class, unless it is told otherwise.
CLASS_BOUNDS = {
    **dict.fromkeys(POSITIVE.split(), (0.0, math.inf)),
    **dict.fromkeys(["zi", "hu", "zoi", "coi", "bias", "quantile", "cosy", "car", "rhocar"], (0.0, 1.0)),
    "nu": (1.0, math.inf),
}
#: The comment with which `snippet` opens its code has what the call cannot: the name, and the size of a matrix.
OUR_NAME, OUR_SIZE = re.compile(r"brm\(\.\.\., prior = (\w+)_prior"), re.compile(r"a matrix of (\d{1,4}) rows")


def read(findings: Findings) -> None:
    groups, rest = tables(findings.text)
    tokens = tokenize(rest, R)
    script = list(statements(tokens))
    r_scope = constants_of(tokens, script)
    ours = set(OUR_NAME.findall(rest))
    for statement in script:
        name = statement.tokens[0].text.removesuffix("_prior")
        groups.append(list(_called_rows(statement.tokens, name if name in ours else "", r_scope, findings)))
    if not any(groups) and not findings.unread:
        stan.read(findings)  # brms prints one prior as a line of Stan
    scope = StanScope()
    for name_token, group in calls(tokens):
        if name_token.text == "stanvar":
            _note_stanvar(group, r_scope, scope)
    size = OUR_SIZE.search(rest)
    for rows in groups:
        _read_rows(rows, scope, int(size[1]) if size else None, findings)


def _read_rows(rows: list[Row], scope: Scope, size: int | None, findings: Findings) -> None:
    by_place = {row.place: row for row in rows}
    sizes = _matrix_sizes(rows)
    for row in rows:
        with findings.attempt(Entry(row.line, row.source, row.name, row.role)) as entry:
            family = [row, *(by_place[place] for place in row.parents() if place in by_place)]
            prior, lower, upper = (
                next((each[key] for each in family if each[key]), "") for key in ("prior", "lb", "ub")
            )
            if prior in ("", "(flat)"):
                prior = f"uniform({lower}, {upper})" if lower and upper else ""
            if not prior:
                raise InputError(FLAT)
            scope.spend(len(prior + lower + upper) // 2)  # many rows may inherit one long text
            call = Call.of(expression(tokenize(prior, STAN)))
            if call.name == "constant":
                raise InputError("It fixes the parameter, which then has no distribution")
            usual = CLASS_BOUNDS.get(row["class"].rstrip("0123456789"), UNBOUNDED)
            bounds = _bound(lower, usual[0], scope), _bound(upper, usual[1], scope)
            laws = stan_laws(call, scope, entry.notes, sizes.get(row["group"], size) if row.role == "cor" else size)
            findings.add(entry, [confined(law, bounds, scope) for law in laws])


def _matrix_sizes(rows: list[Row]) -> dict[str, int]:
    """A whole table lists the effects of each group. Where they are all in one formula, they are one matrix."""
    formulas = defaultdict(list)
    for row in rows:
        if row["class"] == "sd" and row["coef"]:
            formulas[row["group"]].append((row["resp"], row["dpar"], row["nlpar"]))
    groups = {row["group"] for row in rows if row.role == "cor" and row["group"]}
    sizes = {group: len(formulas[group]) for group in groups if len(set(formulas[group])) == 1 < len(formulas[group])}
    if len(sizes) == len(groups) and len(set(sizes.values())) == 1:
        sizes[""] = min(sizes.values())
    return sizes


def _bound(text: str, usual: float, scope: Scope) -> float:
    return scope.number(expression(tokenize(text, STAN))) if text else usual


def _called_rows(tokens: Tokens, name: str, scope: Scope, findings: Findings) -> Iterator[Row]:
    for function, group in calls(tokens):
        if function.text in FUNCTIONS and group.inside:
            with findings.attempt(findings.entry([function, group])) as entry:
                given = _arguments(group, ARGUMENTS)
                if name and compact(given.get("class", ())) == "class":  # our code, with the class left open
                    given["class"] = tokenize('""', R)
                choices = {key: _texts(key, given[key], FUNCTIONS[function.text], scope) for key in given}
                scope.spend(20 * math.prod(map(len, choices.values())))
                for cells in product(*choices.values()):
                    yield Row(entry.line, entry.source, {"class": "b"} | dict(zip(choices, cells, strict=True)), name)
    if tokens[0].text.endswith("$prior"):
        findings.refuse(findings.entry(tokens), "It edits a table that is not here. Paste what R prints of the result")
    for i, token in enumerate(tokens[:-1]):
        if token.text in FUNCTIONS and tokens[i + 1].text == "(" and tokens[i + 1].kind == "mark":
            findings.refuse(findings.entry(tokens[i:]), "It has a bracket that is never closed")


def _arguments(group: Token, order: tuple[str, ...]) -> dict[str, Tokens]:
    named = {}
    unnamed = []
    for part in split(group.inside):
        key, sign, value = partition(part, "=")
        if sign and len(key) == 1:
            named[key[0].content] = value
        elif compact(part) not in ("", "..."):
            unnamed.append(part)
    named |= zip((key for key in order if key not in named), unnamed, strict=False)
    return {key: named[key] for key in order if key in named}


def _texts(key: str, tokens: Tokens, unquoted: bool, scope: Scope) -> list[str]:
    """What an argument says: several things, if it is a vector."""
    if len(tokens) == 1 and tokens[0].kind == "string":
        return [tokens[0].content.strip()]
    if compact(tokens) in ("", "NA", "NULL"):
        return [""]
    if tokens[0].text == "~" or unquoted:
        return [compact(tokens).removeprefix("~")]
    if is_call(tokens) and tokens[0].text == "c":
        return [text for part in split(tokens[1].inside) for text in _texts(key, part, unquoted, scope)]
    if key in ("lb", "ub"):
        return [repr(scope.number(expression(tokens)))]
    raise InputError(f"Its {key} is made by R code, which Priors does not run")


def _note_stanvar(group: Token, r_scope: Scope, scope: Scope) -> None:
    """`stanvar(5, name = "s")` lets a prior use s."""
    given = _arguments(group, ("x", "name"))
    if value := given.get("x"):
        name = (given.get("name") or value)[0]
        if name.content.isidentifier():
            target = [name._replace(kind="name", text=name.content)]
            if meaning := r_scope.meaning(compact(value)):
                scope.assign(name.content, meaning)
            else:
                scope.assign_tokens(target, value)

"""Statements of the languages with braces: Stan, JAGS and R. Semicolons are welcome and never needed."""

from collections.abc import Iterator
from typing import NamedTuple

from .tokens import Token, Tokens, compact

CONTROL = {"for", "if", "while"}
#: T(0, ) in JAGS, I(0, ) in BUGS and T[0, ] in Stan.
TRUNCATION = {"T", "I"}


class Statement(NamedTuple):
    tokens: Tokens
    #: What it is inside, from the outside in, without spaces: ("transformeddata", "for", "if").
    heads: tuple[str, ...]


def statements(tokens: Tokens, separators: str = ";", heads: tuple[str, ...] = ()) -> Iterator[Statement]:
    current: list[Token] = []
    inner = heads
    for token in tokens:
        is_separator = token.kind == "mark" and token.text in separators + ")]}"
        if current and (is_separator or _starts_another(current, token)):
            yield Statement(current, inner)
            current = []
            inner = heads
        if is_separator:
            continue
        if token.opens("{") and (not current or current[-1].kind != "mark"):
            yield from statements(token.inside, separators, (*inner, compact(current)))
            current = []
            inner = heads
        elif token.text == "else" and not current:
            inner = (*inner, "if")
        elif token.opens("(") and len(current) == 1 and current[0].text in CONTROL:
            inner = (*inner, current.pop().text)
        else:
            current.append(token)
    if current:
        yield Statement(current, inner)


def _starts_another(current: Tokens, token: Token) -> bool:
    """Whether the statement so far is whole, and the token cannot go on with it."""
    last = current[-1]
    on_new_line = token.line > last.last_line
    if last.kind == "mark":
        return on_new_line and last.text in "(['.:?!"  # an unclosed bracket, a transpose, or the end of a sentence
    if last.opens("(") and token.text in TRUNCATION:
        return False
    if len(current) > 1 and current[-2].text == "function":
        return False
    if token.kind == "name" and (last.opens("(") or last.kind == "number"):
        return True
    # brms prints `<lower=0> sigma ~ ...`
    return on_new_line and (token.kind in ("name", "number", "string") or token.text == "<")

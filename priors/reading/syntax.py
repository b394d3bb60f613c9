"""Tokens of any of the languages to Python's syntax tree, which is only ever looked at."""

import ast
import keyword
import re
import unicodedata

from ..errors import InputError
from .limits import MOST_TOKENS
from .tokens import CLOSERS, Token, Tokens, split, walk

#: Stands for the dot of R's `tau.b`, since Python allows it in a name.
DOT = "·"
KEYWORDS = re.compile(rf"\b({'|'.join(keyword.kwlist)})_\b")
#: A lone dot would be Python's, and make a `gamma` of `dscaled.gamma`. It becomes a mark that is no one's.
OPERATORS = {"^": "**", ".^": "**", ".*": "*", "./": "/", "|": ",", "'": "", ".": "?"}
NOT_UNDERSTOOD = "It is not written as a prior or a number that Priors can read"


def identifier(name: str) -> str:
    """A name of Stan or R, as it appears in the tree."""
    name = unicodedata.normalize("NFKC", name.replace(".", DOT).replace("$", DOT))
    return f"{name}_" if keyword.iskeyword(name) else name


def expression(tokens: Tokens) -> ast.expr:
    """Of Stan, JAGS or R."""
    match _parse(tokens, python=False):
        case [ast.Expr(value)]:
            return value
    raise InputError(NOT_UNDERSTOOD)


def python_statements(tokens: Tokens) -> list[ast.stmt]:
    return _parse(tokens, python=True)


def called(node: ast.AST) -> str:
    """The last name of what is called: Normal, for `pm.Normal(...)`. Empty if it is no call."""
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name
    return ""


def spelt(node: ast.AST) -> str:
    """As the text had it, but for spaces."""
    return KEYWORDS.sub(r"\1", ast.unparse(node).replace(DOT, "."))


def variable_name(node: ast.expr) -> str:
    """`b[2]` is an element, but `b[i]` is the whole of b. Empty if it is no variable."""
    base = node
    while isinstance(base, ast.Subscript):
        base = base.value
    if not isinstance(base, ast.Name):
        return ""
    indices = spelt(node).removeprefix(spelt(base)).replace(" ", "")
    return spelt(base) + (indices if re.fullmatch(r"[][0-9,:]*", indices) else "")


def named_variable(node: ast.expr) -> str:
    """The same, for what is on the left of a `~`."""
    if name := variable_name(node):
        return name
    raise InputError("It is about an expression, and not about one parameter")


def _parse(tokens: Tokens, python: bool) -> list[ast.stmt]:
    every = list(walk(tokens))
    if len(every) > MOST_TOKENS:
        raise InputError(f"It is longer than {MOST_TOKENS:,} names, numbers and signs")
    if any(token.kind == "mark" and token.text in CLOSERS for token in every):
        raise InputError("It has a bracket that is never closed")
    try:
        return ast.parse(_source(tokens, python)).body
    except (SyntaxError, ValueError, MemoryError, RecursionError):  # the last two are how the parser says "too deep"
        raise InputError(NOT_UNDERSTOOD) from None


def _source(tokens: Tokens, python: bool) -> str:
    return " ".join(_word(token, python) for token in tokens)


def _word(token: Token, python: bool) -> str:
    if token.kind == "string":
        return repr(token.content)
    if token.kind == "number":
        digits = token.text.removesuffix("L")
        return digits.lstrip("0") or "0" if digits.isdigit() else digits
    if token.kind != "group":
        if python:
            return token.text
        return identifier(token.text) if token.kind == "name" else OPERATORS.get(token.text, token.text)
    if python:
        return f"{token.text}{_source(token.inside, python)}{CLOSERS[token.text]}"
    # An argument may be left out, as in T(0, ) and x[, 1]. Braces are Stan's arrays.
    parts = split(token.inside) if token.inside or token.text == "[" else []
    parts.sort(key=lambda part: len(part) > 1 and part[1].text == "=")  # R lets keywords come first
    inside = ", ".join(_source(part, python) or "None" for part in parts)
    return f"({inside})" if token.text == "(" else f"[{inside}]"

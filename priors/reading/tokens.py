"""Text to tokens, nested by their brackets. Any text can be split, so one bad line does not spoil the rest."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from .limits import MOST_DEPTH, PastLimit

CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Token(NamedTuple):
    #: name, number, string, mark, or group: a pair of brackets and what is `inside` them.
    kind: str
    #: Of a group, the opening bracket.
    text: str
    start: int
    end: int
    line: int
    last_line: int
    inside: Sequence["Token"] = ()

    def opens(self, bracket: str) -> bool:
        return self.kind == "group" and self.text == bracket

    @property
    def content(self) -> str:
        """What a string says, or else the text."""
        return self.text.lstrip("rRfFbBuU").strip("\"'") if self.kind == "string" else self.text


Tokens: TypeAlias = Sequence[Token]


def _language(comment: str, string: str, name: str, marks: str) -> re.Pattern[str]:
    number = r"(?:[0-9][0-9_]*\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?L?"
    kinds = {
        "space": rf"\s+|\\\n|{comment}",
        "string": string,
        "number": number,
        "name": name,
        "mark": rf"{marks}|\*\*|[-+*/<>=!]=|\\.|.",
    }
    return re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in kinds.items()), re.DOTALL)


_NAME = r"[^\W\d]\w*"
_QUOTED = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_C_COMMENT = r"\#[^\n]*|//[^\n]*|/\*.*?(?:\*/|\Z)"
PYTHON = _language(
    r"\#[^\n]*", rf"""[rRfFbBuU]{{0,2}}(?:(?P<q>\"{{3}}|'{{3}}).*?(?P=q)|{_QUOTED})""", _NAME, "//|->|:="
)
STAN = _language(_C_COMMENT, r'"[^"\n]*"', _NAME, r"<-|\.[*/^]")
#: Also of JAGS and BUGS. Double quotes may span lines, and the package in `brms::prior` is dropped.
R = _language(rf"{_C_COMMENT}|\b[A-Za-z][\w.]{{0,40}}:::?", _QUOTED.replace(r"\n", "", 1), r"\.?[^\W\d][\w.$]*", "<<?-")


def tokenize(text: str, language: re.Pattern[str]) -> Tokens:
    """A bracket without a partner stays a mark, except that the end of the text closes braces."""
    tokens: list[Token] = []
    openers: list[int] = []  # positions in `tokens`
    line = 1

    def close(depth: int, end: int) -> None:
        position = openers[depth]
        inside = tuple(tokens[position + 1 :])
        tokens[position:] = [tokens[position]._replace(kind="group", end=end, last_line=line, inside=inside)]
        del openers[depth:]

    for match in language.finditer(text):
        kind, word = str(match.lastgroup), match[0]
        first_line = line
        line += word.count("\n")
        if kind == "space":
            continue
        if word in CLOSERS:
            if len(openers) == MOST_DEPTH:
                raise PastLimit(f"read_priors: on line {line}, brackets are nested more than {MOST_DEPTH} deep")
            openers.append(len(tokens))
        elif word in ")]}":
            partners = [depth for depth, position in enumerate(openers) if CLOSERS[tokens[position].text] == word]
            if partners:
                close(partners[-1], match.end())
                continue
        tokens.append(Token(kind, word, match.start(), match.end(), first_line, line))
    for depth in reversed(range(len(openers))):
        if tokens[openers[depth]].text == "{":
            close(depth, len(text))
    return tokens


def split(tokens: Tokens, mark: str = ",") -> list[Tokens]:
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.text == mark:
            parts.append([])
        else:
            parts[-1].append(token)
    return list(parts)


def partition(tokens: Tokens, *marks: str) -> tuple[Tokens, str, Tokens]:
    """As for a string, at the first of these marks that is outside brackets."""
    for i, token in enumerate(tokens):
        if token.text in marks:
            return tokens[:i], token.text, tokens[i + 1 :]
    return tokens, "", ()


def walk(tokens: Tokens) -> Iterator[Token]:
    for token in tokens:
        yield token
        if token.inside:
            yield from walk(token.inside)


def names_in(tokens: Tokens) -> set[str]:
    return {token.text for token in walk(tokens) if token.kind == "name"}


def calls(tokens: Tokens) -> Iterator[tuple[Token, Token]]:
    """Each name that is called, at any depth, with its brackets."""
    for i, token in enumerate(tokens):
        if i and token.opens("(") and tokens[i - 1].kind == "name":
            yield tokens[i - 1], token
        if token.inside:
            yield from calls(token.inside)


def is_call(tokens: Tokens) -> bool:
    return len(tokens) == 2 and tokens[0].kind == "name" and tokens[1].opens("(")


def compact(tokens: Tokens) -> str:
    """The text without spaces or comments."""
    return "".join(
        f"{token.text}{compact(token.inside)}{CLOSERS[token.text]}" if token.kind == "group" else token.text
        for token in tokens
    )

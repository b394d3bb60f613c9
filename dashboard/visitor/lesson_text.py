"""A lesson's words: plain text, {placeholders} that the picture fills, and $mathematics$."""

import re
import unicodedata
from collections.abc import Iterator
from functools import partial

from dashboard.kit.cards import Frame, Table
from priors.errors import InputError

from .lesson_files import BACKSLASH, ESCAPES, QUOTES_HINT
from .picture import Picture

#: As in Pandoc, so that "$5 or $10" and "${low}–${high}" are prices.
MATHEMATICS = re.compile(r"(?<!\\)\$(?=\S)([^$]*[^\s$\\])\$(?![\d{])")
DISPLAYED = re.compile(r"(?<!\\)\$\$\s*([^$]*[^\s$\\])\s*\$\$")
BRACES = re.compile(r"\{\{|\}\}|\{([^{}]*)\}|[{}]")
SIGNS = "approx|sim|simeq|equiv|propto|[lg]eq?|neq?|ll|gg|in|to|mid|pm|times|cdot|q?quad|[,;: ]"
#: In mathematics, braces that follow a sign or a bracket. Any others may be a command's argument.
OPERAND = re.compile(rf"((?:^|(?<=[-+*/=<>(\[{{,;:|&~])|\\(?:{SIGNS}))\s*)\{{([^{{}}\\^]+)\}}")
#: What could only be meant as a placeholder there, unlike {n} or {x_i}.
WORD = re.compile("[A-Za-z]{2}")
#: Outside mathematics, format 1 takes any other \n for the end of a line.
FIRST_COMMANDS = ("ne", "neq", "not", "nabla")


def parts_of(text: str, version: int) -> list[str]:
    """Words and LaTeX by turns, starting with words. Raises InputError if a brace or a command is astray."""
    parts = MATHEMATICS.split(DISPLAYED.sub(r"$\1$", text))
    parts[1::2] = [formula.replace(BACKSLASH, "\\") for formula in parts[1::2]]
    for formula in parts[1::2]:
        if len(re.findall(r"(?<!\\)\{", formula)) != len(re.findall(r"(?<!\\)\}", formula)):
            raise InputError(f"the braces in ${formula}$ do not pair up")
    parts[::2] = [_plain(words, version) for words in parts[::2]]
    for brace in _braces(parts):
        if brace[0] in ("{", "}"):
            raise InputError(f"a {brace[0]} has no partner. To show one, write {2 * brace[0]}")
    return parts


def check_placeholders(parts: list[str], picture: Picture, version: int) -> None:
    references = [(brace[1], "To show braces, write {{%s}}") for brace in _braces(parts) if brace[1] is not None]
    if version > 1:
        operands = (match[2] for formula in parts[1::2] for match in OPERAND.finditer(formula))
        references += [(each, "If it is LaTeX, write %s with no braces") for each in operands if WORD.search(each)]
    for reference, hint in references:
        if _look_up(reference, picture) is None:
            raise InputError(f"{{{reference}}} is no control, and no “row | column” of a table. {hint % reference}")
        if version > 1 and picture.form.texts.get(reference.strip()) == "":
            raise InputError(f"{{{reference}}} is blank at this step")


def filled(parts: list[str], picture: Picture) -> list[str]:
    """With each placeholder taken from the picture now on show."""

    def fill(brace: re.Match[str]) -> str:
        return brace[0][0] if brace[1] is None else _look_up(brace[1], picture) or "…"

    def fill_operand(match: re.Match[str]) -> str:
        value = _look_up(match[2], picture)
        return match[0] if value is None else f"{match[1]}{{{_as_latex(value or '…')}}}"

    return [OPERAND.sub(fill_operand, part) if i % 2 else BRACES.sub(fill, part) for i, part in enumerate(parts)]


def _braces(parts: list[str]) -> Iterator[re.Match[str]]:
    return (brace for words in parts[::2] for brace in BRACES.finditer(words))


def _plain(words: str, version: int) -> str:
    words = re.sub(f"{BACKSLASH}([{''.join(ESCAPES)}][A-Za-z]+)", partial(_escape_or_command, version), words)
    return re.sub(r"\\([A-Za-z]+)", lambda command: _greek(command[1]) or command[0], words).replace(r"\$", "$")


def _escape_or_command(version: int, match: re.Match[str]) -> str:
    r"""Among words, "\nThen" starts a line and "\tau" is a command, while "\nthen" could be either."""
    name = match[1]
    escaped = ESCAPES[name[0]] + name[1:]
    if name[0] in "nt" and name[1].isupper():
        return escaped
    if name[0] != "n" or _greek(name) or name in FIRST_COMMANDS:
        return f"\\{name}"
    if version > 1:
        raise InputError(f"\\{name} would be read as a new line and “{name[1:]}”. {QUOTES_HINT}")
    return escaped


def _greek(command: str) -> str | None:
    """A Greek letter needs no dollar signs."""
    name = command.replace("ambda", "amda")  # as Unicode spells it
    try:
        return unicodedata.lookup(f"greek {'capital' if name[0].isupper() else 'small'} letter {name}")
    except KeyError:
        return None


def _as_latex(value: str) -> str:
    """A value may be a visitor's text, so nothing in it is left to act as LaTeX."""
    if re.fullmatch(r"[-−]?([\d.]+|inf)", value):
        return value.replace("−", "-").replace("inf", r"\infty")
    inert = re.sub(r"[\\{}$%#&_^~]", lambda mark: rf"}}\unicode{{{ord(mark[0])}}}\text{{", value)
    return rf"\text{{{inert}}}"


def _look_up(reference: str, picture: Picture) -> str | None:
    row, bar, column = (part.strip() for part in reference.partition("|"))
    return _cell(picture.frame, row, column) if bar else picture.form.texts.get(row)


def _cell(frame: Frame, row: str, column: str) -> str | None:
    """A column may be named by how its heading starts."""
    for table in (card for card in frame.every_card.values() if isinstance(card, Table)):
        for cells in (cells for cells in table.rows if cells[0] == row):
            for heading, cell in zip(table.head, cells, strict=True):
                if isinstance(heading, str) and heading.startswith(column) and isinstance(cell, str):
                    return cell
    return None

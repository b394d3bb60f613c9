"""A lesson's words: plain text, {placeholders} that the picture fills, and $mathematics$."""

import re
import unicodedata
from collections.abc import Iterator

from dashboard.kit.cards import Frame, Table
from priors.errors import InputError

from .picture import Picture

#: As in Pandoc, so that "$5 or $10" and "${low}–${high}" are prices.
MATHEMATICS = re.compile(r"(?<!\\)\$(?=\S)([^$]*[^\s$\\])\$(?![\d{])")
BRACES = re.compile(r"\{\{|\}\}|\{([^{}]*)\}|[{}]")
#: Between double quotes, TOML takes the first letter of \nu or \tau for an escape.
ESCAPES = {"\n": r"\n", "\t": r"\t", "\b": r"\b", "\f": r"\f", "\r": r"\r"}
SWALLOWED = re.compile(r"[\b\f\r]|\n(?=(?:u|e|eq|ot|abla)\b)|\t(?=(?:au|heta|imes|ext\w*|ilde|o|frac)\b)")


def parts_of(text: str) -> list[str]:
    """Words and LaTeX by turns, starting with words. Raises InputError if a brace or a command is astray."""
    parts = MATHEMATICS.split(SWALLOWED.sub(lambda match: ESCAPES[match[0]], text))
    for formula in parts[1::2]:
        if len(re.findall(r"(?<!\\)\{", formula)) != len(re.findall(r"(?<!\\)\}", formula)):
            raise InputError(f"the braces in ${formula}$ do not pair up")
    parts[::2] = [re.sub(r"\\([A-Za-z]+)", _greek, words).replace(r"\$", "$") for words in parts[::2]]
    for brace in _braces(parts):
        if brace[0] in ("{", "}"):
            raise InputError(f"a {brace[0]} has no partner. To show one, write {2 * brace[0]}")
    return parts


def check_placeholders(parts: list[str], picture: Picture, version: int) -> None:
    for brace in _braces(parts):
        if brace[1] is not None and _look_up(brace[1], picture) is None:
            raise InputError(
                f"{brace[0]} is no control, and no “row | column” of a table. To show braces, write {{{brace[0]}}}"
            )
        if version > 1 and brace[1] is not None and picture.form.texts.get(brace[1].strip()) == "":
            raise InputError(f"{brace[0]} is blank at this step")


def filled(parts: list[str], picture: Picture) -> list[str]:
    """With each placeholder taken from the picture now on show."""

    def fill(brace: re.Match[str]) -> str:
        return brace[0][0] if brace[1] is None else _look_up(brace[1], picture) or "…"

    return [part if i % 2 else BRACES.sub(fill, part) for i, part in enumerate(parts)]


def _braces(parts: list[str]) -> Iterator[re.Match[str]]:
    return (brace for words in parts[::2] for brace in BRACES.finditer(words))


def _greek(command: re.Match[str]) -> str:
    """A Greek letter needs no dollar signs."""
    name = command[1].replace("ambda", "amda")  # as Unicode spells it
    try:
        return unicodedata.lookup(f"greek {'capital' if name[0].isupper() else 'small'} letter {name}")
    except KeyError:
        return command[0]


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

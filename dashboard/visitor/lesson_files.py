"""Where lessons are kept, and what a file of one may hold. docs/teaching.md gives the format."""

import os
import re
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from priors.errors import InputError

BUILT_IN = Path(__file__).parents[1] / "lessons"
TEXT = str, "text in quotes"
VALUES = dict, "like { nu = 3 }"
#: The type of each field of a step, and how to say so.
FIELDS = {
    "page": TEXT,
    "before": VALUES,
    "predict": TEXT,
    "set": VALUES,
    "press": (list, 'like ["pin"]'),
    "notice": TEXT,
    "plot": TEXT,
    "slider": TEXT,
}
FIRST_FIELDS = {"before", "predict", "set", "notice"}
FIRST_PAGES = {"checks", "dirichlet", "gibbs", "gig", "laws", "mixtures", "polya-gamma", "posterior", "tails"}

#: Between double quotes, TOML takes the first letter of \nu or \tau for one of these escapes.
ESCAPES = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t"}
#: In a step's words, it stands for the backslash of each such escape that a letter follows.
BACKSLASH = "\ue000"  # of Unicode's private use area
QUOTES_HINT = r"Put text that has commands such as \sigma in 'single quotes'"


class LessonFile(NamedTuple):
    format: int
    #: It may be empty.
    title: str
    steps: list[dict[str, Any]]


def lesson_paths() -> dict[str, Path]:
    """By name: the built-in lessons, and over them those in the folder $PRIORS_LESSONS."""
    own = os.environ.get("PRIORS_LESSONS")
    return paths_in(BUILT_IN) | (paths_in(Path(own)) if own else {})


def paths_in(folder: Path) -> dict[str, Path]:
    if not (paths := sorted(path for path in folder.glob("*.[tT][oO][mM][lL]") if not path.name.startswith("."))):
        raise InputError(f"{folder} is not a folder with .toml files in it")
    return {path.stem.casefold(): path for path in paths}


def text_of(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise InputError(f"{path.name}, line {line}: the file must be saved as UTF-8") from None
    except OSError as error:
        raise InputError(f"{path.name}: {error.strerror}") from None


def parse(file: str, text: str) -> LessonFile:
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        hint = f". {QUOTES_HINT}" if "\\" in text else ""
        raise InputError(f"{file}: {error}{hint}") from None
    if document.get("format", 1) not in (1, 2):
        raise InputError(f"{file}: this version of Priors reads format 1 and 2, and not {document['format']!r}")
    title, steps = document.get("title", ""), document.get("step")
    if document.keys() - {"format", "title", "step"} or not (
        isinstance(title, str) and isinstance(steps, list) and steps
    ):
        raise InputError(f"{file}: it may hold a format and a title, and then only steps, each under a line [[step]]")
    for number, step in enumerate(steps, start=1):
        _check_fields(step, f"{file}, step {number}")
    steps = [step | words for step, words in zip(steps, _words(text), strict=True)]
    # Format 1 had no number, no title, four fields, and a file for each of the pages of its day.
    plain = not title and all(step.keys() <= FIRST_FIELDS for step in steps)
    first = plain and Path(file).stem.casefold() in FIRST_PAGES
    return LessonFile(document.get("format", 1 if first else 2), title, steps)


def _words(text: str) -> list[dict[str, str]]:
    """Each step's, read again with a mark after each escape, which tells it from a line break that was typed."""
    marked = re.sub(rf"\\[{''.join(ESCAPES)}](?=[A-Za-z])", rf"\g<0>{BACKSLASH}", text)
    letters = {character: letter for letter, character in ESCAPES.items()}

    def restored(mark: re.Match[str]) -> str:
        return BACKSLASH + letters[mark[1]] if mark[1] in letters else mark[1]

    return [
        {name: re.sub(f"(?s)(.){BACKSLASH}(?=[A-Za-z])", restored, step[name]) for name in ("predict", "notice")}
        for step in tomllib.loads(marked)["step"]
    ]


def _check_fields(step: object, where: str) -> None:
    if not isinstance(step, dict):
        raise InputError(f"{where}: it must stand under a line [[step]]")
    for name, value in step.items():
        if name not in FIELDS:
            raise InputError(f"{where}: “{name}” is not one of {', '.join(FIELDS)}")
        kind, example = FIELDS[name]
        if not isinstance(value, kind):
            raise InputError(f"{where}, {name}: it must be {example}")
    for name in ("predict", "notice"):
        if not step.get(name, "").strip():
            raise InputError(f"{where}: {name} is {'empty' if name in step else 'missing'}")

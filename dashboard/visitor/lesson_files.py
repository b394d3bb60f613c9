"""Where lessons are kept, and what a file of one may hold. docs/teaching.md gives the format."""

import os
import tomllib
from pathlib import Path
from typing import Any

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


def parse(file: str, text: str) -> tuple[str, list[dict[str, Any]]]:
    """The title, which may be empty, and the steps."""
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        hint = r". Put text that has commands such as \sigma in 'single quotes'" if "\\" in text else ""
        raise InputError(f"{file}: {error}{hint}") from None
    match {"title": ""} | document:
        case {"title": str(title), "step": [dict(), *_] as steps, **others} if not others:
            for number, step in enumerate(steps, start=1):
                _check_fields(step, f"{file}, step {number}")
            return title, list(steps)
    raise InputError(f"{file}: the file may hold a title, and then only steps, each under a line [[step]]")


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

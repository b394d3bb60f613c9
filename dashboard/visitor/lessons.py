"""Guided steps, read from one TOML file per page. docs/teaching.md gives the format."""

import os
import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from dashboard.kit.cards import Frame, Table
from dashboard.pages import PAGES
from dashboard.visitor.links import Link
from dashboard.visitor.opening import open_link
from dashboard.visitor.picture import Picture
from priors.errors import InputError

BUILT_IN = Path(__file__).parents[1] / "lessons"
FIELDS = {"predict": str, "notice": str, "before": dict, "set": dict}
PLACEHOLDER = re.compile(r"\{([^{}]*)\}")


class LessonStep(NamedTuple):
    """A step's question or its answer, with all the values that differ from the page's defaults."""

    step: int
    revealed: bool
    words: str
    texts: dict[str, str]


@cache
def lessons() -> dict[str, list[LessonStep]]:
    """The built-in lessons, with those in the folder $PRIORS_LESSONS in their place."""
    own = os.environ.get("PRIORS_LESSONS")
    return read_folder(BUILT_IN) | (read_folder(Path(own)) if own else {})


def read_folder(folder: Path) -> dict[str, list[LessonStep]]:
    if not (paths := sorted(path for path in folder.glob("*.[tT][oO][mM][lL]") if not path.name.startswith("."))):
        raise InputError(f"{folder} is not a folder with .toml files in it")
    return {path.stem.casefold(): _read(path) for path in paths}


def check_folder(folder: Path) -> None:
    """Run every step, and raise ValueError naming the file, the step and the field of the first fault."""
    for page, halves in read_folder(folder).items():
        for half in halves:
            where = f"{folder / page}.toml, step {half.step}"
            picture = open_link(PAGES[page], link := Link(texts=half.texts))
            if link.faults:
                raise InputError(
                    f"{where}, {'set' if half.revealed else 'before'}: {link.faults[0].replace(' was ignored', '')}"
                )
            for reference in PLACEHOLDER.findall(half.words):
                if _look_up(reference, picture) is None:
                    field = "notice" if half.revealed else "predict"
                    raise InputError(
                        f"{where}, {field}: {{{reference}}} is no control, and no “row | column” of a table"
                    )


def is_as_set(half: LessonStep, picture: Picture) -> bool:
    """Whether the controls are still those that this half's words were written for, the seed apart."""
    return picture.form.texts | {"seed": ""} == _controls(picture.page.name, tuple(half.texts.items()))


@cache
def _controls(page: str, texts: tuple[tuple[str, str], ...]) -> dict[str, str]:
    return open_link(PAGES[page], Link(texts=dict(texts))).form.texts | {"seed": ""}


def words_of(half: LessonStep, picture: Picture) -> str:
    """With each placeholder filled from the picture now on show."""
    return PLACEHOLDER.sub(lambda match: _look_up(match[1], picture) or "…", half.words)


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


def _read(path: Path) -> list[LessonStep]:
    if path.stem.casefold() not in PAGES:
        raise InputError(f"{path}: the file must be named for a page: {', '.join(PAGES)}")
    try:
        document = tomllib.loads(path.read_text("utf-8-sig"))
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise InputError(f"{path}, line {line}: the file must be saved as UTF-8") from None
    except (tomllib.TOMLDecodeError, OSError) as error:
        raise InputError(f"{path}: {error}") from None
    steps = document.get("step")
    if (
        document.keys() != {"step"}
        or not isinstance(steps, list)
        or not all(isinstance(s, dict) for s in steps)
        or not steps
    ):
        raise InputError(f"{path}: the file must hold steps and nothing else, each under a line [[step]]")
    halves: list[LessonStep] = []
    for number, step in enumerate(steps, start=1):
        _check_fields(step, f"{path}, step {number}")
        before = _texts(step["before"]) if "before" in step else halves[-1].texts if halves else {}
        halves.append(LessonStep(number, False, step["predict"], before))
        halves.append(LessonStep(number, True, step["notice"], before | _texts(step.get("set", {}))))
    return halves


def _check_fields(step: dict[str, Any], where: str) -> None:
    for name, value in step.items():
        if name not in FIELDS:
            raise InputError(f"{where}: “{name}” is not one of {', '.join(FIELDS)}")
        if not isinstance(value, FIELDS[name]):
            raise InputError(
                f"{where}, {name}: it must be {'text in quotes' if FIELDS[name] is str else 'like { nu = 3 }'}"
            )
    for name in ("predict", "notice"):
        if name not in step:
            raise InputError(f"{where}: {name} is missing")


def _texts(values: dict[str, Any]) -> dict[str, str]:
    return {
        name: ("yes" if value else "no") if isinstance(value, bool) else str(value) for name, value in values.items()
    }

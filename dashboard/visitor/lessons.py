"""Guided steps, read from one TOML file per page. docs/teaching.md gives the format."""

import os
import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from dashboard.kit.cards import Frame, Table
from dashboard.pages import PAGES
from dashboard.resources import ASSETS
from dashboard.visitor.links import Link
from dashboard.visitor.page_state import PageState
from priors.errors import InputError

FIELDS = {"predict": str, "notice": str, "before": dict, "set": dict}
PLACEHOLDER = re.compile(r"\{([^{}]*)\}")


class LessonStep(NamedTuple):
    """Half a step: the question, or the answer. It holds all the values that differ from the page's defaults."""

    step: int
    revealed: bool
    words: str
    texts: dict[str, str]


@cache
def lessons() -> dict[str, list[LessonStep]]:
    """The built-in lessons, with those in the folder $PRIORS_LESSONS in their place."""
    own = os.environ.get("PRIORS_LESSONS")
    return read_folder(ASSETS / "lessons") | (read_folder(Path(own)) if own else {})


def read_folder(folder: Path) -> dict[str, list[LessonStep]]:
    if not (paths := sorted(path for path in folder.glob("*.[tT][oO][mM][lL]") if not path.name.startswith("."))):
        raise InputError(f"{folder} is not a folder with .toml files in it")
    return {path.stem.casefold(): _read(path) for path in paths}


def check_folder(folder: Path) -> None:
    """Run every step, and raise ValueError naming the file, the step and the field of the first fault."""
    for page, beats in read_folder(folder).items():
        for beat in beats:
            where = f"{folder / page}.toml, step {beat.step}"
            state = PageState(PAGES[page], link := Link(texts=beat.texts))
            if link.faults:
                raise InputError(
                    f"{where}, {'set' if beat.revealed else 'before'}: {link.faults[0].replace(' was ignored', '')}"
                )
            for reference in PLACEHOLDER.findall(beat.words):
                if _look_up(reference, state) is None:
                    field = "notice" if beat.revealed else "predict"
                    raise InputError(
                        f"{where}, {field}: {{{reference}}} is no control, and no “row | column” of a table"
                    )


def is_as_set(beat: LessonStep, state: PageState) -> bool:
    """Whether the controls are still those that this beat's words were written for, the seed apart."""
    return state.form.texts | {"seed": ""} == _controls(state.page.name, tuple(beat.texts.items()))


@cache
def _controls(page: str, texts: tuple[tuple[str, str], ...]) -> dict[str, str]:
    return PageState(PAGES[page], Link(texts=dict(texts))).form.texts | {"seed": ""}


def words_of(beat: LessonStep, state: PageState) -> str:
    """With each placeholder filled from the picture now on show."""
    return PLACEHOLDER.sub(lambda match: _look_up(match[1], state) or "…", beat.words)


def _look_up(reference: str, state: PageState) -> str | None:
    row, bar, column = (part.strip() for part in reference.partition("|"))
    return _cell(state.frame, row, column) if bar else state.form.texts.get(row)


def _cell(frame: Frame, row: str, column: str) -> str | None:
    """A column may be named by how its heading starts."""
    for table in (card for card in frame.cards.values() if isinstance(card, Table)):
        for cells in (cells for cells in table.rows if cells[0] == row):
            for heading, cell in zip(table.head, cells, strict=True):
                if heading.startswith(column):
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
    beats: list[LessonStep] = []
    for number, step in enumerate(steps, start=1):
        _check_fields(step, f"{path}, step {number}")
        before = _texts(step["before"]) if "before" in step else beats[-1].texts if beats else {}
        beats.append(LessonStep(number, False, step["predict"], before))
        beats.append(LessonStep(number, True, step["notice"], before | _texts(step.get("set", {}))))
    return beats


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

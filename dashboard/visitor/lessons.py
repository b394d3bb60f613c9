"""Guided steps. Each is run as its file is read, so a lesson that loads is one that works."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from dashboard.kit.fields import one_of
from dashboard.pages import PAGES
from priors.errors import InputError

from .lesson_changes import Staged, as_texts, changed, linked, pressed
from .lesson_files import lesson_paths, parse, text_of
from .lesson_text import check_placeholders, parts_of
from .picture import Picture


class LessonStep(NamedTuple):
    """A step's question or its answer."""

    step: int
    revealed: bool
    #: Words and LaTeX by turns.
    words: list[str]
    page: str
    #: Enough values for a link to give its picture, and then all of them.
    texts: dict[str, str]
    values: dict[str, str]
    #: The card that it is about, and the slider that it keeps where there is no server, if the page has one.
    plot: str
    slider: str

    def is_as_set(self, picture: Picture) -> bool:
        """Whether the controls are still those that its words were written for, the seed apart."""
        return picture.form.texts | {"seed": ""} == self.values | {"seed": ""}


class Lesson(NamedTuple):
    name: str
    title: str
    #: Each question, then its answer.
    steps: list[LessonStep]


def lesson_named(name: str) -> Lesson:
    """As its file now stands."""
    paths = lesson_paths()
    return read_lesson(paths[one_of(name.casefold(), "it", paths)])


def read_lesson(path: Path) -> Lesson:
    """Raises InputError, naming the file, the step and the field of the first fault."""
    return _run(path.name, text_of(path))


def lesson_titles() -> dict[str, str]:
    """By name. A faulty one shows its fault when chosen."""
    titles = {}
    for name, path in lesson_paths().items():
        titles[name] = _untitled(name)
        with suppress(InputError):
            titles[name] = parse(path.name, text_of(path)).title or titles[name]
    return {name: titles[name] for name in in_order(titles)}


def in_order(names: Collection[str]) -> list[str]:
    """Those with names of their own, week2 before week10, and then each page's."""
    named = sorted(set(names) - PAGES.keys(), key=lambda name: re.sub(r"\d+", lambda run: run[0].zfill(9), name))
    return [*named, *(name for name in PAGES if name in names)]


def _untitled(name: str) -> str:
    return PAGES[name].tab if name in PAGES else name


@lru_cache(64)
def _run(file: str, text: str) -> Lesson:
    name = Path(file).stem.casefold()
    version, title, steps = parse(file, text)
    if name not in PAGES and "page" not in steps[0]:
        raise InputError(f'{file}, step 1: give it a page, as in page = "tails", or name the file for one')
    halves: list[LessonStep] = []
    left: dict[str, Staged] = {}
    for number, step in enumerate(steps, start=1):
        with _blaming(f"{file}, step {number}, "):
            halves += _halves(number, step, left, halves[-1].page if halves else name, version)
    return Lesson(name, title or _untitled(name), halves)


def _halves(
    number: int, step: Mapping[str, Any], left: dict[str, Staged], last_page: str, version: int
) -> Iterator[LessonStep]:
    """`left` has each page as the steps so far have left it, and gains this one's."""
    with _blaming("page: "):
        page = PAGES[one_of(step.get("page", last_page).casefold(), "it", PAGES)]
    with _blaming("before: "):
        question = left.get(page.name)
        if "before" in step or not question:
            question = linked(page, page.format_1 if version == 1 else {}, as_texts(step.get("before", {})))
    with _blaming("set: "):
        changes = as_texts(step.get("set", {}))
        answer = linked(page, question.texts, changes) if version == 1 else changed(question, changes)
    for button in map(str, step.get("press", ())):
        with _blaming("press: "):
            answer = pressed(answer, button)
    left[page.name] = answer
    for field, known in (("plot", answer.picture.frame.every_card), ("slider", answer.picture.sliders)):
        if field in step:
            with _blaming(f"{field}: "):
                one_of(step[field], "it", known)

    for field, (picture, texts) in (("predict", question), ("notice", answer)):
        with _blaming(f"{field}: "):
            words = parts_of(step[field], version)
            check_placeholders(words, picture, version)
        plot = step["plot"] if step.get("plot") in picture.frame.every_card else picture.frame.main
        wanted = (step.get("slider"), *step.get("set", {}), *picture.sliders)
        slider = next((name for name in wanted if name in picture.sliders), "")
        yield LessonStep(number, field == "notice", words, page.name, texts, dict(picture.form.texts), plot, slider)


@contextmanager
def _blaming(where: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}{error}") from None

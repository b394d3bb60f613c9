"""A course as a static site: a file for each lesson, and an index."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from bokeh.core.templates import get_env

from dashboard.kit.axes import Span
from dashboard.kit.cards import Chart
from dashboard.pages import PAGES
from dashboard.visitor.jobs import finished
from dashboard.visitor.lesson_files import BUILT_IN, paths_in
from dashboard.visitor.lessons import Lesson, in_order, read_lesson
from dashboard.visitor.links import Link
from dashboard.visitor.opening import open_link
from dashboard.visitor.picture import Picture
from dashboard.web.recording import Scene
from dashboard.web.shell import SHELL, TEMPLATES
from dashboard.web.standalone import write
from dashboard.web.view import drawing, lesson_view
from priors.errors import InputError

from .export import save

MOST_STOPS = 40  # of each step's slider


def write_site(folder: Path, lessons: Path | None, megabytes: float) -> Iterator[str]:
    """Of the built-in lessons, or of those in `lessons` alone. Yields what it has done."""
    paths = paths_in(lessons or BUILT_IN)
    if "index" in paths:
        raise InputError(f"{paths['index'].name}: the site's index needs that name, so rename this lesson")
    course = [read_lesson(paths[name]) for name in in_order(paths)]
    folder.mkdir(parents=True, exist_ok=True)
    for lesson in course:
        scenes = list(_scenes(lesson))
        worksheet = [_drawing(scene.picture, step.plot) for scene, step in zip(scenes, lesson.steps, strict=True)]
        writing = write(scenes, {}, megabytes, title=lesson.title, worksheet=worksheet)
        yield save(folder / f"{lesson.name}.html", writing).partition(" MB. ")[0] + " MB."
    index = get_env().from_string((TEMPLATES / "course.html").read_text("utf-8"))
    entries = [(quote(f"{lesson.name}.html"), lesson.title, _summary(lesson)) for lesson in course]
    (folder / "index.html").write_text(index.render(SHELL, entries=entries), "utf-8")
    yield f"Open {folder / 'index.html'}, or put the folder on any static host."


def _scenes(lesson: Lesson) -> Iterator[Scene]:
    """As when it is taught, an answer is drawn on its question's axes."""
    axes: dict[str, Span] = {}
    for place, step in enumerate(lesson.steps):
        picture = finished(open_link(PAGES[step.page], Link(texts=step.texts, axes=axes)))
        axes = {} if step.revealed else picture.axes
        scene = Scene(picture, [step.slider] if step.slider else [], partial(_words, lesson, place))
        scene.stops = scene.thinned(MOST_STOPS)
        yield scene


def _words(lesson: Lesson, place: int, picture: Picture) -> dict[str, Any]:
    return {"lesson": lesson_view(lesson, place, picture)}


def _drawing(picture: Picture, plot: str) -> dict[str, Any] | None:
    """The step's plot or, if it is about a table, the page's main one."""
    cards = picture.frame.every_card
    return next((drawing(card, "svg") for card in (cards[plot], *cards.values()) if isinstance(card, Chart)), None)


def _summary(lesson: Lesson) -> str:
    pages = [PAGES[name] for name in dict.fromkeys(step.page for step in lesson.steps)]
    about = f"Through {', '.join(page.tab for page in pages)}." if pages[1:] else pages[0].question
    count = len(lesson.steps) // 2
    return f"{about} {count} step{'s' if count > 1 else ''}."

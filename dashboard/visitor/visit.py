"""One browser tab: which page is open, and what each message from it does. Nothing here needs a browser."""

from dataclasses import replace
from typing import Any

from dashboard.kit.cards import TextFile
from dashboard.pages import PAGES
from priors.errors import InputError

from . import jobs
from .downloads import Download, prepare
from .events import Dismiss, Event, Lock, Pause, Press, Set, Upload, refused, set_all, update
from .inbox import Inbox
from .keepsakes import keepsake, restore
from .lessons import Lesson, LessonStep, lesson_named, lesson_titles
from .links import SETTINGS, Link, read_link, write_link
from .opening import link_of, open_link
from .picture import Picture, draw, explained

LANDING = "tails"
MOST_FAULTS = 6  # named in one notice
#: Beside the pages' names, the key of the pictures that a lesson replaced.
BEFORE_LESSON = "#before-lesson"


class Visit:
    def __init__(self) -> None:
        self.page = LANDING
        self.settings: dict[str, str] = {}
        self.notice = ""
        #: The lesson that is being followed, the place in it, and the titles of the others.
        self.lesson: Lesson | None = None
        self.place = 0
        self.titles: dict[str, str] = {}
        #: What the last message asked to download.
        self.download: Download | None = None
        #: By page. What the browser gave back is kept as it is until its page is shown.
        self._pictures: dict[str, Picture] = {}
        self._unopened: dict[str, object] = {}
        self._before_lesson: dict[str, Picture] = {}
        self._inbox = Inbox()

    @property
    def picture(self) -> Picture:
        """Of the open page."""
        return self._picture_of(self.page)

    @property
    def step(self) -> LessonStep | None:
        return self.lesson.steps[self.place] if self.lesson else None

    @property
    def link(self) -> str:
        link = replace(link_of(self.picture), settings=self.settings)
        return write_link(replace(link, lesson=self.lesson.name, place=self.place) if self.lesson else link)

    @property
    def keepsakes(self) -> dict[str, object]:
        """Those that may have changed. The browser has the other pages' already."""
        replaced = {name: keepsake(picture) for name, picture in self._before_lesson.items()}
        return {self.page: keepsake(self.picture), BEFORE_LESSON: replaced}

    def handle(self, message: dict[str, Any]) -> None:
        self.download = None
        match message:
            case {"open": str(query)}:
                self._open(read_link(query), message.get("kept"))
            case {"page": str(name)} if name in PAGES:
                self._go_to(name)
            case {"press": str(name)} if name in self.picture.form.links:
                self._follow(name)
            case {"set": dict(changes)}:
                self._update(Set({str(name): str(text) for name, text in changes.items()}))
            case {"pause": _}:
                self._update(Pause())
            case {"tick": _}:
                self._pictures[self.page] = jobs.ticked(self.picture)
            case {"piece": str(encoded), "start": int(start)}:
                self._inbox.add(start, encoded)
            case {"upload": str(name), "size": int(size)}:
                self._update(Upload(name, self._inbox.take(size)))
            case {"press": str(name)} if name in self.picture.form.reports:
                self._write_report(name)
            case {"press": str(name)}:
                self._update(Press(name))
            case {"download": str(card), "format": "png" | "svg" | "csv" | "draws" as kind}:
                self.download = prepare(self.picture, card, kind)
            case {"lesson": "next"} if self.lesson:
                self._turn(self.lesson, self.place + 1)
            case {"lesson": "next"}:
                self._start_lesson(self.page)
            case {"lesson": "start", "name": str(name)}:
                self._start_lesson(name)
            case {"lesson": "previous"} if self.lesson and self.place:
                self._turn(self.lesson, self.place - 1)
            case {"lesson": "previous" | "close"}:
                self._close_lesson()
            case {"setting": str(name), "value": str(value)} if value in SETTINGS.get(name, ()):
                self.settings[name] = value
                self._lock()
            case {"dismiss": _}:
                self.notice = ""
                self._update(Dismiss())

    @property
    def _current(self) -> Picture | None:
        return self._pictures.get(self.page)

    def _picture_of(self, page: str) -> Picture:
        """It is built when it is first needed."""
        if page in self._unopened or page not in self._pictures:
            link = Link(settings=self.settings)
            picture = restore(PAGES[page], self._unopened.pop(page, None), link, self._pictures.get(page))
            self._pictures[page] = jobs.started(picture)
            self._report(link)
        return self._pictures[page]

    def _update(self, event: Event) -> None:
        self._show(update(self.picture, event))

    def _show(self, picture: Picture) -> None:
        self._pictures[self.page] = jobs.started(picture)

    def _write_report(self, name: str) -> None:
        try:
            with explained(self.page):
                made = self.picture.form.reports[name]()
            self.download = (
                Download(*made) if isinstance(made, TextFile) else Download(f"{self.page}-{name}.html", made)
            )
        except InputError as error:
            self._pictures[self.page] = refused(self.picture, name, str(error))

    def _lock(self) -> None:
        locked = self.settings.get("lock") == "yes"
        if self.picture.state.locked != locked:
            self._update(Lock(locked))

    def _go_to(self, page: str) -> None:
        self._close_lesson()
        if self._current:
            self._update(Pause())
        self.page = page
        self.notice = ""
        self._lock()

    def _follow(self, button: str) -> None:
        """As if the visitor had set the values there, so the rest of that page stays. If it refuses, nothing moves."""
        page, arrival = self.picture.form.links[button]
        there = self._picture_of(page)
        try:
            arrived = set_all(there, arrival(there.form.texts))
        except InputError as error:
            return self._show(refused(self.picture, button, f"{PAGES[page].tab} cannot take it: {error}"))
        self._go_to(page)
        self._show(arrived)
        self._lock()

    def _start_lesson(self, name: str) -> None:
        try:
            lesson = lesson_named(name)
            self.titles = lesson_titles()
        except InputError as error:
            self.notice = f"The lesson cannot start: {error}"
        else:
            self._close_lesson()
            self._turn(lesson, 0)

    def _turn(self, lesson: Lesson, place: int) -> None:
        """Go to that question or answer. Past the lesson's end, stay."""
        if place >= len(lesson.steps):
            return
        step = lesson.steps[place]
        last = self.step
        self._update(Pause())
        self._before_lesson.setdefault(self.page, self.picture)
        self.page = step.page
        picture = self.picture
        self._before_lesson.setdefault(self.page, picture)
        # An answer is drawn on its question's axes, so that the change is plain to see. No change moves no axis.
        held = last and last.page == step.page and (step.revealed or step.texts == last.texts)
        axes = picture.public_axes if picture.state.locked or held else {}
        self._show(open_link(picture.page, Link(texts=step.texts, axes=axes, settings=self.settings), picture))
        self.lesson, self.place = lesson, place
        self.notice = ""

    def _close_lesson(self) -> None:
        """Every page that it touched is put back, and the one that it started from is shown."""
        self.lesson = None
        while self._before_lesson:
            self.page, before = self._before_lesson.popitem()
            now = self.picture
            if now.state.data is not before.state.data:  # a table was loaded meanwhile, and is kept
                before = open_link(now.page, replace(link_of(before), settings=self.settings), now)
            self._show(draw(before.page, before.state, before.form.cache))
            self._lock()

    def _open(self, link: Link, kept: object) -> None:
        """`kept` is what the tab has of each page, if it was reloaded or has connected again."""
        if link.page and link.page not in PAGES:
            link.ignore("page", f"it must be one of {', '.join(PAGES)}")
        self.page = link.page if link.page in PAGES else LANDING
        self.settings = link.settings
        self._open_lesson(link)
        given = kept if isinstance(kept, dict) else {}
        self._unopened = {name: given[name] for name in PAGES if name in given}

        self._before_lesson = {}
        if self.step and isinstance(replaced := given.get(BEFORE_LESSON), dict):
            for name in (name for name in replaced if name in PAGES):
                had = self._pictures.get(name)
                self._before_lesson[name] = restore(PAGES[name], replaced[name], Link(settings=self.settings), had)
        page = PAGES[self.page]
        before = self._current
        picture = restore(page, self._unopened.pop(self.page, None), link, before)
        if self.step and not link.texts.keys() & picture.form.texts.keys():  # it names no control, so the step does
            picture = open_link(page, replace(link, texts=self.step.texts, faults=[]), before)
        self._show(picture)
        self.notice = ""
        self._report(link)

    def _open_lesson(self, link: Link) -> None:
        self.lesson = None
        if link.place is None:
            return
        try:
            lesson = lesson_named(link.lesson or self.page)
            self.titles = lesson_titles()
        except InputError as error:
            return link.ignore("lesson", str(error).rstrip("."))
        if link.place >= len(lesson.steps):
            return link.ignore("lesson", f"this lesson has {len(lesson.steps) // 2} steps")
        self.lesson, self.place = lesson, link.place
        self.page = lesson.steps[link.place].page

    def _report(self, link: Link) -> None:
        if link.faults:
            more = len(link.faults) - MOST_FAULTS
            self.notice = " ".join(link.faults[:MOST_FAULTS]) + (f" So were {more} more." if more > 0 else "")

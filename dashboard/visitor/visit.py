"""One browser tab: which page is open, and what each message from it does. Nothing here needs a browser."""

from dataclasses import replace
from typing import Any

from dashboard.pages import PAGES
from priors.errors import InputError

from . import jobs
from .downloads import Download, prepare
from .events import Dismiss, Event, Lock, Pause, Press, Set, Upload, refused, update
from .inbox import Inbox
from .keepsakes import keepsake, restore
from .lessons import LessonStep, lessons
from .links import SETTINGS, Link, read_link, write_link
from .opening import link_of, open_link
from .picture import Picture, draw, explained

LANDING = "tails"
MOST_FAULTS = 6  # named in one notice
#: Beside the pages' names, the key of the picture that a lesson replaced.
BEFORE_LESSON = "#before-lesson"


class Visit:
    def __init__(self) -> None:
        self.page = LANDING
        self.settings: dict[str, str] = {}
        self.notice = ""
        #: The place in the open page's lesson, if it is being followed.
        self.place: int | None = None
        #: What the last message asked to download.
        self.download: Download | None = None
        #: By page, and under BEFORE_LESSON. What the browser gave back is kept as it is until its page is shown.
        self._pictures: dict[str, Picture] = {}
        self._unopened: dict[str, object] = {}
        self._inbox = Inbox()

    @property
    def picture(self) -> Picture:
        """Of the open page, which is built when it is first shown."""
        if self.page in self._unopened or self.page not in self._pictures:
            link = Link(settings=self.settings)
            self._show(restore(PAGES[self.page], self._unopened.pop(self.page, None), link, self._current))
            self._report(link)
        return self._pictures[self.page]

    @property
    def lesson(self) -> list[LessonStep]:
        return lessons().get(self.page, [])

    @property
    def link(self) -> str:
        return write_link(replace(link_of(self.picture), settings=self.settings, place=self.place))

    @property
    def keepsakes(self) -> dict[str, object]:
        """Those that may have changed. The browser has the other pages' already."""
        found: dict[str, object] = {self.page: keepsake(self.picture)}
        if BEFORE_LESSON in self._pictures:
            found[BEFORE_LESSON] = keepsake(self._pictures[BEFORE_LESSON])
        return found

    def handle(self, message: dict[str, Any]) -> None:
        self.download = None
        match message:
            case {"open": str(query)}:
                self._open(read_link(query), message.get("kept"))
            case {"page": str(name)} if name in PAGES:
                self._leave()
                self.page, self.notice = name, ""
                self._lock()
            case {"set": dict(changes)}:
                self._update(Set({str(name): str(text) for name, text in changes.items()}))
            case {"press": str(name)}:
                self._update(Press(name))
            case {"pause": _}:
                self._update(Pause())
            case {"tick": _}:
                self._pictures[self.page] = jobs.ticked(self.picture)
            case {"piece": str(encoded), "start": int(start)}:
                self._inbox.add(start, encoded)
            case {"upload": str(name), "size": int(size)}:
                self._update(Upload(name, self._inbox.take(size)))
            case {"report": str(name)} if name in self.picture.form.reports:
                self._write_report(name)
            case {"download": str(card), "format": "png" | "svg" | "csv" | "draws" as kind}:
                self.download = prepare(self.page, self.picture.frame, card, kind)
            case {"lesson": "next"}:
                self._turn(0 if self.place is None else self.place + 1)
            case {"lesson": "previous"} if self.place:
                self._turn(self.place - 1)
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

    def _update(self, event: Event) -> None:
        self._show(update(self.picture, event))

    def _show(self, picture: Picture) -> None:
        self._pictures[self.page] = jobs.started(picture)

    def _write_report(self, name: str) -> None:
        try:
            with explained(self.page):
                self.download = Download(f"{self.page}-{name}.html", self.picture.form.reports[name]())
        except InputError as error:
            self._pictures[self.page] = refused(self.picture, name, str(error))

    def _lock(self) -> None:
        locked = self.settings.get("lock") == "yes"
        if self.picture.state.locked != locked:
            self._update(Lock(locked))

    def _leave(self) -> None:
        self._close_lesson()
        if self._current:
            self._update(Pause())

    def _turn(self, place: int) -> None:
        """Go to that question or answer. Past the lesson's end, stay."""
        if place >= len(self.lesson):
            return
        self._update(Pause())
        step = self.lesson[place]
        picture = self.picture
        if self.place is None:
            self._pictures[BEFORE_LESSON] = picture
        # An answer is drawn on its question's axes, so that the change is plain to see. No change moves no axis.
        unchanged = self.place is not None and step.texts == self.lesson[self.place].texts
        axes = picture.public_axes if picture.state.locked or step.revealed or unchanged else {}
        self._show(open_link(picture.page, Link(texts=step.texts, axes=axes, settings=self.settings), picture))
        self.place, self.notice = place, ""

    def _close_lesson(self) -> None:
        self.place = None
        if before := self._pictures.pop(BEFORE_LESSON, None):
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
        self.settings, self.place = link.settings, link.place
        if self.place is not None and self.place >= len(self.lesson):
            link.ignore("lesson", f"this page's lesson has {len(self.lesson) // 2} steps")
            self.place = None
        given = kept if isinstance(kept, dict) else {}
        self._unopened = {name: given[name] for name in PAGES if name in given}

        page = PAGES[self.page]
        before = self._current
        picture = restore(page, self._unopened.pop(self.page, None), link, before)
        self._pictures.pop(BEFORE_LESSON, None)
        if self.place is not None:
            if not link.texts.keys() & picture.form.texts.keys():  # the link names no control, so the step sets them
                picture = open_link(page, replace(link, texts=self.lesson[self.place].texts, faults=[]), before)
            if BEFORE_LESSON in given:
                self._pictures[BEFORE_LESSON] = restore(
                    page, given[BEFORE_LESSON], Link(settings=self.settings), picture
                )
        self._show(picture)
        self.notice = ""
        self._report(link)

    def _report(self, link: Link) -> None:
        if link.faults:
            more = len(link.faults) - MOST_FAULTS
            self.notice = " ".join(link.faults[:MOST_FAULTS]) + (f" So were {more} more." if more > 0 else "")

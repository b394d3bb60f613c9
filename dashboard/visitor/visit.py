"""One browser tab: which page is open, and what each message from it does. Nothing here needs a browser."""

import base64
from typing import Any

from dashboard.kit.form import LEAVE, TICK
from dashboard.pages import PAGES
from dashboard.visitor.downloads import Download, prepare
from dashboard.visitor.lessons import LessonStep, lessons
from dashboard.visitor.links import SETTINGS, Link, read_link, write_link
from dashboard.visitor.page_state import PageState
from priors.tables.reader import check_size

LANDING = "tails"
MOST_FAULTS = 6  # named in one notice


class Visit:
    def __init__(self) -> None:
        self.states: dict[str, PageState] = {}
        self.page = LANDING
        self.settings: dict[str, str] = {}
        self.notice = ""
        #: The place in the open page's lesson, if it is being followed.
        self.place: int | None = None
        #: The picture that the lesson replaced, to return to when it is closed.
        self._before_lesson: Link | None = None
        #: What the last message asked to download.
        self.download: Download | None = None

    @property
    def state(self) -> PageState:
        """Of the open page, which is built when it is first shown."""
        if self.page not in self.states:
            self.states[self.page] = PageState(PAGES[self.page])
        return self.states[self.page]

    @property
    def lesson(self) -> list[LessonStep]:
        return lessons().get(self.page, [])

    @property
    def locked(self) -> bool:
        return self.settings.get("lock") == "yes"

    @property
    def link(self) -> str:
        form = self.state.form
        texts = {name: text for name, text in form.texts.items() if name not in form.secret_names}
        return write_link(Link(self.page, texts, self.state.public_axes, self.settings, self.place))

    def may_be_slow(self, message: dict[str, Any]) -> bool:
        """Whether this could take long enough to hold up other visitors."""
        return "upload" in message or "download" in message or (self.page in self.states and self.state.form.heavy)

    def handle(self, message: dict[str, Any]) -> None:
        self.download = None
        match message:
            case {"open": str(query)}:
                self._open(read_link(query))
            case {"page": str(name)} if name in PAGES:
                self._close_lesson()
                self.page, self.notice = name, ""
            case {"set": dict(changes)}:
                self.state.change({str(name): str(text) for name, text in changes.items()}, locked=self.locked)
            case {"press": str(name)}:
                self.state.change({}, name, self.locked)
            case {"tick": _} if self.state.frame.progress is not None:
                errors = self.state.errors  # a message beside a control has to outlast the ticks
                self.state.change({}, TICK, self.locked)
                self.state.errors |= errors
            case {"upload": str(name), "size": int(size), "base64": str(encoded)}:
                try:
                    check_size(size)  # a browser sends only the size of a file that is too large
                    self.state.change({}, name, self.locked, base64.b64decode(encoded))
                except ValueError as error:
                    self.state.errors = {name: str(error)}
            case {"download": str(card), "format": "png" | "svg" | "csv" | "draws" as kind}:
                self.download = prepare(self.page, self.state.frame, card, kind)
            case {"lesson": "next"}:
                self._turn(0 if self.place is None else self.place + 1)
            case {"lesson": "previous"} if self.place:
                self._turn(self.place - 1)
            case {"lesson": "previous" | "close"} if self.place is not None:
                self._close_lesson()
            case {"setting": str(name), "value": str(value)} if value in SETTINGS.get(name, ()):
                self.settings[name] = value
                if name == "lock":
                    self.state.change({}, locked=self.locked)
            case {"dismiss": _}:
                self.notice = ""

    def _stop_job(self) -> None:
        if self.state.frame.progress is not None:
            self.state.change({}, LEAVE, self.locked)

    def _turn(self, place: int) -> None:
        """Go to a beat of the lesson. Past its end, stay."""
        if place >= len(self.lesson):
            return
        self._stop_job()
        beat = self.lesson[place]
        if self.place is None:
            self._before_lesson = Link(texts=self.state.form.texts, axes=self.state.axes)
        # An answer is drawn on its question's axes, so that the change is plain to see. No change moves no axis.
        held = self.locked or beat.revealed or (self.place is not None and beat.texts == self.lesson[self.place].texts)
        self._show(Link(texts=beat.texts, axes=self.state.public_axes if held else {}))
        self.place, self.notice = place, ""

    def _close_lesson(self) -> None:
        self._stop_job()
        if self._before_lesson:
            self._show(self._before_lesson)
        self.place = self._before_lesson = None

    def _show(self, link: Link) -> None:
        link.settings = self.settings
        self.states[self.page] = PageState(PAGES[self.page], link, self.state.memory)

    def _open(self, link: Link) -> None:
        if link.page and link.page not in PAGES:
            link.ignore("page", f"it must be one of {', '.join(PAGES)}")
        self.page, self.settings, self.place = link.page if link.page in PAGES else LANDING, link.settings, link.place
        if self.place is not None and self.place >= len(self.lesson):
            link.ignore("lesson", f"this page's lesson has {len(self.lesson) // 2} steps")
            self.place = None
        if self.place is not None and not link.texts:
            link.texts = self.lesson[self.place].texts
        self.states[self.page] = PageState(PAGES[self.page], link)
        more = len(link.faults) - MOST_FAULTS
        self.notice = " ".join(link.faults[:MOST_FAULTS]) + (f" So were {more} more." if more > 0 else "")

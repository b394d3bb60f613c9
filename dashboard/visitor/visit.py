"""One browser tab, and what each message from it does. Nothing here needs a browser."""

from dataclasses import replace
from typing import Any

from dashboard.kit.cards import TextFile
from dashboard.pages import PAGES
from priors.errors import InputError

from . import jobs
from .downloads import Download, prepare
from .events import Dismiss, Pause, Press, Set, Upload, refused, set_all
from .inbox import Inbox
from .keepsakes import keepsake
from .links import SETTINGS, Link, read_link, write_link
from .open_pages import LANDING, OpenPages
from .opening import link_of, open_link
from .picture import Picture, explained
from .teaching import Teaching

#: Beside the pages' names, the key of the pictures that a lesson replaced.
BEFORE_LESSON = "#before-lesson"


class Visit:
    def __init__(self) -> None:
        self.pages = OpenPages()
        self.teaching = Teaching(self.pages)
        #: What the last message asked to download.
        self.download: Download | None = None
        self._inbox = Inbox()

    @property
    def page(self) -> str:
        return self.pages.name

    @property
    def picture(self) -> Picture:
        return self.pages.picture

    @property
    def notice(self) -> str:
        return self.pages.notice

    @property
    def link(self) -> str:
        link = replace(link_of(self.picture), settings=self.pages.settings)
        if lesson := self.teaching.lesson:
            link = replace(link, lesson=lesson.name, place=self.teaching.place)
        return write_link(link)

    @property
    def keepsakes(self) -> dict[str, object]:
        """Those that may have changed. The browser has the other pages' already."""
        replaced = {name: keepsake(picture) for name, picture in self.teaching.replaced.items()}
        return {self.page: keepsake(self.picture), BEFORE_LESSON: replaced}

    def handle(self, message: dict[str, Any]) -> None:
        pages = self.pages
        self.download = None
        match message:
            case {"open": str(query)}:
                self._open(read_link(query), message.get("kept"))
            case {"page": str(name)} if name in PAGES:
                self.teaching.close()
                pages.turn_to(name)
            case {"set": dict(changes)}:
                pages.update(Set({str(name): str(text) for name, text in changes.items()}))
            case {"press": str(name)} if name in self.picture.form.links:
                self._follow(name)
            case {"press": str(name)} if name in self.picture.form.reports:
                self._write_report(name)
            case {"press": str(name)}:
                pages.update(Press(name))
            case {"pause": _}:
                pages.update(Pause())
            case {"tick": _}:
                pages.pictures[self.page] = jobs.ticked(self.picture)
            case {"piece": str(encoded), "start": int(start)}:
                self._inbox.add(start, encoded)
            case {"upload": str(name), "size": int(size)}:
                pages.update(Upload(name, self._inbox.take(size)))
            case {"download": str(card), "format": "png" | "svg" | "csv" | "draws" as kind}:
                self.download = prepare(self.picture, card, kind)
            case {"lesson": "start", "name": str(name)}:
                self.teaching.start(name)
            case {"lesson": "next"}:
                self.teaching.forward()
            case {"lesson": "previous"}:
                self.teaching.back()
            case {"lesson": "close"}:
                self.teaching.close()
            case {"setting": str(name), "value": str(value)} if value in SETTINGS.get(name, ()):
                pages.settings[name] = value
                pages.apply_lock()
            case {"dismiss": _}:
                pages.notice = ""
                pages.update(Dismiss())

    def _write_report(self, button: str) -> None:
        try:
            with explained(self.page):
                made = self.picture.form.reports[button]()
        except InputError as error:
            return self.pages.show(refused(self.picture, button, str(error)))
        self.download = Download(*made) if isinstance(made, TextFile) else Download(f"{self.page}-{button}.html", made)

    def _follow(self, button: str) -> None:
        """As if the visitor had set the values there, so the rest of that page stays. If it refuses, nothing moves."""
        page, arrival = self.picture.form.links[button]
        there = self.teaching.replaced.get(page) or self.pages.picture_of(page)
        try:
            arrived = set_all(there, arrival(there.form.texts))
        except InputError as error:
            return self.pages.show(refused(self.picture, button, f"{PAGES[page].tab} cannot take it: {error}"))
        self.teaching.close()
        self.pages.pictures[page] = jobs.started(arrived)
        self.pages.turn_to(page)

    def _open(self, link: Link, kept: object) -> None:
        """`kept` is what the tab has of each page, if it was reloaded or has connected again."""
        pages = self.pages
        given = kept if isinstance(kept, dict) else {}
        if link.page and link.page not in PAGES:
            link.ignore("page", f"it must be one of {', '.join(PAGES)}")
        pages.name = link.page if link.page in PAGES else LANDING
        pages.settings = link.settings
        self.teaching.resume(link, given.get(BEFORE_LESSON))
        pages.reopen(given)

        picture = pages.restored(self.page, given.get(self.page), link)
        step = self.teaching.step
        if step and not link.texts.keys() & picture.form.texts.keys():  # the link names no control, so the step does
            picture = open_link(picture.page, replace(link, texts=step.texts, faults=[]), picture)
        pages.show(picture)
        pages.notice = ""
        pages.report(link)

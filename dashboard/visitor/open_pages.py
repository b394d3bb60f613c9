"""The pictures of one tab's pages, and which of them is on show."""

from collections.abc import Mapping

from dashboard.pages import PAGES

from . import jobs
from .events import Event, Lock, Pause, update
from .keepsakes import restore
from .links import Link
from .picture import Picture

LANDING = "tails"
MOST_FAULTS = 6  # named in one notice


class OpenPages:
    def __init__(self) -> None:
        self.name = LANDING
        self.settings: dict[str, str] = {}
        self.notice = ""
        self.pictures: dict[str, Picture] = {}
        #: What the browser gave back of each page. It is kept as it is until that page is needed.
        self._unopened: dict[str, object] = {}

    @property
    def picture(self) -> Picture:
        return self.picture_of(self.name)

    def picture_of(self, name: str) -> Picture:
        if name in self._unopened or name not in self.pictures:
            link = Link(settings=self.settings)
            self.pictures[name] = jobs.started(self.restored(name, self._unopened.pop(name, None), link))
            self.report(link)
        return self.pictures[name]

    def restored(self, name: str, kept: object, link: Link) -> Picture:
        """With the visitor's table, if that page has been sent one."""
        return restore(PAGES[name], kept, link, self.pictures.get(name))

    def reopen(self, kept: Mapping[str, object]) -> None:
        """Every page but the one on show."""
        self._unopened = {name: kept[name] for name in PAGES if name in kept and name != self.name}

    def show(self, picture: Picture) -> None:
        self.pictures[self.name] = jobs.started(picture)

    def update(self, event: Event) -> None:
        self.show(update(self.picture, event))

    def turn_to(self, name: str) -> None:
        if self.name in self.pictures:
            self.update(Pause())
        self.name = name
        self.notice = ""
        self.apply_lock()

    def apply_lock(self) -> None:
        locked = self.settings.get("lock") == "yes"
        if self.picture.state.locked != locked:
            self.update(Lock(locked))

    def report(self, link: Link) -> None:
        if link.faults:
            more = len(link.faults) - MOST_FAULTS
            self.notice = " ".join(link.faults[:MOST_FAULTS]) + (f" So were {more} more." if more > 0 else "")

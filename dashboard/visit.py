"""One browser tab: which page is open, and what each message from it does. Nothing here needs a browser."""

import base64
from typing import Any

from .form import LEAVE, TICK
from .links import SETTINGS, Link, read_link, write_link
from .page_state import PageState
from .pages import PAGES
from .tables.reader import check_size

LANDING = "tails"


class Visit:
    def __init__(self) -> None:
        self.states: dict[str, PageState] = {}
        self.page = LANDING
        self.settings: dict[str, str] = {}
        self.notice = ""
        #: The card and the format that the last message asked to download.
        self.download: tuple[str, str] | None = None

    @property
    def state(self) -> PageState:
        """Of the open page, which is built when it is first shown."""
        if self.page not in self.states:
            self.states[self.page] = PageState(PAGES[self.page])
        return self.states[self.page]

    @property
    def link(self) -> str:
        form = self.state.form
        texts = {name: text for name, text in form.texts.items() if name not in form.secret_names}
        return write_link(self.page, texts, {} if form.secret_axes else self.state.axes, self.settings)

    def may_be_slow(self, message: dict[str, Any]) -> bool:
        """Whether this could take long enough to hold up other visitors."""
        memory = self.states[self.page].memory if self.page in self.states else {}
        return "upload" in message or bool(memory.keys() & {"sheet", "own", "running"})

    def handle(self, message: dict[str, Any]) -> None:
        locked, self.download = self.settings.get("lock") == "yes", None
        match message:
            case {"open": str(query)}:
                self._open(read_link(query))
            case {"page": str(name)} if name in PAGES:
                if self.state.frame.progress is not None:
                    self.state.change({}, LEAVE, locked)
                self.page, self.notice = name, ""
            case {"tick": _} if self.state.frame.progress is not None:
                errors = self.state.errors  # a message beside a control has to outlast the ticks
                self.state.change({}, TICK, locked)
                self.state.errors |= errors
            case {"set": dict(changes)}:
                self.state.change({str(name): str(text) for name, text in changes.items()}, locked=locked)
            case {"press": str(name)}:
                self.state.change({}, name, locked)
            case {"setting": str(name), "value": str(value)} if value in SETTINGS.get(name, ()):
                self.settings[name] = value
                if name == "lock":
                    self.state.change({}, locked=value == "yes")
            case {"upload": str(name), "size": int(size), "base64": str(encoded)}:
                try:
                    check_size(size)  # a browser sends only the size of a file that is too large
                    self.state.change({}, name, locked, base64.b64decode(encoded))
                except ValueError as error:
                    self.state.errors = {name: str(error)}
            case {"download": str(card), "format": "png" | "svg" | "csv" | "draws" as kind}:
                self.download = card, kind
            case {"dismiss": _}:
                self.notice = ""

    def _open(self, link: Link) -> None:
        if link.page and link.page not in PAGES:
            link.ignore("page", f"it must be one of {', '.join(PAGES)}")
        self.page, self.settings = link.page if link.page in PAGES else LANDING, link.settings
        self.states[self.page] = PageState(PAGES[self.page], link)
        self.notice = " ".join(link.faults[:6]) + (
            f" So were {len(link.faults) - 6} more." if len(link.faults) > 6 else ""
        )

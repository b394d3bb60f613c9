"""A tab's messages and their replies. An export is written between them, a slice at a time."""

import time
from collections.abc import Generator
from typing import Any

from dashboard.visitor.picture import explained
from dashboard.visitor.visit import Visit
from priors.errors import InputError

from .recording import Scene
from .standalone import Standalone, write
from .wire import Wire

SLICE = 0.1  # seconds


class Conversation:
    def __init__(self) -> None:
        self.visit = Visit()
        self.wire = Wire()
        self._export: Generator[float, None, Standalone] | None = None

    def answer(self, message: dict[str, Any]) -> dict[str, Any]:
        self.visit.handle(message)
        if "export" not in message:
            return self.wire.encode(self.visit)
        try:
            with explained("an export"):
                return self.wire.encode(self.visit, exported=self._exported(message["export"]))
        except InputError as error:
            self._export = None
            return self.wire.encode(self.visit, exported={"fault": str(error)})

    def _exported(self, request: object) -> dict[str, Any]:
        """The share that is done, or the file."""
        picture = self.visit.picture
        match request:
            case {"sliders": list(sliders), "embed": str(embed), "told": bool(told)}:
                if picture.is_private and not told:
                    raise InputError("This picture holds your own data, and so would the file")
                settings = {"present": self.visit.pages.settings.get("present", "no")} | (
                    {"embed": embed} if embed else {}
                )
                self._export = write([Scene(picture, list(map(str, sliders)))], settings)
            case "stop":
                self._export = None
        if not self._export:
            return {}
        deadline = time.perf_counter() + SLICE
        try:
            while True:
                share = next(self._export)
                if time.perf_counter() > deadline:
                    return {"share": share}
        except StopIteration as end:
            self._export = None
            return {"name": f"{picture.page.name}.html", "text": end.value.html, "note": end.value.note}

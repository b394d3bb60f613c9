"""One visitor's state on one page. A change that cannot be drawn leaves the last good picture."""

import logging
import traceback
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from .axes import Axes, Span
from .cards import Page
from .form import FieldError, Form, Restart
from .links import Link


class PageState:
    def __init__(self, page: Page, link: Link | None = None) -> None:
        self.page = page
        self.memory: dict[str, Any] = {}
        self.errors: dict[str, str] = {}
        self._open(link or Link())

    def change(
        self, changes: Mapping[str, str], pressed: str = "", locked: bool = False, uploaded: bytes | None = None
    ) -> None:
        """Apply moved controls or a pressed button, or else say beside the control why not."""
        kinds = {control["name"]: control["kind"] for control in self.form.controls}
        # Another law or another view starts with axes of its own.
        fresh = not locked and any(kinds.get(name) == "choice" for name in changes)
        try:
            self._run(self.form.texts | dict(changes), {} if fresh else self.axes, locked, changes, pressed, uploaded)
            self.errors = {}
        except ValueError as error:
            culprit = error.name if isinstance(error, FieldError) and error.name in kinds else ""
            self.errors = {culprit or pressed or next(iter(changes), ""): str(error)}

    def _run(
        self,
        texts: dict[str, str],
        held: Mapping[str, Span],
        locked: bool,
        changed: Iterable[str] = (),
        pressed: str = "",
        uploaded: bytes | None = None,
    ) -> None:
        form, axes = Form(texts, changed, pressed, dict(self.memory), uploaded), Axes(held, locked)
        try:
            with np.errstate(all="ignore"):  # charts refuse NaN, which is the check that matters
                self.frame = self.page.show(form, axes)
        except Restart as restart:
            previous, self.memory = self.memory, form.memory
            try:
                return self._run(restart.texts, held if locked or restart.keep_axes else {}, locked)
            except ValueError:
                self.memory = previous
                raise
        except ArithmeticError as error:
            raise ValueError("These values are too extreme to compute with") from error
        except ValueError:
            raise
        except Exception as error:
            # The error's own message stays out of the log, since it may quote a visitor's data.
            where = "".join(traceback.format_tb(error.__traceback__))
            logging.getLogger("priors").error("%s on the page %s\n%s", type(error).__name__, self.page.name, where)
            raise ValueError("A fault in Priors stopped this from being drawn; the server's log says where") from None
        self.form, self.axes, self.memory = form, axes.used, form.memory

    def _open(self, link: Link) -> None:
        """Apply as much of a link as can be drawn, and record the rest in its faults."""
        texts, locked = dict(link.texts), link.settings.get("lock") == "yes"
        while True:
            try:
                self._run(texts, link.axes, locked)
                break
            except ValueError as error:
                if isinstance(error, FieldError) and error.name in texts:
                    link.ignore(error.name, str(error))
                    del texts[error.name]
                else:
                    texts = self._open_one_by_one(texts, link)
                    break
        for name in texts.keys() - self.form.texts.keys():
            link.ignore(name, "this page, as it is set, has no such control")
        for name in link.axes.keys() - self.axes.keys():
            link.ignore(f"axis.{name}", "this page, as it is set, has no such axis")

    def _open_one_by_one(self, texts: dict[str, str], link: Link) -> dict[str, str]:
        """For values that are valid alone but clash. Returns those that were kept."""
        kept: dict[str, str] = {}
        self._run(kept, {}, False)
        for name, text in texts.items():
            try:
                self._run(kept | {name: text}, {}, False)
                kept[name] = text
            except ValueError as error:
                link.ignore(name, str(error))
        return kept

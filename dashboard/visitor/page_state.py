"""One visitor's state on one page. A change that cannot be drawn leaves the last good picture."""

import logging
import traceback
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from dashboard.kit.axes import Axes, Span
from dashboard.kit.cards import Frame, Page
from dashboard.kit.form import FieldError, Form, Restart
from dashboard.visitor.links import Link
from priors.errors import InputError


class Picture(NamedTuple):
    form: Form
    axes: dict[str, Span]
    frame: Frame


class PageState:
    def __init__(self, page: Page, link: Link | None = None, memory: dict[str, Any] | None = None) -> None:
        self.page = page
        self.errors: dict[str, str] = {}
        self.form, self.axes, self.frame = self._open(link or Link(), memory or {})

    @property
    def memory(self) -> dict[str, Any]:
        return self.form.memory

    @property
    def public_axes(self) -> dict[str, Span]:
        """Empty while they would tell of the visitor's own data."""
        return {} if self.form.secret_axes else self.axes

    def change(
        self, changes: Mapping[str, str], pressed: str = "", locked: bool = False, uploaded: bytes | None = None
    ) -> None:
        """Apply moved controls or a pressed button, or else say beside the control why not."""
        kinds = {control["name"]: control["kind"] for control in self.form.controls}
        # Another law or another view starts with axes of its own.
        fresh = not locked and any(kinds.get(name) == "choice" for name in changes)
        form = Form(self.form.texts | dict(changes), changes, pressed, dict(self.memory), uploaded)
        try:
            picture = self._draw(form, {} if fresh else self.axes, locked)
            if self.form.secret_axes and not picture.form.secret_axes:  # locked ranges would tell of the data
                picture = self._draw(Form(picture.form.texts, memory=picture.form.memory), {}, locked)
            self.form, self.axes, self.frame = picture
            self.errors = {}
        except ValueError as error:
            culprit = error.name if isinstance(error, FieldError) and error.name in kinds else ""
            self.errors = {culprit or pressed or next(iter(changes), ""): str(error)}

    def _draw(self, form: Form, held: Mapping[str, Span], locked: bool) -> Picture:
        """Any failure becomes a ValueError that can be shown."""
        axes = Axes(held, locked)
        try:
            with np.errstate(all="ignore"):  # charts refuse NaN, which is the check that matters
                frame = self.page.show(form, axes)
        except Restart as restart:
            return self._draw(
                Form(restart.texts, memory=form.memory), held if locked or restart.keep_axes else {}, locked
            )
        except (ArithmeticError, np.linalg.LinAlgError):
            raise InputError("These values are too extreme to compute with") from None
        except ValueError:
            raise
        except Exception as error:
            # The error's own message stays out of the log, since it may quote a visitor's data.
            where = "".join(traceback.format_tb(error.__traceback__))
            logging.getLogger("priors").error("%s on the page %s\n%s", type(error).__name__, self.page.name, where)
            raise InputError("A fault in Priors stopped this from being drawn; the server's log says where") from None
        return Picture(form, axes.used, frame)

    def _open(self, link: Link, memory: dict[str, Any]) -> Picture:
        """Apply as much of a link as can be drawn, and record the rest in its faults."""
        texts, held, locked = dict(link.texts), link.axes, link.settings.get("lock") == "yes"

        def attempt(texts: dict[str, str], held: Mapping[str, Span]) -> tuple[Form, Picture | ValueError]:
            form = Form(texts, memory=dict(memory))
            try:
                return form, self._draw(form, held, locked)
            except ValueError as error:
                return form, error

        form, outcome = attempt(texts, held)
        while isinstance(outcome, ValueError):
            suspects = [name for name in reversed(form.texts) if name in texts]
            if isinstance(outcome, FieldError) and outcome.name in texts:
                link.ignore(outcome.name, str(outcome))
                del texts[outcome.name]
            elif held and not isinstance(attempt(texts, {})[1], ValueError):
                link.ignore("axis", "nothing can be drawn on the ranges given")
                held = {}
            elif suspects:
                # Values that clash: drop the last one without which the page can be drawn.
                trials = ((name, attempt({k: v for k, v in texts.items() if k != name}, {})[1]) for name in suspects)
                culprit = next((name for name, trial in trials if isinstance(trial, Picture)), suspects[0])
                link.ignore(culprit, str(outcome))
                del texts[culprit]
            else:
                raise outcome
            form, outcome = attempt(texts, held)
        for name in [name for name in texts if name not in outcome.form.texts]:
            link.ignore(name, "this page, as it is set, has no such control")
        for name in [name for name in held if name not in outcome.axes]:
            link.ignore(f"axis.{name}", "this page, as it is set, has no such axis")
        return outcome

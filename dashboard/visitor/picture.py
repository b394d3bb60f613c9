"""From a state to its picture. The same state always gives the same one."""

import logging
import traceback
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dashboard.controls.beliefs import BELIEF_HEADING
from dashboard.kit.axes import Axes, Span
from dashboard.kit.cards import Frame, Page
from dashboard.kit.form import Form
from dashboard.kit.messages import in_page_words
from dashboard.kit.state import State
from priors.errors import InputError

FAULT = "A fault in Priors stopped this from being done; the server's log says where"


class Picture(NamedTuple):
    page: Page
    state: State
    #: What the page declared, the ranges that it used, and what it drew.
    form: Form
    axes: dict[str, Span]
    frame: Frame

    @property
    def values(self) -> dict[str, str]:
        """What each control holds."""
        return {name: self.state.pending.get(name, text) for name, text in self.form.texts.items()}

    @property
    def is_private(self) -> bool:
        """Whether it shows anything that the visitor brought, and that a link would leave out."""
        pasted = any(self.form.texts[name] for name in self.form.private_names)
        return self.form.private_axes or pasted or self.state.data.sheet is not None

    @property
    def sliders(self) -> list[str]:
        return [name for name, control in self.form.controls.items() if control.get("stops")]

    @property
    def public_axes(self) -> dict[str, Span]:
        """Empty while they would tell of the visitor's own data."""
        return {} if self.form.private_axes else self.axes

    def settings_in_words(self) -> dict[str, str]:
        """By control, such as "Law: Gamma". It leaves out a belief, and what is blank, unticked or not yet chosen."""
        said = {}
        section = ""
        for name, control in self.form.controls.items():
            if control["kind"] == "section":
                section = control["label"]
            if section == BELIEF_HEADING or control.get("disabled"):
                continue
            text = self.form.texts.get(name, "")
            if control["kind"] == "toggle" and text == "yes" and not control["in_table"]:
                said[name] = control["label"]
            elif control["kind"] in ("number", "text", "choice") and text:
                options = {key: label for key, label, _ in control.get("options", ())}
                if not (value := options.get(text, text)).startswith("("):
                    said[name] = f"{control['label']}{'' if control['label'].endswith('?') else ':'} {value}"
        return said


def draw(page: Page, state: State, cache: Mapping[Hashable, object] | None = None) -> Picture:
    """Raises InputError if the state cannot be drawn. The picture's state has gained the defaults that were used."""
    form = Form(state, cache or {})
    axes = Axes(state.axes, state.locked)
    with explained(page.name):
        frame = page.show(form, axes)
    form.drop_old_cache()
    # A locked range waits for its axis to come back, as when a log scale is ticked off again.
    ranges = {**state.axes, **axes.used} if state.locked else axes.used
    settled = replace(state, texts={**state.texts, **form.texts}, axes=ranges, jobs=form.jobs)
    return Picture(page, settled, form, axes.used, frame)


@contextmanager
def explained(where: str) -> Iterator[None]:
    """Turn any failure into an InputError, whose message can be shown."""
    try:
        with np.errstate(all="ignore"):  # charts refuse NaN, which is the check that matters
            yield
    except InputError as error:
        error.args = (in_page_words(str(error)),)
        raise
    except (ArithmeticError, ValueError):
        raise InputError("These values are too extreme to compute with") from None
    except Exception as error:
        log_fault(error, where)
        raise InputError(FAULT) from error


def log_fault(error: Exception, where: str) -> None:
    """The error's own message stays out of the log, since it may quote a visitor's data."""
    stack = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("priors").error("%s in %s\n%s", type(error).__name__, where, stack)

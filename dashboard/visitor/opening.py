"""From a link to a picture."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from dashboard.kit.axes import Span
from dashboard.kit.cards import Page
from dashboard.kit.fields import FieldError
from dashboard.kit.state import State
from priors.errors import InputError

from .links import Link
from .picture import Picture, draw


def open_link(page: Page, link: Link, before: Picture | None = None, leftovers: Collection[str] = ()) -> Picture:
    """Apply as much of a link as can be drawn, and record the rest in its faults.

    The visitor's own data, and any work that still serves, carry over from the picture `before`.
    `leftovers` name values from an earlier setting, which go unremarked if their controls no longer take them.
    """
    base = State(data=before.state.data, jobs=before.state.jobs) if before else State()
    base = replace(base, locked=link.settings.get("lock") == "yes")

    def attempt(texts: Mapping[str, str], axes: Mapping[str, Span]) -> Picture | InputError:
        try:
            return draw(page, replace(base, texts=texts, edited=tuple(texts), axes=axes), before and before.form.cache)
        except InputError as error:
            return error

    texts = dict(link.texts)
    axes = link.axes
    while isinstance(outcome := attempt(texts, axes), InputError):
        if isinstance(outcome, FieldError) and outcome.name in texts and outcome.name in leftovers:
            del texts[outcome.name]
            continue
        if isinstance(outcome, FieldError) and outcome.name in texts:
            culprit = outcome.name
        elif axes and isinstance(attempt(texts, {}), Picture):
            link.ignore("axis", "nothing can be drawn on the ranges given")
            axes = {}
            continue
        elif texts:
            # Values that clash: drop the last one without which the page can be drawn.
            trials = ((name, attempt({k: v for k, v in texts.items() if k != name}, {})) for name in reversed(texts))
            culprit = next((name for name, trial in trials if isinstance(trial, Picture)), list(texts)[-1])
        else:
            raise outcome
        link.ignore(culprit, str(outcome))
        del texts[culprit]

    for name in (name for name in texts if name not in outcome.form.texts and name not in leftovers):
        link.ignore(name, "this page, as it is set, has no such control")
    scaleless = {name.removeprefix("log-") for name in outcome.axes}  # a page may choose a log scale itself
    for name in (name for name in axes if name.removeprefix("log-") not in scaleless):
        link.ignore(f"axis.{name}", "this page, as it is set, has no such axis")
    edited = tuple(name for name in texts if name in outcome.form.texts)
    return outcome._replace(state=replace(outcome.state, texts=outcome.form.texts, edited=edited, axes=outcome.axes))


def link_of(picture: Picture) -> Link:
    """Without what would tell of the visitor's own data."""
    form = picture.form
    texts = {name: text for name, text in form.texts.items() if name not in form.private_names}
    return Link(picture.page.name, texts, picture.public_axes)

"""What a step's values and buttons do to a page."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from dashboard.kit.cards import Page
from dashboard.kit.fields import one_of
from priors.errors import InputError

from .events import Press, Set, update
from .links import Link
from .opening import open_link
from .picture import Picture


class Staged(NamedTuple):
    picture: Picture
    #: Enough of its values for a link to give it again.
    texts: dict[str, str]


def as_texts(values: Mapping[str, Any]) -> dict[str, str]:
    return {name: ("yes" if each else "no") if isinstance(each, bool) else str(each) for name, each in values.items()}


def linked(page: Page, old: Mapping[str, str], texts: Mapping[str, str]) -> Staged:
    """As a link with these values over the old ones, of which it keeps those that are still used."""
    link = Link(texts={**old, **texts})
    picture = open_link(page, link, leftovers=old.keys() - texts.keys())
    if link.faults:
        raise InputError(link.faults[0].replace(" was ignored", ""))
    return Staged(picture, {name: text for name, text in link.texts.items() if name in picture.state.edited})


def changed(staged: Staged, texts: Mapping[str, str]) -> Staged:
    """As a visitor sets them: one at a time, each with what follows from it."""
    if not texts:
        return staged
    picture = staged.picture
    left = dict(texts)
    while name := _next_to_set(picture, left):
        if picture.form.texts.get(name) != left.pop(name):
            picture = update(picture, Set({name: texts[name]}))
    # This names any fault, and takes the values that bring on their own controls, such as a pin.
    after = linked(picture.page, _enough_of(picture, staged.texts), texts)
    by_hand = dict.fromkeys((*picture.state.edited, *texts))
    state = replace(after.picture.state, edited=tuple(name for name in by_hand if name in after.texts))
    return after._replace(picture=after.picture._replace(state=state))


def pressed(staged: Staged, button: str) -> Staged:
    picture = update(staged.picture, Press(one_of(button, "each", staged.picture.form.buttons)))
    for message in picture.state.errors.values():
        raise InputError(message)
    return Staged(picture, _enough_of(picture, staged.texts))


def _next_to_set(picture: Picture, names: Collection[str]) -> str | None:
    """Menus come first, since a choice may put other controls back to their defaults."""
    form = picture.form
    offered = (name for name in names if name in form.texts or name in form.reactions)
    return min(offered, key=lambda name: "options" not in form.controls.get(name, ()), default=None)


def _enough_of(picture: Picture, earlier: Collection[str]) -> dict[str, str]:
    """The values that were set, and before them those that a link without them would not give."""
    values = picture.form.texts
    texts = {name: values[name] for name in (*earlier, *picture.state.edited) if name in values}
    while True:
        given = open_link(picture.page, Link(texts=texts), picture).form.texts
        missing = {name: text for name, text in values.items() if name not in texts and given.get(name) != text}
        if not missing:
            return texts
        texts = missing | texts

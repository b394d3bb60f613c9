"""What a browser tab keeps of each page, so that a reload or a new connection carries on from it.

It lasts no longer than the tab, and comes back as untrusted as a link does.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from dashboard.kit.cards import Page

from .events import Set, update
from .links import Link, read_link, write_link
from .opening import link_of, open_link
from .picture import Picture, draw


def keepsake(picture: Picture) -> dict[str, Any]:
    """The browser holds `private` in memory only, as it does the table that those values go with."""
    form, state = picture.form, picture.state
    private = {name: text for name, text in picture.values.items() if name in form.private_names - form.lasting_names}
    unlinked = (state.pending.keys() - private.keys()) | form.lasting_names
    pending = {name: text for name, text in picture.values.items() if name in unlinked}
    return {"link": write_link(link_of(picture)), "pending": pending, "private": private, "edited": list(state.edited)}


def restore(page: Page, kept: object, link: Link, before: Picture | None) -> Picture:
    """`link` gives the settings, and takes the faults. `before` has the visitor's table, if it was sent again."""
    match kept:
        case {"link": str(query), "pending": dict(pending), "edited": list(edited), **rest}:
            saved = read_link(query)
            picture = open_link(page, replace(link, texts=saved.texts, axes=saved.axes), before)
        case _:
            picture = open_link(page, link, before)
            # A copied link names every control, though its sender set only a few.
            return _with_edited(picture, [name for name in picture.state.edited if name not in picture.form.at_default])
    for texts in (rest.get("private"), pending):
        left = dict(texts) if isinstance(texts, dict) else {}
        while known := [name for name in left if name in picture.form.texts]:  # one value may bring on more controls
            picture = update(picture, Set({name: str(left.pop(name)) for name in known}))
    return _with_edited(picture, map(str, edited))


def _with_edited(picture: Picture, names: Iterable[str]) -> Picture:
    """Drawn again, since what a change will keep is declared with the picture."""
    order = tuple(dict.fromkeys(name for name in names if name in picture.form.texts))
    if order == picture.state.edited:
        return picture
    return draw(picture.page, replace(picture.state, edited=order), picture.form.cache)

"""A page at given values, and its charts."""

import keyword
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from dashboard.controls.prior import law_texts
from dashboard.kit.cards import Chart
from dashboard.kit.words import to_text
from dashboard.pages import PAGES
from dashboard.render.layouts import layout, overlays
from dashboard.visitor.events import NO_CONTROL, Event, Press, Set, Upload, update
from dashboard.visitor.jobs import finished
from dashboard.visitor.lessons import lesson_named
from dashboard.visitor.links import Link, query_of, read_link
from dashboard.visitor.open_pages import LANDING
from dashboard.visitor.opening import open_link
from dashboard.visitor.picture import Picture
from priors.errors import InputError
from priors.scalar import Scalar
from priors.tables.reader import check_size


def plots(page: str, data: Any = None, **controls: Any) -> Any:
    """A `holoviews.Layout` of the page's charts, with their data.

    `page` is a page's name, or a link. `data` is the key of a built-in data set, or a table of your own: a path,
    bytes, a data frame or columns by name. `controls` are named as in links, with _ for a hyphen, and `from_`.
    A menu of laws also takes a law, as in `law=Beta(2, 3)`.
    """
    return layout(overlays(charts_of(picture_of(page, data, controls))).values())


def charts_of(picture: Picture) -> dict[str, Chart]:
    return {name: card for name, card in picture.frame.every_card.items() if isinstance(card, Chart)}


def picture_of(page: str, data: Any, controls: dict[str, Any]) -> Picture:
    """With its jobs done. What a link would only give notice of is raised here."""
    link = _link(page)
    #: For each keyword, its values under every name that it may stand for.
    readings = [[_texts(name, value) for name in _control_names(key)] for key, value in controls.items()]
    for usual, *_ in readings:
        link.texts |= usual
    before = None
    if isinstance(data, str) and not Path(data).suffix:
        link.texts["data"] = data
    elif data is not None:
        columns = {name: link.texts.pop(name) for name in list(link.texts) if name.startswith("column-")}
        before = _with_table(open_link(PAGES[link.page], Link()), _table_bytes(data), columns)
        link.texts["data"] = "own"
    if doubtful := [each for each in readings if len(each) > 1 and each[0].keys() <= link.texts.keys()]:
        link.texts = _settled(link, doubtful, before)
    picture = finished(open_link(PAGES[link.page], link, before))
    if link.faults:
        raise InputError(" ".join(fault.replace(" was ignored", "") for fault in link.faults))
    if NO_CONTROL in picture.state.errors:
        raise InputError(picture.state.errors[NO_CONTROL])
    return picture


def _control_names(identifier: str) -> list[str]:
    """An underscore is as a rule a hyphen, but not in slab_scale, b-slab_scale or b_age-sigma."""
    name = identifier.rstrip("_")
    return list(dict.fromkeys([name.replace("_", "-"), name.replace("_", "-", 1), "-".join(name.rsplit("_", 1)), name]))


def _texts(name: str, value: Any) -> dict[str, str]:
    if isinstance(value, Scalar) and name.endswith("law"):
        return law_texts(value, name.removesuffix("law"))
    return {name: as_control_text(value)}


def _settled(link: Link, doubtful: list[list[dict[str, str]]], before: Picture | None) -> dict[str, str]:
    """The link's values, each under the name that the page takes up when it is offered them all."""
    offered = {name: text for readings in doubtful for each in readings for name, text in each.items()}
    known = open_link(PAGES[link.page], replace(link, texts=offered | link.texts, faults=[]), before).form.texts
    texts = dict(link.texts)
    for readings in doubtful:
        usual = readings[0]
        meant = next((each for each in readings if each.keys() <= known.keys()), usual)
        if meant is not usual:
            texts = {name: text for name, text in texts.items() if name not in usual} | meant
    return texts


def identifier_of(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) else name.replace("-", "_")


def as_control_text(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    if pd.api.types.is_bool(value):
        return "yes" if value else "no"
    if pd.api.types.is_list_like(value):
        return " ".join(map(to_text, value))
    return to_text(value) if pd.api.types.is_number(value) else repr(value)


def _link(page: str) -> Link:
    link = read_link(query_of(page))
    if link.page and link.page not in PAGES:
        raise InputError(f"The page must be one of {', '.join(PAGES)}; got “{link.page[:40]}”")
    link.page = link.page or LANDING
    if link.place is None or link.texts:
        return link
    steps = lesson_named(link.lesson or link.page).steps
    step = steps[min(link.place, len(steps) - 1)]
    return replace(link, page=step.page, texts=dict(step.texts))


def _table_bytes(data: Any) -> bytes:
    if isinstance(data, str | PathLike):
        check_size(Path(data).stat().st_size)
        return Path(data).read_bytes()
    return data if isinstance(data, bytes) else pd.DataFrame(data).to_csv(index=False, sep="\t").encode()


def _with_table(picture: Picture, table: bytes, columns: dict[str, str]) -> Picture:
    """As a visitor would load it. A column is chosen by its heading."""

    def after(event: Event) -> Picture:
        changed = update(picture, event)
        for message in changed.state.errors.values():
            raise InputError(message)
        return changed

    if "table" not in picture.form.uploads:
        raise InputError(f"The page {picture.page.name} takes no table")
    picture = after(Upload("table", table))
    for name, text in columns.items():
        if name not in picture.form.texts:
            beside = (each for each, control in picture.form.controls.items() if not control["in_table"])
            known = (
                identifier_of(each) for each in beside if each.startswith("column-") and each in picture.form.texts
            )
            raise InputError(f"This table has no choice {identifier_of(name)}; it has {', '.join(known)}")
        keys = {label: key for key, label, _ in picture.form.controls[name].get("options", ())}
        picture = after(Set({name: keys.get(text, text)}))
    return after(Press("use"))

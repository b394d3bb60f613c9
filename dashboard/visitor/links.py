"""The address bar's query, read and written in one place. docs/links.md gives the format."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import parse_qsl, urlencode, urlsplit

from dashboard.kit.axes import Span
from dashboard.kit.words import from_text, to_text

LONGEST_LINK, MOST_FIELDS = 8000, 200
#: Settings of the whole app, with the values that each may take.
SETTINGS = {"theme": ("light", "dark"), "present": ("yes", "no"), "lock": ("yes", "no")}


@dataclass
class Link:
    page: str = ""
    texts: dict[str, str] = field(default_factory=dict)
    axes: dict[str, Span] = field(default_factory=dict)
    settings: dict[str, str] = field(default_factory=dict)
    #: The name of a lesson, unless it is the page's own.
    lesson: str = ""
    #: In the lesson: two for each step before this one, and one more once the answer is shown.
    place: int | None = None
    faults: list[str] = field(default_factory=list)

    def ignore(self, name: str, reason: str) -> None:
        self.faults.append(f"“{name[:40]}” was ignored: {reason}.")


def read_link(query: str) -> Link:
    """Never fails: what cannot be used is listed in `faults`."""
    link = Link()
    if len(query) > LONGEST_LINK or query.count("&") >= MOST_FIELDS:
        link.faults.append(f"The link was ignored: it has over {LONGEST_LINK:,} characters or {MOST_FIELDS} fields.")
        return link
    for name, text in parse_qsl(query.removeprefix("?"), keep_blank_values=True):
        if name == "page":
            link.page = text
        elif name == "lesson" and (match := re.fullmatch(r"(?:(.+):)?([1-9][0-9]{0,2})(,answer)?", text)):
            link.lesson = match[1] or ""
            link.place = 2 * (int(match[2]) - 1) + bool(match[3])
        elif name == "lesson" and re.search("[a-zA-Z]", text) and not re.search("[:,]", text):
            link.lesson = text
            link.place = 0
        elif name == "lesson":
            link.ignore(name, "it must be the number of a step, such as 2, 2,answer or week3:2")
        elif name == "embed" or (name in SETTINGS and text in SETTINGS[name]):
            link.settings[name] = text
        elif name in SETTINGS:
            link.ignore(name, f"it must be {' or '.join(SETTINGS[name])}")
        elif not name.startswith("axis."):
            link.texts[name] = text
        elif span := _read_span(text):
            link.axes[name.removeprefix("axis.")] = span
        else:
            link.ignore(name, "it must be two finite numbers in rising order, such as 0,10")
    return link


def query_of(link: str) -> str:
    """Of a whole address, of its query alone, or of a page's name."""
    if "?" in link:
        return urlsplit(link).query
    return link if "=" in link else "" if "/" in link else f"page={link}"


def write_link(link: Link) -> str:
    spans = {f"axis.{name}": ",".join(map(to_text, span)) for name, span in link.axes.items()}
    lesson = {}
    if link.place is not None:
        before, revealed = divmod(link.place, 2)
        named = f"{link.lesson}:" if link.lesson not in ("", link.page) else ""
        lesson["lesson"] = f"{named}{before + 1}{',answer' if revealed else ''}"
    fields = {"page": link.page, **link.texts, **lesson, **link.settings, **spans}
    return "?" + "&".join(map(_write_field, fields.items()))


@lru_cache(4096)  # every move writes the link, and changes few of its fields
def _write_field(field: tuple[str, str]) -> str:
    return urlencode([field], safe=",():")


def _read_span(text: str) -> Span | None:
    try:
        low, high = map(from_text, text.split(","))
    except ValueError:
        return None
    return (low, high) if -1e300 <= low < high <= 1e300 else None

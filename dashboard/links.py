"""The address bar's query, read and written in one place. docs/links.md gives the format."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlencode

from .axes import Span
from .words import from_text, to_text

LONGEST_LINK, MOST_FIELDS = 8000, 200
#: Settings of the whole app, with the values that each may take.
SETTINGS = {"theme": ("light", "dark"), "present": ("yes", "no"), "lock": ("yes", "no")}


@dataclass
class Link:
    page: str = ""
    texts: dict[str, str] = field(default_factory=dict)
    axes: dict[str, Span] = field(default_factory=dict)
    settings: dict[str, str] = field(default_factory=dict)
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
        elif name in SETTINGS and text in SETTINGS[name]:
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


def write_link(page: str, texts: Mapping[str, str], axes: Mapping[str, Span], settings: Mapping[str, str]) -> str:
    spans = {f"axis.{name}": ",".join(map(to_text, span)) for name, span in axes.items()}
    return "?" + urlencode({"page": page, **texts, **settings, **spans}, safe=",:;()")


def _read_span(text: str) -> Span | None:
    try:
        low, high = map(from_text, text.split(","))
    except ValueError:
        return None
    return (low, high) if -1e300 <= low < high <= 1e300 else None

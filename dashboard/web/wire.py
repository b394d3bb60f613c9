"""Turn a visit into the message that updates its browser, sending only what has changed.

All arrays travel in a single buffer.
"""

import json
from typing import Any

from dashboard.kit.cards import Chart, Report
from dashboard.render.markup import report_html
from dashboard.visitor.downloads import Download
from dashboard.visitor.events import NO_CONTROL
from dashboard.visitor.jobs import progress
from dashboard.visitor.visit import Visit
from priors.tables.reader import MOST_BYTES

from .view import described, drawing, lesson_view, view_of


class Wire:
    def __init__(self) -> None:
        self.sent: dict[str, Any] = {}

    def encode(self, visit: Visit, **more: object) -> dict[str, Any]:
        picture = visit.picture
        teaching = visit.teaching
        titles = list(teaching.titles.items())
        view: dict[str, Any] = view_of(picture) | {
            "lesson": teaching.lesson and lesson_view(teaching.lesson, teaching.place, picture) | {"titles": titles},
            "notice": picture.state.errors.get(NO_CONTROL, visit.notice),
            "link": visit.link,
            "kept": visit.keepsakes,
            "settings": dict(visit.pages.settings),
            "job": progress(picture),
            "playing": picture.state.playing,
            "private": picture.is_private,
            "limit": MOST_BYTES,
        }
        changed = {key: value for key, value in view.items() if key not in self.sent or self.sent[key] != value}
        arrays = {key: changed.pop(key) for key in list(changed) if isinstance(changed[key], bytes)}
        head = {
            "changed": changed,
            "arrays": {key: len(data) // 8 for key, data in arrays.items()},
            "file": visit.download and _file(visit.download),
            "removed": list(self.sent.keys() - view.keys()),
        }
        self.sent = view
        return {"head": json.dumps(head | more, default=described), "numbers": b"".join(arrays.values())}


def _file(download: Download) -> dict[str, Any]:
    name, content, caption = download
    match content:
        case Chart():
            kind = name.rpartition(".")[2]
            return {"name": name, "format": kind, "chart": drawing(content, kind, caption)}
        case Report():
            return {"name": name, "html": report_html(content), "charts": [drawing(c, "svg") for c in content.charts]}
    return {"name": name, "text": content}

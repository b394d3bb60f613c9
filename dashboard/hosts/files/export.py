"""One picture as one file."""

from collections.abc import Generator, Sequence
from pathlib import Path

from dashboard.visitor.links import query_of
from dashboard.visitor.visit import Visit
from dashboard.web.recording import MOST_SLIDERS, Scene
from dashboard.web.standalone import Standalone, write
from priors.errors import InputError


def export(link: str, path: Path, sliders: Sequence[str], megabytes: float) -> str:
    """With no `sliders`, those that the link's `embed` names move, or else the first. Returns what it did."""
    visit = Visit()
    visit.handle({"open": query_of(link)})
    if visit.notice:
        raise InputError(visit.notice.replace(" was ignored", ""))
    picture = visit.picture
    embedded = [name for name in visit.pages.settings.get("embed", "").split(",") if name in picture.sliders]
    scene = Scene(picture, sliders or embedded[:MOST_SLIDERS] or picture.sliders[:1])
    return save(path, write([scene], visit.pages.settings, megabytes))


def save(path: Path, writing: Generator[float, None, Standalone]) -> str:
    if not path.parent.is_dir():
        raise InputError(f"there is no folder {path.parent}")
    try:
        while True:
            next(writing)
    except StopIteration as end:
        size = path.write_bytes(end.value.html.encode())
        return f"Wrote {path}, {size / 1e6:.1f} MB. {end.value.note}"

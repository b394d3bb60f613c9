"""One HTML file that holds its scripts and all its frames."""

import base64
import gzip
import json
import statistics
import time
from collections.abc import Generator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import quote

from bokeh.core.templates import get_env
from bokeh.util.paths import static_path

from dashboard.kit.stops import Stops
from dashboard.kit.words import number, to_text
from priors.errors import InputError

from .packing import Store
from .recording import STOPS_NOTE, Scene
from .shell import SCRIPTS, SHELL, TEMPLATES
from .view import described

MEGABYTES = 8.0
SECONDS = 9.0  # of CPU for the frames of one file, which leaves time to compress them
LEAST_SECONDS = 1.0  # for each step of a long lesson
#: To learn what a frame costs. It takes many where, as on elicit, a few frames cost far more than the rest.
PILOT_SHARE, PILOT_FRAMES, PILOT_SECONDS = 0.1, 300, 1.0


class Standalone(NamedTuple):
    html: str
    #: Which sliders move, and at how many of their stops.
    note: str


def write(
    scenes: Sequence[Scene], settings: Mapping[str, str], megabytes: float = MEGABYTES, **more: object
) -> Generator[float, None, Standalone]:
    """Yields the share that is done, every few milliseconds. `more` goes to the player."""
    store = Store()
    for place, scene in enumerate(scenes):
        cost = yield from _cost_of_a_frame(scene, place / len(scenes))
        scene.stops = scene.thinned(max(SECONDS / len(scenes), LEAST_SECONDS) / cost)
        for done, _ in enumerate(scene.record(scene.stops, store)):
            yield (place + done / scene.size) / len(scenes)

    bare = len(_page("").encode())
    while len(html := _page(_recording(scenes, store, {"settings": settings, **more}))) > 1e6 * megabytes - 1000:
        share = 0.95 * (1e6 * megabytes - bare) / (len(html) - bare)
        before = sum(scene.size for scene in scenes)
        for scene in scenes:
            scene.stops = scene.thinned(share * scene.size)
        if sum(scene.size for scene in scenes) == before:
            raise InputError(f"Even with the fewest stops this takes {len(html) / 1e6 + 0.05:.1f} MB")
        yield 1.0
    return Standalone(html, _note(scenes[0]))


def _cost_of_a_frame(scene: Scene, share: float) -> Generator[float, None, float]:
    """In seconds of CPU. Each frame is timed alone, since the next may be worked out in another thread."""
    costs = []
    started = time.thread_time()
    for _ in scene.record(scene.thinned(min(PILOT_SHARE * scene.size, PILOT_FRAMES)), Store()):
        costs.append(time.thread_time() - started)
        if sum(costs[1:]) > PILOT_SECONDS:
            break
        yield share
        started = time.thread_time()
    # The first also renders the figures, and does any job that the frames share.
    return max(statistics.mean(costs[1:] or costs), 1e-4)


def _note(scene: Scene) -> str:
    counts = [
        f"“{_label(scene, name).partition(', ')[0]}” at {_count(kept, every, name in scene.held)}"
        for name, kept, every in zip(scene.sliders, scene.stops, scene.all_stops, strict=True)
    ]
    return f"This file holds {', and '.join(counts)}." if counts else "Nothing moves in this file."


def _count(kept: Stops, every: Stops, held: bool) -> str:
    if held:
        return f"{len(kept)} stops of the range that it starts with, {number(kept[0], 12)} to {number(kept[-1], 12)}"
    return f"all {len(kept)} stops" if len(kept) == len(every) else f"{len(kept)} of its {len(every)} stops"


def _label(scene: Scene, name: str) -> str:
    return str(scene.picture.form.controls[name]["label"])


def _controls(scene: Scene) -> dict[str, Any]:
    """The sliders that move, and the note on them. These lie over each frame's view."""
    form = scene.picture.form
    controls = {
        name: form.controls[name] | {"stops": " ".join(map(to_text, stops))}
        for name, stops in zip(scene.sliders, scene.stops, strict=True)
    }
    controls[STOPS_NOTE] = {"kind": "note", "name": STOPS_NOTE, "label": _note(scene)}
    return {f"control/{name}": control for name, control in controls.items()}


def _recording(scenes: Sequence[Scene], store: Store, more: Mapping[str, object]) -> str:
    listed = []
    used: set[int] = set()
    for scene in scenes:
        frames = [scene.frames[setting] for setting in scene.settings]
        keys = sorted({key for frame in frames for key in frame})
        places = [[frame.get(key, -1) for frame in frames] for key in keys]
        used.update(*places)
        listed.append(
            {
                "sliders": scene.sliders,
                "start": [stops.index(value) for stops, value in zip(scene.stops, scene.start, strict=True)],
                "controls": _controls(scene),
                "places": dict(zip(keys, places, strict=True)),
            }
        )
    entries, planes = store.pack(used - {-1})
    index = json.dumps({"scenes": listed, "entries": entries, **more}, default=described, separators=(",", ":"))
    return _packed("index", index.encode()) + _packed("numbers", planes)


def _packed(name: str, content: bytes) -> str:
    text = base64.b64encode(gzip.compress(content, 6, mtime=0)).decode()
    return f'<script type="text/plain" id="packed-{name}">{text}</script>'


def _page(recording: str) -> str:
    return _shell().replace("<!-- recording -->", recording)


@cache
def _shell() -> str:
    """The player stands where the line to a server would."""
    sources = SCRIPTS | {"line.js": SCRIPTS["player.js"], "player.js": ""}
    scripts = {name: f"data:text/javascript;charset=utf-8,{quote(source)}" for name, source in sources.items()}
    libraries = (
        _packed(name, (static_path() / f"js/{name}.min.js").read_bytes()) for name in ("bokeh", "bokeh-mathjax")
    )
    template = get_env().from_string((TEMPLATES / "index.html").read_text("utf-8"))
    return template.render(SHELL, scripts=scripts, standalone="".join(libraries) + "<!-- recording -->")

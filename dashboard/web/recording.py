"""A picture at every setting of a few of its sliders, for a file that has no server to ask."""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from dashboard.kit.stops import Stops
from dashboard.kit.words import from_text, to_text
from dashboard.visitor.events import Set, set_all, update
from dashboard.visitor.jobs import finished
from dashboard.visitor.picture import Picture
from priors.errors import InputError

from .packing import Store
from .view import view_of

MOST_SLIDERS = 3
FEWEST_STOPS = 3
STOPS_NOTE = "#thinned"
Setting = tuple[float, ...]


@dataclass
class Scene:
    picture: Picture
    sliders: Sequence[str]
    #: More of the view, such as a lesson's words.
    more: Callable[[Picture], Mapping[str, Any]] = lambda _: {}
    #: For each slider, those that are recorded.
    stops: list[Stops] = field(init=False)
    #: By setting, the place in the store of each entry of the view.
    frames: dict[Setting, dict[str, int]] = field(default_factory=dict)
    #: The sliders whose stops, on a served page, would change as these move. Here they stay as at the start.
    held: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        # A value that waits in its box is no part of the picture.
        self.picture = self.picture._replace(state=replace(self.picture.state, pending={}, errors={}))
        known = self.picture.sliders
        if len(self.sliders) > MOST_SLIDERS:
            raise InputError(f"At most {MOST_SLIDERS} sliders can move in one file; got {len(self.sliders)}")
        for name in (name for name in self.sliders if name not in known):
            raise InputError(
                f"“{name[:40]}” is no slider of this page, as it is set. It has {', '.join(known) or 'none'}"
            )
        self.sliders = list(dict.fromkeys(self.sliders))
        self.start = tuple(from_text(self.picture.form.texts[name]) for name in self.sliders)
        declared = (self.picture.form.controls[name]["stops"] for name in self.sliders)
        self.all_stops = [tuple(sorted({*stops, value})) for stops, value in zip(declared, self.start, strict=True)]
        self.stops = self.all_stops

    @property
    def size(self) -> int:
        return math.prod(map(len, self.stops))

    @property
    def settings(self) -> Iterator[Setting]:
        return itertools.product(*self.stops)

    def thinned(self, frames: float) -> list[Stops]:
        """Stops for at most so many frames, taken from the longest slider first."""
        counts = [len(stops) for stops in self.stops]
        while math.prod(counts) > frames and max(counts, default=0) > FEWEST_STOPS:
            counts[counts.index(max(counts))] -= 1
        return list(map(_roundest, self.stops, counts, self.start))

    def record(self, stops: Sequence[Stops], store: Store) -> Iterator[None]:
        """Yields after each frame."""
        first = self.picture.form.controls
        for setting, picture in self._walk(finished(self.picture), (), stops):
            now = picture.form.controls
            self.held |= {name for name in self.sliders if now.get(name, {}).get("stops") != first[name]["stops"]}
            self.frames[setting] = {key: store.place(value) for key, value in self._frame(picture).items()}
            yield

    def _frame(self, picture: Picture) -> dict[str, Any]:
        """Only a message if the sliders clash, since the picture is then of wherever the walk last was."""
        try:
            return self._view(finished(set_all(picture, picture.state.pending)) if picture.state.pending else picture)
        except InputError as error:
            return {"refusal": str(error)}

    def _view(self, picture: Picture) -> dict[str, Any]:
        """The controls that cannot move are words, which may follow those that can."""
        fixed = {
            name: {"kind": "note", "label": words, "in_table": picture.form.controls[name]["in_table"]}
            for name, words in picture.settings_in_words().items()
            if name not in self.sliders
        }
        if fixed:
            fixed = {"#fixed": {"kind": "section", "label": "The other settings", "aside": True}, **fixed}
        view = {key: value for key, value in view_of(picture).items() if not key.startswith("control/")}
        view |= {f"control/{name}": control | {"name": name} for name, control in fixed.items()}
        return view | {"controls": [*self.sliders, STOPS_NOTE, *fixed], **self.more(picture)}

    def _walk(self, picture: Picture, taken: Setting, stops: Sequence[Stops]) -> Iterator[tuple[Setting, Picture]]:
        """Outwards from the start, a stop at a time, so that the axes hold as they do under a visitor's hand."""
        depth = len(taken)
        if depth == len(stops):
            yield taken, picture
            return
        middle = stops[depth].index(self.start[depth])
        yield from self._walk(picture, (*taken, self.start[depth]), stops)
        for side in (stops[depth][:middle][::-1], stops[depth][middle + 1 :]):
            moved = picture
            for value in side:
                moved = finished(update(moved, Set({self.sliders[depth]: to_text(value)})))
                yield from self._walk(moved, (*taken, value), stops)


def _roundest(stops: Stops, count: int, start: float) -> Stops:
    """Evenly spread. Both ends and the start stay, and of the rest, 1, 2 and 5 before 1.3."""

    def oddness(value: float) -> tuple[bool, int, int]:
        digits = to_text(abs(value)).partition("e")[0].replace(".", "").strip("0")
        return value != start, len(digits), "152".find(digits) % 4

    if count >= len(stops):
        return stops
    runs = np.array_split(np.arange(1, len(stops) - 1), count - 2)
    return stops[0], *(min((stops[i] for i in run), key=oddness) for run in runs), stops[-1]

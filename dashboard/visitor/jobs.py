"""Take a page's long jobs on, a slice at a time. Only here is there a clock."""

import math
import time
from typing import NamedTuple

from dashboard.kit.state import Work
from priors.errors import InputError

from .events import NO_CONTROL, Beat, refused, update
from .picture import Picture, draw, explained

#: Seconds of work within an event, which has to answer at once, and within a tick.
AT_ONCE, SLICE = 0.008, 0.025
LONG_SLICE = 0.2  # where a large table may make each picture dear
#: Milliseconds between the beats of a page that plays, and before work that waits for the controls to rest.
BEAT, REST = 40, 250


class Progress(NamedTuple):
    #: Of the job in hand; None while a page plays with none.
    share: float | None
    #: Milliseconds until the next tick is due.
    pause: int


def progress(picture: Picture) -> Progress | None:
    """None when no tick is wanted."""
    if NO_CONTROL in picture.state.errors:
        return None
    if unfinished := _unfinished(picture):
        work = unfinished[0]
        return Progress(work.job.done / work.goal, REST if work.rests and not work.job.done else 0)
    return Progress(None, BEAT) if picture.state.playing else None


def started(picture: Picture) -> Picture:
    """After an event. Work that is quick is done before the reply."""
    return _worked(picture, [work for work in _unfinished(picture) if work.eager], AT_ONCE)


def ticked(picture: Picture) -> Picture:
    unfinished = _unfinished(picture)
    seconds = SLICE if picture.state.data.table is None else LONG_SLICE
    return _worked(picture, unfinished, seconds) if unfinished else started(update(picture, Beat()))


def finished(picture: Picture) -> Picture:
    return _worked(picture, _unfinished(picture), math.inf)


def _unfinished(picture: Picture) -> list[Work]:
    return [work for work in picture.state.jobs.values() if work.unfinished]


def _worked(picture: Picture, works: list[Work], seconds: float) -> Picture:
    if not works or NO_CONTROL in picture.state.errors:
        return picture
    deadline = time.perf_counter() + seconds
    try:
        with explained(picture.page.name):
            for work in works:
                while work.unfinished and time.perf_counter() < deadline:
                    work.job.step()
        return draw(picture.page, picture.state, picture.form.cache)
    except InputError as error:
        return refused(picture, NO_CONTROL, str(error))

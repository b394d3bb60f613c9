"""What a visitor can do to a page, and the state that follows. A refusal leaves the last good picture."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

from dashboard.kit.fields import LONGEST_AREA
from dashboard.kit.state import Change, State
from dashboard.kit.words import to_text
from priors.errors import InputError

from .picture import Picture, draw, explained

#: Where a message goes that belongs to no control.
NO_CONTROL = "#page"


@dataclass(frozen=True)
class Set:
    texts: Mapping[str, str]


@dataclass(frozen=True)
class Press:
    name: str


@dataclass(frozen=True)
class Upload:
    name: str
    #: Empty when the box has been emptied, and a refusal when the file could not be taken in.
    content: bytes | InputError


@dataclass(frozen=True)
class Lock:
    locked: bool


class Beat:
    """A page that is playing moves on."""


class Pause:
    """It stops playing."""


class Dismiss:
    """Its messages have been read."""


Event: TypeAlias = Set | Press | Upload | Lock | Beat | Pause | Dismiss


def update(picture: Picture, event: Event) -> Picture:
    form, state = picture.form, picture.state
    if not isinstance(event, Beat):  # only a pending value's message outlasts the visitor's next move
        picture = _with(picture, errors={name: text for name, text in state.errors.items() if name in state.pending})
    match event:
        case Set(texts):
            typed = _typed(picture, {name: text[: LONGEST_AREA + 1] for name, text in texts.items()})
            # One value that changed nothing has been tried in every way already.
            return typed if len(texts) == 1 and typed.frame is picture.frame else _retried(typed)
        case Press(name) if name in form.buttons:
            action, reads = form.buttons[name]
            if waiting := [form.controls[each]["label"] for each in reads if each in state.pending]:
                return refused(picture, name, f"First mend “{waiting[0]}”")
            return _acted(picture, name, action, chosen=True)
        case Upload(name, content) if name in form.uploads:
            return _uploaded(picture, name, content)
        case Beat() if state.playing and form.player:
            return _acted(picture, NO_CONTROL, form.player)
        case Pause() if state.playing:
            return _acted(picture, NO_CONTROL, partial(Change, playing=False))
        case Lock(locked):
            return _acted(_with(picture, locked=locked), NO_CONTROL, Change)
    return picture


def refused(picture: Picture, name: str, message: str) -> Picture:
    return _with(picture, errors={**picture.state.errors, name: message})


def _uploaded(picture: Picture, name: str, content: bytes | InputError) -> Picture:
    """The table that was waiting goes first, so that what can be used is never other than what was last given."""
    data = picture.state.data
    if data.sheet is not None:
        picture = _acted(picture, name, partial(Change, data=data._replace(sheet=None)))
    if isinstance(content, InputError):
        return refused(picture, name, str(content))
    return _acted(picture, name, partial(picture.form.uploads[name], content)) if content else picture


def _acted(picture: Picture, name: str, action: Callable[[], Change], chosen: bool = False) -> Picture:
    """Values that are `chosen` count as set by the visitor, but for those that the change also starts afresh."""
    try:
        with explained(picture.page.name):
            change = action()
        state = _without(_changed(picture.state, change), pending=set(change.values))
        if chosen:
            state = _marked(state, [each for each in change.values if each not in change.forget])
        return _retried(_redrawn(picture, state))
    except InputError as error:
        return refused(picture, name, str(error))


def _typed(picture: Picture, texts: Mapping[str, str]) -> Picture:
    """Apply them alone, or with pending values that they may have been waiting for. Failing that, they pend too."""
    waiting = {name: text for name, text in _waiting(picture).items() if name not in texts}
    companions = [{}, *({name: text} for name, text in waiting.items()), *([waiting] if len(waiting) > 1 else [])]
    messages = []
    for others in companions:
        try:
            return set_all(picture, {**others, **texts})
        except InputError as error:
            messages.append(str(error))
    shown = {name: text for name, text in texts.items() if name in picture.form.texts}
    errors = {**picture.state.errors, **dict.fromkeys(shown, messages[0])}
    return _with(picture, pending={**picture.state.pending, **shown}, errors=errors)


def _retried(picture: Picture) -> Picture:
    """With every pending value applied that now can be, and a fresh message for the rest."""
    for name in _waiting(picture):
        if name in _waiting(picture):
            picture = _typed(picture, {name: picture.state.pending[name]})
    return picture


def _waiting(picture: Picture) -> dict[str, str]:
    return {name: text for name, text in picture.state.pending.items() if name in picture.form.texts}


def set_all(picture: Picture, texts: Mapping[str, str]) -> Picture:
    """Raises InputError unless they can be drawn together."""
    state = picture.state
    with explained(picture.page.name):
        for name in (name for name in texts if name in picture.form.reactions):
            state = _changed(state, picture.form.reactions[name](texts[name]))
    state = replace(_without(_marked(state, texts), pending=set(texts)), texts={**state.texts, **texts})
    drawn = _redrawn(picture, state)
    # A name that is no control, before or after, is not worth keeping.
    strays = texts.keys() - picture.form.texts.keys() - drawn.form.texts.keys()
    return drawn._replace(state=_changed(drawn.state, Change(forget=strays))) if strays else drawn


def _changed(state: State, change: Change) -> State:
    forgotten = set(change.forget)
    texts = {name: text for name, text in state.texts.items() if name not in forgotten}
    texts |= {name: value if isinstance(value, str) else to_text(value) for name, value in change.values.items()}
    return replace(
        _without(state, pending=forgotten),
        texts=texts,
        edited=tuple(name for name in state.edited if name not in forgotten),
        axes={} if change.refit and not state.locked else state.axes,
        data=state.data if change.data is None else change.data,
        jobs={} if change.restart_jobs else state.jobs,
        playing=state.playing if change.playing is None else change.playing,
    )


def _marked(state: State, names: Collection[str]) -> State:
    """With these as the latest that the visitor has set."""
    return replace(state, edited=(*(name for name in state.edited if name not in names), *names))


def _without(state: State, pending: set[str]) -> State:
    """Without these pending values, and their messages."""
    return replace(
        state,
        pending={name: text for name, text in state.pending.items() if name not in pending},
        errors={name: text for name, text in state.errors.items() if name not in pending},
    )


def _redrawn(before: Picture, state: State) -> Picture:
    picture = draw(before.page, state, before.form.cache)
    if before.form.private_axes and not picture.form.private_axes:  # locked ranges would tell of the data
        return draw(before.page, replace(picture.state, axes={}), picture.form.cache)
    return picture


def _with(picture: Picture, **fields: object) -> Picture:
    """For a change of state that the drawing does not depend on."""
    return picture._replace(state=replace(picture.state, **fields))  # type: ignore[arg-type]

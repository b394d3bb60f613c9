"""What a page has declared while it is drawn: its controls and their values, its jobs, and what it keeps.

It only reads the state. What a control does when it is used is declared with it, as a `Change`.
"""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar, cast

from priors.errors import InputError

from .cards import Report, TextFile
from .fields import (
    LONGEST_TEXT,
    FieldError,
)
from .state import Change, Job, State, Work

T = TypeVar("T")
J = TypeVar("J", bound=Job)
#: From the values that a page has, those to set on it.
Arrival = Callable[[Mapping[str, str]], Mapping[str, str]]


class Button(NamedTuple):
    action: Callable[[], Change]
    #: The controls whose values it uses. It waits while one of those is pending.
    reads: Collection[str]


class Declarations:
    def __init__(self, state: State, cache: Mapping[Hashable, object]) -> None:
        self.state = state
        self._old_cache = cache
        self._section = ""
        self._in_table = False
        #: What the page has declared: its controls in order, and their values.
        self.controls: dict[str, dict[str, Any]] = {}
        self.texts: dict[str, str] = {}
        #: The names whose values are their defaults.
        self.at_default: set[str] = set()
        #: What follows from a control's new text, from a press, from a file, and from a beat of the clock.
        self.reactions: dict[str, Callable[[str], Change]] = {}
        self.buttons: dict[str, Button] = {}
        self.uploads: dict[str, Callable[[bytes], Change]] = {}
        self.reports: dict[str, Callable[[], Report | TextFile]] = {}
        self.links: dict[str, tuple[str, Arrival]] = {}
        self.player: Callable[[], Change] | None = None
        self.jobs: dict[str, Work] = {}
        self.cache: dict[Hashable, object] = {}
        #: What would tell of a visitor's own data, and so stays out of links.
        self.private_names: set[str] = set()
        self.private_axes = False
        #: Those of the private values that outlast a reload.
        self.lasting_names: set[str] = set()

    def job(
        self, name: str, key: Hashable, start: Callable[[], J], goal: int, eager: bool = False, rests: bool = True
    ) -> J:
        """The job for this key, as far as it has come. The visitor takes it on to `goal`, between pictures."""
        known = self.state.jobs.get(name)
        job = cast(J, known.job) if known and known.key == key else start()
        self.jobs[name] = Work(key, job, goal, eager, rests and not eager)
        return job

    def cached(self, key: Hashable, make: Callable[[], T]) -> T:
        """`make()`, unless the last picture had it already."""
        self.cache[key] = self._old_cache[key] if key in self._old_cache else make()
        return cast(T, self.cache[key])

    def drop_old_cache(self) -> None:
        """Once the page is drawn. What it did not ask for may be a whole table."""
        self._old_cache = self.cache

    @contextmanager
    def private(self, secret: bool = True, lasting: bool = False) -> Iterator[None]:
        """Controls declared within are left out of links. Those that go with a `text` are `lasting`, as it is."""
        before = set(self.texts)
        yield
        if secret:
            self.private_names |= self.texts.keys() - before
        if secret and lasting:
            self.lasting_names |= self.texts.keys() - before

    @contextmanager
    def in_table(self) -> Iterator[None]:
        """Controls declared within stand in a table's cells, each in the `Slot` of its name."""
        self._in_table = True
        yield
        self._in_table = False

    def put_first(self, names: Sequence[str]) -> None:
        """For controls that belong above those that they depend on. A section's name is # and its label."""
        self.controls = {name: self.controls[name] for name in names} | self.controls

    def all_but(self, kept: Collection[str]) -> set[str]:
        """The names of all other values, to forget."""
        return {*self.state.texts, *self.state.pending, *self.texts} - set(kept)

    def read(
        self,
        name: str,
        default: str,
        parse: Callable[[str], T],
        spell: Callable[[T], str] | None = None,
        then: Callable[[T], Change] | None = None,
    ) -> T:
        """A stored value. Without a control of its own, it still travels in links."""

        longest = self.controls.get(name, {}).get("longest", LONGEST_TEXT)

        def checked(text: str) -> T:
            if len(text) > longest:
                raise FieldError(name, f"The text is longer than {longest:,} characters")
            try:
                return parse(text)
            except InputError as error:
                raise FieldError(name, str(error)) from None

        _require_new(name, self.texts)
        text = self.state.texts.get(name, default)
        value = checked(text)
        if text == default:
            self.at_default.add(name)
        self.texts[name] = spell(value) if spell else text
        if then:
            self.reactions[name] = lambda text: then(checked(text))
        return value

    def _add(self, kind: str, name: str, label: str, **details: Any) -> None:
        _require_new(name, self.controls)
        self.controls[name] = {"kind": kind, "name": name, "label": label, "in_table": self._in_table, **details}


def _require_new(name: str, declared: Collection[str]) -> None:
    if name in declared:
        raise RuntimeError(f"the page declares the control {name!r} twice")

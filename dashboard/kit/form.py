"""A page asks the form for each value that it needs, and that also declares the control.

State is text, whether it was typed, slid to or came in a link, so all three pass the same checks.
"""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NoReturn, TypeVar

from dashboard.kit.stops import Stops, linear_stops, log_stops
from dashboard.kit.words import from_text, to_text
from priors.errors import InputError
from priors.fitting.space import UNBOUNDED
from priors.parameters import EXTENDED_REAL, REAL, Domain, Parameter

T = TypeVar("T")
SMALLEST, LARGEST = 1e-30, 1e30  # sizes that every page can draw
LONGEST_TEXT = 400
#: Presses that come from no button: time for more of a long job, and the visitor turning to another page.
TICK, LEAVE = "#tick", "#leave"


class FieldError(InputError):
    """A fault that belongs beside one control."""

    def __init__(self, name: str, message: str) -> None:
        super().__init__(message)
        self.name = name


class Restart(Exception):
    """Run the page again with other values."""

    def __init__(self, texts: dict[str, str], keep_axes: bool) -> None:
        self.texts, self.keep_axes = texts, keep_axes


def between(low: float, high: float) -> Domain:
    return Domain(low, high, f"from {low:,} to {high:,}")


class Form:
    def __init__(
        self,
        texts: Mapping[str, str],
        changed: Iterable[str] = (),
        pressed: str = "",
        memory: dict[str, Any] | None = None,
        uploaded: bytes | None = None,
    ) -> None:
        self.given, self.pressed, self.uploaded = texts, pressed, uploaded
        #: The controls that the visitor has just moved; none when a link is opened.
        self.changed = set(changed)
        #: What the page keeps for this visitor alone, and out of links.
        self.memory = {} if memory is None else memory
        self.controls: list[dict[str, Any]] = []
        self.texts: dict[str, str] = {}
        #: What would tell of a visitor's own data, and so stays out of links.
        self.secret_names: set[str] = set()
        self.secret_axes = False
        #: Whether the next event may take long enough to hold up other visitors, and so belongs in a thread.
        self.heavy = False
        self._section = ""

    def restart(
        self, changes: Mapping[str, float | str], forget: Iterable[str] = (), keep_axes: bool = False
    ) -> NoReturn:
        """Set some controls, return others to their defaults, and run the page again."""
        dropped = set(forget)
        kept = {name: text for name, text in self.given.items() if name not in dropped}
        raise Restart(kept | {name: v if isinstance(v, str) else to_text(v) for name, v in changes.items()}, keep_axes)

    def section(self, label: str, folded: bool = False, aside: bool = False) -> None:
        """Later controls go under this heading. Naming the current one again continues it.

        A section that is `folded` or an `aside` is left off the projector.
        """
        if label != self._section:
            self._section = label
            self.add("section", f"#{label}", label, folded=folded, aside=aside or folded)

    def number(self, name: str, label: str, default: float, stops: Stops = (), domain: Domain = REAL) -> float:
        """A typed box, with a slider if there are `stops`. Typed values may lie beyond them."""
        self.add("number", name, label, stops=stops)
        return self.read(name, to_text(default), lambda text: checked_number(text, label, domain), to_text)

    def whole(self, name: str, label: str, default: int, stops: Stops, low: int, high: int) -> int:
        value = self.number(name, label, default, stops, between(low, high))
        if not value.is_integer():
            raise FieldError(name, f"{label} must be a whole number, got {to_text(value)}")
        return int(value)

    def parameter(self, parameter: Parameter, default: float | None = None, name: str = "", label: str = "") -> float:
        """The control for a law's declared parameter."""
        stops = (log_stops if parameter.log else linear_stops)(*parameter.typical)
        if parameter.domain is EXTENDED_REAL:
            stops = tuple(sorted((*stops, UNBOUNDED[parameter.name])))
        elif parameter.log and parameter.domain.low == 0:
            stops = (0.0, *stops)
        label = label or f"{parameter.symbol}, {parameter.meaning}"
        default = parameter.example if default is None else default
        return self.number(name or parameter.name, label, default, stops, parameter.domain)

    def choice(
        self,
        name: str,
        label: str,
        options: Mapping[str, str],
        default: str = "",
        groups: Mapping[str, str] | None = None,
    ) -> str:
        """One key of `options`, whose values are the labels. `groups` gives each key a heading."""

        def parse(text: str) -> str:
            if text not in options:
                raise InputError(f"{label} must be one of {', '.join(options)}; got “{text[:40]}”")
            return text

        self.add(
            "choice", name, label, options=[(key, text, groups[key] if groups else "") for key, text in options.items()]
        )
        return self.read(name, default or next(iter(options)), parse)

    def toggle(self, name: str, label: str, default: bool = False, disabled: bool = False) -> bool:
        self.add("toggle", name, label, disabled=disabled)
        return self.read(name, "yes" if default else "no", lambda text: yes_or_no(text, label)) and not disabled

    def numbers(self, name: str, label: str, domain: Domain, hint: str) -> list[float]:
        """A list, typed with spaces, semicolons or commas between its numbers."""

        def parse(text: str) -> list[float]:
            # Where spaces or semicolons part the numbers, a comma inside one belongs to it.
            items = re.split(r",?[\s;]+" if re.search(r"[\s;]", text.strip()) else ",", text.strip())
            return [checked_number(item, label, domain) for item in items if item]

        self.add("text", name, label, hint=hint)
        return self.read(name, "", parse, lambda values: " ".join(map(to_text, values)))

    def button(self, name: str, label: str, disabled: bool = False, reveal: bool = False) -> bool:
        """Whether it was just pressed. With `reveal`, the controls scroll to it when it appears."""
        self.add("button", name, label, disabled=disabled, reveal=reveal)
        return self.pressed == name and not disabled

    def upload(self, name: str, label: str, hint: str) -> bytes | None:
        """What was just pasted or chosen, if anything."""
        self.add("upload", name, label, hint=hint)
        return self.uploaded if self.pressed == name else None

    def relabel(self, name: str, label: str) -> None:
        next(control for control in self.controls if control["name"] == name)["label"] = label

    def note(self, name: str, text: str) -> None:
        self.add("note", name, text)

    @contextmanager
    def private(self, secret: bool = True) -> Iterator[None]:
        """Controls declared within are left out of links."""
        before = set(self.texts)
        yield
        if secret:
            self.secret_names |= self.texts.keys() - before

    def add(self, kind: str, name: str, label: str, **details: Any) -> None:
        self.controls.append({"kind": kind, "name": name, "label": label, **details})

    def read(self, name: str, default: str, parse: Callable[[str], T], spell: Callable[[T], str] | None = None) -> T:
        """A stored value. Without a control of its own, it still travels in links."""
        text = self.given.get(name, default)
        if len(text) > LONGEST_TEXT:
            raise FieldError(name, f"The text is longer than {LONGEST_TEXT} characters")
        try:
            value = parse(text)
        except ValueError as error:
            raise FieldError(name, str(error)) from None
        self.texts[name] = spell(value) if spell else text
        return value


def yes_or_no(text: str, label: str) -> bool:
    if text not in ("yes", "no"):
        raise InputError(f"{label} must be yes or no, got “{text[:40]}”")
    return text == "yes"


def checked_number(text: str, label: str, domain: Domain) -> float:
    value, subject = from_text(text), label.partition(", ")[0]
    if not domain.low <= value <= domain.high:
        raise InputError(f"{subject} must be {domain.words}, got {to_text(value)}")
    if value and math.isfinite(value) and not SMALLEST <= abs(value) <= LARGEST:
        raise InputError(f"{subject} is beyond the sizes that can be drawn, {SMALLEST:g} to {LARGEST:g}")
    return value

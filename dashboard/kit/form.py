"""A page asks the form for each value that it needs, and that also declares the control."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TypeVar

from priors.fitting.space import UNBOUNDED
from priors.parameters import EXTENDED_REAL, REAL, Domain, Parameter

from .cards import Report, TextFile
from .declarations import Arrival, Button, Declarations
from .fields import (
    LONGEST_AREA,
    LONGEST_TEXT,
    MOST_CHIPS,
    FieldError,
    between,
    checked_chips,
    checked_number,
    checked_numbers,
    one_of,
    yes_or_no,
)
from .state import Change
from .stops import Stops, linear_stops, log_stops
from .words import blank_or_text, to_text

T = TypeVar("T")


class Form(Declarations):
    def section(self, label: str, folded: bool = False, aside: bool = False) -> None:
        """Later controls go under this heading. Naming the current one again continues it.

        A section that is `folded` or an `aside` is left off the projector.
        """
        if label != self._section:
            self._section = label
            self._add("section", f"#{label}", label, folded=folded, aside=aside or folded)

    def number(
        self,
        name: str,
        label: str,
        default: float,
        stops: Stops = (),
        domain: Domain = REAL,
        then: Callable[[float], Change] | None = None,
    ) -> float:
        """A typed box, with a slider if there are `stops`. Typed values may lie beyond them."""
        self._add("number", name, label, stops=stops)
        return self.read(name, to_text(default), lambda text: checked_number(text, label, domain), to_text, then)

    def optional(
        self,
        name: str,
        label: str,
        default: float | None,
        unit: str,
        stops: Stops = (),
        hint: str = "",
        domain: Domain = REAL,
    ) -> float | None:
        """A number that may be left blank, or typed with its unit. While it is blank it has no slider."""

        def parse(text: str) -> float | None:
            return checked_number(text.strip().removesuffix(unit), "This", domain) if text.strip() else None

        self._add("number", name, label, stops=stops, hint=hint)
        value = self.read(name, blank_or_text(default), parse, blank_or_text)
        if value is None:
            self.controls[name]["stops"] = ()
        return value

    def chips(self, name: str, label: str, default: str, edges: Sequence[str], most_columns: int) -> list[int]:
        """A grid with a column between each two `edges`, and the count of chips in each."""
        self._add("chips", name, label, edges=edges, most=MOST_CHIPS)
        return self.read(
            name, default, lambda text: checked_chips(text, most_columns), lambda counts: ",".join(map(str, counts))
        )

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
        then: Callable[[str], Change] | None = None,
    ) -> str:
        """One key of `options`, whose values are the labels. `groups` gives each key a heading."""
        listed = [(key, text, groups[key] if groups else "") for key, text in options.items()]
        self._add("choice", name, label, options=listed)
        return self.read(name, default or next(iter(options)), lambda text: one_of(text, label, options), then=then)

    def toggle(
        self,
        name: str,
        label: str,
        default: bool = False,
        disabled: bool = False,
        then: Callable[[bool], Change] | None = None,
    ) -> bool:
        self._add("toggle", name, label, disabled=disabled)
        ticked = self.read(name, "yes" if default else "no", lambda text: yes_or_no(text, label), then=then)
        return ticked and not disabled

    def line(
        self,
        name: str,
        label: str,
        default: str,
        parse: Callable[[str], T],
        hint: str = "",
        longest: int = LONGEST_TEXT,
        then: Callable[[T], Change] | None = None,
    ) -> T:
        """A box of one line."""
        self._add("text", name, label, hint=hint, longest=longest)
        return self.read(name, default, parse, then=then)

    def numbers(self, name: str, label: str, domain: Domain, hint: str, default: str = "") -> list[float]:
        """A list, typed with spaces, semicolons or commas between its numbers."""
        self._add("text", name, label, hint=hint)
        return self.read(
            name,
            default,
            lambda text: checked_numbers(text, label, domain),
            lambda values: " ".join(map(to_text, values)),
        )

    def text(self, name: str, label: str, hint: str, then: Callable[[str], Change] | None = None) -> str:
        """A box of many lines. What it holds stays out of links, and outlasts a reload."""
        self._add("area", name, label, hint=hint, longest=LONGEST_AREA)
        self.private_names.add(name)
        self.lasting_names.add(name)
        return self.read(name, "", str, then=then)

    def button(
        self,
        name: str,
        label: str,
        action: Change | Callable[[], Change],
        reads: Collection[str] = (),
        disabled: bool = False,
        reveal: bool = False,
    ) -> None:
        """An action that takes work, or may be refused, is a function. With `reveal`, the controls scroll to it."""
        self._add("button", name, label, disabled=disabled, reveal=reveal)
        if not disabled:
            self.buttons[name] = Button(action if callable(action) else lambda: action, reads)

    def upload(self, name: str, label: str, hint: str, action: Callable[[bytes], Change]) -> None:
        """With no `hint`, it takes only a file, and has no box to paste into."""
        self._add("upload", name, label, hint=hint)
        self.uploads[name] = action

    def report(self, name: str, label: str, make: Callable[[], Report | TextFile]) -> None:
        """A button that downloads a document."""
        self._add("report", name, label)
        self.reports[name] = make

    def link(self, name: str, label: str, page: str, texts: Mapping[str, str] | Arrival) -> None:
        """A button that opens another page, and sets these of its controls."""
        self._add("link", name, label)
        self.links[name] = page, texts if callable(texts) else lambda _: texts

    def share(self, name: str, label: str, texts: Mapping[str, str]) -> None:
        """A button that copies a link to this page, with these values alone."""
        self._add("share", name, label, texts=texts)

    def note(self, name: str, text: str) -> None:
        self._add("note", name, text)

    def jump(self, card: str, label: str) -> None:
        """A button that scrolls to a card below the plots."""
        self._add("jump", card, label)


def refit(value: object) -> Change:
    """For a choice that brings another law or another view, which should have axes of its own."""
    return Change(refit=True)

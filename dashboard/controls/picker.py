"""The controls with which a visitor brings a table and says how to read it. The library does the reading."""

from collections.abc import Callable, Collection, Mapping

from dashboard.kit.cards import Table
from dashboard.kit.fields import FieldError
from dashboard.kit.form import Form
from dashboard.kit.state import Change
from priors.tables.numbers import MARKS
from priors.tables.reader import read_sheet
from priors.tables.sheet import Sheet

PREFIX = "column-"
#: The state holds every control's value, guessed or not. What the visitor chose is also kept under this prefix.
SAID = PREFIX + "said-"
NONE = "none"
DECIMALS = {"auto": "Work it out", ".": "Point: 1.5", ",": "Comma: 1,5"}


class Picker:
    """A table that has been read but is not yet in use. Only what the visitor has set counts as their choice."""

    def __init__(self, form: Form, book: Sheet) -> None:
        self.form = form
        self.sheet = book
        self.card = Table("", [], [])
        self._names: list[str] = []
        if book.other_tabs:
            tabs = book.tabs
            every = [name.removeprefix(PREFIX) for name in _choices(form)]
            self.sheet = tabs[self.choice("sheet", "Sheet", {name: name for name in tabs}, forget=every)]

    @classmethod
    def offer(cls, form: Form, hint: str) -> "Picker | None":
        form.section("Your own data", folded=True)
        data = form.state.data

        def read(content: bytes) -> Change:
            return Change(forget=_choices(form), data=data._replace(sheet=read_sheet(content)))

        form.upload("table", "Paste cells, or choose a CSV file or a workbook", hint, read)
        return None if data.sheet is None else cls(form, data.sheet)

    def preview(self) -> Table:
        return self.card

    def said(self, name: str, among: Collection[str] | None = None) -> str | None:
        """What the visitor set, ahead of its control: the controls' own defaults come from the reading."""
        text = self.form.state.texts.get(SAID + name)
        return text if among is None or text in among else None

    def said_columns(self, names: Mapping[str, str]) -> tuple[tuple[str, int | None], ...]:
        """`names` gives each role's control."""
        texts = {role: self.said(name) or "" for role, name in names.items()}
        return tuple(
            (role, None if text == NONE else int(text))
            for role, text in texts.items()
            if text == NONE or text.isdecimal()
        )

    @property
    def decimal(self) -> str:
        return self.said("decimal", MARKS) or ""

    def choice(
        self,
        name: str,
        label: str,
        options: Mapping[str, str],
        default: str = "",
        forget: Collection[str] = (),
        keep: Mapping[str, str] | None = None,
    ) -> str:
        """A new choice forgets some others, and `keep`s some guesses. Rows that were vouched for are checked again."""
        forget = [*forget, "confirm"]

        def then(text: str) -> Change:
            return self._change({**(keep or {}), name: text}, forget)

        self._names.append(name)
        with self.form.private():
            return self.form.choice(PREFIX + name, label, options, default, then=then)

    def column(
        self,
        name: str,
        label: str,
        sheet: Sheet,
        default: int | None,
        forget: Collection[str] = (),
        keep: Mapping[str, str] | None = None,
    ) -> None:
        options = {NONE: "(none)"} | {str(i): heading[:40] for i, heading in enumerate(sheet.names)}
        self.choice(name, label, options, NONE if default is None else str(default), forget, keep)

    def toggle(self, name: str, label: str, default: bool = False) -> bool:
        def then(ticked: bool) -> Change:
            return self._change({name: "yes" if ticked else "no"})

        self._names.append(name)
        with self.form.private():
            return self.form.toggle(PREFIX + name, label, default, then=then)

    def button(self, name: str, label: str, values: Mapping[str, str], forget: Collection[str] = ()) -> None:
        self.form.button(PREFIX + name, label, lambda: self._change(values, forget))

    def decimal_control(self) -> None:
        self.choice("decimal", "Decimal mark", DECIMALS)

    def _change(self, values: Mapping[str, str], forget: Collection[str] = ()) -> Change:
        """The controls that only hold a guess are guessed afresh."""
        guessed = [PREFIX + name for name in self._names if self.said(name) is None]
        return Change(
            {prefix + name: text for prefix in (PREFIX, SAID) for name, text in values.items()},
            [*guessed, *(prefix + name for prefix in (PREFIX, SAID) for name in forget)],
        )


def _choices(form: Form) -> list[str]:
    return [name for name in form.all_but(()) if name.startswith(PREFIX)]


def data_choice(form: Form, built_in: dict[str, str], forget: Callable[[str], Collection[str]]) -> str:
    """A key of `built_in`, or "own" for the visitor's table. `forget` names what does not carry over to other data."""
    loaded = form.state.data.table is not None
    if form.state.texts.get("data") == "own" and not loaded:
        raise FieldError("data", "a table of your own is never kept in a link, so load it again")
    options = built_in | ({"own": "Your table"} if loaded else {})
    chosen = form.choice("data", "Data", options, then=lambda source: Change(forget=forget(source), refit=True))
    form.private_axes = chosen == "own"
    return chosen

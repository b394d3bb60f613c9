"""The controls with which a visitor brings a table, checks how it was read, and chooses its columns."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from textwrap import shorten

from dashboard.kit.cards import Table
from dashboard.kit.fields import FieldError
from dashboard.kit.form import Form
from dashboard.kit.state import Change, OwnData
from priors.arrays import Array
from priors.errors import InputError
from priors.parameters import REAL, Domain
from priors.tables.design import Design
from priors.tables.headings import plain
from priors.tables.reader import read_sheet
from priors.tables.sheet import Sheet
from priors.tables.studies import Studies

NONE, SHOWN_ROWS, SHOWN_COLUMNS = "none", 4, 12
DECIMALS = {"auto": "Work it out", ".": "Point: 1.5", ",": "Comma: 1,5"}


class Picker:
    """A table that has been read but is not yet in use."""

    def __init__(self, form: Form, sheet: Sheet) -> None:
        self.form, self.sheet, self.decimal = form, sheet, ""
        self.roles: dict[int, str] = {}
        self._headings = [plain(heading[:200]) for heading in sheet.headings]

    @classmethod
    def offer(cls, form: Form, hint: str) -> "Picker | None":
        form.section("Your own data", folded=True)
        data = form.state.data

        def read(content: bytes) -> Change:
            columns = [name for name in form.all_but(()) if name.startswith("column-")]
            return Change(forget=columns, data=data._replace(sheet=read_sheet(content)))

        form.upload("table", "Paste cells, or choose a CSV file", hint, read)
        return cls(form, data.sheet) if data.sheet else None

    def named(self, pattern: str) -> list[int]:
        """The columns whose headings match one of the patterns of `headings`. Their cells may yet be at fault."""
        return [i for i, heading in enumerate(self._headings) if re.fullmatch(pattern, heading)]

    def choice(self, name: str, label: str, options: Mapping[str, str], default: str = "") -> str:
        with self.form.private():
            return self.form.choice(f"column-{name}", label, options, default)

    def toggle(self, name: str, label: str, default: bool) -> bool:
        with self.form.private():
            return self.form.toggle(f"column-{name}", label, default)

    def column(self, role: str, guesses: Sequence[int], optional: bool = False) -> int | None:
        """The visitor's choice for `role`. It starts at the guess that has no role yet, if there is just one."""
        options = {str(i): name[:40] for i, name in enumerate(self.sheet.names)}
        options[NONE] = "(none)" if optional else "(choose)"
        free = [str(i) for i in guesses if i not in self.roles]
        chosen = self.choice(role.casefold().replace(" ", "-"), role, options, free[0] if len(free) == 1 else NONE)
        if chosen == NONE:
            return None
        self.roles[int(chosen)] = f"{self.roles[int(chosen)]} and {role}" if int(chosen) in self.roles else role
        return int(chosen)

    def confirm(self, build: Callable[[], Studies | Design], forget: Callable[[], Collection[str]]) -> None:
        """Declares the last controls. `build` reads the columns, and `forget` names what the old data had set."""
        self.decimal = self.choice("decimal", "Decimal mark", DECIMALS).replace("auto", "")

        def use() -> Change:
            return Change({"data": "own"}, forget(), refit=True, data=OwnData(table=build()))

        self.form.button("use", "Use this table", use, reveal=True)
        self.form.button("discard", "Discard", Change(data=self.form.state.data._replace(sheet=None)))

    def numbers(self, column: int | None, role: str, domain: Domain = REAL) -> Array:
        if column is None:
            raise InputError(f"Choose the column for {role}")
        if " and " in self.roles.get(column, ""):
            raise InputError(f"One column cannot be both {self.roles[column]}")
        return self.sheet.numbers(column, domain, self.decimal)

    def require(self, holds: Array, column: int | None, rule: str) -> None:
        """Name the first row in which a rule is broken."""
        if not holds.all():
            raise self.sheet.fault(int(holds.argmin()), column or 0, rule)

    def preview(self) -> Table:
        sheet = self.sheet
        shown = sorted([*self.roles, *(i for i in range(len(sheet.names)) if i not in self.roles)][:SHOWN_COLUMNS])
        head = [sheet.names[i][:24] + (f" → {self.roles[i]}" if i in self.roles else "") for i in shown]
        rows = [[str(row.number), *(row.cells[i][:24] for i in shown)] for row in sheet.rows[:SHOWN_ROWS]]
        notes = [f"{len(sheet.rows):,} rows"]
        if not sheet.has_header:
            notes.append("no header")
        if sheet.titles:
            more = f" and {len(sheet.titles) - 1} more" if sheet.titles[1:] else ""
            notes.append(f"title “{shorten(sheet.titles[0].cells[0][:200], 36, placeholder='…')}”{more} skipped")
        return Table(f"Preview, not yet in use: {', '.join(notes)}", ["row", *head], rows)


def data_choice(form: Form, built_in: dict[str, str], forget: Callable[[str], Collection[str]]) -> str:
    """A key of `built_in`, or "own" for the visitor's table. `forget` names what does not carry over to other data."""
    loaded = form.state.data.table is not None
    if form.state.texts.get("data") == "own" and not loaded:
        raise FieldError("data", "a table of your own is never kept in a link, so load it again")
    options = built_in | ({"own": "Your table"} if loaded else {})
    chosen = form.choice("data", "Data", options, then=lambda source: Change(forget=forget(source), refit=True))
    form.private_axes = chosen == "own"
    return chosen

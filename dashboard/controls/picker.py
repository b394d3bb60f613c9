"""The controls with which a visitor brings a table, checks how it was read, and chooses its columns."""

import re
from collections.abc import Iterable, Mapping, Sequence
from textwrap import shorten

from dashboard.kit.cards import Table
from dashboard.kit.form import FieldError, Form
from priors.arrays import Array
from priors.parameters import REAL, Domain
from priors.tables.headings import plain
from priors.tables.reader import read_sheet
from priors.tables.sheet import Sheet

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
        if (data := form.upload("table", "Paste cells, or choose a CSV file", hint)) is not None:
            form.memory["sheet"] = read_sheet(data)
            form.restart({}, forget=[name for name in form.given if name.startswith("column-")], keep_axes=True)
        form.heavy |= "sheet" in form.memory
        return cls(form, form.memory["sheet"]) if "sheet" in form.memory else None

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

    def accepted(self) -> bool:
        """Declares the last controls. Once this is true, the page reads its columns and calls `finish`."""
        self.decimal = self.choice("decimal", "Decimal mark", DECIMALS).replace("auto", "")
        use = self.form.button("use", "Use this table", reveal=True)
        if self.form.button("discard", "Discard"):
            del self.form.memory["sheet"]
            self.form.restart({}, keep_axes=True)
        return use

    def numbers(self, column: int | None, role: str, domain: Domain = REAL) -> Array:
        if column is None:
            raise FieldError("use", f"Choose the column for {role}")
        if " and " in self.roles.get(column, ""):
            raise FieldError("use", f"One column cannot be both {self.roles[column]}")
        return self.sheet.numbers(column, domain, self.decimal)

    def require(self, holds: Array, column: int | None, rule: str) -> None:
        """Name the first row in which a rule is broken."""
        if not holds.all():
            raise self.sheet.fault(int(holds.argmin()), column or 0, rule)

    def finish(self, data: object, forget: Iterable[str] = ()) -> None:
        del self.form.memory["sheet"]
        self.form.memory["own"] = data
        self.form.restart({"data": "own"}, forget)

    def preview(self) -> Table:
        sheet = self.sheet
        shown = sorted([*self.roles, *(i for i in range(len(sheet.names)) if i not in self.roles)][:SHOWN_COLUMNS])
        head = [sheet.names[i][:24] + (f" → {self.roles[i]}" if i in self.roles else "") for i in shown]
        rows = [[str(row.number), *(row.cells[i][:24] for i in shown)] for row in sheet.rows[:SHOWN_ROWS]]
        notes = [f"{len(sheet.rows):,} rows"] + ["no header"] * (not sheet.has_header)
        if sheet.titles:
            more = f" and {len(sheet.titles) - 1} more" if sheet.titles[1:] else ""
            notes.append(f"title “{shorten(sheet.titles[0].cells[0][:200], 36, placeholder='…')}”{more} skipped")
        return Table(f"Preview, not yet in use: {', '.join(notes)}", ["row", *head], rows)


def data_choice(form: Form, built_in: dict[str, str]) -> str:
    """A key of `built_in`, or "own" for the visitor's table, which is in `form.memory["own"]`."""
    if form.given.get("data") == "own" and "own" not in form.memory:
        raise FieldError("data", "a table of your own is never kept in a link, so load it again")
    chosen = form.choice("data", "Data", built_in | ({"own": "Your table"} if "own" in form.memory else {}))
    form.secret_axes = chosen == "own"
    form.heavy |= "own" in form.memory
    return chosen

"""A visitor's own table. Only the columns that the formula names are ever read."""

import itertools
import re
from collections.abc import Iterable
from functools import cached_property

from dashboard.controls.picker import Picker
from dashboard.kit.cards import Table
from dashboard.kit.form import Form
from dashboard.kit.shelf import shelf_names
from dashboard.kit.state import Change, OwnData
from priors.arrays import Array
from priors.errors import InputError
from priors.regression.formula import Formula
from priors.regression.parser import NAME
from priors.regression.variables import read_variable
from priors.tables.files import read_column
from priors.tables.sheet import Sheet

from .sources import OWN, set_aside

SHOWN_ROWS, SHOWN_COLUMNS, FIRST_PREDICTORS = 4, 12, 3
RESPONSES = ("y", "outcome", "response")


class SheetColumns:
    def __init__(self, sheet: Sheet, decimal: str) -> None:
        self.sheet = sheet
        self.decimal = decimal
        self._read: dict[str, Array] = {}

    def keys(self) -> Iterable[str]:
        return self.sheet.names

    def __getitem__(self, name: str) -> Array:
        if name not in self._read:
            try:
                self._read[name] = read_column(self.sheet, self.sheet.names.index(name), self.decimal)
            except InputError as error:  # whose advice is for a program
                raise InputError(str(error).partition(", or pass")[0]) from None
        return self._read[name]

    @cached_property
    def formula(self) -> str:
        """A first one. The response is the column named so, or else the last; the predictors are a few of numbers."""
        names = self.sheet.names
        usable = [name for name in names if len(name) <= 60 and re.fullmatch(NAME, f"`{name}`")]
        response = next((name for name in usable if name.casefold() in RESPONSES), usable[-1] if usable else "y")
        numbers = (names[i] for i in sorted(self.sheet.numeric))
        candidates = (name for name in numbers if name in usable and name != response and name.casefold() != "id")
        predictors = itertools.islice(filter(self._is_readable, candidates), FIRST_PREDICTORS)
        response, *terms = (name if re.fullmatch(NAME, name) else f"`{name}`" for name in [response, *predictors])
        return f"{response} ~ {' + '.join(terms) or 1}"

    def _is_readable(self, name: str) -> bool:
        try:
            return not read_variable(name, self[name]).levels
        except InputError:
            return False


def table_controls(form: Form, formula: Formula) -> Table | None:
    """The preview of a table that is waiting to be used. The formula stays if the table has its variables."""
    if not (picker := Picker.offer(form, "One row for each case, with a header. The response may be left out.")):
        return None
    sheet = picker.sheet
    picker.decimal_control()
    table = form.cached((sheet, picker.decimal), lambda: SheetColumns(sheet, picker.decimal))
    stays = bool(formula.variables) and set(formula.variables) <= set(sheet.names)
    stale = ["against", "observed"] + ["formula"] * (not stays)

    def use() -> Change:
        """It takes over the priors in force, rather than any that wait with an earlier table."""
        data = OwnData(table=table)
        if form.texts["data"] == OWN:
            return Change(forget=stale, refit=True, data=data)
        aside = set_aside(form)
        return Change(
            {**aside.values, "data": OWN}, [*stale, *aside.forget, *shelf_names(OWN, form.state.texts)], True, data
        )

    form.button("use", "Use this table", use, reveal=True)
    form.button("discard", "Discard", Change(data=form.state.data._replace(sheet=None)))
    shown = range(min(len(sheet.names), SHOWN_COLUMNS))
    rows = form.cached((sheet, "start"), lambda: list(zip(*(sheet.texts(i)[:SHOWN_ROWS] for i in shown), strict=True)))
    return Table(
        f"Preview, not yet in use: {len(sheet):,} rows",
        [sheet.names[i][:24] for i in shown],
        [[cell[:24] for cell in row] for row in rows],
        notes=[] if stays else [f"The formula will start as {table.formula}, for you to change."],
    )

"""Every row of a pending table, a page at a time: its tick, what is wrong with it, and the buttons that settle it."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence

from dashboard.controls.picker import PREFIX, SAID, Picker
from dashboard.kit.cards import Frame, Grid, Table
from dashboard.kit.cells import Cell, Slot
from dashboard.kit.state import Change, OwnData
from priors.tables.design import Design
from priors.tables.faults import CONFIRMABLE, DROPPABLE, Flag, Trouble
from priors.tables.rows import Rows
from priors.tables.sheet import listed
from priors.tables.studies import Studies

PAGE_ROWS, SHOWN_COLUMNS, NAMED_ROWS, LONGEST_CELL = 50, 16, 3, 28
IN_A_WORD = {Trouble.INCOMPLETE: "incomplete", Trouble.SUMMARY: "summary"}


class Preview:
    def __init__(self, picker: Picker, reading: Rows) -> None:
        self.picker = picker
        self.reading = reading
        self.left_out = self._left_out()
        doubts = [i for i in reading.unsettled(self.left_out) if reading.flags[i].trouble in CONFIRMABLE]
        self.doubts = len(doubts)
        self.confirmed = set(doubts if picker.said("confirm") == "yes" else ())
        self.unsettled = reading.unsettled(self.left_out, self.confirmed)
        self.pages = math.ceil(len(reading.sheet) / PAGE_ROWS)
        page = picker.said("page") or "0"
        self.page = min(int(page), self.pages - 1) if page.isdecimal() else 0
        self.shown = range(len(reading.sheet))[self.page * PAGE_ROWS : (self.page + 1) * PAGE_ROWS]

    def buttons(
        self, build: Callable[[set[int], set[int]], Studies | Design], forget: Callable[[], Collection[str]]
    ) -> None:
        """The last controls, which the panel scrolls to.

        `build` takes the rows left out and those vouched for, and `forget` names what the old data had set.
        """
        picker, form = self.picker, self.picker.form

        def use() -> Change:
            table = build(self.left_out, self.confirmed)
            return Change({"data": "own"}, forget(), refit=True, data=OwnData(table=table))

        form.section("The preview")  # unlike the folded section above, it stays on a projector
        if droppable := [i for i in self.unsettled if self.reading.flags[i].trouble in DROPPABLE]:
            troubles = {self.reading.flags[i].trouble for i in droppable}
            words = " or ".join(
                "incomplete" if each == Trouble.INCOMPLETE else "summary" for each in DROPPABLE if each in troubles
            )
            ticks = [self._tick(i) for i in droppable]
            picker.button("leave-out", f"Leave out {_rows(len(droppable), words + ' ')}", {"drop": "yes"}, ticks)
        if self.doubts:
            picker.toggle("confirm", f"Use {_rows(self.doubts, 'queried ')} as written")
        if self.page:
            picker.button("earlier", "Earlier rows", {"page": str(self.page - 1)})
        if self.page < self.pages - 1:
            picker.button("later", "Later rows", {"page": str(self.page + 1)})
        if elsewhere := sorted(i // PAGE_ROWS for i in self.unsettled if i not in self.shown):
            page = next((page for page in elsewhere if page > self.page), elsewhere[0])
            picker.button("next", "Next row to settle", {"page": str(page)})
        form.button("use", "Use this table", use, reveal=True)
        form.button("discard", "Discard", Change(data=form.state.data._replace(sheet=None)))

    def texts(self, column: int) -> list[str]:
        """The cells on this page, as they were written."""
        sheet = self.reading.sheet
        return self.picker.form.cached(
            (sheet, column, self.page),
            lambda: [short(text) for text in sheet.texts(column)[self.shown.start : self.shown.stop]],
        )

    def as_written(self, roles: Mapping[int, str]) -> list[tuple[Cell, Sequence[Cell]]]:
        """The columns that have roles, and as many others as there is room for, numbers first."""
        names = self.reading.sheet.names
        ranked = dict.fromkeys([*roles, *self.reading.sheet.numeric, *range(len(names))])
        shown = sorted(list(ranked)[:SHOWN_COLUMNS])
        return [(short(names[i]) + (f" → {roles[i]}" if i in roles else ""), self.texts(i)) for i in shown]

    def show(self, columns: Sequence[tuple[Cell, Sequence[Cell]]], notes: Sequence[str]) -> None:
        """Each of `columns` is a heading, and the cells of the rows that are shown."""
        picker, reading, sheet = self.picker, self.reading, self.reading.sheet
        numbers = [str(sheet.row_numbers[i]) for i in self.shown]
        with picker.form.in_table():
            for i, number in zip(self.shown, numbers, strict=True):
                picker.toggle(self._tick(i), f"Use row {number}", i not in self.left_out)
        ticks = [Slot(PREFIX + self._tick(i)) for i in self.shown]
        marked = [
            f"⚠ {number}" if i in self.unsettled else number for i, number in zip(self.shown, numbers, strict=True)
        ]
        columns = [("use", ticks), ("row", marked), *columns]
        if any(i in reading.flags for i in self.shown):
            columns.append(("", [_remark(reading.flags.get(i)) for i in self.shown]))
        count = f"{len(sheet) - len(self.left_out):,} of {_rows(len(sheet))}" if self.left_out else _rows(len(sheet))
        paging = f"; page {self.page + 1} of {self.pages:,}" if self.pages > 1 else ""
        head, cells = zip(*columns, strict=True)
        picker.card = Table(
            f"Preview, not yet in use: {count}{paging}",
            head,
            list(zip(*cells, strict=True)),
            notes=[*self._to_settle(), *filter(None, [" ".join([*notes, *self._layout()])])],
        )

    def _tick(self, index: int) -> str:
        return f"row-{self.reading.sheet.row_numbers[index]}"

    def _left_out(self) -> set[int]:
        """Those that the library sets aside, but for the ticks that the visitor has changed on any page."""
        picker, numbers = self.picker, self.reading.sheet.row_numbers
        left_out = self.reading.set_aside(drop_incomplete=picker.said("drop") == "yes")
        for name, text in picker.form.state.texts.items():
            number = name.removeprefix(f"{SAID}row-")
            if number != name and number.isdecimal():
                rows = set((numbers == int(number)).nonzero()[0].tolist())
                left_out = left_out - rows if text == "yes" else left_out | rows
        return left_out

    def _to_settle(self) -> list[str]:
        reading = self.reading
        if reading.question:
            return [f"⚠ {reading.question}."]
        # One row stands for all that have its fault, which leaves a phone room for the table.
        firsts = {reading.flags[i]: i for i in reversed(self.unsettled)}
        named = [i for i in self.unsettled if firsts[reading.flags[i]] == i][:NAMED_ROWS]
        notes = [f"⚠ {reading.describe(i)}." for i in named]
        if more := self.unsettled[len(named) :]:
            notes[-1] += f" There {'is' if len(more) == 1 else 'are'} {_rows(len(more), 'more ')} to settle"
            labels = [reading.labels[i] for i in self.unsettled if i not in named] if reading.labels else []
            notes[-1] += f": {listed(labels, NAMED_ROWS)}." if labels else "."
        summaries = [
            i for i in sorted(self.left_out & reading.flags.keys()) if reading.flags[i].trouble == Trouble.SUMMARY
        ]
        if summaries:
            names = (reading.labels[i] if reading.labels else f"row {reading.sheet.row_numbers[i]}" for i in summaries)
            notes.append(f"Left out as summaries of other rows: {listed(names, NAMED_ROWS)}.")
        return notes

    def _layout(self) -> list[str]:
        sheet = self.reading.sheet
        notes = [] if sheet.has_header else ["There is no header."]
        skipped = {"a title": sheet.titles, "a note": sheet.footnotes}
        return notes + [f"Skipped as {what}: {listed(texts, 1)}." for what, texts in skipped.items() if texts]


def preview_frame(picker: Picker) -> Frame:
    """A pending table has the whole of the plots' area."""
    sentence = "Check that every row has been read as you meant it, and then press Use this table."
    return Frame(sentence, {"table": picker.preview()}, Grid(["table"], "1fr"))


def _remark(flag: Flag | None) -> str:
    """A word where one will do, so that the column stays in view."""
    return IN_A_WORD.get(flag.trouble, flag.reason) if flag else ""


def short(text: str) -> str:
    return text if len(text) <= LONGEST_CELL else f"{text[: LONGEST_CELL - 10]}…{text[-9:]}"


def _rows(count: int, kind: str = "") -> str:
    return f"{count:,} {kind}row{'' if count == 1 else 's'}"

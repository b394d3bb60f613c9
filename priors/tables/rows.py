"""What every reading of a table has: a label for each row, what is wrong with some, and a choice of which to use."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Array
from .faults import CONFIRMABLE, DROPPABLE, Flag, Question, Trouble, described, rows_with
from .sheet import Sheet

NAMED_ROWS = 5


@dataclass(frozen=True, eq=False, kw_only=True)
class Rows:
    sheet: Sheet
    #: The column that has each role.
    columns: Mapping[str, int]
    labels: Sequence[str] = ()
    flags: Mapping[int, Flag] = field(default_factory=dict)
    #: What has to be settled before there are any numbers.
    question: Question | None = None

    def set_aside(self, drop_incomplete: bool) -> set[int]:
        """The rows that are left out unless the user says otherwise."""
        return set(rows_with(self.flags, [Trouble.SUMMARY, *(DROPPABLE if drop_incomplete else ())]))

    def describe(self, index: int) -> str:
        label = self.labels[index] if self.labels else ""
        return described(self.sheet.row_numbers[index], label, self.flags[index].reason)

    def unsettled(self, left_out: Collection[int], confirmed: Collection[int] = ()) -> list[int]:
        """The rows that stand in the way, the gravest first."""
        return [
            index
            for trouble in Trouble
            for index in rows_with(self.flags, [trouble])
            if index not in left_out
            and trouble != Trouble.SUMMARY
            and not (trouble in CONFIRMABLE and index in confirmed)
        ]

    def kept(self, left_out: Collection[int], confirmed: Collection[int]) -> Array:
        """A mask of the rows to use. Raises a `Question` while anything is unsettled."""
        if self.question:
            raise Question(str(self.question), self.question.argument)
        if unsettled := self.unsettled(left_out, confirmed):
            raise self._about(unsettled)
        mask = np.ones(len(self.sheet), bool)
        mask[list(left_out)] = False
        return mask

    def _about(self, unsettled: list[int]) -> Question:
        first = unsettled[0]
        trouble = self.flags[first].trouble
        alike = [self.sheet.row_numbers[index] for index in unsettled if self.flags[index].trouble == trouble]
        numbers = ", ".join(map(str, alike[:NAMED_ROWS]))
        more = f" (rows {numbers}{', …' if alike[NAMED_ROWS:] else ''})" if alike[1:] else ""
        arguments = ["drop_incomplete=True" if trouble in DROPPABLE else f"leave_out=[{numbers}]"]
        if trouble in CONFIRMABLE:
            arguments.append(f"keep=[{numbers}]")
        return Question(f"{self.describe(first)}. {trouble.value}{more}", " or ".join(arguments))

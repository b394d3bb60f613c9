"""The numbers in a table of judgements, where a cell may be a percentage."""

import math
from collections.abc import Iterable
from dataclasses import replace

from ..errors import InputError
from ..tables.numbers import is_missing
from ..tables.packing import pack
from ..tables.sheet import Sheet


class Cells:
    def __init__(self, sheet: Sheet, shares: bool) -> None:
        """With `shares`, an answer of 20% is 0.2. A weight of 20% always is."""
        self._texts = [sheet.texts(i) for i in range(len(sheet.names))]
        self._shares = shares
        #: Without the signs.
        self.bare = replace(sheet, packed=[pack(map(_without_sign, column)) for column in self._texts])

    def answers(self, column: int) -> list[float]:
        """NaN where a cell is empty."""
        return self._with_hundredths(column) if self._shares else self._as_written(column)

    def weights(self, places: Iterable[tuple[int, int]]) -> list[float]:
        """At each column and row."""
        places = list(places)
        texts = [self._texts[column][row] for column, row in places]
        if len({text.endswith("%") for text in texts if not is_missing(text) and text != "0"}) > 1:
            raise InputError("Write all the weights as percentages, or none of them")
        columns = {column: self._with_hundredths(column) for column in dict(places)}
        return [columns[column][row] for column, row in places]

    def _with_hundredths(self, column: int) -> list[float]:
        cells = zip(self._texts[column], self._as_written(column), strict=True)
        return [hundredths(value) if text.endswith("%") else value for text, value in cells]

    def _as_written(self, column: int) -> list[float]:
        sheet = self.bare
        values, faults = sheet.parsed(column)
        for row, reason in faults.items():
            point, comma = (sheet.parsed(column, mark).values[row] for mark in ".,")
            if math.isfinite(point - comma):  # there is nowhere to choose a decimal mark, so the cell has to show it
                text = sheet.texts(column)[row][:40]
                reason = (
                    f"“{text}” could be {point:g} or {comma:g}. "
                    f"Write thousands with no separator, or add a 0 to decimals, as in {text}0"
                )
            raise InputError(f"Row {sheet.row_numbers[row]}, {sheet.about(column, reason)}")
        return [*map(float, values)]


def hundredths(per_cent: float) -> float:
    """As a person would write it: 0.029, and not 0.028999999999999998."""
    return float(f"{per_cent / 100:.12g}")


def _without_sign(text: str) -> str:
    return text.removesuffix("%").rstrip() or text

"""What a table's cell can hold, other than text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from dashboard.kit.axes import Axis
from dashboard.kit.palette import Ink


@dataclass(frozen=True)
class Slot:
    """Holds a control that was declared within `form.in_table()`."""

    name: str


@dataclass(frozen=True)
class Prose:
    """Text that may wrap."""

    text: str


@dataclass(frozen=True)
class Interval:
    """One row of a forest plot. All four are shares of the cell's width; `null` is where no effect lies."""

    low: float
    centre: float
    high: float
    null: float

    @classmethod
    def along(cls, axis: Axis, low: float, centre: float, high: float, null: float) -> "Interval":
        return cls(*map(axis.share, (low, centre, high, null)))


@dataclass(frozen=True)
class Ruler:
    """The heading of a column of intervals: texts, each at a share of its width."""

    marks: Sequence[tuple[float, str]]

    @classmethod
    def along(cls, axis: Axis) -> "Ruler":
        return cls([(axis.share(place), text) for place, text in axis.marks])


@dataclass(frozen=True)
class Sketch:
    """A small filled curve. Its points are shares of the cell's width and height."""

    x: Sequence[float]
    y: Sequence[float]
    ink: Ink


Cell: TypeAlias = str | Slot | Prose | Interval | Ruler | Sketch

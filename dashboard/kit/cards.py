"""What a page returns: plain descriptions of charts and tables, with no plotting in them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dashboard.kit.axes import TOO_EXTREME, Axes, Axis
from dashboard.kit.cells import Cell as Cell
from dashboard.kit.layers import Layer
from dashboard.kit.palette import Ink
from priors.arrays import Array
from priors.errors import InputError

if TYPE_CHECKING:
    from dashboard.kit.form import Form


@dataclass(frozen=True)
class Chart:
    """Charts whose x axes are equal are linked: the pointer reads out all of them."""

    title: str
    x: Axis
    y: Axis
    layers: Sequence[Layer]
    #: Width over height, where the picture must not be stretched.
    aspect: float | None = None
    #: The two controls that dragging along x sets.
    brush: tuple[str, str] | None = None
    #: Off where a neighbouring chart's legend serves.
    legend: bool = True
    #: Works out the columns to download, where the plotted points would not serve.
    numbers: Callable[[], Mapping[str, Sequence[object]]] | None = None
    #: Columns of text to the right of the plot, each with an entry for every one of `y.marks`.
    columns: Sequence[Sequence[str]] = ()

    def __post_init__(self) -> None:
        solid = (layer for layer in self.layers if layer.style.kind != "strokes")  # those use NaN for gaps
        if any(np.isnan(column).any() for layer in solid for column in layer.data.values()):
            raise InputError(TOO_EXTREME)


@dataclass(frozen=True)
class Table:
    title: str
    head: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    #: A swatch for each row.
    inks: Sequence[Ink | None] = ()
    #: Sentences between the title and the rows.
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Code:
    title: str
    #: By library.
    snippets: Mapping[str, str]


Card = Chart | Table | Code


@dataclass(frozen=True)
class Report:
    """A document to download, as one HTML file."""

    title: str
    #: By heading: paragraphs and cards.
    sections: Mapping[str, Sequence[str | Card]]

    @property
    def charts(self) -> list[Chart]:
        return [part for parts in self.sections.values() for part in parts if isinstance(part, Chart)]


class TextFile(NamedTuple):
    name: str
    text: str


class Grid(NamedTuple):
    """Rows of card names, as in CSS grid areas, and the sizes of the tracks."""

    areas: Sequence[str]
    columns: str = "1fr 1fr"
    rows: str = "1fr"


@dataclass(frozen=True)
class Frame:
    """One picture of a page."""

    sentence: str
    cards: Mapping[str, Card]
    grid: Grid
    _: KW_ONLY
    #: Cards that sit below the first screen.
    extras: Mapping[str, Card] = field(default_factory=dict)
    formulas: Sequence[str] = ()
    story: Sequence[str] = ()
    #: By column, for download.
    draws: Mapping[str, Array] = field(default_factory=dict)
    #: For a projector, where large type leaves room for only the main cards.
    projected: Grid | None = None

    @property
    def main(self) -> str:
        """The name of the chart that covers most of the grid's cells or, with no chart, of such a table."""
        cells = " ".join(self.grid.areas).split()
        return max(self.cards, key=lambda name: (isinstance(self.cards[name], Chart), cells.count(name)))

    @property
    def every_card(self) -> dict[str, Card]:
        return {**self.cards, **self.extras}


@dataclass(frozen=True)
class Page:
    name: str
    tab: str
    question: str
    #: Pure: it reads no clock and changes no state, so the same state always gives the same frame.
    show: Callable[["Form", Axes], Frame]
    #: The values under which it looks as it did when lesson files of format 1 were written for it.
    format_1: Mapping[str, str] = field(default_factory=dict)

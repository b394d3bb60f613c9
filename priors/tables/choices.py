"""What a user has said about a table of studies. Whatever is left as None is worked out, or asked."""

from dataclasses import dataclass

from .sheet import Sheet


@dataclass(frozen=True)
class Choices:
    #: Pairs of a role and its column: a heading, a place, or None for no column at all.
    columns: tuple[tuple[str, str | int | None], ...] = ()
    #: A key of `KINDS`, and one of `MEASURES`.
    kind: str | None = None
    measure: str | None = None
    #: Its name, or its place among those on offer.
    outcome: str | int | None = None
    #: Whether the estimates are ratios. A standard error beside them is then that of their log.
    ratios: bool | None = None
    #: Of the intervals, such as 0.9.
    level: float | None = None
    decimal: str = ""

    @property
    def roles(self) -> set[str]:
        """Those of numbers that were given a column."""
        return {role for role, column in self.columns if column is not None and role != "label"}

    @property
    def compares_arms(self) -> bool:
        """Whether nothing has been chosen that takes each row on its own."""
        of_arms = all(role[-1] in "12" for role in self.roles)
        return of_arms and self.kind in (None, "counts", "means") and self.measure != "PLO"

    def columns_in(self, sheet: Sheet) -> dict[str, int | None]:
        places = {role: sheet.column(column) if isinstance(column, str) else column for role, column in self.columns}
        return {role: i for role, i in places.items() if i is None or 0 <= i < len(sheet.names)}

"""The parts of a model formula."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

#: The variables that are multiplied. The intercept has none.
Term: TypeAlias = tuple[str, ...]


class Offset(NamedTuple):
    variable: str
    logged: bool


class Effects(NamedTuple):
    """The terms whose coefficients vary between the levels of `by`."""

    terms: tuple[Term, ...]
    by: Term
    correlated: bool


@dataclass(frozen=True)
class Formula:
    response: str
    #: A column, a number, or None.
    trials: str | int | None
    terms: tuple[Term, ...]
    offsets: tuple[Offset, ...]
    groups: tuple[Effects, ...]
    #: The variables that are categories even if they hold numbers.
    factors: frozenset[str]
    #: Whether a dot stood for the other columns.
    dotted: bool

    @property
    def predictors(self) -> list[str]:
        terms = (*self.terms, *(term for group in self.groups for term in group.terms))
        return list(dict.fromkeys(name for term in terms for name in term))

    @property
    def groupers(self) -> list[str]:
        return list(dict.fromkeys(name for group in self.groups for name in group.by))

    @property
    def variables(self) -> list[str]:
        """All but the response."""
        trials = [self.trials] if isinstance(self.trials, str) else []
        return list(dict.fromkeys([*self.predictors, *self.groupers, *(each[0] for each in self.offsets), *trials]))

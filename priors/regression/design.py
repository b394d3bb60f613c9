"""The matrices of a regression."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..errors import InputError
from .formula import Effects, Formula, Term
from .thinning import thinned
from .variables import Variable, nearest

CURVE_POINTS = 31
#: Its multiples, less their whole parts, cover 0 to 1 evenly however many are taken.
GOLDEN_RATIO = (1 + 5**0.5) / 2


class Column(NamedTuple):
    """The product of some variables. For a category, the factor is 1 at the given level and 0 elsewhere."""

    #: As brms names its coefficient.
    name: str
    factors: tuple[tuple[str, int | None], ...]

    @property
    def term(self) -> Term:
        return tuple(name for name, _ in self.factors)


@dataclass(frozen=True, eq=False)
class Group:
    name: str
    effects: Effects
    columns: tuple[Column, ...]
    #: (rows, columns), from the predictors as given.
    z: Array
    #: Each row's level, from 0.
    index: Array

    @property
    def correlated(self) -> bool:
        return self.effects.correlated and len(self.columns) > 1

    @property
    def size(self) -> int:
        return int(self.index.max()) + 1

    def sd_name(self, column: Column) -> str:
        """As brms names the sd of that column's effects."""
        return f"sd_{self.name}__{column.name}"


@dataclass(frozen=True, eq=False)
class Design:
    formula: Formula
    variables: Mapping[str, Variable]
    #: Those with a slope.
    columns: tuple[Column, ...]
    #: (rows, columns), less `means`.
    x: Array
    #: Of the columns, in the whole table. Without an intercept they are 0, since nothing is centred.
    means: Array
    groups: tuple[Group, ...]
    offset: Array
    trials: Array
    #: The rows of the table that were left out for a missing value.
    incomplete: int
    #: How many of the table's rows each row stands for: 1, except in a sample.
    weights: Array

    @property
    def rows(self) -> int:
        return len(self.x)

    @property
    def intercept(self) -> bool:
        return () in self.formula.terms[:1]

    @cached_property
    def binary(self) -> list[str]:
        """The predictors that are numbers, but only 0 and 1. A table may hold them as booleans."""
        numbers = (name for name in self.formula.predictors if not self.variables[name].levels)
        return [name for name in numbers if np.isin(self.variables[name].values, (0, 1)).all()]

    @cached_property
    def constant(self) -> Array:
        """For each column, whether it is the same in every row."""
        return np.ptp(self.x, axis=0) == 0

    @cached_property
    def trimmed_groupers(self) -> list[str]:
        """The variables that only name groups, by text that has no spaces around it."""
        levels = {name: self.variables[name].levels for name in self.formula.groupers}
        texts = (name for name in levels if levels[name] and name not in self.formula.predictors)
        return [name for name in texts if all(level == str(level).strip() for level in levels[name])]

    def sample(self, most: int) -> "Design":
        """At most so many rows. The extreme ones are among them, so any average over them needs the `weights`."""
        if self.rows <= most:
            return self
        every = np.column_stack([self.x, self.offset, self.trials, *(group.z for group in self.groups)])
        rows, weights = thinned(every, most)
        groups = tuple(replace(group, z=group.z[rows], index=renumbered(group.index[rows])) for group in self.groups)
        return replace(
            self, x=self.x[rows], groups=groups, offset=self.offset[rows], trials=self.trials[rows], weights=weights
        )

    def typical_rows(self, count: int) -> Array:
        """Each comes as often as its weight asks. They are far apart, since neighbours in a table are often alike."""
        ends = self.weights.cumsum()
        return ends.searchsorted((np.arange(count) * GOLDEN_RATIO % 1) * ends[-1], "right")

    def average(self, values: Array) -> Array:
        """Over the whole table, of values whose last axis is the rows."""
        return values @ self.weights / self.weights.sum()

    def sd(self, values: Array) -> Array:
        """Likewise."""
        return np.sqrt(self.average((values - self.average(values)[..., None]) ** 2))

    def along(self, name: str | None) -> tuple[Array, Array]:
        """Values across one predictor, and the rows of `x` there, with every other variable at its mean."""
        if name is None:
            return np.arange(2.0), np.zeros((2, len(self.columns)))
        if name not in self.variables:
            raise InputError(f"The model has no predictor “{name}”. {nearest(str(name), self.formula.predictors)}")
        values, levels = self.variables[name]
        grid = np.arange(len(levels)) if levels else np.linspace(values.min(), values.max(), CURVE_POINTS)
        x = np.ones((len(grid), len(self.columns)))
        for j, column in enumerate(self.columns):
            for each, level in column.factors:
                x[:, j] *= factor_of(grid, level) if each == name else factor_of(self.variables[each][0], level).mean()
        return grid, x - self.means


def factor_of(values: Array, level: int | None) -> Array:
    return values if level is None else values == level


def renumbered(index: Array) -> Array:
    return np.unique(index, return_inverse=True)[1]

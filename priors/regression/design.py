"""From a formula and a table to the matrices of a regression, with categories coded as R codes them."""

import itertools
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..errors import InputError
from .formula import Effects, Formula, Term
from .variables import Columns, Variable, level_name, nearest, read_variable

MOST_COLUMNS, MOST_EFFECTS, MOST_GROUPS = 20_000, 30, 10
CURVE_POINTS = 31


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

    @property
    def rows(self) -> int:
        return len(self.x)

    @property
    def intercept(self) -> bool:
        return () in self.formula.terms[:1]

    def sample(self, most: int) -> "Design":
        """At most so many rows, spread evenly from the most central to the most extreme."""
        if self.rows <= most:
            return self
        shuffled = np.random.default_rng(0).permutation(self.rows)
        every = np.column_stack([self.x, self.offset, *(group.z for group in self.groups)])
        distance = ((every - every.mean(0)) ** 2) @ (1 / np.maximum(every.var(0), 1e-200))
        ranked = shuffled[distance[shuffled].argsort(kind="stable")]
        rows = np.sort(ranked[((np.arange(most) + 0.5) * self.rows / most).astype(int)])
        groups = tuple(replace(group, z=group.z[rows], index=_renumbered(group.index[rows])) for group in self.groups)
        return replace(self, x=self.x[rows], groups=groups, offset=self.offset[rows], trials=self.trials[rows])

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
                x[:, j] *= _factor(grid, level) if each == name else _factor(self.variables[each][0], level).mean()
        return grid, x - self.means


def build_design(formula: Formula, data: Columns, drop_incomplete: bool, most_cells: int) -> Design:
    variables, rows, incomplete = _complete_rows(formula, data, drop_incomplete)
    variables |= {name: variables[name].as_category() for name in formula.factors & variables.keys()}
    columns = tuple(column for column in _columns(formula.terms, variables, MOST_COLUMNS) if column.factors)
    if rows * len(columns) > most_cells:
        raise InputError(f"{rows:,} rows of {len(columns):,} slopes are more than {most_cells:,} cells")
    x = _matrix(columns, variables, rows)
    means = x.mean(0) if () in formula.terms else np.zeros(len(columns))
    if len(formula.groups) > MOST_GROUPS:
        raise InputError(f"The formula has more than {MOST_GROUPS} terms for groups")
    groups = tuple(_group(effects, variables, rows) for effects in formula.groups)
    names = [f"b_{column.name}" for column in columns]
    names += [f"sd_{group.name}__{column.name}" for group in groups for column in group.columns]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"Two parameters would be named {repeated[0]}: drop a repeated term, or rename a column")
    offset = _offset(formula, variables, rows)
    return Design(
        formula, variables, columns, x - means, means, groups, offset, _trials(formula, variables, rows), incomplete
    )


def _complete_rows(formula: Formula, data: Columns, drop: bool) -> tuple[dict[str, Variable], int, int]:
    """The variables, how many rows they have, and how many were left out."""
    names = {str(key): key for key in data.keys()}  # noqa: SIM118
    if lacking := [name for name in formula.variables if name not in names]:
        raise InputError(f"The data have no column “{lacking[0][:40]}”. {nearest(lacking[0], names)}")
    variables = {name: read_variable(name, data[names[name]]) for name in formula.variables}
    lengths = {len(variable.values): name for name, variable in variables.items()}
    if len(lengths) > 1:
        raise InputError(
            f"The columns differ in length: {', '.join(f'{n} in “{name}”' for n, name in lengths.items())}"
        )
    rows = next(iter(lengths or [len(data[key]) for key in names.values()] or [1]))
    complete = np.ones(rows, bool)
    for name, variable in variables.items():
        missing = np.isnan(variable.values)
        if missing.any() and not drop:
            raise InputError(f"Row {missing.argmax() + 1} of “{name}” is missing; drop_incomplete=True leaves it out")
        complete &= ~missing
    if not (kept := int(complete.sum())):
        raise InputError("No row has a value for every variable in the formula")
    return {name: variable.at(complete) for name, variable in variables.items()}, kept, rows - kept


def _columns(terms: Sequence[Term], variables: Mapping[str, Variable], most: int) -> list[Column]:
    """A category loses its first level where an earlier term already spans the rest of its own."""
    columns: list[Column] = []
    spanned = () in terms
    for place, term in enumerate(terms):
        choices: list[Sequence[int | None]] = []
        for name in term:
            if not (levels := len(variables[name].levels)):
                choices.append([None])
                continue
            if levels == 1:
                raise InputError(f"“{name}” has only one category, so it can have no effect")
            rest = set(term) - {name}
            reduced = any(rest <= set(earlier) for earlier in terms[:place]) if rest else spanned
            choices.append(range(reduced, levels))
            spanned = True
        if len(columns) + math.prod(map(len, choices)) > most + 1:
            raise InputError(f"With “{':'.join(term)[:40]}” there would be more than {most:,} coefficients")
        for backwards in itertools.product(*reversed(choices)):
            factors = tuple(zip(term, reversed(backwards), strict=True))
            parts = (name if i is None else name + level_name(variables[name].levels[i]) for name, i in factors)
            columns.append(Column(":".join(parts) or "Intercept", factors))
    return columns


def _factor(values: Array, level: int | None) -> Array:
    return values if level is None else values == level


def _matrix(columns: Sequence[Column], variables: Mapping[str, Variable], rows: int) -> Array:
    matrix = np.ones((len(columns), rows))
    for values, column in zip(matrix, columns, strict=True):
        for name, level in column.factors:
            values *= _factor(variables[name].values, level)
    return matrix.T


def _renumbered(index: Array) -> Array:
    return np.unique(index, return_inverse=True)[1]


def _group(effects: Effects, variables: Mapping[str, Variable], rows: int) -> Group:
    index = np.zeros(rows, int)
    for name in effects.by:
        index = _renumbered(index * rows + variables[name].as_category().values)
    columns = tuple(_columns(effects.terms, variables, MOST_EFFECTS))
    return Group(":".join(effects.by), effects, columns, _matrix(columns, variables, rows), index)


def _numbers(name: str, variables: Mapping[str, Variable], role: str) -> Array:
    if variables[name].levels:
        raise InputError(f"“{name}” gives the {role}, so it must hold numbers")
    return variables[name].values


def _offset(formula: Formula, variables: Mapping[str, Variable], rows: int) -> Array:
    total = np.zeros(rows)
    for name, logged in formula.offsets:
        values = _numbers(name, variables, "offset")
        if logged and values.min() <= 0:
            raise InputError(f"offset(log({name})) needs values above 0, got {values.min():g}")
        total += np.log(values) if logged else values
    return total


def _trials(formula: Formula, variables: Mapping[str, Variable], rows: int) -> Array:
    if isinstance(formula.trials, str):
        trials = _numbers(formula.trials, variables, "trials")
    else:
        trials = np.full(rows, 1.0 if formula.trials is None else formula.trials, float)
    if (wrong := (trials < 0) | (trials != np.floor(trials))).any():
        raise InputError(f"The trials must be whole numbers, none negative; got {trials[wrong][0]:g}")
    return trials

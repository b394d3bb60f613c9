"""From a formula and a table to the matrices of a regression, with categories coded as R codes them."""

import itertools
import math
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from ..arrays import Array
from ..errors import InputError
from .design import Column, Design, Group, factor_of, renumbered
from .formula import Effects, Formula, Term
from .variables import Columns, Variable, level_name, nearest, read_variable

MOST_COLUMNS, MOST_EFFECTS, MOST_GROUPS = 20_000, 30, 10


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
    names += [group.sd_name(column) for group in groups for column in group.columns]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"Two parameters would be named {repeated[0]}: drop a repeated term, or rename a column")
    offset = _offset(formula, variables, rows)
    trials = _trials(formula, variables, rows)
    return Design(formula, variables, columns, x - means, means, groups, offset, trials, incomplete, np.ones(rows))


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


def _matrix(columns: Sequence[Column], variables: Mapping[str, Variable], rows: int) -> Array:
    matrix = np.ones((len(columns), rows))
    for values, column in zip(matrix, columns, strict=True):
        for name, level in column.factors:
            values *= factor_of(variables[name].values, level)
    return matrix.T


def _group(effects: Effects, variables: Mapping[str, Variable], rows: int) -> Group:
    index = np.zeros(rows, int)
    for name in effects.by:
        index = renumbered(index * rows + variables[name].as_category().values)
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

"""Predictors from a description, before any data exist. Their controls are named x.dose, x.dose.from and so on."""

import string
from typing import NamedTuple

from dashboard.kit.fields import FieldError, between
from dashboard.kit.form import Form, refit
from priors import Binomial, Normal, Uniform
from priors.regression import describe
from priors.regression.described import MOST_ROWS
from priors.regression.formula import Formula
from priors.regression.variables import Columns
from priors.scalar import Scalar

from .examples import VARIABLES

MOST_VARIABLES = 20  # so that a link holds them all
KINDS = {"standard": "Standardised", "range": "A range", "binary": "Binary: 0 or 1", "categories": "Categories"}


class Description(NamedTuple):
    predictors: tuple[tuple[str, Scalar | tuple[str, ...]], ...]
    rows: int
    groups: tuple[tuple[str, int], ...]

    def table(self) -> Columns:
        """The column of row numbers gives a model with no predictors its rows."""
        return describe(dict(self.predictors), self.rows, dict(self.groups)) or {"row": range(self.rows)}


def description_controls(form: Form, formula: Formula) -> Description:
    if len(formula.variables) > MOST_VARIABLES:
        raise FieldError("formula", f"A description can have {MOST_VARIABLES} variables. For more, load a table")
    groups = {
        name: form.whole(f"x.{name}.groups", f"{name}: groups", 12, (), 2, MOST_ROWS) for name in formula.groupers
    }
    if groups:
        rows = form.whole("each", f"Rows in each {' and '.join(groups)}", 10, (), 1, MOST_ROWS)
    else:
        rows = form.whole("rows", "Rows", 100, (), 2, MOST_ROWS)
    predictors = {name: _predictor(form, name, formula) for name in formula.variables if name not in groups}
    return Description(tuple(predictors.items()), rows, tuple(groups.items()))


def _predictor(form: Form, name: str, formula: Formula) -> Scalar | tuple[str, ...]:
    control = f"x.{name}"
    if name == formula.trials:
        return Binomial(form.whole(f"{control}.trials", f"{name}: trials in a row", 10, (), 1, 10**9), 1)
    exposure = (name, True) in formula.offsets
    usual, *numbers = VARIABLES.get(name, ("categories" if name in formula.factors else "standard",))
    kind = "range" if exposure else form.choice(control, name, KINDS, usual, then=refit)
    if kind == "range":
        low, high = numbers if usual == "range" else (1, 10)
        low = form.number(f"{control}.from", f"{name}: from", low)
        high = form.number(f"{control}.to", f"{name}: to", high)
        if low >= high:
            raise FieldError(f"{control}.to", f"The range of {name} must end after it starts")
        return Uniform(low, high)
    if kind == "binary":
        share = numbers[0] if usual == "binary" else 0.5
        return Binomial(1, form.number(f"{control}.share", f"{name}: share of 1s", share, (), between(0, 1)))
    if kind == "categories":
        return tuple(string.ascii_uppercase[: form.whole(f"{control}.levels", f"{name}: categories", 3, (), 2, 26)])
    return Normal(0, 1)

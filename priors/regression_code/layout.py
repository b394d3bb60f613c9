"""Names for a model's columns and parameters that are safe in every language. A user's text is only ever quoted."""

import json
import keyword
import re
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple, TypeAlias, cast

from ..laws.lkj import LKJ
from ..regression import Regression
from ..regression.design import Column, Group
from ..regression.formula import Offset, Term
from ..regression.roles import key_of
from ..scalar import Scalar

#: Words that Python, R, brms or Bambi keep for themselves.
RESERVED = {
    *keyword.kwlist,
    *"TRUE FALSE NULL NA NaN Inf function next repeat Intercept intercept rest".split(),  # noqa: SIM905
    *"sigma nu mu alpha p common group_specific b tau lam z c2 R2 phi".split(),  # noqa: SIM905
}


class Crossing(NamedTuple):
    """The groups that the levels of these variables make."""

    by: Term


#: What a column of the exported table is made from. A name stands for itself.
Source: TypeAlias = str | Column | Offset | Crossing


class Effect(NamedTuple):
    """One column of a group's term."""

    #: The parameter of its sd.
    sd: str
    law: Scalar
    #: The column that it multiplies; none for an intercept.
    column: str


class Block(NamedTuple):
    #: Its own name, and that of the column of its groups.
    name: str
    group: str
    effects: list[Effect]
    #: Of its LKJ; None if its effects are independent.
    eta: float | None


def is_safe(name: str) -> bool:
    return name not in RESERVED and bool(re.fullmatch(r"[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)*", name))


def quoted(text: str) -> str:
    """For Python and for R."""
    return json.dumps(text, ensure_ascii=False)


def listed(names: Iterable[str]) -> str:
    return ", ".join(map(quoted, names))


class Layout:
    def __init__(self, model: Regression) -> None:
        self.model = model
        self.design = design = model.design
        self.priors = model.priors
        formula = design.formula
        #: The columns that the code has to make, by their new names.
        self.derived: dict[str, Source] = {}
        self._names: dict[Source, str] = {}
        self._taken = {*model.headings, formula.response}
        self.response = self.name(formula.response)
        self.trials = self.name(formula.trials) if isinstance(formula.trials, str) else formula.trials
        self.offsets = [self.name(offset if offset.logged else offset.variable) for offset in formula.offsets]
        #: The columns of the slopes that take the prior of their class, and of those that have their own.
        self.shared = [self.name(column) for column in design.columns if f"b_{column.name}" not in self.priors]
        self.single = {
            self.name(column): self.law(key) for column in design.columns if (key := f"b_{column.name}") in self.priors
        }
        self.blocks: list[Block] = []
        for group in design.groups:
            self.blocks.append(self._block(group))

    def law(self, parameter: str) -> Scalar:
        return cast(Scalar, self.priors[key_of(parameter, self.priors)])

    @property
    def has_response(self) -> bool:
        return self.design.formula.response in self.model.headings

    @property
    def groups(self) -> list[str]:
        return list(dict.fromkeys(block.group for block in self.blocks))

    @property
    def categories(self) -> dict[str, tuple[str | float, ...]]:
        """The levels of each predictor that has some."""
        variables = self.design.variables
        return {name: variables[name].levels for name in self.design.formula.predictors if variables[name].levels}

    @cached_property
    def others(self) -> list[str] | None:
        """If the shared slopes are best given as all the columns but some, those."""
        shared = set(self.shared)
        if not self.design.formula.dotted or not shared or not shared <= set(self.model.headings):
            return None
        return [name for name in dict.fromkeys([self.response, *self.model.headings]) if name not in shared]

    def name(self, source: Source) -> str:
        """The table's own, if that will do. Or else that of a new column."""
        match source:
            case Column(_, ((variable, None),)) | Crossing((variable,)):
                return self.name(variable)
            case str() if is_safe(source):
                return source
        if source not in self._names:
            self._names[source] = name = self.fresh(_wished(source))
            self.derived[name] = source
        return self._names[source]

    def fresh(self, wish: str) -> str:
        stem = "_".join(re.findall(r"[A-Za-z0-9]+", wish))
        name = stem = stem if stem[:1].isalpha() else f"x{stem}"
        count = 1
        while name in self._taken or name in RESERVED:
            count += 1
            name = f"{stem}_{count}"
        self._taken.add(name)
        return name

    def _block(self, group: Group) -> Block:
        name = self.name(Crossing(group.effects.by))
        effects = []
        for column in group.columns:
            multiplied = self.name(column) if column.factors else ""
            law = self.law(group.sd_name(column))
            effects.append(Effect(f"sd_{name}__{multiplied or 'Intercept'}", law, multiplied))
        eta = float(cast(LKJ, self.law(f"cor_{group.name}")).eta) if group.correlated else None
        earlier = sum(block.group == name for block in self.blocks)
        return Block(f"{name}__{earlier + 1}" if earlier else name, name, effects, eta)


def _wished(source: Source) -> str:
    match source:
        case Column(name, _):
            return name
        case Offset(variable, _):
            return f"log_{variable}"
        case Crossing(by):
            return "_".join(by)
    return source

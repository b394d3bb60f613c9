"""brms. It bounds or shrinks a whole class of slopes, so a slope that differs goes into a part of its own."""

import re
from collections.abc import Iterable

from ..laws.lkj import LKJ
from ..regression.design import Column
from ..regression.formula import Offset, Term
from ..regression.roles import class_of
from ..regression.shrinkage import R2D2, Horseshoe, RegularisedHorseshoe, Shrinkage
from ..regression.variables import level_name
from ..scalar import Scalar
from ..spelling import CannotWrite
from ..supports import HALF_LINE, REAL_LINE
from .categories import IN_R
from .laws import LawWriter, in_brms
from .layout import Crossing, Layout, Source, is_safe, listed, quoted

#: brms has only the regularised horseshoe. With a slab this wide it is the plain one.
NO_SLAB = 1e8


class Brms:
    def __init__(self, layout: Layout, snippet: LawWriter) -> None:
        self.layout = layout
        self.snippet = snippet
        self.stanvars: dict[str, None] = {}
        design = layout.design
        shared = layout.priors.get("b")
        special = isinstance(shared, Shrinkage) or (shared is not None and shared.support != REAL_LINE)
        apart = [column for column, law in layout.single.items() if special or law.support != REAL_LINE]
        #: By column, the part of the formula that has that slope alone, and the column centred.
        self.apart = {column: (self._part(i), layout.fresh(f"{column}_centred")) for i, column in enumerate(apart, 1)}
        names = (column.name for columns in (design.columns, *(g.columns for g in design.groups)) for column in columns)
        #: Whether R can be left to code the categories and interactions, under the names that they have here.
        self.native = (
            not apart
            and all(map(is_safe, design.formula.predictors))
            and all(re.fullmatch(r"[A-Za-z0-9_:]+", name) for name in names)
        )

    def table(self) -> list[str]:
        layout = self.layout
        formula = layout.design.formula
        rows = f"[complete.cases(data[c({listed(formula.variables)})]), ]" if layout.design.incomplete else ""
        lines = [f"d <- data{rows}", *self._as_we_read()]
        if layout.others:
            lines.append(f"predictors <- setdiff(names(d), c({listed(layout.others)}))")
        if not layout.has_response:
            response = _column(formula.response)
            lines.append(f"if (is.null({response})) {response} <- 0  # until there are outcomes")
        made = (item for item in layout.derived.items() if not (self.native and isinstance(item[1], Column)))
        lines += [f"d${name} <- {self._made(source)}" for name, source in made]
        for column, (_, centred) in self.apart.items():
            lines.append(f"d${centred} <- d${column} - {f'mean(d${column})' if layout.design.intercept else 0}")
        return lines

    def formula(self) -> str:
        layout = self.layout
        design = layout.design
        slopes = [*layout.shared, *(column for column in layout.single if column not in self.apart)]
        terms = _sum(design.formula.terms) if self.native else _sum(_terms(design.intercept, slopes))
        if layout.others:
            terms = _sum(_terms(design.intercept, slopes[len(layout.shared) :]))
        for block, group in zip(layout.blocks, design.groups, strict=True):
            effects = _sum(
                group.effects.terms if self.native else [(e.column,) * bool(e.column) for e in block.effects]
            )
            terms += f" + ({effects} {'|' if group.effects.correlated else '||'} {block.group})"
        terms += "".join(f" + offset({offset})" for offset in layout.offsets)
        response = layout.response if layout.trials is None else f"{layout.response} | trials({layout.trials})"
        linear = f"{'rest' if self.apart else response} ~ {terms}"
        if layout.others:
            linear = f'as.formula(paste(c("{linear}", predictors), collapse = " + "))'
        if not self.apart:
            return linear
        whole = f"bf({response} ~ {' + '.join(['rest', *(part for part, _ in self.apart.values())])}, nl = TRUE)"
        parts = (f"lf({part} ~ 0 + {centred})" for part, centred in self.apart.values())
        return " +\n    ".join([whole, f"lf({linear}, center = TRUE)", *parts])

    def priors(self) -> list[str]:
        layout = self.layout
        design = layout.design
        rest = ', nlpar = "rest"' if self.apart else ""
        #: By key, where in brms a prior for one parameter goes.
        places = {}
        for column in (column for column in design.columns if f"b_{column.name}" in layout.priors):
            name = layout.name(column)
            own = (
                f', nlpar = "{self.apart[name][0]}"' if name in self.apart else f', coef = "{self._coef(column)}"{rest}'
            )
            places[f"b_{column.name}"] = own
        for block, group in zip(layout.blocks, design.groups, strict=True):
            places[f"cor_{group.name}"] = f', group = "{block.group}"{rest}'
            for column in group.columns:
                places[group.sd_name(column)] = f', group = "{block.group}", coef = "{self._coef(column)}"{rest}'
        lines = []
        for i, (key, prior) in enumerate(layout.priors.items()):
            kind = class_of(key)
            place = places.get(key, "" if key in layout.model.family.parameters else rest)
            if isinstance(prior, Scalar):
                call, bounds = self._law(prior, kind, str(i), single="coef =" in place)
            else:
                call, bounds = f'"{_joint(prior)}"', ""
            lines.append(f'set_prior({call}, class = "{kind}"{place}{bounds})')
        return lines

    def _as_we_read(self) -> list[str]:
        design = self.layout.design
        lines = []
        for name, levels in self.layout.categories.items():
            lines.append(f"{_column(name)} <- as_levels({_column(name)}, c({listed(map(level_name, levels))}))")
        lines += [f"{column} <- trimws({column})" for column in map(_column, design.trimmed_groupers)]
        if design.binary:
            columns = f"d[c({listed(design.binary)})]"
            lines.append(f"{columns} <- 1 * {columns}  # R would code TRUE and FALSE as categories")
        return lines

    def _law(self, law: Scalar, kind: str, name: str, single: bool) -> tuple[str, str]:
        call, bounds, stanvar = in_brms(self.snippet, law, name)
        if stanvar:
            self.stanvars[stanvar] = None
        shared = self.layout.priors.get(kind, law)
        if kind == "sd" and single and not law.support == shared.support == HALF_LINE:
            raise CannotWrite("brms bounds all the sds alike, so it cannot give one of them bounds of its own")
        return call, "" if kind in ("sd", "sigma", "shape") and law.support == HALF_LINE else bounds

    def _coef(self, column: Column) -> str:
        return column.name if self.native or not column.factors else self.layout.name(column)

    def _part(self, number: int) -> str:
        """brms allows no underscore in its name."""
        name = f"slope{number}"
        while name in self.layout.model.headings:
            name += "x"
        return name

    def _made(self, source: Source) -> str:
        match source:
            case Column(_, factors):
                return " * ".join(["1", *(self._factor(*factor) for factor in factors)])
            case Offset(variable, _):
                return f"log({_column(variable)})"
            case Crossing(by):
                return f"interaction(d[c({listed(by)})], drop = TRUE)"
        return _column(source)

    def _factor(self, variable: str, index: int | None) -> str:
        column = _column(variable)
        if index is None:
            return column
        return f"({column} == {quoted(level_name(self.layout.categories[variable][index]))})"


def write(layout: Layout, snippet: LawWriter) -> str:
    writer = Brms(layout, snippet)
    priors = ",\n  ".join(writer.priors())
    family = layout.model.family
    arguments = [writer.formula(), f'data = d, family = {family.name}(link = "{family.link}"), prior = priors']
    if writer.stanvars:
        arguments.append(f"stanvars = {' + '.join(writer.stanvars)}")
    arguments.append('sample_prior = "only"  # remove this to fit the model')
    call = ",\n  ".join(arguments)
    start = ["library(brms)", "", IN_R] if layout.categories else ["library(brms)", ""]
    return "\n".join([*start, *writer.table(), f"priors <- c(\n  {priors}\n)", f"fit <- brm(\n  {call}\n)"])


def _joint(prior: LKJ | Shrinkage) -> str:
    if isinstance(prior, LKJ):
        return f"lkj({float(prior.eta)})"
    if isinstance(prior, R2D2):
        return "R2D2(mean_R2 = {}, prec_R2 = {}, cons_D2 = {})".format(*prior.values.values())
    assert isinstance(prior, Horseshoe)
    slab = (
        f"{prior.slab_scale}, df_slab = {prior.slab_df}" if isinstance(prior, RegularisedHorseshoe) else f"{NO_SLAB:g}"
    )
    return f"horseshoe(scale_global = {prior.scale}, scale_slab = {slab})"


def _terms(intercept: bool, columns: Iterable[str]) -> list[Term]:
    return [*[()] * intercept, *((column,) for column in columns)]


def _sum(terms: Iterable[Term]) -> str:
    listed = [":".join(term) or "1" for term in terms]
    return " + ".join(listed if "1" in listed[:1] else ["0", *listed])


def _column(name: str) -> str:
    return f"d[[{quoted(name)}]]"

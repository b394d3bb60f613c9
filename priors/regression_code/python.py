"""What the exports to Bambi, PyMC and NumPyro share."""

from abc import ABC, abstractmethod
from typing import ClassVar

from ..regression.design import Column
from ..regression.formula import Offset
from ..regression.shrinkage import R2D2, RegularisedHorseshoe, Shrinkage
from ..scalar import Scalar
from .categories import IN_PYTHON
from .laws import LawWriter, in_python, shrinkage_scalars, shrinkage_vectors
from .layout import Block, Crossing, Layout, Source, listed, quoted


class PythonWriter(ABC):
    """The methods return lines of code, and note the imports and definitions that those need."""

    library: ClassVar[str]
    #: Templates for a vector on the simplex, a Cholesky factor, and a matrix of standard Normals.
    dirichlet: ClassVar[str]
    cholesky: ClassVar[str]
    normals: ClassVar[str]
    deterministic: ClassVar[str]

    def __init__(self, layout: Layout, snippet: LawWriter) -> None:
        self.layout = layout
        self.snippet = snippet
        self.imports = {"import numpy as np", "import pandas as pd"}
        self.definitions: dict[str, None] = {}

    @abstractmethod
    def vector(self, name: str, law: Scalar) -> list[str]:
        """A draw for each of the shared predictors."""

    def scalar(self, name: str, law: Scalar) -> str:
        imports, definitions, body = in_python(self.snippet, law, self.library, name)
        self.imports.update(imports)
        self.definitions[definitions] = None
        return body

    def program(self, *parts: str) -> str:
        code = "\n\n".join(filter(None, [*self.definitions, *parts]))
        imports = [line for line in self.imports if "np." in code or line != "import numpy as np"]
        return "\n".join([*sorted(imports, key=lambda line: (line.startswith("from"), line)), "", code])

    def table(self) -> list[str]:
        """The lines that make `d`, with a column for each slope, and the list of those that share a prior."""
        layout = self.layout
        kept = f"dropna(subset=[{listed(layout.design.formula.variables)}])" if layout.design.incomplete else "copy()"
        lines = [f"d = pd.DataFrame(data).{kept}", *self._as_we_read()]
        if layout.others:
            lines.append(f"predictors = [name for name in d if name not in [{listed(layout.others)}]]")
        elif layout.shared:
            lines.append(f"predictors = [{listed(layout.shared)}]")
        derived = (item for item in layout.derived.items() if item[0] != layout.response)
        return lines + [f'd["{name}"] = {self._made(source)}' for name, source in derived]

    def arrays(self) -> list[str]:
        """The further lines that a library needs if it takes no formula."""
        layout = self.layout
        lines = []
        if layout.shared or layout.single:
            columns = " + ".join(
                ["predictors"] * bool(layout.shared) + [f"[{listed(layout.single)}]"] * bool(layout.single)
            )
            lines.append(f"X = d[{columns}].astype(float)")
            if layout.design.intercept:
                lines.append("X -= X.mean()  # so that the intercept is at the predictors' means")
        for group in layout.groups:
            lines.append(f'{group}_index, {group}_levels = pd.factorize(d["{group}"], sort=True)')
        return lines

    def linear_predictor(self) -> list[str]:
        """The priors, and then eta."""
        layout = self.layout
        scalars = [*layout.model.family.parameters, *["Intercept"] * layout.design.intercept]
        lines = [self.scalar(name, layout.law(name)) for name in scalars]
        terms = ["Intercept"] if layout.design.intercept else []
        if layout.shared:
            prior = layout.priors["b"]
            lines += self.shrunk(prior) if isinstance(prior, Shrinkage) else self.vector("b", layout.law("b"))
            terms.append("b @ X[predictors].to_numpy().T")
        for column, law in layout.single.items():
            lines.append(self.scalar(f"b_{column}", law))
            terms.append(f'b_{column} * X["{column}"].to_numpy()')
        for block in layout.blocks:
            lines += [self.scalar(effect.sd, effect.law) for effect in block.effects]
            lines += self.unit_effects(block, f"len({block.group}_levels)")
            for i, (sd, _, column) in enumerate(block.effects):
                factor = f' * d["{column}"].to_numpy(float)' if column else ""
                terms.append(f"{sd} * u_{block.name}[{i}, {block.group}_index]{factor}")
        terms += [f'd["{offset}"].to_numpy(float)' for offset in layout.offsets]
        return [*lines, f"eta = {terms[0] if terms else 0.0}", *(f"eta = eta + {term}" for term in terms[1:])]

    def unit_effects(self, block: Block, levels: str) -> list[str]:
        """u: for each effect and group, a standard Normal, correlated as the LKJ has it."""
        size = len(block.effects)
        if block.eta is None:
            return [self.normals.format(name=f"u_{block.name}", shape=f"({size}, {levels})")]
        return [
            self.cholesky.format(name=f"L_{block.name}", size=size, eta=block.eta),
            self.normals.format(name=f"z_{block.name}", shape=f"({size}, {levels})"),
            f"u_{block.name} = L_{block.name} @ z_{block.name}",
        ]

    def shrunk(self, prior: Shrinkage) -> list[str]:
        lines = [f"# The {prior.title} prior, which presumes standardised predictors"]
        lines += [self.scalar(name, law) for name, law in shrinkage_scalars(prior).items()]
        lines += [line for name, law in shrinkage_vectors(prior).items() for line in self.vector(name, law)]
        scales = "tau * lam"
        if isinstance(prior, R2D2):
            shares = self.dirichlet.format(name="phi", alpha=f"np.full(len(predictors), {float(prior.concentration)})")
            lines.append(shares if self.layout.shared[1:] else "phi = 1.0")
            scales = "(phi * R2 / (1 - R2)) ** 0.5"
        lines.append(f"scales = {'sigma * ' * ('sigma' in self.layout.priors)}{scales}")
        if isinstance(prior, RegularisedHorseshoe):
            lines.append("scales = scales / (1 + scales**2 / c2) ** 0.5")
        return [*lines, self.deterministic.format(name="b", value="z * scales")]

    @property
    def trials(self) -> str:
        trials = self.layout.trials
        return f'd["{trials}"].to_numpy(int)' if isinstance(trials, str) else str(trials)

    def _as_we_read(self) -> list[str]:
        design = self.layout.design
        lines = []
        for name, levels in self.layout.categories.items():
            self.definitions[IN_PYTHON] = None
            lines.append(f"d[{quoted(name)}] = as_levels(d[{quoted(name)}], [{', '.join(map(_literal, levels))}])")
        lines += [f"d[{name}] = d[{name}].map(str).str.strip()" for name in map(quoted, design.trimmed_groupers)]
        if design.binary and design.incomplete:  # booleans with gaps are objects, which Bambi takes for categories
            lines.append(f"d = d.astype(dict.fromkeys([{listed(design.binary)}], float))")
        return lines

    def _made(self, source: Source) -> str:
        match source:
            case Column(_, factors):
                return " * ".join(["1.0", *(self._factor(*factor) for factor in factors)])
            case Offset(variable, _):
                return f"np.log(d[{quoted(variable)}])"
            case Crossing(by):
                return f"d.groupby([{listed(by)}], observed=True).ngroup()"
        return f"d[{quoted(source)}]"

    def _factor(self, variable: str, index: int | None) -> str:
        column = f"d[{quoted(variable)}]"
        if index is None:
            return column
        return f"({column} == {_literal(self.layout.design.variables[variable].levels[index])})"


def _literal(level: str | float) -> str:
    return quoted(level) if isinstance(level, str) else repr(level)

"""Bambi. It gives each term a prior of its own, so priors that tie terms together are written as PyMC functions."""

import itertools

from ..regression.shrinkage import Shrinkage
from ..scalar import Scalar
from ..spelling import CannotWrite
from .laws import LawWriter, indented
from .layout import Block, Layout, quoted
from .pymc import PyMC

FAMILIES = {"student": "t", "negbinomial": "negativebinomial"}
PARAMETERS = {"shape": "alpha"}


class Bambi(PyMC):
    def prior(self, name: str, law: Scalar) -> str:
        if call := self.plain_call(law):
            return f'bmb.Prior("{call[0]}", {call[1]})'
        self.definitions[self.function(f"{name}_prior", law)] = None
        return f'bmb.Prior("Custom", dist={name}_prior)'

    def priors(self) -> dict[str, str]:
        layout = self.layout
        priors = {"Intercept": self.prior("Intercept", layout.law("Intercept"))} if layout.design.intercept else {}
        if layout.shared:
            shared = layout.priors["b"]
            priors["common"] = (
                self._shrunk(shared) if isinstance(shared, Shrinkage) else self.prior("b", layout.law("b"))
            )
        priors |= {column: self.prior(f"b_{column}", law) for column, law in layout.single.items()}
        for block in layout.blocks:
            kind = '"Normal", mu=0.0' if block.eta is None else self._correlated(block)
            for sd, law, column in block.effects:
                priors[f"{column or 1}|{block.group}"] = f"bmb.Prior({kind}, sigma={self.prior(sd, law)})"
        own = layout.model.family.parameters
        return priors | {PARAMETERS.get(name, name): self.prior(name, layout.law(name)) for name in own}

    def formula(self) -> str:
        layout = self.layout
        response = layout.response if layout.trials is None else f"p({layout.response}, {layout.trials})"
        slopes = ["{' + '.join(predictors)}"] if layout.others else layout.shared
        terms = [str(int(layout.design.intercept)), *slopes, *layout.single]
        terms += [f"offset({offset})" for offset in layout.offsets]
        for block in layout.blocks:
            terms += [f"({f'0 + {column}' if column else 1} | {block.group})" for _, _, column in block.effects]
        return f'{"f" * bool(layout.others)}"{response} ~ {" + ".join(terms)}"'

    def _shrunk(self, prior: Shrinkage) -> str:
        lines = ['sigma = model["sigma"]'] * ("sigma" in self.layout.priors) + self.shrunk(prior)
        self._shared_function("shrunk(name, **_)", "b", lines, 'model["b"][predictors.index(name)]')
        return 'bmb.Prior("Shrunk", dist=shrunk)'

    def _correlated(self, block: Block) -> str:
        u = f"u_{block.name}"
        *lines, product = self.unit_effects(block, "len(model.coords[dims[0]])")
        lines.append(f'pm.Deterministic("{u}", {product.partition(" = ")[2]})')
        terms = [f"{column or 1}|{block.group}" for _, _, column in block.effects]
        for (i, first), (j, second) in itertools.combinations(enumerate(block.effects), 2):  # Bambi keeps no matrix
            name = f"cor_{block.group}__{first.column or 'Intercept'}__{second.column}"
            lines.append(f'pm.Deterministic("{name}", L_{block.name}[{i}] @ L_{block.name}[{j}])')
        value = f'sigma * model["{u}"][[{", ".join(map(quoted, terms))}].index(name)], dims=dims'
        self._shared_function(f"correlated_{block.name}(name, sigma, dims)", u, lines, value)
        return f'"Correlated", dist=correlated_{block.name}, noncentered=False'

    def _shared_function(self, signature: str, shared: str, lines: list[str], value: str) -> None:
        body = [
            "model = pm.modelcontext(None)",
            f'if "{shared}" not in model.named_vars:  # the first term makes what all of them share',
            indented(lines),
            f"return pm.Deterministic(name, {value})",
        ]
        self.definitions[f"def {signature}:\n{indented(body)}\n"] = None


def write(layout: Layout, snippet: LawWriter) -> str:
    if layout.design.constant.any():
        name = quoted(layout.design.columns[layout.design.constant.argmax()].name)
        raise CannotWrite(f"Bambi cannot give a slope to a column that is the same in every row, as {name} is")
    writer = Bambi(layout, snippet)
    priors = indented(f'"{term}": {prior},' for term, prior in writer.priors().items())
    family = layout.model.family
    arguments = f'family="{FAMILIES.get(family.name, family.name)}", link="{family.link}", priors=priors'
    writer.imports.add("import bambi as bmb")
    if not any(writer.definitions):
        writer.imports.discard("import pymc as pm")
    table = writer.table()
    if not (layout.others or isinstance(layout.priors.get("b"), Shrinkage)):
        table = [line for line in table if not line.startswith("predictors")]
    response = quoted(layout.design.formula.response)
    if not layout.has_response:
        table.append(f'd["{layout.response}"] = d.get({response}, 0)  # until there are outcomes')
    elif layout.response in layout.derived:
        table.append(f'd["{layout.response}"] = d[{response}]')
    built = f"model = bmb.Model(\n    {writer.formula()},\n    d, {arguments}, auto_scale=False,\n)\nmodel.build()"
    return writer.program(
        "\n".join(table),
        f"priors = {{\n{priors}\n}}\n{built}",
        "# Then model.prior_predictive(), or model.fit()",
    )

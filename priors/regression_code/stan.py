"""Stan, and the data that its program asks for."""

import json
import re
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..regression import Regression
from ..regression.design import Column
from ..regression.shrinkage import R2D2, RegularisedHorseshoe, Shrinkage
from ..scalar import Scalar
from .laws import LawWriter, in_stan, indented, shrinkage_scalars, shrinkage_vectors
from .layout import Block, Layout

BLOCKS = (
    "functions",
    "data",
    "transformed data",
    "parameters",
    "transformed parameters",
    "model",
    "generated quantities",
)
#: By family and link: the distribution for the likelihood and, if that has no generator, the one for draws.
LIKELIHOODS = {
    ("gaussian", "identity"): ("normal(eta, sigma)", ""),
    ("student", "identity"): ("student_t(nu, eta, sigma)", ""),
    ("bernoulli", "logit"): ("bernoulli_logit(eta)", ""),
    ("bernoulli", "probit"): ("bernoulli(Phi(eta))", ""),
    ("binomial", "logit"): ("binomial_logit(trials, eta)", "binomial(trials, inv_logit(eta))"),
    ("binomial", "probit"): ("binomial(trials, Phi(eta))", ""),
    ("poisson", "log"): ("poisson_log(eta)", ""),
    ("negbinomial", "log"): ("neg_binomial_2_log(eta, shape)", ""),
}


class Program:
    def __init__(self, layout: Layout, snippet: LawWriter) -> None:
        self.layout = layout
        self.snippet = snippet
        self.lines: dict[str, list[str]] = {block: [] for block in BLOCKS}
        #: Those of the linear predictor.
        self.terms: list[str] = []

    def add(self, block: str, *lines: str) -> None:
        self.lines[block] += [line for line in lines if line and line not in self.lines[block]]

    def parameter(self, name: str, law: Scalar, vector: bool = False) -> None:
        functions, bounds, statements = in_stan(self.snippet, law, name)
        if vector and (functions or not statements.startswith(f"{name} ~ ") or "\n" in statements):
            each = re.sub(rf"(?<![\w.]){name}\b", f"{name}[k]", statements)
            statements = f"for (k in 1:K) {{\n{indented([each], 2)}\n}}"
        self.add("functions", re.sub(r"^  ", "", functions, flags=re.M))
        self.add("parameters", f"vector{bounds}[K] {name};" if vector else f"real{bounds} {name};")
        self.add("model", statements)

    def slopes(self) -> None:
        layout = self.layout
        centred = layout.design.intercept
        if layout.shared:
            columns = (
                f"every column but {_noted(layout.others)}" if layout.others else _described(layout, layout.shared)
            )
            self.add("data", "int<lower=1> K;", f"matrix[N, K] X;  // {columns}")
            if centred:
                self.add("transformed data", "// The intercept is at the predictors' means", "matrix[N, K] Xc;")
                self.add("transformed data", "for (k in 1:K) Xc[:, k] = X[:, k] - mean(X[:, k]);")
            if isinstance(prior := layout.priors["b"], Shrinkage):
                self.shrunk(prior)
            else:
                self.parameter("b", layout.law("b"), vector=True)
            self.terms.append("Xc * b" if centred else "X * b")
        for column, law in layout.single.items():
            x = self.column(column)
            self.parameter(f"b_{column}", law)
            self.terms.append(f"b_{column} * ({x} - mean({x}))" if centred else f"b_{column} * {x}")

    def shrunk(self, prior: Shrinkage) -> None:
        for name, law in shrinkage_scalars(prior).items():
            self.parameter(name, law)
        for name, law in shrinkage_vectors(prior).items():
            self.parameter(name, law, vector=True)
        scales = "tau * lam"
        if isinstance(prior, R2D2):
            self.add("parameters", "simplex[K] phi;")
            self.add("model", f"phi ~ dirichlet(rep_vector({float(prior.concentration)}, K));")
            scales = "sqrt(phi * R2 / (1 - R2))"
        capped = " ./ sqrt(1 + square(scales) / c2)" if isinstance(prior, RegularisedHorseshoe) else ""
        self.add(
            "transformed parameters",
            f"// The {prior.title} prior, which presumes standardised predictors",
            f"vector[K] scales = {'sigma * ' * ('sigma' in self.layout.priors)}{scales};",
            f"vector[K] b = z .* scales{capped};",
        )

    def group(self, block: Block) -> None:
        name, group, effects, eta = block
        shape = f"matrix[J_{group}, {len(effects)}]"
        self.add("data", f"int<lower=1> J_{group};  // groups")
        self.add("data", f"array[N] int<lower=1, upper=J_{group}> g_{group};  // each row's group")
        self.add("parameters", f"{shape} u_{name};" if eta is None else f"{shape} z_{name};")
        self.add("model", f"to_vector({'u' if eta is None else 'z'}_{name}) ~ std_normal();")
        if eta is not None:
            self.add("parameters", f"cholesky_factor_corr[{len(effects)}] L_{name};")
            self.add("transformed parameters", f"{shape} u_{name} = z_{name} * L_{name}';")
            self.add("model", f"L_{name} ~ lkj_corr_cholesky({eta});")
        for i, (sd, law, column) in enumerate(effects, start=1):
            self.parameter(sd, law)
            self.terms.append(f"{sd} * u_{name}[g_{group}, {i}]" + (f" .* {self.column(column)}" if column else ""))

    def column(self, name: str) -> str:
        self.add("data", f"vector[N] x_{name};  // {_described(self.layout, [name])}")
        return f"x_{name}"


def write(layout: Layout, snippet: LawWriter) -> str:
    program = Program(layout, snippet)
    family = layout.model.family
    kind = "real" if family.link == "identity" else "int"
    program.add("data", "int<lower=0, upper=1> prior_only;  // 1 ignores y", "int<lower=1> N;", f"array[N] {kind} y;")
    if layout.trials is not None:
        program.add("data", "array[N] int<lower=0> trials;")
    for name in [*["Intercept"] * layout.design.intercept, *family.parameters]:
        program.parameter(name, layout.law(name))
    program.slopes()
    for block in layout.blocks:
        program.group(block)
    if layout.offsets:
        program.add("data", f"vector[N] shift;  // the offset: {' + '.join(layout.offsets)}")
        program.terms.append("shift")
    start = f"rep_vector({'Intercept' if layout.design.intercept else 0}, N)"
    program.add("transformed parameters", "vector[N] eta = " + "\n  + ".join([start, *program.terms]) + ";")
    likelihood, generator = LIKELIHOODS[family.name, family.link]
    program.add("model", f"if (!prior_only) y ~ {likelihood};")
    program.add(
        "generated quantities", f"array[N] {kind} y_rep = {(generator or likelihood).replace('(', '_rng(', 1)};"
    )
    return "\n".join(f"{block} {{\n{indented(lines, 2)}\n}}" for block, lines in program.lines.items() if lines)


def stan_data(model: Regression, y: ArrayLike | None = None) -> dict[str, Any]:
    """What the exported Stan program reads, ready for JSON. Without a response `y`, it samples the prior."""
    layout = Layout(model)
    design = model.design
    kind = float if model.family.link == "identity" else int
    x = dict(zip(map(layout.name, design.columns), (design.x + design.means).T, strict=True))
    data = {
        "prior_only": int(y is None),
        "N": design.rows,
        "y": np.asarray([0] * design.rows if y is None else y, kind),
    }
    if layout.shared:
        data |= {"K": len(layout.shared), "X": np.transpose([x[name] for name in layout.shared])}
    data |= {f"x_{name}": x[name] for name in layout.single}
    for block, group in zip(layout.blocks, design.groups, strict=True):
        data |= {f"J_{block.group}": group.size, f"g_{block.group}": group.index + 1}
        data |= {f"x_{each.column}": z for each, z in zip(block.effects, group.z.T, strict=True) if each.column}
    if layout.offsets:
        data["shift"] = design.offset
    if layout.trials is not None:
        data["trials"] = design.trials.astype(int)
    return {name: np.asarray(value).tolist() for name, value in data.items()}


def _noted(names: list[str]) -> str:
    """A user's text, on one line and in ASCII."""
    return ", ".join(json.dumps(name) for name in names)


def _described(layout: Layout, names: list[str]) -> str:
    return ", ".join(_product(layout, name) for name in names)


def _product(layout: Layout, name: str) -> str:
    source = layout.derived.get(name, name)
    factors = source.factors if isinstance(source, Column) else [(str(source), None)]
    variables = layout.design.variables
    return " * ".join(
        json.dumps(each) if i is None else f"({json.dumps(each)} == {json.dumps(variables[each].levels[i])})"
        for each, i in factors
    )

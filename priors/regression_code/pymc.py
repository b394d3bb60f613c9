"""PyMC."""

import re

from ..scalar import Scalar
from .laws import LawWriter, indented
from .layout import Layout, quoted
from .python import PythonWriter

LIKELIHOODS = {
    "gaussian": "Normal({name}, mu=mean, sigma=sigma",
    "student": "StudentT({name}, nu=nu, mu=mean, sigma=sigma",
    "bernoulli": "Bernoulli({name}, p=mean",
    "binomial": "Binomial({name}, n={trials}, p=mean",
    "poisson": "Poisson({name}, mu=mean",
    "negbinomial": "NegativeBinomial({name}, mu=mean, alpha=shape",
}
INVERSES = {
    "identity": "eta",
    "log": "pm.math.exp(eta)",
    "logit": "pm.math.invlogit(eta)",
    "probit": "pm.math.invprobit(eta)",
}
#: Stands for the variable in a law's code, until its real name is known.
NAME = "VARIABLE"


class PyMC(PythonWriter):
    library = "PyMC"
    dirichlet = '{name} = pm.Dirichlet("{name}", a={alpha})'
    cholesky = '{name} = pm.LKJCorr("{name}", n={size}, eta={eta})  # in PyMC 6, a Cholesky factor'
    normals = '{name} = pm.Normal("{name}", mu=0.0, sigma=1.0, shape={shape})'
    deterministic = '{name} = pm.Deterministic("{name}", {value})'

    def vector(self, name: str, law: Scalar) -> list[str]:
        if call := self.plain_call(law):
            return [f'{name} = pm.{call[0]}("{name}", {call[1]}, shape=len(predictors))']
        return [
            self.function(f"{name}_prior", law),
            f'{name} = pm.math.stack([{name}_prior(f"{name}_{{column}}") for column in predictors])',
        ]

    def plain_call(self, law: Scalar) -> tuple[str, str] | None:
        """The distribution and its keywords, if each of those is a number."""
        match = re.fullmatch(rf'{NAME} = pm\.(\w+)\("{NAME}", ((?:\w+=[-+.\de]+(?:, )?)+)\)', self.scalar(NAME, law))
        return (match[1], match[2]) if match else None

    def function(self, name: str, law: Scalar) -> str:
        """One that gives the law to the variable that it is told to name."""
        body = re.sub(rf'"{NAME}(\w+)"', r'f"{name}\1"', self.scalar(NAME, law)).replace(f'"{NAME}"', "name")
        return f"def {name}(name, **_):\n{indented([body.replace(NAME, 'value'), 'return value'])}\n"


def write(layout: Layout, snippet: LawWriter) -> str:
    writer = PyMC(layout, snippet)
    writer.imports.add("import pymc as pm")
    family = layout.model.family
    likelihood = LIKELIHOODS[family.name].format(name='"y"', trials=writer.trials)
    body = [
        *writer.linear_predictor(),
        f"mean = {INVERSES[family.link]}",
        f"pm.{likelihood}, shape=len(d), observed=d.get({quoted(layout.design.formula.response)}))",
    ]
    return writer.program(
        "\n".join([*writer.table(), *writer.arrays()]),
        f"with pm.Model() as model:\n{indented(body)}",
        "# Then pm.sample_prior_predictive(model=model), or pm.sample(model=model)",
    )

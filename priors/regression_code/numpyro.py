"""NumPyro."""

from ..scalar import Scalar
from .laws import LawWriter, indented
from .layout import Layout, quoted
from .python import PythonWriter

LIKELIHOODS = {
    "gaussian": "Normal(eta, sigma)",
    "student": "StudentT(nu, eta, sigma)",
    "bernoulli": "Bernoulli({chance})",
    "binomial": "Binomial({trials}, {chance})",
    "poisson": "Poisson(jax.numpy.exp(eta))",
    "negbinomial": "NegativeBinomial2(jax.numpy.exp(eta), shape)",
}


class NumPyro(PythonWriter):
    library = "NumPyro"
    dirichlet = '{name} = numpyro.sample("{name}", dist.Dirichlet({alpha}))'
    cholesky = '{name} = numpyro.sample("{name}", dist.LKJCholesky({size}, concentration={eta}))'
    normals = '{name} = numpyro.sample("{name}", dist.Normal(0.0, 1.0).expand({shape}).to_event(2))'
    deterministic = '{name} = numpyro.deterministic("{name}", {value})'

    def vector(self, name: str, law: Scalar) -> list[str]:
        return ['with numpyro.plate("predictors", len(predictors)):', indented([self.scalar(name, law)])]


def write(layout: Layout, snippet: LawWriter) -> str:
    writer = NumPyro(layout, snippet)
    family = layout.model.family
    chance = "logits=eta" if family.link == "logit" else "probs=jax.scipy.special.ndtr(eta)"
    likelihood = LIKELIHOODS[family.name].format(chance=chance, trials=writer.trials)
    writer.imports |= {
        "import numpyro",
        "import numpyro.distributions as dist",
        *["import jax"] * ("jax" in likelihood),
    }
    body = indented(
        [
            *writer.linear_predictor(),
            'with numpyro.plate("rows", len(d)):',
            f'    numpyro.sample("y", dist.{likelihood}, obs=y)',
        ]
    )
    advice = "# Then numpyro.infer.Predictive(model, num_samples=1000)(key)"
    if "ImproperUniform" in body:
        advice = "# Predictive cannot draw from a bare density, so first run MCMC on handlers.block(model, hide=['y'])"
    return writer.program(
        "\n".join([*writer.table(), *writer.arrays()]),
        f"def model(y=None):\n{body}",
        f"{advice}\n# To fit, pass y=d[{quoted(layout.design.formula.response)}].to_numpy()",
    )

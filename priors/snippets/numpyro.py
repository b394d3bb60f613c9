"""NumPyro. The `rate` of its InverseGamma is the textbook scale."""

from ..distribution import Distribution
from .spelling import fill, finite_bounds, named_form

CALLS = {
    "TruncatedNormal": "TruncatedNormal($mu, $sigma{bounds})",
    "HalfNormal": "HalfNormal($sigma)",
    "HalfCauchy": "HalfCauchy($scale)",
    "HalfStudentT": "FoldedDistribution(dist.StudentT($nu, 0.0, $sigma))",
    "Dirichlet": "Dirichlet(jnp.array($alpha))",
    "Gamma": "Gamma($shape, rate=$rate)",
    "InverseGamma": "InverseGamma($shape, rate=$scale)",
    "Exponential": "Exponential(rate=$rate)",
    "LogNormal": "LogNormal($mu, $sigma)",
    "Beta": "Beta($a, $b)",
    "Laplace": "Laplace($mu, $scale)",
    "Normal": "Normal($mu, $sigma)",
}
#: Log densities, up to a constant, of the laws that NumPyro lacks.
KERNELS = {
    "InverseGaussian": "-1.5 * jnp.log($name) - $lam * ($name / $mu - 1) ** 2 / (2 * $name)",
    "GIG": "($p - 1) * jnp.log($name) - ($a * $name + $b / $name) / 2",
}


def write(law: Distribution, name: str) -> str:
    law = named_form(law)
    if call := CALLS.get(type(law).__name__):
        call = call.format(bounds=", ".join(["", *finite_bounds(law, "low", "high")]))
        body = f'$name = numpyro.sample("$name", dist.{call})'
    elif kernel := KERNELS.get(type(law).__name__):
        body = (
            f"# NumPyro has no {law.title}, so add its log density, up to a constant\n"
            '    $name = numpyro.sample("$name", dist.ImproperUniform(dist.constraints.positive, (), ()))\n'
            f'    numpyro.factor("${{name}}_prior", {kernel})'
        )
    else:
        return ""
    imports = "import jax.numpy as jnp\n" * ("jnp" in body) + "import numpyro\nimport numpyro.distributions as dist"
    return fill(f"{imports}\n\ndef model():\n    {body}", law, name)

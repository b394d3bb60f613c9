"""NumPyro. The `rate` of its InverseGamma is the textbook scale."""

import math

from ..distribution import Distribution
from ..laws.truncated_normal import TruncatedNormal
from .spelling import fill, finite_bounds, is_far_out, named_form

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
    if isinstance(law, TruncatedNormal) and is_far_out(law):
        body = _far_out(law)
    elif call := CALLS.get(type(law).__name__):
        call = call.format(bounds=", ".join(["", *finite_bounds(law, "low", "high")]))
        body = f'$name = numpyro.sample("$name", dist.{call})'
    elif kernel := KERNELS.get(type(law).__name__):
        body = _by_density(f"NumPyro has no {law.title}", "positive", kernel)
    else:
        return ""
    imports = "import jax.numpy as jnp\n" * ("jnp" in body) + "import numpyro\nimport numpyro.distributions as dist"
    return fill(f"{imports}\n\ndef model():\n    {body}", law, name)


def _far_out(law: TruncatedNormal) -> str:
    near, constraint = ("$lower", "greater_than($lower)") if law.lower > law.mu else ("$upper", "less_than($upper)")
    if math.isfinite(law.upper - law.lower):
        constraint = "interval($lower, $upper)"
    kernel = f"($name - {near}) * (2 * $mu - {near} - $name) / (2 * $sigma**2)"
    return _by_density(f"NumPyro's {law.title} fails this far out", constraint, kernel)


def _by_density(reason: str, constraint: str, kernel: str) -> str:
    return (
        f"# {reason}, so add its log density, up to a constant\n"
        f'    $name = numpyro.sample("$name", dist.ImproperUniform(dist.constraints.{constraint}, (), ()))\n'
        f'    numpyro.factor("${{name}}_prior", {kernel})'
    )

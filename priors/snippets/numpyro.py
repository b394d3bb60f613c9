"""NumPyro."""

from ..distribution import Distribution
from ..spelling import Kernel
from .template import fill


def write(law: Distribution, name: str) -> str:
    spelling = law.spellings.numpyro
    if spelling is None:
        return ""
    if isinstance(spelling, Kernel):
        body = _by_density(spelling, law.title)
    else:
        body = f'$name = numpyro.sample("$name", dist.{spelling})'
    imports = "import numpyro\nimport numpyro.distributions as dist"
    if "jnp" in body:
        imports = f"import jax.numpy as jnp\n{imports}"
    return fill(f"{imports}\n\ndef model():\n    {body}", law, name)


def _by_density(kernel: Kernel, title: str) -> str:
    reason = kernel.reason or f"NumPyro has no {title}"
    return (
        f"# {reason}, so add its log density, up to a constant\n"
        f'    $name = numpyro.sample("$name", dist.ImproperUniform(dist.constraints.{kernel.constraint}, (), ()))\n'
        f'    numpyro.factor("${{name}}_prior", {kernel.log_density})'
    )

"""PyMC."""

from ..distribution import Distribution
from .template import fill


def write(law: Distribution, name: str) -> str:
    call = law.spellings.pymc
    if call is None:
        return ""
    return fill(f"import pymc as pm\n\nwith pm.Model() as model:\n    $name = pm.{call}", law, name)

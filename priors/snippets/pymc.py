"""PyMC."""

from ..distribution import Distribution
from ..spelling import Program
from .template import fill


def write(law: Distribution, name: str) -> str:
    call = law.spellings.pymc
    if call is None:
        return ""
    if isinstance(call, Program):
        return fill(call.text, law, name)
    return fill(f"import pymc as pm\n\nwith pm.Model() as model:\n    $name = pm.{call}", law, name)

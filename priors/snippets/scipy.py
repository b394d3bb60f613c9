"""SciPy."""

from ..distribution import Distribution
from ..spelling import Program
from .template import fill


def write(law: Distribution, name: str) -> str:
    call = law.spellings.scipy
    if call is None:
        return ""
    if isinstance(call, Program):
        return fill(call.text, law, name)
    imports = "from scipy import stats"
    if "math." in call:
        imports = f"import math\n{imports}"
    return fill(f"{imports}\n\n$name = stats.{call}", law, name).replace("- -", "+ ").replace("=--", "=")

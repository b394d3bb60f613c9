"""The same law in `scipy.stats`, which is imported only when asked for."""

from typing import Any

import numpy as np

from ..distribution import Distribution
from ..snippets import snippet


def in_scipy(law: Distribution) -> Any:
    """None if SciPy lacks it. This runs the very code that `snippet` hands to users, so that gets checked too."""
    scope: dict[str, Any] = {}
    exec(snippet(law, "SciPy", "law"), scope)
    return scope.get("law")


def numpy_draws(law: Distribution, n: int, rng: np.random.Generator) -> Any:
    """NumPy's own sampler, as a call, where it has one."""
    v = law.values
    return {
        "HalfNormal": lambda: v["sigma"] * np.abs(rng.standard_normal(n)),
        "HalfStudentT": lambda: v["sigma"] * np.abs(rng.standard_t(v["nu"], n)),
        "InverseGaussian": lambda: rng.wald(v["mu"], v["lam"], n),
        "Dirichlet": lambda: rng.dirichlet(v["alpha"], n),
    }.get(type(law).__name__)

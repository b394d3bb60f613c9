"""A belief: statements P(X ≤ value) = probability, checked for sense."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..parameters import REAL, Domain
from .family import Fittable

PROBABILITY = Domain(1e-300, 1 - 1e-16, "between 0 and 1")
TOLERANCE = 1e-7  # relative to the smaller of each probability and its complement


class Belief:
    def __init__(self, owner: str, statements: Mapping[float, float]) -> None:
        if not statements:
            raise InputError(f"{owner}: the belief is empty; give at least one {{probability: value}}")
        probabilities = np.array([PROBABILITY.check_one(owner, "a probability", q) for q in statements])
        values = np.array([REAL.check_one(owner, "a value", x) for x in statements.values()])
        order = np.argsort(probabilities)
        self.owner = owner
        self.probabilities = probabilities[order]
        self.values = values[order]
        if np.any(np.diff(self.values) <= 0):
            raise InputError(f"{owner}: a larger probability needs a larger value, got {self}")

    def __len__(self) -> int:
        return len(self.values)

    def __str__(self) -> str:
        return self.spell(self.probabilities)

    def spell(self, probabilities: Array) -> str:
        return " and ".join(f"P(X ≤ {x:.10g}) = {q:.8g}" for x, q in zip(self.values, probabilities, strict=True))

    def miss(self, law: Fittable, i: int) -> Array:
        """How far `law` is from statement i, relative to the tail that it speaks of."""
        q = self.probabilities[i]
        x = self.values[i]
        return law.cdf(x) / q - 1 if q <= 0.5 else 1 - law.sf(x) / (1 - q)

    def inside(self, bound: str) -> tuple[Array, Belief]:
        """The stated value nearest the "lower" or "upper" bound, and the belief given that X is inside it."""
        q, x = self.probabilities, self.values
        if bound == "lower":
            return x[0], Belief(self.owner, dict(zip((q[1:] - q[0]) / (1 - q[0]), x[1:], strict=True)))
        return x[-1], Belief(self.owner, dict(zip(q[:-1] / q[-1], x[:-1], strict=True)))

    def is_met_by(self, law: Fittable) -> bool:
        return all(abs(self.miss(law, i)) < TOLERANCE for i in range(len(self)))

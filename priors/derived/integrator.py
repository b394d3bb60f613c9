"""Integrals against a law, whatever its poles, bounds and tails."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..numerics.adaptive import PROMISE, Panels, Unresolved, integrate
from ..numerics.line import Line
from ..scalar import Scalar
from ..supports import HALF_LINE

#: An integrand that falls as a smaller power than this is taken to diverge, since it may be 0 but for rounding.
DIVERGENT = 1e-11


class Flat:
    """The improper uniform prior on (0, ∞)."""

    support = HALF_LINE
    line = Line(0.0, math.inf)
    tail_indices = 1.0, -1.0

    def logpdf(self, x: Array) -> Array:
        return np.where(x < 0, -np.inf, 0.0)

    def unconstrained_logpdf(self, t: Array) -> Array:
        return t


class Integrator:
    """For one law. Weights are functions of t, the position on its `line`."""

    def __init__(self, law: Scalar | Flat) -> None:
        self.law = law
        self.line = law.line
        with np.errstate(all="ignore"):
            self.marks = np.zeros(1) if isinstance(law, Flat) else self.line.position(law.landmarks())

    def panels(self, log_weights: Callable[[Array], Array], marks: ArrayLike = (), depth: float = 1.0) -> Panels:
        """Of the density times each row of weights. `marks` are where those bend. The integrals must be finite."""

        def logs(t: Array) -> Array:
            density = self.law.unconstrained_logpdf(t)
            weighted = np.atleast_2d(density + log_weights(t))
            return weighted if isinstance(self.law, Flat) else np.vstack([weighted, density])

        marks = np.append(self.marks, marks)
        marks = marks if np.isfinite(marks).any() else np.zeros(1)
        if isinstance(self.law, Flat):
            return integrate(logs, marks, depth)
        # The law's own mass is integrated alongside. It comes to 1 only if the nodes have seen all of the law.
        edges, logs_at_nodes, log_totals = integrate(logs, marks, depth if depth == 1 else np.array([[depth], [1]]))
        if not abs(log_totals[-1]) < PROMISE:
            raise Unresolved(f"{self.law!r} is too narrow for floating point to integrate")
        return Panels(edges, logs_at_nodes[:-1], log_totals[:-1])

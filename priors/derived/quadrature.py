"""Integrals against a law, whatever its poles, bounds and tails, and the law that a weight turns it into."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array, floats
from ..numerics.adaptive import PROMISE, ROUNDING, Panels, Unresolved, integrate
from ..numerics.line import Line
from ..numerics.piecewise import Piecewise
from ..numerics.quantiles import solve_quantiles
from ..scalar import Scalar

LEVELS = special.expit(np.array([-25, -9, -2.5, 0, 2.5, 9, 25]))  # whose quantiles are the first edges of panels
#: The smallest tails that are kept to full relative accuracy: at first, and once a smaller one is asked for.
SHALLOW, DEEP = 1e-12, 1e-300
#: An integrand that falls as a smaller power than this is taken to diverge, since it may be 0 but for rounding.
DIVERGENT = 1e-11


class Flat:
    """The improper uniform prior on (0, ∞)."""

    support = 0.0, math.inf
    line = Line(*support)
    tail_indices = 1.0, -1.0

    def logpdf(self, x: Array) -> Array:
        return np.where(x < 0, -np.inf, 0.0)

    def unconstrained_logpdf(self, t: Array) -> Array:
        return t


class Integrator:
    """For one law. Weights are functions of t, the position on its `line`."""

    def __init__(self, law: Scalar | Flat) -> None:
        self.law, self.line = law, law.line
        with np.errstate(all="ignore"):
            self._marks = np.zeros(1) if isinstance(law, Flat) else self.line.position(law.ppf(LEVELS))

    def panels(self, log_weights: Callable[[Array], Array], marks: ArrayLike = (), depth: float = 1.0) -> Panels:
        """Of the density times each row of weights. `marks` are where those bend. The integrals must be finite."""

        def logs(t: Array) -> Array:
            density = self.law.unconstrained_logpdf(t)
            weighted = np.atleast_2d(density + log_weights(t))
            return weighted if isinstance(self.law, Flat) else np.vstack([weighted, density])

        marks = np.append(self._marks, marks)
        marks = marks if np.isfinite(marks).any() else np.zeros(1)
        if isinstance(self.law, Flat):
            return integrate(logs, marks, depth)
        # The law's own mass is integrated alongside. It comes to 1 only if the nodes have seen all of the law.
        edges, logs_at_nodes, log_totals = integrate(logs, marks, depth if depth == 1 else np.array([[depth], [1]]))
        if not abs(log_totals[-1]) < PROMISE:
            raise Unresolved(f"{self.law!r} is too narrow for floating point to integrate")
        return Panels(edges, logs_at_nodes[:-1], log_totals[:-1])


class Weighted(Scalar):
    """The law whose density is proportional to a prior's times a weight, such as a likelihood.

    `log_weight` is a function of t on the prior's `line`, and bends only about the `marks`. `decay` is what it
    adds to each of the prior's tail indices.
    """

    def __init__(
        self,
        prior: Scalar | Flat,
        log_weight: Callable[[Array], Array],
        marks: ArrayLike = (),
        decay: tuple[float, float] = (0, 0),
    ) -> None:
        self._prior, self._log_weight, self._decay = prior, log_weight, decay
        self._integrator = Integrator(prior)
        self._panels = self._integrator.panels(log_weight, marks, SHALLOW)
        #: The log of the weight's mean under the prior.
        self.log_evidence = float(self._panels.log_totals[0])
        if ROUNDING * abs(self.log_evidence) > PROMISE:
            raise Unresolved("the prior and the data conflict beyond what floating point can resolve")

    @property
    def support(self) -> tuple[Array | float, Array | float]:
        return self._prior.support

    @property
    def tail_indices(self) -> tuple[Array | float, Array | float]:
        lower, upper = self._prior.tail_indices
        return lower + self._decay[0], upper + self._decay[1]

    @property
    def line(self) -> Line:
        return self._integrator.line

    def logpdf(self, x: ArrayLike) -> Array:
        """The log density."""
        x = floats(x)
        with np.errstate(all="ignore"):
            prior = self._prior.logpdf(x)
            log = prior + self._log_weight(self.line.position(x)) - self.log_evidence
        return np.where(prior == -np.inf, prior, log)[()]

    def unconstrained_logpdf(self, t: Array) -> Array:
        return self._prior.unconstrained_logpdf(t) + self._log_weight(t) - self.log_evidence

    def cdf(self, x: ArrayLike) -> Array:
        """P(X ≤ x)."""
        return self._tails(floats(x))[0]

    def sf(self, x: ArrayLike) -> Array:
        """P(X > x)."""
        return self._tails(floats(x))[1]

    def ppf(self, q: ArrayLike) -> Array:
        """The inverse of `cdf`; nan for q outside [0, 1]."""
        return self._quantile(special.logit(floats(q)))

    def isf(self, q: ArrayLike) -> Array:
        """The inverse of `sf`; nan for q outside [0, 1]."""
        return self._quantile(-special.logit(floats(q)))

    def mean(self) -> float:
        """It is infinite where one tail's integral diverges, and nan where both do."""
        return self._mean

    @cached_property
    def _mean(self) -> float:
        ends = [float(end) for end, index in zip(self.support, self.tail_indices, strict=True) if index < 1 + DIVERGENT]
        if heavy := [end for end in ends if math.isinf(end)]:
            return sum(heavy)
        line = self.line
        with np.errstate(all="ignore"):
            zero = line.position(np.zeros(1))
            marks = np.append(self._panels.edges, zero)
            panels = self._integrator.panels(lambda t: self._log_weight(t) + line.log_distance(t), marks)
            sign = np.where(panels.edges[:-1] < zero, -1, 1) @ panels.shares()[0].sum(1)
            return float(sign * np.exp(panels.log_totals[0] - self.log_evidence))

    def rule(self) -> tuple[Array, Array]:
        """Positions on the line, and their probabilities: for the mean of anything smooth and bounded."""
        return self._panels.nodes.ravel(), self._shallow.weights.ravel()

    @cached_property
    def _shallow(self) -> Piecewise:
        return self._density(self._panels)

    @cached_property
    def _deep(self) -> Piecewise:
        return self._density(self._integrator.panels(self._log_weight, self._panels.edges, DEEP))

    @staticmethod
    def _density(panels: Panels) -> Piecewise:
        return Piecewise(panels.edges, np.exp(panels.logs[0] - panels.log_totals[0]))

    def _tails(self, x: Array) -> tuple[Array, Array]:
        with np.errstate(all="ignore"):
            t = self.line.position(x)
            tails = np.array(self._shallow.tails(t))
            if (far := (tails.min(0) < SHALLOW) & np.isfinite(t)).any():
                tails = np.where(far, self._deep.tails(t), tails)
        cdf, sf = np.where(np.isinf(t), [t > 0, t < 0], tails.clip(0, 1))
        return cdf, sf

    def _quantile(self, logit: Array) -> Array:
        low, high = self.line.low, self.line.high
        out, inside = np.select([logit == -np.inf, logit == np.inf], [low, high], np.nan), np.isfinite(logit)
        t, masses = self.rule()
        with np.errstate(all="ignore"):
            start = self.line.held_value(np.interp(special.expit(logit[inside]), masses.cumsum() - masses / 2, t))
            out[inside] = solve_quantiles(
                lambda x, _: (self.logpdf(x), *self._tails(x)), logit[inside], start, low, high
            )
        return out[()]

"""The law that a weight, such as a likelihood, turns a prior into. It is known by quadrature."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array, Seed, Size, blocks, draws_shape, floats
from ..distribution import Moments
from ..numerics.adaptive import LOWEST, PROMISE, ROUNDING, Panels, Unresolved
from ..numerics.line import Line
from ..numerics.piecewise import Piecewise
from ..numerics.quantiles import solve_quantiles
from ..scalar import Scalar
from ..supports import Support
from .integrator import DIVERGENT, Flat, Integrator

#: The smallest tails that are kept to full relative accuracy: at first, and once a smaller one is asked for.
SHALLOW, DEEP = 1e-12, 1e-300


class Weighted(Scalar):
    """The law whose density is proportional to a prior's times a weight, such as a likelihood.

    `log_weight` is a function of t on the prior's `line`, and bends only about the `marks`. `decay` is what it
    adds to each of the prior's tail indices. A `rough` one may keep fewer digits than are promised.
    """

    def __init__(
        self,
        prior: Scalar | Flat,
        log_weight: Callable[[Array], Array],
        marks: ArrayLike = (),
        decay: tuple[float, float] = (0, 0),
        rough: bool = False,
    ) -> None:
        self._prior = prior
        self._log_weight = log_weight
        self._decay = decay
        self._integrator = Integrator(prior)
        self._panels = self._integrator.panels(log_weight, marks, SHALLOW)
        #: The log of the weight's mean under the prior.
        self.log_evidence = float(self._panels.log_totals[0])
        if ROUNDING * abs(self.log_evidence) > PROMISE and not rough:
            raise Unresolved("the prior and the data conflict beyond what floating point can resolve")

    @property
    def support(self) -> Support:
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
            weight = self._log_weight(self.line.position(x))
            log = prior + weight - self.log_evidence
        # At a bound, a weight that vanishes outdoes a pole of the prior.
        return np.where((prior == -np.inf) | (weight <= LOWEST), -np.inf, log)[()]

    def landmarks(self) -> Array:
        """The edges of the panels that hold its mass, and the prior's, about which other weights may bring out more."""
        edges = self._panels.edges
        held = np.minimum(*self._shallow.tails(edges)) > SHALLOW
        with np.errstate(all="ignore"):
            return self.line.value(np.union1d(edges[held], self._integrator.marks))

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

    def rvs(self, size: Size = None, rng: Seed = None) -> Array:
        """Independent draws, by inverting the CDF."""
        shape = draws_shape(type(self).__name__, size, ())
        out = np.random.default_rng(rng).logistic(size=math.prod(shape))
        for part in blocks(out.size):
            out[part] = self._quantile(out[part])
        return out.reshape(shape)[()]

    def mean(self) -> float:
        """It is infinite where one tail's integral diverges, and nan where both do."""
        return self._mean

    def moments(self) -> Moments:
        """The tail indices say which diverge. The others are integrals over the whole support."""
        return self._moments

    @cached_property
    def _mean(self) -> float:
        if heavy := self._heavy_ends(1):
            return sum(heavy)
        signs, logs = self._about(0.0, 1)
        with np.errstate(over="ignore"):
            return float(signs[0] * np.exp(logs[0]))

    @cached_property
    def _moments(self) -> Moments:
        mean = np.float64(self._mean)
        if self._heavy_ends(2) or not np.isfinite(mean):
            return Moments(mean, *np.array([np.inf, np.nan, np.nan]))
        highest = max(order for order in (2, 3, 4) if not self._heavy_ends(order))
        signs, logs = self._about(self._mean, highest)
        with np.errstate(all="ignore"):
            # In units of the spread, so that no moment overflows before the ratio that it enters.
            scaled = signs * np.exp(logs - np.arange(1, highest + 1) * logs[1] / 2)
            # m1 is the error of the mean, which matters where the spread is small beside it.
            m1, _, m3, m4 = np.append(scaled, np.zeros(4 - highest))
            var = 1 - m1**2
            skew = (m3 - 3 * m1 + 2 * m1**3) / var**1.5
            exkurt = (m4 - 4 * m1 * m3 + 6 * m1**2 - 3 * m1**4) / var**2 - 3
            if highest < 3:
                skew = np.sum(self._heavy_ends(3))
            if highest < 4 or np.isinf(m4):
                exkurt = np.float64(np.inf)
            return Moments(mean, var * np.exp(logs[1]), skew, exkurt)

    def _heavy_ends(self, order: int) -> list[float]:
        """The infinite ends towards which the moment of this order diverges."""
        ends = zip(self.support, self.tail_indices, strict=True)
        return [float(end) for end, index in ends if math.isinf(end) and index < order + DIVERGENT]

    def _about(self, centre: float, highest: int) -> tuple[Array, Array]:
        """For k from 1 to `highest`: E (X - centre)^k as a share of E |X - centre|^k, and the log of the latter."""
        line = self.line
        orders = np.arange(1, highest + 1)[:, None]

        def log_weights(t: Array) -> Array:
            return self._log_weight(t) + orders * line.log_distance(t, centre)

        with np.errstate(all="ignore"):
            middle = line.position(np.array([centre]))
            panels = self._integrator.panels(log_weights, np.append(self._panels.edges, middle))
            sides = np.where(panels.edges[:-1] < middle, -1, 1)
            return (sides**orders * panels.shares().sum(2)).sum(1), panels.log_totals - self.log_evidence

    def rule(self) -> tuple[Array, Array]:
        """Positions on the line, and their probabilities: for the mean of anything smooth and bounded."""
        return self._panels.nodes.ravel(), self._shallow.weights.ravel()

    def tabulated(self) -> tuple[Array, Array, Array]:
        """That rule by panel: rows of positions, the log density at those, and the widths."""
        panels = self._panels
        return panels.nodes, panels.logs[0] - self.log_evidence, np.diff(panels.edges)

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
        out = np.select([logit == -np.inf, logit == np.inf], [low, high], np.nan)
        inside = np.isfinite(logit)
        t, masses = self.rule()
        with np.errstate(all="ignore"):
            start = self.line.held_value(np.interp(special.expit(logit[inside]), masses.cumsum() - masses / 2, t))
            out[inside] = solve_quantiles(
                lambda x, _: (self.logpdf(x), *self._tails(x)), logit[inside], start, low, high
            )
        return out[()]


def moments_by_quadrature(law: Scalar, marks: ArrayLike = ()) -> Moments:
    """Of one continuous law. `marks` are further positions on its line about which it bends."""
    return Weighted(law, np.zeros_like, marks).moments()

"""The posterior of τ, by adaptive quadrature over t = log τ.

Below the panels the likelihood is constant, so the posterior is a multiple of the prior. Above them
it falls as a known power of τ. Both ends are added in closed form: no integral is ever cut short.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array, blocks, floats
from ..law import Law
from ..numerics.piecewise import Piecewise, panel_nodes
from ..numerics.quantiles import normal_mixture_quantiles, solve_quantiles
from ..power import AnyLaw, Power
from ..scalar import Scalar

if TYPE_CHECKING:
    from .model import Groups

LARGEST_LOG = 320.0  # of τ, so that τ² is a float
NEGLIGIBLE, STEEPEST = 45.0, 9.0  # e-folds below the peak; e-folds within a panel
PRIOR_LEVELS = special.expit(np.array([-30, -12, -5, -2, 0, 2, 5, 12, 30]))


class ImproperPosterior(ValueError):
    """The posterior has infinite mass, so it has no quantiles and no mean."""


class Effects(NamedTuple):
    """The posterior mean of μ or of each θ_j, and the ends of its central interval."""

    mean: Array
    low: Array
    high: Array


class ScalePosterior(Scalar):
    """Made by `scale_posterior`."""

    def __init__(self, groups: Groups, prior: AnyLaw | None) -> None:
        if prior is not None and not (
            isinstance(prior, Law | Power) and np.ndim(prior.ppf(0.5)) == 0 and prior.support[0] >= 0
        ):
            raise ValueError(f"scale_posterior: prior must be one law with no negative values, or None; got {prior!r}")
        self.groups, self.prior = groups, prior
        self.support = (0.0, math.inf) if prior is None else prior.support
        with np.errstate(all="ignore"):
            #: P(τ > t) falls as t to the minus this.
            self.tail_index = groups.decay + self._prior_tail_index()
            if self.tail_index <= 0:
                raise ImproperPosterior(
                    "scale_posterior: the posterior is improper. "
                    "A uniform prior on τ with a flat one on μ needs three groups"
                )
            edges, logs = self._refine(self._first_edges())
            self._first, self._last = edges[[0, -1]]
            head = np.log(self._prior_cdf(np.exp(self._first))) + groups.log_likelihood(self._first)
            peak = max(logs.max(), head)
            if not abs(peak) < 1e9:
                raise ValueError(
                    "scale_posterior: the prior and the data conflict beyond what floating point can resolve"
                )
            density, ends = np.exp(logs - peak), np.exp([head - peak, logs[-1, -1] - peak]) / [1, self.tail_index]
        total = Piecewise(edges, density).weights.sum() + ends.sum()
        self._body, (self._head, self._tail) = Piecewise(edges, density / total), ends / total
        self._log_total, self._nodes = peak + math.log(total), panel_nodes(edges[:-1], edges[1:])

    def logpdf(self, x: ArrayLike) -> Array:
        """The log density."""
        tau = floats(x)
        with np.errstate(all="ignore"):
            log = self._log_prior(tau) + self.groups.log_likelihood(np.log(tau)) - self._log_total
        return np.where(tau < 0, -np.inf, log)[()]

    def cdf(self, x: ArrayLike) -> Array:
        """P(τ ≤ x | y)."""
        return self._tails(floats(x))[0]

    def sf(self, x: ArrayLike) -> Array:
        """P(τ > x | y)."""
        return self._tails(floats(x))[1]

    def ppf(self, q: ArrayLike) -> Array:
        """The inverse of `cdf`; nan for q outside [0, 1]."""
        q = floats(q)
        out, inside = np.where(q == 0, self.support[0], np.where(q == 1, self.support[1], np.nan)), (q > 0) & (q < 1)
        with np.errstate(all="ignore"):
            start = np.exp(np.interp(q[inside], self._head + self._body.weights.cumsum(), self._nodes.ravel()))
            out[inside] = solve_quantiles(
                lambda tau, _: (self.logpdf(tau), *self._tails(tau)), special.logit(q[inside]), start, *self.support
            )
        return out[()]

    def mean(self) -> float:
        """E[τ | y], which is inf where it diverges."""
        if self.tail_index <= 1:
            return math.inf
        beyond = self._tail * math.exp(self._last) * (1 + 1 / (self.tail_index - 1))
        return float((self._body.weights * np.exp(self._nodes)).sum() + beyond)

    def effects(self, mass: float = 0.95, groups: ArrayLike | None = None) -> Effects:
        """The θ_j with τ and μ integrated out, for all groups or for those that `groups` indexes or masks."""
        index = np.arange(self.groups.y.size)
        try:
            index = index if groups is None else index[np.ravel(groups)]
        except IndexError:
            raise ValueError(f"effects: groups must be indices below {index.size}, or a mask that long") from None
        out = np.empty((3, index.size))
        for part in blocks(index.size, 64):
            out[:, part] = self._average(partial(self.groups.effects_given, groups=index[part]), mass)
        return Effects(*out)

    def pooled(self, mass: float = 0.95) -> Effects:
        """μ, with τ integrated out."""
        return Effects(*self._average(self.groups.mu_given, mass)[:, 0])

    def _average(self, given: Callable[[Array], tuple[Array, Array]], mass: float) -> Array:
        """Rows of the mean and the interval's ends, for Normals whose means and deviations depend on log τ."""
        if not 0 < mass < 1:
            raise ValueError(f"scale_posterior: mass must be between 0 and 1, got {mass}")
        weights = np.append(self._body.weights, [self._head, self._tail])
        kept = weights > 1e-11
        means, sds = given(np.append(self._nodes, [self._first, self._last])[kept])
        weights = weights[kept] / weights[kept].sum()
        ends = normal_mixture_quantiles(weights, means, sds, np.array([1 - mass, 1 + mass]) / 2)
        return np.vstack([weights @ means, ends])

    def _log_prior(self, tau: Array) -> Array:
        return np.zeros(tau.shape) if self.prior is None else self.prior.logpdf(tau)

    def _prior_cdf(self, tau: Array) -> Array:
        return tau if self.prior is None else self.prior.cdf(tau)

    def _prior_tail_index(self) -> float:
        """Read off the slope of the log density, very far out. It is inf for a tail lighter than any power."""
        near, far = self._log_prior(np.exp([LARGEST_LOG - 50, LARGEST_LOG]))
        return round(float(near - far) / 50 - 1, 10) if far > -np.inf else math.inf

    def _first_edges(self) -> Array:
        """Panels that cover both the likelihood and the prior, with no wide one where either bends."""
        marks = np.empty(0) if self.prior is None else np.log(self.prior.ppf(PRIOR_LEVELS))
        lower, upper = np.log(np.array(self.support))
        first = max(min(self.groups.low, upper - 30, *(marks[4:5] - 20)), lower, -LARGEST_LOG)
        last = min(max([self.groups.high, *(marks[4:5] + 15)]), upper, LARGEST_LOG)
        if first >= last:
            raise ValueError("scale_posterior: the prior lies beyond the range of floating point")
        even = np.linspace(first, last, math.ceil((last - first) / 2) + 1)
        return np.union1d(even, marks[(marks > first) & (marks < last)])

    def _refine(self, edges: Array) -> tuple[Array, Array]:
        """Quarter each panel that matters and is steep. Returns the edges, and the log density at the nodes."""
        for rounds_left in range(24, -1, -1):
            t = panel_nodes(edges[:-1], edges[1:])
            logs = self._log_prior(np.exp(t).clip(*self.support)) + t + self.groups.log_likelihood(t)
            tops = logs.max(1)
            drops = tops - logs.min(1)
            # A panel whose highest node is not at an end may hide a peak that is higher still.
            hidden = np.where(tops > np.maximum(logs[:, 0], logs[:, -1]), drops / 4, 0)
            coarse = (drops > STEEPEST) & (tops + hidden > tops.max() - NEGLIGIBLE)
            finer = np.union1d(edges, edges[:-1][coarse, None] + np.outer(np.diff(edges)[coarse], [0.25, 0.5, 0.75]))
            if finer.size == edges.size or finer.size > 2000 or not rounds_left:
                break
            edges = finer
        return edges, logs

    def _tails(self, tau: Array) -> tuple[Array, Array]:
        with np.errstate(all="ignore"):
            tau = np.maximum(tau, 0)
            t = np.log(tau)
            below, above = self._body.tails(t)
            head = self._head * self._prior_cdf(tau) / self._prior_cdf(np.exp(self._first)) if self._head else 0
            tail = self._tail * np.exp(-self.tail_index * (t - self._last)) if self._tail else 0
            cdf = np.where(t <= self._first, head, np.where(t >= self._last, 1 - tail, self._head + below))
            sf = np.where(t <= self._first, 1 - head, np.where(t >= self._last, tail, self._tail + above))
        return cdf.clip(0, 1)[()], sf.clip(0, 1)[()]

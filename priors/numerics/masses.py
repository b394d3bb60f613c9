"""The mass of a density on intervals, or of probabilities on runs of integers, in logs and to full relative accuracy.

These serve where a difference of tails cancels or underflows. An interval is split until two rules agree on each
panel. On the integers it is (left, right], and the rules are exact for sums of polynomials as Gauss's are for their
integrals, so a run of 10⁹ terms takes some thousands of them.
"""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Array, blocks
from .adaptive import LOWEST, ROUNDING, Unresolved
from .quadrature import gauss_legendre

COARSE, FINE = 16, 24  # nodes
TOLERANCE = 1e-12  # of the coarse rule
DEPTH = 750.0  # e-folds below the whole, past which a share of it is no float
MOST_PANELS = 200_000
AT_ONCE = 512  # intervals
STEPS = 16.0 ** np.arange(-250, 256)  # towards an infinite end
HEAVY = 1e-3  # the mass from which a panel is divided for rough quantiles
WIDE = 64  # the ratio of a panel's ends from which it is split on the log scale

#: The log density at points with a row for each panel. The second argument says which interval each row is of.
LogDensity = Callable[[Array, Array], Array]


class _Panels(NamedTuple):
    owner: Array
    left: Array
    right: Array
    log_mass: Array


def log_masses(log_density: LogDensity, left: Array, right: Array, whole: bool) -> Array:
    """For each finite interval. A narrow peak has to lie at one of its ends."""
    out = np.full(left.shape, -np.inf)
    filled = np.flatnonzero(left < right)
    for part in blocks(filled.size, AT_ONCE):
        owner = filled[part]
        panels = _refine(log_density, owner, left[owner], right[owner], whole, depth=0)
        np.logaddexp.at(out, panels.owner, panels.log_mass)
    return out


class MassTable:
    """One density between two ends, which may be infinite, scaled to a mass of 1. Its peaks lie at ends or `marks`."""

    def __init__(self, log_density: Callable[[Array], Array], low: float, high: float, marks: Array, whole: bool):
        self._log_density: LogDensity = lambda x, _: log_density(x)
        self._whole = whole
        edges = _first_edges(log_density, low, high, marks, whole)
        panels = _refine(self._log_density, np.zeros(edges.size - 1, int), edges[:-1], edges[1:], whole, DEPTH)
        order = np.argsort(panels.left)
        self.edges = np.append(panels.left[order], edges[-1])
        log_total = float(np.logaddexp.reduce(panels.log_mass))
        self.log_total = log_total if log_total > LOWEST else -np.inf
        shares = np.exp(panels.log_mass[order] - self.log_total)
        #: The mass below each edge, and above it.
        self.below = np.append(0, shares.cumsum())
        self.above = np.append(shares[::-1].cumsum()[::-1], 0)

    def tail(self, x: Array, upper: bool) -> Array:
        """The mass above x if `upper`, else up to it."""
        x = x.clip(self.edges[0], self.edges[-1])
        edge = self.edges.searchsorted(x) if upper else self.edges.searchsorted(x, "right") - 1
        left, right = np.minimum(x, self.edges[edge]), np.maximum(x, self.edges[edge])
        tail = (self.above if upper else self.below)[edge]
        between = np.flatnonzero(left < right)
        for part in blocks(between.size, AT_ONCE):
            at = between[part]
            tail[at] += np.exp(_apply(self._log_density, at, left[at], right[at], FINE, self._whole) - self.log_total)
        return tail

    def rough_quantiles(self, logit: Array) -> Array:
        """Near the x with log(cdf / sf) = logit."""
        return np.interp(logit, *self._outline)

    @cached_property
    def _outline(self) -> tuple[Array, Array]:
        """The log odds at the edges and, where the mass is, between them; and those points."""
        heavy = np.flatnonzero(np.diff(self.below) > HEAVY)
        inner = np.linspace(self.edges[heavy], self.edges[heavy + 1], FINE, endpoint=False)[1:].ravel()
        inner = np.floor(inner) if self._whole else inner
        x, first = np.unique(np.append(self.edges, inner), return_index=True)
        below = np.append(self.below, self.tail(inner, upper=False))
        above = np.append(self.above, self.tail(inner, upper=True))
        return (np.log(below) - np.log(above)).clip(-DEPTH, DEPTH)[first], x

    def rule(self) -> tuple[Array, Array]:
        """Points and their probabilities, for the mean of anything smooth."""
        left, right = self.edges[:-1], self.edges[1:]
        nodes, weights = _nodes(left, right, FINE, self._whole)
        logs = self._log_density(nodes, left) + np.log(right - left)[:, None] - self.log_total
        masses = weights * np.exp(logs)
        return nodes[masses != 0], masses[masses != 0]


def _first_edges(log_density: Callable[[Array], Array], low: float, high: float, marks: Array, whole: bool) -> Array:
    """Towards an infinite end they grow apart, as far as there is any mass."""
    edges = np.unique(np.clip([low, *marks, high], low, high))
    edges = edges[np.isfinite(edges)]
    for end, start in ((low, edges[0]), (high, edges[-1])):
        if np.isinf(end):
            steps = STEPS[max(1.0 if whole else 0.0, 16 * np.spacing(abs(start))) <= STEPS]
            outer = start + np.copysign(steps, end)
            logs = np.nan_to_num(log_density(outer) + np.log(steps), nan=LOWEST, neginf=LOWEST)
            matter = np.flatnonzero(logs >= logs.max() - DEPTH)
            edges = np.union1d(edges, outer[max(logs.argmax() - 1, 0) : matter[-1] + 2])
    return edges


def _refine(log_density: LogDensity, owner: Array, left: Array, right: Array, whole: bool, depth: float) -> _Panels:
    """Panels on which the rules agree, relative to their owner's mass, or to their own down to `depth` below that."""
    found = []
    settled = np.full(owner.max() + 1, LOWEST)
    while owner.size:
        if owner.size > MOST_PANELS:
            raise Unresolved("the law is too rough for floating point to add up its mass")
        fine, coarse = (_apply(log_density, owner, left, right, order, whole) for order in (FINE, COARSE))
        totals = settled.copy()
        np.logaddexp.at(totals, owner, fine)
        scale = np.maximum(fine, totals[owner] - depth)
        error = np.abs(np.exp(fine - scale) - np.exp(coarse - scale))
        middle = _middle(left, right, whole)
        # The log of the density, and the nodes themselves, are no better than their rounding.
        grain = 0 if whole else np.spacing(np.maximum(np.abs(left), np.abs(right))) / (right - left)
        done = error <= TOLERANCE + 10 * ROUNDING * np.abs(scale) + FINE * grain
        done |= (middle <= left) | (middle >= right) | (whole & (right - left <= FINE))
        found.append(_Panels(owner[done], left[done], right[done], fine[done]))
        np.logaddexp.at(settled, owner[done], fine[done])
        owner, left, middle, right = (column[~done] for column in (owner, left, middle, right))
        owner, left, right = np.tile(owner, 2), np.append(left, middle), np.append(middle, right)
    return _Panels(*map(np.concatenate, zip(*found, strict=True)))


def _middle(left: Array, right: Array, whole: bool) -> Array:
    """Where to split. A pole or a power at 0 is approached on the log scale."""
    near, far = np.sort(np.abs([left, right]), 0)
    geometric = np.maximum(np.sqrt(near) * np.sqrt(far), far / WIDE)
    middle = np.where(
        (far > WIDE * near) & (left * right >= 0), np.copysign(geometric, left + right), left / 2 + right / 2
    )
    return np.ceil(middle) if whole else middle


def _apply(log_density: LogDensity, owner: Array, left: Array, right: Array, order: int, whole: bool) -> Array:
    """The log of each panel's mass by one rule."""
    nodes, weights = _nodes(left, right, order, whole)
    logs = np.nan_to_num(log_density(nodes, owner), nan=LOWEST, posinf=LOWEST, neginf=LOWEST)
    peak = logs.max(1)
    return peak + np.log(np.abs((weights * np.exp(logs - peak[:, None])).sum(1))) + np.log(right - left)


def _nodes(left: Array, right: Array, order: int, whole: bool) -> tuple[Array, Array]:
    """A row of nodes for each panel, and weights that sum to 1."""
    if not whole:
        nodes, weights = gauss_legendre(order)
        return left[:, None] + np.outer(right - left, nodes), weights
    lengths, back = np.unique(right - left, return_inverse=True)
    offsets, weights = _summation_rule(lengths[:, None], order)
    return left[:, None] + 1 + offsets[back], weights[back]


def _summation_rule(length: Array, order: int) -> tuple[Array, Array]:
    """Whole numbers below each length, and the weights that give a polynomial's mean over all such numbers."""
    j = np.arange(order)
    spare = np.maximum(length - order, 0)
    offsets = np.minimum(j + np.round(spare * np.sin(np.pi / 2 * j / (order - 1)) ** 2), length - 1)
    weights = (j < length) / length
    if (long := spare[:, 0] > 0).any():
        # Gram's polynomials are orthonormal on those numbers, so all but the first have a mean of 0.
        x = (2 * offsets[long] + 1) / length[long] - 1
        links = np.sqrt(j * j * (1 - (j / length[long]) ** 2) / (4 * j * j - 1))
        rows = [np.zeros_like(x), np.ones_like(x)]
        for i in range(1, order):
            rows.append((x * rows[-1] - links[:, i - 1, None] * rows[-2]) / links[:, i, None])
        weights[long] = np.linalg.solve(np.stack(rows[1:], 1), np.eye(order)[0])
    return offsets, weights

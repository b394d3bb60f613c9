"""The posterior of τ, and of the means that it pools."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, blocks
from ..derived.quadrature import DIVERGENT, Flat, Weighted, is_law_of_a_scale
from ..errors import InputError
from ..numerics.adaptive import Unresolved
from ..numerics.quantiles import normal_mixture_quantiles
from ..scalar import Scalar

if TYPE_CHECKING:
    from .groups import Groups

LARGEST_LOG = 350.0  # of τ, so that τ² is a float


class ImproperPosterior(InputError):
    """The posterior has infinite mass, so it has no quantiles and no mean."""


class Effects(NamedTuple):
    """The posterior mean of μ or of each θ_j, and the ends of its central interval."""

    mean: Array
    low: Array
    high: Array


class ScalePosterior(Weighted):
    """Made by `scale_posterior`."""

    def __init__(self, groups: Groups, prior: Scalar | None) -> None:
        if prior is not None and not is_law_of_a_scale(prior):
            raise InputError(
                f"scale_posterior: prior must be one continuous law with no negative values, or None; got {prior!r}"
            )
        self.groups = groups
        self.prior = prior
        measure = prior or Flat()
        line = measure.line
        decay = groups.decay if line.high == np.inf else 0
        if line.high == np.inf and measure.tail_indices[1] + decay < DIVERGENT:
            raise ImproperPosterior(
                "scale_posterior: the posterior is improper. "
                "A uniform prior on τ with a flat one on μ needs three groups"
            )
        with np.errstate(all="ignore"):
            marks = line.position_of_log(np.arange(groups.low, groups.high + 2, 2))
        try:
            super().__init__(measure, lambda t: groups.log_likelihood(line.log_distance(t)), marks, (0, decay))
        except Unresolved as error:
            raise InputError(f"scale_posterior: {error}") from None

    def __repr__(self) -> str:
        return f"ScalePosterior({self.groups.y.size} groups, prior={self.prior!r})"

    def effects(self, mass: float = 0.95, groups: ArrayLike | None = None) -> Effects:
        """The θ_j with τ and μ integrated out, for all groups or for those that `groups` indexes or masks."""
        index = np.arange(self.groups.y.size)
        try:
            index = index if groups is None else index[np.ravel(groups)]
        except IndexError:
            raise InputError(f"effects: groups must be indices below {index.size}, or a mask that long") from None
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
            raise InputError(f"scale_posterior: mass must be between 0 and 1, got {mass}")
        t, weights = self.rule()
        kept = weights > 1e-11
        with np.errstate(all="ignore"):
            log_tau = self.line.log_distance(t[kept])
        if log_tau.max() > LARGEST_LOG:
            raise InputError("scale_posterior: τ² lies beyond the range of floating point")
        means, sds = given(log_tau)
        weights = weights[kept] / weights[kept].sum()
        ends = normal_mixture_quantiles(weights, means, sds, np.array([1 - mass, 1 + mass]) / 2)
        return np.vstack([weights @ means, ends])

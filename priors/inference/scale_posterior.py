"""The posterior of τ, and of the means that it pools."""

from __future__ import annotations

import math
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array, blocks
from ..derived.arguments import check_law_of_a_scale
from ..derived.integrator import DIVERGENT, Flat
from ..derived.weighted import Weighted
from ..errors import InputError
from ..numerics.adaptive import refused_by
from ..numerics.body_quantiles import body_quantiles
from ..scalar import Scalar
from .intervals import Estimate, estimates
from .mean_posterior import MeanPosterior
from .normal_mixtures import NormalMixtures
from .tau_rules import PANEL, compressed, log_hypot, mixing_rule

if TYPE_CHECKING:
    from .groups import Groups

GROUPS_AT_ONCE = 256
#: Up to this `drift`, the compressed rule gives an effect's quantiles to about 1e-8 of its interval.
MOST_DRIFT = 0.6


class ImproperPosterior(InputError):
    """The posterior has infinite mass, so it has no quantiles and no mean."""


class Effects(NamedTuple):
    """The posterior mean of μ or of each θ_j, and the ends of its interval."""

    mean: Array
    low: Array
    high: Array


class Summary(NamedTuple):
    """What a paper reports."""

    mu: Estimate
    prediction: Estimate
    tau: Estimate
    #: The I² of τ's median, and of the ends of τ's interval.
    i_squared: Estimate


class ScalePosterior(Weighted):
    """Made by `scale_posterior`. It is the law of τ."""

    def __init__(self, groups: Groups, prior: Scalar | None) -> None:
        if prior is not None:
            check_law_of_a_scale("scale_posterior", "prior", prior, otherwise="None")
        self.groups = groups
        self.prior = prior
        measure = prior or Flat()
        line = measure.line
        decay = 0.0
        #: The power at which the mass above a large τ falls.
        self._heaviness = math.inf
        if line.high == np.inf:
            index = float(measure.tail_indices[1])
            # However slowly a proper prior falls, the moment whose power just undoes the likelihood's is finite.
            decay = groups.decay + (2 * DIVERGENT if index == 0 else 0)
            self._heaviness = index + decay
        if self._heaviness < DIVERGENT:
            raise ImproperPosterior(
                "scale_posterior: the posterior is improper. "
                "A uniform prior on τ with a flat one on μ needs three groups"
            )
        with np.errstate(all="ignore"):
            #: Where, on the prior's line, anything that depends on τ may bend.
            self.marks = line.position_of_log(np.arange(groups.low, groups.high + PANEL, PANEL))
        with refused_by("scale_posterior"):
            super().__init__(measure, lambda t: groups.log_likelihood(line.log_distance(t)), self.marks, (0, decay))

    def __repr__(self) -> str:
        return f"ScalePosterior({self.groups.y.size} groups, prior={self.prior!r})"

    def mean(self) -> float:
        """The mean of τ, which is infinite where its integral diverges."""
        t, weights = self.rule()
        with np.errstate(all="ignore"):
            parts = weights * self.line.value(t)
        # The rule serves unless the mean lies partly in the far tail, which it was not refined for.
        far = parts[weights[::-1].cumsum()[::-1] < 1e-11].sum()
        return float(parts.sum()) if self._heaviness > 2 and far < 1e-8 * parts.sum() else super().mean()

    @cached_property
    def mu(self) -> MeanPosterior:
        """The law of the pooled mean."""
        index = self._heaviness if self.groups.mu_sd == math.inf else math.inf
        return MeanPosterior("mu", self, self.groups.mu_given, index)

    @cached_property
    def prediction(self) -> MeanPosterior:
        """The law of the true effect in a new group."""
        return MeanPosterior("prediction", self, self.groups.prediction_given, self._heaviness)

    def effect(self, group: int) -> MeanPosterior:
        """The law of one group's true effect, θ_j."""
        if np.ndim(group) or isinstance(group, bool):
            raise InputError(f"effect: group must be one index, got {group!r}")
        index = int(self._indices(group)[0])
        return MeanPosterior(f"effect({index})", self, partial(self.groups.effects_given, groups=index), math.inf)

    def summary(self, mass: float = 0.95, shortest: bool = False) -> Summary:
        """Medians, with central intervals or the `shortest`."""
        mu, prediction = estimates(self._mu_and_prediction, mass, shortest).T
        tau = estimates(self, mass, shortest)[:, 0]
        return Summary(*(Estimate(*row.tolist()) for row in (mu, prediction, tau, self.groups.i_squared(tau))))

    def chances_below(self, threshold: float) -> Array:
        """P(μ < threshold), and the same for a new group, to nine places. For a far tail, use their laws."""
        with np.errstate(divide="ignore"):
            return self._mu_and_prediction.cdf(np.full(2, threshold))

    def weights(self, groups: ArrayLike | None = None) -> Array:
        """Each estimate's share in the posterior mean of μ. The prior on μ has what is left."""
        log_tau, weights = self._compressed
        mu_variance = np.exp(2 * self.groups.mu_given(log_tau)[1])
        return mu_variance / np.add.outer(self.groups.se[self._indices(groups)] ** 2, np.exp(2 * log_tau)) @ weights

    def shrunken(self, mass: float = 0.95, groups: ArrayLike | None = None, shortest: bool = False) -> Estimate:
        """Each θ_j's median and interval, for all groups or for those that `groups` indexes or masks."""
        return Estimate(*self._effects(mass, groups, shortest)[1:])

    def effects(self, mass: float = 0.95, groups: ArrayLike | None = None, shortest: bool = False) -> Effects:
        """The same, with means in place of medians."""
        mean, _, low, high = self._effects(mass, groups, shortest)
        return Effects(mean, low, high)

    def pooled(self, mass: float = 0.95, shortest: bool = False) -> Effects:
        """μ's mean, which is nan if it has none, and its interval."""
        _, low, high = estimates(self.mu, mass, shortest)[:, 0]
        return Effects(self.mu.mean(), low, high)

    @cached_property
    def mixing(self) -> tuple[Array, Array]:
        """Values of log τ and their probabilities, few enough to average many Normals over."""
        return mixing_rule(self, self.groups.low, self.groups.high)

    @cached_property
    def _compressed(self) -> tuple[Array, Array]:
        log_tau, weights = self.mixing
        log_floor = float(self.groups.mu_given(np.array(self.groups.low))[1])  # μ's sd when τ is 0
        return compressed(log_tau.clip(max=self.groups.high), weights, log_floor)

    @cached_property
    def _mu_and_prediction(self) -> NormalMixtures:
        log_tau, weights = self.mixing
        mean, log_sd = self.groups.mu_given(log_tau)
        return NormalMixtures(weights, mean, np.array([log_sd, log_hypot(log_sd, log_tau)]))

    def _quantile(self, logit: Array) -> Array:
        density = self._shallow
        t, weights = self.rule()
        inside = np.isfinite(logit)
        target = np.where(inside, logit, 0)
        start = np.interp(special.expit(target), weights.cumsum() - weights / 2, t)
        with np.errstate(all="ignore"):
            found = body_quantiles(lambda t: (np.log(density(t)), density.tails(t)[0]), target, start)
            return super()._quantile(logit) if found is None else self.line.value(np.where(inside, found, logit))[()]

    def _indices(self, groups: ArrayLike | None) -> Array:
        index = np.arange(self.groups.y.size)
        try:
            return index if groups is None else index[np.ravel(groups)]
        except IndexError:
            raise InputError(f"effects: groups must be indices below {index.size}, or a mask that long") from None

    def _effects(self, mass: float, groups: ArrayLike | None, shortest: bool) -> Array:
        """Rows of the mean, the median and the interval's ends."""
        index = self._indices(groups)
        log_tau, weights = self.mixing
        few_log_taus, few_weights = self._compressed
        out = np.empty((4, index.size))
        for part in blocks(index.size, GROUPS_AT_ONCE):
            mixtures = NormalMixtures(few_weights, *self.groups.effects_given(few_log_taus, index[part]))
            out[0, part] = mixtures.centre
            out[1:, part] = estimates(mixtures, mass, shortest)
            if (rough := part.start + np.flatnonzero(mixtures.drift > MOST_DRIFT)).size:
                mixtures = NormalMixtures(weights, *self.groups.effects_given(log_tau, index[rough]))
                out[1:, rough] = estimates(mixtures, mass, shortest)
        return out

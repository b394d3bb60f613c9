"""The posterior of μ, of a group's effect or of a new group's. Each is Normal given τ."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array, Seed, Size, blocks, draws_shape, floats
from ..derived.integrator import DIVERGENT, Integrator
from ..distribution import Moments
from ..numerics.adaptive import LOWEST, Panels
from ..numerics.quantiles import solve_quantiles
from ..numerics.special import LOG_ROOT_2PI
from ..scalar import Scalar
from ..supports import REAL_LINE
from .intervals import MASS, estimates
from .normal_mixtures import NormalMixtures

if TYPE_CHECKING:
    from .scale_posterior import ScalePosterior

#: The shared rule for τ gives a tail, or a density in units of the width, down to this. Below, each has its own.
BODY = 1e-6
AT_ONCE, FAR_AT_ONCE = 256, 24  # points that share one sum, and one adaptive integral
BENDS = np.arange(-3, 4, 1.5)  # edges of panels, about the log τ that best explains a far point


class MeanPosterior(Scalar):
    """`given(log τ)` is the Normal's mean and log sd. `tail_index` is that of τ if the sd grows with it, or inf."""

    support = REAL_LINE

    def __init__(
        self, name: str, tau: ScalePosterior, given: Callable[[Array], tuple[Array, Array]], tail_index: float
    ) -> None:
        self._name = name
        self._tau = tau
        self._given = given
        self._tail_index = tail_index
        log_tau, weights = tau.mixing
        self._body = NormalMixtures(weights, *given(log_tau))

    def __repr__(self) -> str:
        return f"{self._tau!r}.{self._name}"

    @property
    def tail_indices(self) -> tuple[float, float]:
        return self._tail_index, self._tail_index

    def logpdf(self, x: ArrayLike) -> Array:
        """The log density."""
        return self._evaluate(floats(x))[0]

    def cdf(self, x: ArrayLike) -> Array:
        """P(X ≤ x), to full relative accuracy in the lower tail."""
        return self._evaluate(floats(x))[1]

    def sf(self, x: ArrayLike) -> Array:
        """P(X > x), to full relative accuracy in the upper tail."""
        return self._evaluate(floats(x))[2]

    def ppf(self, q: ArrayLike) -> Array:
        """The inverse of `cdf`; nan for q outside [0, 1]."""
        return self._quantile(special.logit(floats(q)))

    def isf(self, q: ArrayLike) -> Array:
        """The inverse of `sf`; nan for q outside [0, 1]."""
        return self._quantile(-special.logit(floats(q)))

    def hdi(self, mass: float = 0.95) -> tuple[Array, Array]:
        """The ends of the shortest interval that holds `mass`."""
        if np.ndim(mass) or not MASS.low <= mass <= MASS.high:
            return super().hdi(mass)
        _, low, high = estimates(self._body, mass, shortest=True)[:, 0]
        return low, high

    def rvs(self, size: Size = None, rng: Seed = None) -> Array:
        """Independent draws: of τ, and then of the Normal."""
        generator = np.random.default_rng(rng)
        shape = draws_shape(type(self).__name__, size, ())
        with np.errstate(divide="ignore"):
            mean, log_sd = self._given(np.log(self._tau.rvs(math.prod(shape), generator)))
        return generator.normal(mean, np.exp(log_sd)).reshape(shape)[()]

    def mean(self) -> float:
        """It is nan where the tails are so heavy that its integral diverges in both."""
        return float(self._body.centre[0]) if self._has_moment(1) else math.nan

    def moments(self) -> Moments:
        """The tails are equally heavy, so an odd moment that diverges is nan, and an even one inf."""
        mean = np.float64(self.mean())
        if not self._has_moment(2):
            return Moments(mean, *np.array([np.inf, np.nan, np.nan]))
        powers = np.array([0, 2, 4] if self._has_moment(4) else [0, 2])[:, None]
        log_width = np.log(self._body.width[0])
        with np.errstate(all="ignore"):
            # A rule for each power of the sd, since each has its mass further out. All is in units of the width.
            panels = self._integrate(lambda _, log_sd: powers * (log_sd - log_width))
            d = (self._given(self._tau.line.log_distance(panels.nodes.ravel()))[0] - mean) / self._body.width[0]
            plain, by_variance = panels.shares().reshape(powers.size, -1)[:2]
            totals = np.exp(panels.log_totals)
            m2 = plain @ d**2 + totals[1]
            m3 = plain @ d**3 + 3 * totals[1] * by_variance @ d if self._has_moment(3) else np.nan
            m4 = plain @ d**4 + 6 * totals[1] * by_variance @ d**2 + 3 * totals[2] if self._has_moment(4) else np.inf
            return Moments(mean, m2 * np.exp(2 * log_width), m3 / m2**1.5, m4 / m2**2 - 3)

    def _has_moment(self, order: int) -> bool:
        return self._tail_index >= order + DIVERGENT

    def _evaluate(self, x: Array) -> tuple[Array, Array, Array]:
        """logpdf, cdf and sf."""
        points = x.ravel()
        out = np.empty((3, points.size))
        with np.errstate(all="ignore"):
            for part in blocks(points.size, AT_ONCE):
                out[:, part] = self._body.evaluate(points[part], slice(None))
            least = np.minimum(out[1:].min(0), np.exp(out[0]) * self._body.width)
            far = np.flatnonzero((least < BODY) & np.isfinite(points))
            far = far[np.argsort(points[far])]
            for part in blocks(far.size, FAR_AT_ONCE):
                out[:, far[part]] = self._evaluate_far(points[far[part]])
        logpdf, cdf, sf = out.reshape(3, *x.shape)
        return logpdf, cdf, sf

    def _evaluate_far(self, x: Array) -> tuple[Array, Array, Array]:
        below = x < self._body.centre

        def log_weights(mean: Array, log_sd: Array) -> Array:
            z = (x[:, None] - mean) * np.exp(-log_sd)
            return np.vstack([-0.5 * z * z - log_sd - LOG_ROOT_2PI, special.log_ndtr(np.where(below[:, None], z, -z))])

        bends = np.round(np.log(np.abs(x - self._body.centre)))[:, None] + BENDS
        logpdf, log_tail = self._integrate(log_weights, bends.ravel()).log_totals.reshape(2, -1)
        tail = np.exp(log_tail).clip(max=1)
        cdf, sf = np.where(below, [tail, 1 - tail], [1 - tail, tail])
        return np.where(logpdf > LOWEST / 2, logpdf, -np.inf), cdf, sf

    def _integrate(self, log_weights: Callable[[Array, Array], Array], bends: ArrayLike = ()) -> Panels:
        """Over τ's posterior, of rows that depend on the Normal's mean and log sd."""
        line = self._tau.line
        marks = np.append(self._tau.marks, line.position_of_log(floats(bends)))
        return self._integrator.panels(lambda t: log_weights(*self._given(line.log_distance(t))), marks)

    @cached_property
    def _integrator(self) -> Integrator:
        return Integrator(self._tau)

    def _quantile(self, logit: Array) -> Array:
        logits = logit.ravel()
        out = np.empty(logits.size)
        for part in blocks(logits.size, AT_ONCE):
            out[part] = self._body.quantiles(logits[part])
        if (far := (np.abs(logits) > -math.log(BODY)) & np.isfinite(logits)).any():
            with np.errstate(all="ignore"):
                out[far] = solve_quantiles(lambda x, _: self._evaluate(x), logits[far], out[far], -np.inf, np.inf)
        return out.reshape(logit.shape)[()]

"""A law that is one of several, picked at random."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array, Seed, Size, draws_shape
from ..distribution import Moments
from ..errors import InputError
from ..numerics.integers import search_integers
from ..numerics.moments import mixed_moments
from ..numerics.protocol import shape_of
from ..numerics.quantiles import CLOSE, solve_quantiles
from ..parameters import NON_NEGATIVE
from ..scalar import Scalar
from ..supports import Integers, Interval, Support
from .composite import SingleComposite
from .power import Power

OUTLINE_STEPS = 16  # from one landmark to the next
HAIR = 1e-12  # relative: more than the rounding of a position on the line, and too little to hold any mass


@dataclass(frozen=True, init=False)
class Mixture(SingleComposite):
    """X follows laws[i] with a chance in proportion to weights[i]. The laws are all continuous, or all discrete."""

    laws: tuple[Scalar, ...]
    #: They sum to 1.
    weights: tuple[float, ...]

    def __init__(self, laws: Sequence[Scalar], weights: ArrayLike) -> None:
        laws = tuple(laws) if isinstance(laws, Sequence | np.ndarray) else ()
        if not laws or not all(isinstance(law, Scalar) and not shape_of(law) for law in laws):
            raise InputError("Mixture: laws must be a list of laws of one number each, with no arrays of parameters")
        if len({law.discrete for law in laws}) > 1:
            raise InputError("Mixture: the laws must be all continuous or all discrete")
        given = NON_NEGATIVE.check("Mixture", "each weight", weights)
        if given.shape != (len(laws),):
            raise InputError(f"Mixture: there must be one weight for each of the {len(laws)} laws, got {weights!r}")
        if not given.any():
            raise InputError("Mixture: at least one weight must be above 0")
        shares = given
        if given.max() > 1 or abs(math.fsum(given) - 1) > 1e-15:  # those that sum to 1 stay as they were typed
            scaled = given / given.max()
            shares = scaled / scaled.sum()
        vars(self).update(laws=laws, weights=tuple(shares.tolist()), discrete=laws[0].discrete)

    def weighted_laws(self) -> list[tuple[Scalar, float]]:
        """Each law with its weight. One of no weight is left out, since it has no say in anything."""
        return [(law, weight) for law, weight in zip(self.laws, self.weights, strict=True) if weight]

    @cached_property
    def _parts(self) -> list[Scalar]:
        return [law for law, _ in self.weighted_laws()]

    @cached_property
    def _shares(self) -> Array:
        return np.array([weight for _, weight in self.weighted_laws()])

    @cached_property
    def support(self) -> Support:
        lows, highs = zip(*(law.support for law in self._parts), strict=True)
        return (Integers if self.discrete else Interval)(float(min(lows)), float(max(highs)))

    @property
    def tail_indices(self) -> tuple[Array | float, Array | float]:
        """The heaviest of those that reach each end."""
        lower, upper = (
            min(float(law.tail_indices[side]) for law in self._parts if law.support[side] == self.support[side])
            for side in (0, 1)
        )
        return lower, upper

    def landmarks(self) -> Array:
        """Those of each law. The density jumps at their bounds, so each gets a mark on both sides."""
        bounds = np.array([end for law in self._parts for end in law.support if end not in self.support])
        hair = 0 if self.discrete else np.maximum(HAIR * np.abs(bounds), 1e-300)
        marks = np.concatenate([bounds - hair, bounds + hair, *(law.landmarks() for law in self._parts)])
        return np.unique(marks[(self.support[0] < marks) & (marks < self.support[1])])

    def raised(self, exponent: float) -> Mixture:
        return Mixture([Power(law, exponent) for law in self._parts], self._shares)

    def unconstrained_logpdf(self, t: Array) -> Array:
        return self._log_average([self._on_line(law, t) for law in self._parts])

    def logpdf(self, x: ArrayLike) -> Array:
        """The log density."""
        return self._log_average([law.logpdf(x) for law in self._parts])

    def moments(self) -> Moments:
        """From those of the laws."""
        with np.errstate(all="ignore"):
            return Moments(*mixed_moments(self._shares, np.array([law.moments() for law in self._parts], float)))

    def rvs(self, size: Size = None, rng: Seed = None) -> Array:
        """Independent draws, as exact as those of the laws."""
        generator = np.random.default_rng(rng)
        shape = draws_shape("Mixture", size, ())
        picked = self._shares.cumsum()[:-1].searchsorted(generator.random(math.prod(shape)), "right")
        out = np.empty(picked.size)
        for i, law in enumerate(self._parts):
            places = np.flatnonzero(picked == i)
            out[places] = law.rvs(places.size, generator)
        return out.reshape(shape)[()]

    def _on_line(self, law: Scalar, t: Array) -> Array:
        """One law's log density on the mixture's line, carried on by its own tail index where floats run out."""
        if law.line == self.line:
            return law.unconstrained_logpdf(t)
        x = self.line.held_value(t)
        log = law.logpdf(x) + self.line.log_slope(x)
        ends = zip(law.support, self.support, law.tail_indices, strict=True)
        lower, upper = (index if end == shared else 1.0 for end, shared, index in ends)
        return self.line.carried_on(t, self.line.position(x), log, (lower, upper))

    @np.errstate(all="ignore")
    def _log_average(self, logs: list[Array]) -> Array:
        return np.logaddexp.reduce([log + math.log(share) for log, share in zip(logs, self._shares, strict=True)])

    def _tail(self, x: Array, upper: bool) -> Array:
        tails = (law.sf(x) if upper else law.cdf(x) for law in self._parts)
        return np.minimum(sum(share * tail for share, tail in zip(self._shares, tails, strict=True)), 1.0)

    def _quantile(self, q: Array, upper: bool) -> Array:
        if self.discrete:
            each = np.array([law.isf(q) if upper else law.ppf(q) for law in self._parts])
            return search_integers(lambda k, _: self._tail_anywhere(k, upper), q, upper, each.min(0) - 1, each.max(0))
        # The smaller tail is the one with digits, and 1 - q is exact from a half upwards.
        from_top = (q > 0.5) != upper
        mass = np.minimum(q, 1 - q)
        logit = np.where(from_top, -1, 1) * special.logit(mass)

        def evaluate(x: Array, index: Array) -> tuple[Array, Array, Array]:
            miss, log_slope = self._balance(x, mass[index], from_top[index])
            # Beside a pole Newton's step would round to nothing, however far off the quantile is.
            least_step = np.where(np.abs(miss) < CLOSE, 0, 2 * np.spacing(np.abs(x)))
            log_slope = np.fmin(log_slope, np.log(np.abs(miss) / least_step))
            log_cdf, log_sf = special.log_expit(logit[index] + miss), special.log_expit(-logit[index] - miss)
            return log_slope + log_cdf + log_sf, np.exp(log_cdf), np.exp(log_sf)

        t, x, levels = self._outline
        level = np.arcsinh(logit)
        fences = np.concatenate([self.support[:1], x, self.support[1:]])
        bracket = fences[levels.searchsorted(level - HAIR)], fences[levels.searchsorted(level + HAIR) + 1]
        start = self.line.held_value(np.interp(level, levels, t))
        return solve_quantiles(evaluate, logit, start, *self.support, bracket)

    def _balance(self, x: Array, mass: Array, from_top: Array) -> tuple[Array, Array]:
        """A function that passes 0 at the quantile, and the log of its slope.

        Between two far modes the cdf is flat to the last digit. So it is set against its target as two sums of
        small tails: those of the laws that lie ahead of x, and of the laws that lie behind it.
        """
        shares = self._shares[:, None]
        logpdfs, cdfs, sfs = np.swapaxes([(law.logpdf(x), law.cdf(x), law.sf(x)) for law in self._parts], 0, 1)
        behind = cdfs > sfs
        surplus = np.where(from_top, mass - self._shares @ ~behind, self._shares @ behind - mass)
        over = self._shares @ np.where(behind, 0, cdfs) + np.maximum(surplus, 0)
        under = self._shares @ np.where(behind, sfs, 0) + np.maximum(-surplus, 0)
        rising, falling = (
            np.logaddexp.reduce(np.where(side, logpdfs + np.log(shares), -np.inf)) for side in (~behind, behind)
        )
        # Where even those tails underflow, their densities decide. A true gap counts as past the quantile.
        miss = np.where(over + under > 0, np.log(over) - np.log(under), rising - falling)
        return np.where(np.isnan(miss), np.inf, miss), np.logaddexp(rising - np.log(over), falling - np.log(under))

    @cached_property
    def _outline(self) -> tuple[Array, Array, Array]:
        """Points at and between the landmarks: on the line, as values, and as asinh of their log odds."""
        marks = self.line.position(self.landmarks())
        marks = np.union1d(marks[np.isfinite(marks)], [0])
        x = self.line.held_value(np.unique(np.linspace(marks[:-1], marks[1:], OUTLINE_STEPS, endpoint=False)))
        x = np.append(x, self.line.held_value(marks[-1]))
        levels = np.arcsinh((np.log(self.cdf(x)) - np.log(self.sf(x))).clip(-800, 800))
        return self.line.position(x), x, np.maximum.accumulate(levels)

"""The arithmetic of a truncation, for any one law.

A mass is a difference of the law's own tails wherever that keeps its digits. Where it cancels, as beside a bound,
the density is integrated. Where the tails underflow, a table of the density's integrals replaces them.
"""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import BLOCK, Array, Seed, Size, draws_shape, floats
from ..distribution import Moments
from ..numerics.adaptive import PROMISE, ROUNDING, Unresolved
from ..numerics.integers import search_integers
from ..numerics.line import CutLine, Line
from ..numerics.masses import MassTable, log_masses
from ..numerics.moments import mixed_moments, weighted_moments
from ..numerics.quantiles import solve_quantiles
from ..sampling.uniform import open_uniform
from ..scalar import Scalar
from ..supports import Integers, Interval, Support
from .composite import SingleComposite
from .integrator import DIVERGENT
from .weighted import moments_by_quadrature

CANCELS = 1e-3  # a difference below this share of its terms has lost too many digits
UNDERFLOWS = 1e-280  # a tail below this may have lost them
LIKELY = 0.2  # the mass from which it pays to draw from the whole law, and drop what falls outside


class Cut(SingleComposite):
    """`law` on [low, high], which lies within its support. For a discrete law, those are whole numbers."""

    @np.errstate(all="ignore")
    def __init__(self, law: Scalar, low: float, high: float) -> None:
        vars(self).update(discrete=law.discrete)
        self._law = law
        self._low = low
        self._high = high
        #: What is kept is (foot, high].
        self._foot = low - 1 if law.discrete else low
        ends = np.array([self._foot, high])
        self._cdfs = law.cdf(ends)
        self._sfs = law.sf(ends)
        self._mass, kept = self._difference(self._cdfs, self._sfs)
        #: Whether the mass itself is no difference of tails, so that nothing else can be.
        self._tabled = not kept
        self.log_mass = self._table.log_total if self._tabled else math.log(self._mass)
        if PROMISE < -ROUNDING * self.log_mass < math.inf:
            raise Unresolved("the bounds lie too far out in the tail for floating point to resolve")

    def __repr__(self) -> str:
        return f"{self._law!r} on [{self._low:g}, {self._high:g}]"

    @property
    def support(self) -> Support:
        return (Integers if self.discrete else Interval)(self._low, self._high)

    @cached_property
    def tail_indices(self) -> tuple[Array | float, Array | float]:
        lower, upper = (self._tail_index(side) for side in (0, 1))
        return lower, upper

    @cached_property
    def line(self) -> Line:
        """Towards an end that it keeps, a bounded law knows its density further than floats reach."""
        first, last = self._law.support
        kept = [end for end in (first, last) if end in (self._low, self._high)]
        # Far out in an endless tail, the law's own line would be too coarse.
        if not kept or (math.isinf(first) and math.isinf(last)) or (self._tabled and math.isinf(kept[0])):
            return super().line
        bound, side = (self._high, -1) if first == self._low else (self._low, 1)
        with np.errstate(all="ignore"):
            start = float(self._law.line.position(np.float64(bound)))
        return CutLine(self._low, self._high, self._law.line, start, side)

    def unconstrained_logpdf(self, t: Array) -> Array:
        if isinstance(line := self.line, CutLine):
            return self._law.unconstrained_logpdf(line.on_base(t)) + line.log_pace(t) - self.log_mass
        return super().unconstrained_logpdf(t)

    def logpdf(self, x: ArrayLike) -> Array:
        x = floats(x)
        return np.where((x < self._low) | (x > self._high), -np.inf, self._law.logpdf(x) - self.log_mass)[()]

    @np.errstate(all="ignore")
    def moments(self) -> Moments:
        if self.discrete:
            return self._summed_moments()
        # A symmetric law may have a kink or a pole at its centre, and quadrature wants those at an end.
        centre = float(self._law.median())
        sides = [self]
        if self._low < centre < self._high:
            sides = [Cut(self._law, self._low, centre), Cut(self._law, centre, self._high)]
        shares = special.softmax([side.log_mass for side in sides])
        rows = [moments_by_quadrature(side) for side in sides]
        return Moments(*mixed_moments(shares, np.array(rows))) if rows[1:] else rows[0]

    def rvs(self, size: Size = None, rng: Seed = None) -> Array:
        generator = np.random.default_rng(rng)
        shape = draws_shape("Truncated", size, ())
        if self._tabled or self._mass < LIKELY:
            return self.ppf(open_uniform(shape, generator))
        out = np.empty(math.prod(shape))
        filled = 0
        while missing := out.size - filled:
            draws = self._law.rvs(min(int(1.05 * missing / self._mass) + 20, 64 * BLOCK), generator)
            kept = draws[(self._low <= draws) & (draws <= self._high)][:missing]
            out[filled : filled + kept.size] = kept
            filled += kept.size
        return out.reshape(shape)[()]

    def _tail_index(self, side: int) -> float:
        """At a new bound the density is finite, and the mass grows in proportion, unless the bound is on a pole."""
        end = self.support[side]
        if end == self._law.support[side]:
            return float(self._law.tail_indices[side])
        if self.discrete:
            return math.inf
        return 1.0 if self._law.logpdf(end) < math.inf else float(super().tail_indices[side])

    def _summed_moments(self) -> Moments:
        counts, masses = self._table.rule()
        likeliest = counts[masses.argmax()]
        shift, var, skew, exkurt = weighted_moments(counts - likeliest, masses)
        moments = [likeliest + shift, np.nan_to_num(var), skew, exkurt]
        for order in (1, 2, 3, 4):
            ends = zip(self.support, self.tail_indices, strict=True)
            if heavy := [end for end, index in ends if math.isinf(end) and index < order + DIVERGENT]:
                moments[order - 1] = np.nan if order > 2 and moments[1] == np.inf else sum(end**order for end in heavy)
        return Moments(*np.array(moments))

    @cached_property
    def _table(self) -> MassTable:
        marks = self._law.landmarks()
        return MassTable(self._law.logpdf, self._foot, self._high, marks[np.isfinite(marks)], self.discrete)

    @staticmethod
    def _difference(cdfs: Array, sfs: Array) -> tuple[Array, Array]:
        """The mass between two points, from the tails at both, and whether it has kept its digits."""
        mass = np.where(cdfs[1] < sfs[0], cdfs[1] - cdfs[0], sfs[0] - sfs[1])
        return mass, mass > np.maximum(CANCELS * np.minimum(cdfs[1], sfs[0]), UNDERFLOWS)

    def _tail(self, x: Array, upper: bool) -> Array:
        if self._tabled:
            return np.minimum(self._table.tail(x, upper), 1)
        cdf, sf = self._law.cdf(x), self._law.sf(x)
        if upper:
            mass, kept = self._difference((cdf, self._cdfs[1]), (sf, self._sfs[1]))
        else:
            mass, kept = self._difference((self._cdfs[0], cdf), (self._sfs[0], sf))
        tail = np.clip(mass / self._mass, 0, 1)
        bound = self._high if upper else self._foot
        # Towards an end of the law's own, a tail is lost only if it underflows before the division.
        own_end = self.support[upper] == self._law.support[upper]
        if kept.all() or (own_end and self._mass > CANCELS):
            return tail
        lost = x[~kept]
        if own_end:
            tail[~kept] = self._table.tail(lost, upper)
        else:
            ends = np.minimum(lost, bound), np.maximum(lost, bound)
            tail[~kept] = np.exp(log_masses(lambda x, _: self._law.logpdf(x), *ends, self.discrete) - self.log_mass)
        return tail

    def _quantile(self, q: Array, upper: bool) -> Array:
        below, above = (1 - q, q) if upper else (q, 1 - q)
        x, exact = self._first_quantiles(below, above)
        if self.discrete:
            x = np.ceil(x)
            return search_integers(lambda k, _: self._tail_anywhere(k, upper), q, upper, x - 1, x)
        if not exact.all():
            logit = (np.log(below) - np.log(above))[~exact]
            x[~exact] = solve_quantiles(self._evaluate, logit, x[~exact], self._low, self._high)
        return x

    def _evaluate(self, x: Array, _: Array) -> tuple[Array, Array, Array]:
        """The log density and both tails. Only the one that is likely the smaller is worked out."""
        upper = x > self._middle
        near = np.empty(x.shape)
        near[upper] = self._tail_anywhere(x[upper], upper=True)
        near[~upper] = self._tail_anywhere(x[~upper], upper=False)
        return self.logpdf(x), np.where(upper, 1 - near, near), np.where(upper, near, 1 - near)

    @cached_property
    def _middle(self) -> Array:
        """Roughly the median."""
        half = np.full(1, 0.5)
        return self._first_quantiles(half, half)[0]

    def _first_quantiles(self, below: Array, above: Array) -> tuple[Array, Array]:
        """The law's own quantiles, and which of them have kept their digits. The others are a start."""
        if self._tabled:
            return self._table.rough_quantiles(np.log(below) - np.log(above)), np.zeros(below.shape, bool)
        cdf = self._cdfs[0] + below * self._mass
        sf = self._sfs[1] + above * self._mass
        x = np.empty(cdf.shape)
        lower_half = cdf < sf
        x[lower_half] = self._law.ppf(cdf[lower_half])
        x[~lower_half] = self._law.isf(sf[~lower_half])
        nearer = np.minimum(below, above) * self._mass
        exact = nearer > np.maximum(CANCELS * np.minimum(cdf, sf), UNDERFLOWS)
        if not (self.discrete or exact.all()):
            # Beside a new bound the density is nearly constant.
            slopes = np.exp(-self.logpdf([self._low, self._high]))
            linear = np.where(below < above, self._low + below * slopes[0], self._high - above * slopes[1])
            x = np.where(exact | ~((self._low <= linear) & (linear <= self._high)), x, linear)
        return x.clip(self._low, self._high), exact

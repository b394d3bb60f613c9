"""How many of many slopes a prior expects to matter, for uncorrelated standardised predictors and σ = 1.

A slope with prior variance v is shrunk by κ = 1 / (1 + n v), and the effective number of non-zeros is Σ(1 − κ)
(Piironen and Vehtari 2017). Only the largest and smallest local scales are drawn one by one. Those between are drawn
at spaced ranks, each standing for its neighbours, so 10,000 slopes cost little more than 100.
"""

import math
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import TypeAlias

import numpy as np
from scipy import special

from ..arrays import Array
from ..errors import InputError
from ..laws.half_cauchy import HalfCauchy
from ..laws.laplace import Laplace
from ..laws.normal import Normal
from ..parameters import POSITIVE, Domain
from .noise import Noise
from .shrinkage import R2D2, Horseshoe, RegularisedHorseshoe, Shrinkage, under_slab

SlopePrior: TypeAlias = Shrinkage | Laplace | Normal
ROWS = Domain(1, 10**9, "a whole number from 1 to 1,000,000,000", whole=True)
SLOPES = Domain(2, 100_000, "a whole number from 2 to 100,000", whole=True)
#: Ranks that are drawn one by one, and the ratio between later ones. Sums come out within about 1%.
LARGEST, SMALLEST, RATIO = 12, 3, 1.25
CONCENTRATIONS = 1e-6, 100.0
#: Places for the trapezoid rule, and for a table of quantiles.
LOG_ODDS = np.linspace(-24, 24, 121)
TAIL_LOGITS = np.linspace(-26, 26, 417)


class Sparsity:
    """A problem of `rows` rows and `predictors` slopes, of which about `guess` are thought to matter."""

    def __init__(self, rows: int, predictors: int, guess: float) -> None:
        self.rows = int(ROWS.check_one("Sparsity", "rows", rows))
        self.predictors = int(SLOPES.check_one("Sparsity", "predictors", predictors))
        self.guess = float(POSITIVE.check_one("Sparsity", "guess", guess))
        if self.guess >= self.predictors:
            raise InputError(f"The guess must be below the number of predictors, {self.predictors:,}")

    @property
    def tau0(self) -> float:
        """The global scale at which the horseshoe's effective number has a mean of `guess`."""
        return self.guess / (self.predictors - self.guess) / math.sqrt(self.rows)

    def effective_moments(self, tau: float) -> tuple[float, float]:
        """The mean and variance of the horseshoe's effective number, given τ."""
        a = tau * math.sqrt(self.rows)
        return self.predictors * a / (1 + a), self.predictors * a / (2 * (1 + a) ** 2)

    def horseshoe(self) -> Horseshoe:
        return Horseshoe(self.tau0)

    def regularised_horseshoe(self, slab_scale: float = 2.0, slab_df: float = 4.0) -> RegularisedHorseshoe:
        return RegularisedHorseshoe(self.tau0, slab_scale, slab_df)

    def r2d2(self, mean: float = 0.5, precision: float = 2.0) -> R2D2:
        """With the concentration that comes nearest to the guess, when R² is at its mean."""
        total = self.rows * mean / (1 - R2D2(mean, precision).mean)

        def beyond(log_alpha: float, signal: Array) -> Array:
            alpha = math.exp(log_alpha)
            return special.betainc((self.predictors - 1) * alpha, alpha, 1 - np.minimum(signal / total, 1))

        return R2D2(mean, precision, math.exp(self._solved(beyond, *np.log(CONCENTRATIONS))))

    def lasso(self) -> Laplace:
        """Its variances are Exponential, with mean 2 scale². Their effective number has a mean of `guess`."""
        mean = math.exp(self._solved(lambda log_mean, signal: np.exp(-signal / math.exp(log_mean)), -22, 22))
        return Laplace(0, math.sqrt(mean / self.rows / 2))

    def normal(self) -> Normal:
        """Its effective number is always `guess`."""
        return Normal(0, math.sqrt(self.guess / (self.predictors - self.guess) / self.rows))

    def simulate(self, prior: SlopePrior, noise: Noise | None = None) -> "SparseDraws":
        if not isinstance(prior, Shrinkage) and not (isinstance(prior, Laplace | Normal) and np.all(prior.mu == 0)):
            raise InputError(
                f"Sparsity: the prior must be a shrinkage prior, or a Laplace or Normal at 0; got {prior!r}"
            )
        return SparseDraws(self, prior, noise or Noise(1000))

    def _solved(self, beyond: Callable[[float, Array], Array], low: float, high: float) -> float:
        """Where the mean effective number is the guess. E(1 − κ) is the integral of P(n v > s) d[s / (1 + s)]."""
        from scipy.optimize import brentq

        signal = np.exp(LOG_ODDS)
        weights = signal / (1 + signal) ** 2 * (LOG_ODDS[1] - LOG_ODDS[0])

        def excess(place: float) -> float:
            return math.log(max(self.predictors * beyond(place, signal) @ weights, 1e-300) / self.guess)

        return low if excess(low) >= 0 else high if excess(high) <= 0 else brentq(excess, low, high, xtol=1e-4)


class SparseDraws:
    def __init__(self, problem: Sparsity, prior: SlopePrior, noise: Noise) -> None:
        self.problem = problem
        self.prior = prior
        self.noise = noise
        #: How many slopes each rank stands for.
        self.weights = _ranks(problem.predictors)[1]

    @cached_property
    def kappa(self) -> Array:
        """The share by which a slope is shrunk: (draws, ranks), to be counted with `weights`."""
        return 1 / (1 + self.problem.rows * self._variances)

    @cached_property
    def effective(self) -> Array:
        """The effective number of non-zeros, for each draw."""
        return self.problem.rows * ((self._variances * self.kappa) @ self.weights)

    @cached_property
    def r2(self) -> Array:
        """Σβ² / (Σβ² + 1), for each draw."""

        def squares() -> Array:
            return 2 * self.noise.stream("squares").standard_gamma(self.weights / 2, self._variances.shape)

        explained = np.vecdot(self._variances, self.noise.recall("squares", self.problem.predictors, squares))
        return explained / (1 + explained)

    def shrinkage(self, bins: int) -> Array:
        """The chance that one slope's κ lies in each of so many equal bins from 0 to 1."""
        index = (self.kappa * (bins - 1e-9)).astype(int).ravel()
        weights = self.noise.recall("weights", self.problem.predictors, lambda: np.tile(self.weights, self.noise.draws))
        return np.bincount(index, weights, bins) / (self.problem.predictors * self.noise.draws)

    def slopes(self) -> Array:
        """All the slopes of the draw in which τ is at its median. Local scales between the ranks are interpolated."""
        draw = np.abs(self.noise.uniform("global") - 0.5).argmin()
        size = self.problem.predictors

        def make() -> tuple[Array, Array]:
            stream = self.noise.stream("slopes")
            return stream.permutation(size), stream.standard_normal(size)

        ranks, z = self.noise.recall("slopes", size, make)
        logs = np.log(np.maximum(self._variances[draw], 1e-300)) / 2
        return np.exp(np.interp(np.arange(1, size + 1), _ranks(size)[0], logs))[ranks] * z

    @cached_property
    def _variances(self) -> Array:
        prior = self.prior
        size = self.problem.predictors
        if isinstance(prior, Normal):
            return np.full(self._tails.shape, prior.sigma**2)
        if isinstance(prior, Laplace):
            return 2 * prior.scale**2 * self.noise.recall("exponentials", size, lambda: -np.log(self._tails))
        if isinstance(prior, R2D2):
            alpha = float(prior.concentration)
            local = self.noise.recall("shares", (size, alpha), lambda: self._shares(alpha))
        else:
            local = self.noise.recall("half-Cauchys", size, lambda: HalfCauchy(1).isf(self._tails) ** 2)
        return under_slab(local * prior.global_scale(self.noise) ** 2, prior.slab(self.noise))

    @property
    def _tails(self) -> Array:
        """Order statistics of uniforms, from their Gamma spacings: the chance of a larger local scale."""
        size = self.problem.predictors

        def draw() -> Array:
            gaps = np.diff(_ranks(size)[0], prepend=0, append=size + 1)
            sums = self.noise.stream("spacings").standard_gamma(gaps[:, None], (gaps.size, self.noise.draws)).cumsum(0)
            return np.ascontiguousarray((sums[:-1] / sums[-1]).T)

        return self.noise.recall("tails", size, draw)

    def _shares(self, alpha: float) -> Array:
        """A Dirichlet's, from a table of the logs of Gamma quantiles."""

        def places() -> tuple[Array, Array]:
            steps = (special.logit(self._tails) - TAIL_LOGITS[0]) / (TAIL_LOGITS[1] - TAIL_LOGITS[0])
            fraction, index = np.modf(steps.clip(0, TAIL_LOGITS.size - 1.001))
            return index.astype(int), fraction

        index, fraction = self.noise.recall("places", self.problem.predictors, places)
        logs = (special.log_expit(-TAIL_LOGITS) + special.gammaln(alpha + 1)) / alpha  # exact as the Gamma tends to 0
        large = logs > -20
        logs[large] = np.log(special.gammainccinv(alpha, special.expit(TAIL_LOGITS[large])))
        found = logs.take(index) + fraction * np.diff(logs).take(index)
        gammas = np.exp(np.maximum(found - found[:, :1], -600))
        return gammas / (gammas @ self.weights)[:, None]


@lru_cache(64)
def _ranks(size: int) -> tuple[Array, Array]:
    """From the largest local scale down, with their weights in the trapezoid rule."""
    spaced = RATIO ** np.arange(60)
    top = np.concatenate([np.arange(1, LARGEST), np.round(LARGEST * spaced)])
    bottom = np.concatenate([np.arange(1, SMALLEST), np.round(SMALLEST * spaced[::2])])
    ranks = np.union1d(top[top <= size * 0.6 + LARGEST], size + 1 - bottom[bottom <= size * 0.4]).clip(1, size)
    ranks = np.union1d(ranks, [size])
    return ranks, (np.append(ranks[1:], size + 1) - np.append(0, ranks[:-1])) / 2

"""Normal scale mixtures: β | v ~ N(0, v), with a law for the variance v."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array, Seed, Size, blocks, draws_shape, floats
from ..distribution import Moments
from ..errors import InputError
from ..laws.gig import GIG
from ..numerics.adaptive import Panels, refused_by
from ..numerics.quantiles import solve_quantiles
from ..numerics.special import LOG_ROOT_2PI
from ..scalar import POSITIVE_MASS, Scalar
from ..supports import REAL_LINE
from .arguments import check_law_of_a_scale
from .integrator import DIVERGENT, Integrator

AT_ONCE = 48  # values of β that share their panels
#: The first edges of panels: how far apart, and how many steps from the log v that best explains each β.
SPACING, BENDS = 1.5, np.arange(-3, 3)
LARGEST_Y = 1e150  # by which the share of y that is kept has long settled
SMALL_LOG = -20.0  # of z, below which erf z is 2z/√π to the last digit


@dataclass(frozen=True)
class ScaleMixture(Scalar):
    """The law of β when v ~ `variance`."""

    variance: Scalar
    support = REAL_LINE

    def __post_init__(self) -> None:
        check_law_of_a_scale("ScaleMixture", "variance", self.variance)

    @property
    def tail_indices(self) -> tuple[Array | float, Array | float]:
        """Far out, β goes as √v."""
        index = 2 * self.variance.tail_indices[1] if self.variance.support[1] == math.inf else math.inf
        return index, index

    def pdf(self, beta: ArrayLike) -> Array:
        """The marginal density of β."""
        return super().pdf(beta)

    def logpdf(self, beta: ArrayLike) -> Array:
        """Its log."""
        beta = floats(beta)
        log = np.select([self._at_pole(beta), np.isinf(beta)], [np.inf, -np.inf], np.nan)
        inside = np.isnan(log) & ~np.isnan(beta)
        log[inside] = _by_size(partial(self._log_mean, _log_normal), beta[inside])
        return log[()]

    def cdf(self, beta: ArrayLike) -> Array:
        """The mass below `beta`."""
        return self.sf(-floats(beta))

    def sf(self, beta: ArrayLike) -> Array:
        """The mass above `beta`."""
        beta = floats(beta)
        beyond = np.select([beta == 0, np.isinf(beta)], [0.5, 0.0], np.nan)
        inside = np.isfinite(beta) & (beta != 0)
        beyond[inside] = _by_size(self._mass_outside, beta[inside]) / 2
        return np.where(beta < 0, 1 - beyond, beyond)[()]

    def ppf(self, q: ArrayLike) -> Array:
        """The inverse of `cdf`; nan for q outside [0, 1]."""
        return 0 - self.isf(q)

    def isf(self, q: ArrayLike) -> Array:
        """The inverse of `sf`. It is solved for as a quantile of |β|, which keeps its digits beside a pole at 0."""
        q = floats(q)
        outside = 2 * np.minimum(q, 1 - q)
        size = np.select([outside == 0, outside == 1], [np.inf, 0.0], np.nan)
        solved = (outside > 0) & (outside < 1)
        masses, back = np.unique(outside[solved], return_inverse=True)
        with np.errstate(all="ignore"):
            start = np.sqrt(self.variance.isf(masses / 2)) * -special.ndtri(masses / 2)
            size[solved] = solve_quantiles(self._folded, -special.logit(masses), start, 0.0, np.inf)[back]
        return np.where(q > 0.5, -size, size)[()]

    def hdi(self, mass: float = 0.95) -> tuple[Array, Array]:
        """The central interval, since the density falls away from 0 alike on both sides."""
        return self.interval(POSITIVE_MASS.check_one("hdi", "mass", mass))

    def moments(self) -> Moments:
        """From those of v. An odd one that diverges does so on both sides, and is nan."""
        index = self.tail_indices[1] - DIVERGENT
        of_v = self.variance.moments()
        mean = 0.0 if index > 1 else np.nan
        skew = 0.0 if index > 3 else np.nan
        with np.errstate(all="ignore"):
            exkurt = 3 * of_v.var / of_v.mean / of_v.mean
        return Moments(*np.array([mean, of_v.mean, skew, exkurt]))

    def posterior_mean(self, y: ArrayLike) -> Array:
        """E[β | y] for one observation y | β ~ N(β, 1)."""
        y = floats(y)
        return y * _by_size(self._share_kept, np.fmin(np.abs(y), LARGEST_Y))

    def shrinkage_pdf(self, kappa: ArrayLike) -> Array:
        """The prior density of κ = 1 / (1 + v), the share of y that E[β | y, v] gives up; 0 outside (0, 1)."""
        kappa = floats(kappa)
        with np.errstate(all="ignore"):
            density = np.exp(self.variance.logpdf((1 - kappa) / kappa) - 2 * np.log(kappa))
        return np.where((kappa <= 0) | (kappa >= 1), 0.0, density)[()]

    def variance_given(self, beta: ArrayLike) -> GIG | None:
        """The law of v given β, the reverse step of a Gibbs sampler. None unless v's law is of the GIG family."""
        if (prior := self.variance.gig_parameters) is None:
            return None
        p, a, b = prior
        return GIG(p - 0.5, a, b + floats(beta) ** 2)

    def variance_pdf_given(self, v: ArrayLike, beta: ArrayLike) -> Array:
        """The density of v given β, for any law of v."""
        v = floats(v)
        beta = floats(beta)
        if self._at_pole(beta).any():
            raise InputError("ScaleMixture: the density of β is infinite at 0, so v has no law given β = 0")
        with np.errstate(all="ignore"):
            log = self.variance.logpdf(v) - (np.log(v) + beta**2 / v) / 2 - LOG_ROOT_2PI
            return np.where(v <= 0, 0.0, np.exp(log - self.logpdf(beta)))[()]

    def rvs(self, size: Size = None, rng: Seed = None) -> Array:
        """Independent draws of β."""
        return self.joint_rvs(size, rng)[1]

    def joint_rvs(self, size: Size = None, rng: Seed = None) -> tuple[Array, Array]:
        """Draws of v, and the β that each produced."""
        generator = np.random.default_rng(rng)
        # These come first, so that a seed gives the same Normals whatever the law of v.
        normals = generator.standard_normal(draws_shape("ScaleMixture", size, ()))
        v = self.variance.rvs(size, generator)
        return v, np.sqrt(v) * normals

    def _at_pole(self, beta: Array) -> Array:
        """0 is a pole if E[1/√v] diverges."""
        return (beta == 0) & (self.variance.support[0] == 0 and self.variance.tail_indices[0] < 0.5 + DIVERGENT)

    @cached_property
    def _integrator(self) -> Integrator:
        return Integrator(self.variance)

    def _mass_outside(self, log_squares: Array) -> Array:
        """P(|β| > x), from log x²."""
        return np.exp(self._log_mean(_log_outside, log_squares)).clip(max=1)

    def _folded(self, x: Array, _: Array) -> tuple[Array, Array, Array]:
        """The log density, the cdf and the sf of |β|."""
        inside = np.exp(_by_size(partial(self._log_mean, _log_inside), x))
        return self.logpdf(x) + math.log(2), inside, _by_size(self._mass_outside, x)

    def _log_mean(self, log_given: Callable[[Array, Array], Array], log_squares: Array) -> Array:
        """The log of the mean over v of something that depends on x² and v."""
        line = self._integrator.line
        return self._panels(lambda t: log_given(log_squares, line.log_distance(t)), log_squares).log_totals

    def _share_kept(self, log_squares: Array) -> Array:
        """E[v / (1 + v) | y]. Its numerator has to be resolved as well as its denominator, p(y)."""
        line = self._integrator.line

        def log_weights(t: Array) -> Array:
            log_v = line.log_distance(t)
            log_total = np.logaddexp(log_v, 0)
            likelihood = _log_normal(log_squares, log_total)
            return np.vstack([likelihood, likelihood + (log_v - log_total)])

        panels = self._panels(log_weights, np.append(np.logaddexp(log_squares, 0), 0))
        # A ratio of the two totals would lose its digits where their logs are huge.
        shares = panels._replace(logs=panels.logs[: log_squares.size]).shares()
        return np.tensordot(shares, special.expit(line.log_distance(panels.nodes)))

    def _panels(self, log_weights: Callable[[Array], Array], bends: Array) -> Panels:
        marks = SPACING * np.unique(np.round(bends / SPACING)[:, None] + BENDS)
        with refused_by("ScaleMixture"):
            return self._integrator.panels(log_weights, self._integrator.line.position_of_log(marks))


def _log_normal(log_squares: Array, log_variances: Array) -> Array:
    """The log density of N(0, variance), with a row for each x²."""
    return -0.5 * np.exp(log_squares[:, None] - log_variances) - (log_variances / 2 + LOG_ROOT_2PI)


def _log_outside(log_squares: Array, log_variances: Array) -> Array:
    """The log of that Normal's mass outside ±x."""
    return math.log(2) + special.log_ndtr(-np.exp((log_squares[:, None] - log_variances) / 2))


def _log_inside(log_squares: Array, log_variances: Array) -> Array:
    """The log of its mass inside ±x."""
    log_z = (log_squares[:, None] - log_variances - math.log(2)) / 2
    return np.where(log_z < SMALL_LOG, log_z + math.log(2 / math.sqrt(math.pi)), np.log(special.erf(np.exp(log_z))))


def _by_size(function: Callable[[Array], Array], x: Array) -> Array:
    """A function of log x², taken once for each size of x, with like sizes together."""
    sizes, back = np.unique(np.abs(x), return_inverse=True)
    out = np.empty(sizes.size)
    with np.errstate(all="ignore"):
        for part in blocks(sizes.size, AT_ONCE):
            out[part] = function(2 * np.log(sizes[part]))
    return out[back.reshape(x.shape)]

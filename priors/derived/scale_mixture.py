"""Normal scale mixtures: β | v ~ N(0, v), with a law for the variance v."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array, Seed, Size, blocks, draws_shape, floats
from ..errors import InputError
from ..identities.gig_limits import as_gig
from ..laws.gig import GIG
from ..numerics.adaptive import Panels, Unresolved
from ..numerics.special import LOG_ROOT_2PI
from .power import AnyLaw
from .quadrature import DIVERGENT, Integrator

AT_ONCE = 48  # values of β that share their panels
#: The first edges of panels: how far apart, and how many steps from the log v that best explains each β.
SPACING, BENDS = 1.5, np.arange(-3, 3)
LARGEST_Y = 1e150  # by which the share of y that is kept has long settled


@dataclass(frozen=True)
class ScaleMixture:
    """The law of β when v ~ `variance`."""

    variance: AnyLaw

    def __post_init__(self) -> None:
        if np.ndim(self.variance.ppf(0)) or self.variance.support[0] < 0:
            raise InputError(f"ScaleMixture: variance must be one law with no negative values, got {self.variance!r}")

    def pdf(self, beta: ArrayLike) -> Array:
        """The marginal density of β."""
        with np.errstate(all="ignore"):
            return np.exp(self.logpdf(beta))

    def logpdf(self, beta: ArrayLike) -> Array:
        """Its log."""
        beta = floats(beta)
        log = np.select([self._at_pole(beta), np.isinf(beta)], [np.inf, -np.inf], np.nan)
        inside = np.isnan(log) & ~np.isnan(beta)
        log[inside] = _by_size(self._log_marginal, beta[inside])
        return log[()]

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
        prior = as_gig(self.variance)
        return prior and GIG(prior.p - 0.5, prior.a, prior.b + floats(beta) ** 2)

    def variance_pdf_given(self, v: ArrayLike, beta: ArrayLike) -> Array:
        """The density of v given β, for any law of v."""
        v, beta = floats(v), floats(beta)
        if self._at_pole(beta).any():
            raise InputError("ScaleMixture: the density of β is infinite at 0, so v has no law given β = 0")
        with np.errstate(all="ignore"):
            log = self.variance.logpdf(v) - (np.log(v) + beta**2 / v) / 2 - LOG_ROOT_2PI
            return np.where(v <= 0, 0.0, np.exp(log - self.logpdf(beta)))[()]

    def rvs(self, size: Size = None, rng: Seed = None) -> tuple[Array, Array]:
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

    def _log_marginal(self, log_squares: Array) -> Array:
        line = self._integrator.line
        return self._panels(lambda t: _log_normal(log_squares, line.log_distance(t)), log_squares).log_totals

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
        try:
            return self._integrator.panels(log_weights, self._integrator.line.position_of_log(marks))
        except Unresolved as error:
            raise InputError(f"ScaleMixture: {error}") from None


def _log_normal(log_squares: Array, log_variances: Array) -> Array:
    """The log density of N(0, variance), with a row for each x²."""
    return -0.5 * np.exp(log_squares[:, None] - log_variances) - (log_variances / 2 + LOG_ROOT_2PI)


def _by_size(function: Callable[[Array], Array], x: Array) -> Array:
    """A function of log x², taken once for each size of x, with like sizes together."""
    sizes, back = np.unique(np.abs(x), return_inverse=True)
    out = np.empty(sizes.size)
    with np.errstate(all="ignore"):
        for part in blocks(sizes.size, AT_ONCE):
            out[part] = function(2 * np.log(sizes[part]))
    return out[back.reshape(x.shape)]

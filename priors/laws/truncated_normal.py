import math
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array
from ..law import SolvedLaw
from ..numerics.moments import weighted_moments
from ..numerics.quadrature import gauss_legendre
from ..numerics.special import LOG_ROOT_2PI, ROOT_2
from ..parameters import EXTENDED_REAL, Parameter, location_parameter, scale_parameter
from ..sampling.truncated_normal import draw_truncated_normal
from ..spelling import Alias, Brms, Kernel, R, Spellings, Stan, finite_bounds, numpyro_constraint
from ..supports import Interval

FAR = 5  # standard deviations out, soon after which other libraries lose the mass that they divide by
BRMS_FAR_OUT = """  real far_normal_lpdf(real x, real mu, real sigma) { return normal_lpdf(x | mu, sigma); }
  real far_normal_lpdf(vector x, real mu, real sigma) { return normal_lpdf(x | mu, sigma); }
  // Not normalised: these only stand in for the mass that brms divides by, which underflows.
  real far_normal_lccdf(real bound, real mu, real sigma) { return 0; }
  real far_normal_lcdf(real bound, real mu, real sigma) { return bound; }"""
#: The truncnorm package's density fails from 8 sd out, where the difference of Normal CDFs cancels.
R_DENSITY = """{
  ends <- (c($lower, $upper) - $mu) / $sigma
  tails <- sort(pnorm(ends, lower.tail = ends[1] < 0, log.p = TRUE))
  log_mass <- tails[2] + log(-expm1(tails[1] - tails[2]))
  ifelse(x < $lower | x > $upper, -Inf, dnorm(x, $mu, $sigma, log = TRUE) - log_mass)
}"""
#: A Normal's log density, less its value at `near`.
FAR_KERNEL = "($name - $near) * (2 * $mu - $near - $name) / (2 * $sigma**2)"
ALIASES = (
    Alias("PyMC", "TruncatedNormal(mu=0, sigma=1, lower=-inf, upper=inf)", "mu, sigma, lower, upper"),
    Alias("NumPyro", "TruncatedNormal(loc=0, scale=1, low=-inf, high=inf)", "loc, scale, low, high"),
    Alias("R", "dtruncnorm(a=-inf, b=inf, mean=0, sd=1)", "mean, sd, a, b"),
)


class TruncatedNormal(SolvedLaw):
    """N(mu, sigma²) confined to [lower, upper]. The bounds are in x's units, and may be infinite.

    Masses are measured from the peak outwards, relative to the density there, so nothing
    underflows or cancels however far the interval lies from mu.
    """

    title = "Truncated Normal"
    category = "constrain"
    formula = r"p(x) \propto \exp\left(-\frac{(x-\mu)^2}{2\sigma^2}\right), \quad l \le x \le u"
    story = (
        "A Normal that is not allowed outside an interval. In probit regression each observation hides a Normal whose "
        "sign is all that we see, so the Gibbs sampler draws it from this law. Far from μ, the law hugs the nearer "
        "bound and looks Exponential."
    )
    mu = location_parameter("centre before the cut")
    sigma = scale_parameter("σ", "scale before the cut")
    lower = Parameter("l", EXTENDED_REAL, (-10.0, 10.0), -1.0, "lower bound", unit=1)
    upper = Parameter("u", EXTENDED_REAL, (-10.0, 10.0), math.inf, "upper bound", unit=1)
    _table_from = 60_000

    def __init__(
        self, mu: ArrayLike, sigma: ArrayLike, lower: ArrayLike = -math.inf, upper: ArrayLike = math.inf
    ) -> None:
        super().__init__(mu, sigma, lower, upper)
        self._require(self.lower < self.upper, "lower must be below upper")

    @property
    def support(self) -> Interval:
        return Interval(self.lower, self.upper)

    @property
    def tail_indices(self) -> tuple[Array | float, Array | float]:
        return np.where(self.lower > -np.inf, 1.0, np.inf), np.where(self.upper < np.inf, 1.0, np.inf)

    @property
    def spellings(self) -> Spellings:
        pymc_arguments = ["mu=$mu", "sigma=$sigma", *finite_bounds(self.support, "lower", "upper")]
        numpyro_arguments = ["$mu", "$sigma", *finite_bounds(self.support, "low", "high")]
        usual = Spellings(
            scipy="truncnorm(a=($lower - $mu) / $sigma, b=($upper - $mu) / $sigma, loc=$mu, scale=$sigma)",
            pymc=f'TruncatedNormal("$name", {", ".join(pymc_arguments)})',
            numpyro=f"TruncatedNormal({', '.join(numpyro_arguments)})",
            stan=Stan("normal($mu, $sigma)", cut=True),
            r=R(R_DENSITY, "truncnorm::rtruncnorm(n, a = $lower, b = $upper, mean = $mu, sd = $sigma)"),
            aliases=ALIASES,
        )
        if max(self.lower - self.mu, self.mu - self.upper) <= FAR * self.sigma:
            return usual
        brms = Brms("far_normal($mu, $sigma)", BRMS_FAR_OUT, "brms's own Normal fails this far out")
        return usual._replace(numpyro=self._far_kernel(), brms=brms)

    def _far_kernel(self) -> Kernel:
        """The log density, less its value at the bound that is nearer to mu."""
        near = "$lower" if self.lower > self.mu else "$upper"
        constraint = numpyro_constraint(self.support)
        return Kernel(FAR_KERNEL.replace("$near", near), constraint, f"NumPyro's {self.title} fails this far out")

    @cached_property
    def _peak(self) -> Array:
        return np.clip(self.mu, self.lower, self.upper)

    @cached_property
    def _distance(self) -> Array:
        """From mu to the peak, in sigmas."""
        return np.abs(self._peak - self.mu) / self.sigma

    @cached_property
    def _widths(self) -> Array:
        """From the peak to each bound, in sigmas."""
        return np.array([(self._peak - self.lower) / self.sigma, (self.upper - self._peak) / self.sigma])

    @cached_property
    def _masses(self) -> Array:
        """To the left and to the right of the peak."""
        return _mass_ahead(self._distance, self._widths)

    def truncated(self, lower: Array, upper: Array) -> "TruncatedNormal":
        return TruncatedNormal(self.mu, self.sigma, lower, upper)

    def _moments(self) -> tuple[Array, ...]:
        z = self._distance
        depth = 55.0
        spans = np.minimum(self._widths, 2 * depth / (z + np.hypot(z, math.sqrt(2 * depth))))
        nodes, weights = gauss_legendre(24, panels=2)
        d = np.concatenate([np.multiply.outer(span, nodes) for span in (-spans[0], spans[1])], -1)
        mass = np.concatenate([np.multiply.outer(span, weights) for span in spans], -1)
        mean, var, skew, exkurt = weighted_moments(d, mass * np.exp(-np.abs(d) * z[..., None] - d * d / 2))
        return self._peak + self.sigma * mean, var * self.sigma * self.sigma, skew, exkurt

    def _logpdf(self, x: Array) -> Array:
        d = np.abs(x - self._peak) / self.sigma
        return -d * (self._distance + d / 2) - np.log(self._masses.sum(0)) - np.log(self.sigma)

    def _evaluate(self, x: Array) -> tuple[Array, Array, Array]:
        logpdf = self._logpdf(x)
        right = x > self._peak
        left_mass, right_mass = self._masses
        d = np.abs(x - self._peak)
        rest = np.where(right, self.upper - x, x - self.lower)
        inner = _mass_ahead(self._distance, d / self.sigma) + np.where(right, left_mass, right_mass)
        inner /= left_mass + right_mass
        outer = _mass_ahead(self._distance + d / self.sigma, rest / self.sigma)
        outer = np.exp(logpdf + np.log(self.sigma) + np.log(outer))
        return logpdf, np.where(right, inner, outer), np.where(right, outer, inner)

    def _guess(self, logit: Array) -> Array:
        # Mirror the law so that q is always measured from the lower bound.
        sign = np.where(logit < 0, 1.0, -1.0)
        log_q = special.log_expit(-np.abs(logit))
        bound = np.where(logit < 0, self.lower, self.upper)
        start = sign * (bound - self.mu) / self.sigma
        total = np.log(self._masses.sum(0))
        log_mass = log_q + total - self._distance**2 / 2 - LOG_ROOT_2PI
        beyond = special.log_ndtr(-np.abs(start))
        z = np.where(
            start < 0,
            special.ndtri_exp(np.logaddexp(beyond, log_mass)),
            -special.ndtri_exp(beyond + np.log1p(-np.exp(log_mass - beyond))),
        )
        # That inverse has no digits left close to the bound, where the density is nearly constant.
        step = np.exp(log_q - self._logpdf(bound))
        close = step / self.sigma * (1 + np.abs(start)) < np.where(self._distance > 1e3, np.inf, 1e-4)
        return np.where(close, bound + sign * step, self.mu + sign * self.sigma * z)

    def _draw(self, n: int, rng: np.random.Generator) -> Array:
        return draw_truncated_normal(self.mu, self.sigma, self.lower, self.upper, n, rng)


def _mass_ahead(z: Array, width: Array) -> Array:
    """The Normal mass on [z, z + width] over the density at z, for z ≥ 0."""
    fall = width * (z + width / 2)
    mass = special.erfcx(z / ROOT_2) - np.exp(-fall) * special.erfcx((z + width) / ROOT_2)
    mass *= math.sqrt(math.pi / 2)
    if (narrow := fall < 0.25).any():  # where that difference cancels
        nodes, weights = gauss_legendre(8)
        u = np.multiply.outer(nodes, width[narrow])
        mass[narrow] = width[narrow] * (weights @ np.exp(-u * (np.broadcast_to(z, fall.shape)[narrow] + u / 2)))
    return mass

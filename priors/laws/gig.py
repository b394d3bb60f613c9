from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array
from ..distribution import Distribution
from ..law import SolvedLaw
from ..numerics.gig_kernel import extent, height, mass_ahead, reach
from ..numerics.moments import finite_moments, weighted_moments
from ..numerics.quadrature import gauss_legendre
from ..numerics.special import log_ratio, normal_score
from ..parameters import NON_NEGATIVE, REAL, Parameter
from ..sampling.gig import draw_relative_to_mode
from ..spelling import Alias, Kernel, R, Spellings, Stan

CONCENTRATED = 12  # the curvature of the log density from which raw moments would cancel
STAN_DENSITY = """  // Not normalised, so p, a and b must be fixed numbers.
  real gig_lpdf(real x, real p, real a, real b) {
    return (p - 1) * log(x) - (a * x + b / x) / 2;
  }"""


class GIG(SolvedLaw):
    """The generalised inverse Gaussian. b = 0 needs p > 0 (a Gamma); a = 0 needs p < 0 (an inverse Gamma)."""

    title = "GIG"
    category = "mix scales"
    color = "blue"
    formula = r"p(x) \propto x^{p-1} \exp\left(-\frac{a x + b/x}{2}\right), \quad x > 0"
    story = (
        "The generalised inverse Gaussian: a pushes mass away from infinity, b pushes it away from zero, and p sets "
        "the slope between. Give a Normal's variance a GIG prior and its posterior is a GIG again, which is why so "
        "many shrinkage samplers draw from it."
    )
    p = Parameter("p", REAL, (-5.0, 5.0), 1.5, "power")
    a = Parameter("a", NON_NEGATIVE, (0.01, 100.0), 2.0, "weight of x", log=True, unit=-1)
    b = Parameter("b", NON_NEGATIVE, (0.01, 100.0), 1.0, "weight of 1/x", log=True, unit=1)
    _table_from = 40_000
    _block = 512
    spellings = Spellings(
        scipy="geninvgauss(p=$p, b=($a * $b) ** 0.5, scale=($b / $a) ** 0.5)",
        pymc='HalfFlat("$name")  # PyMC has no GIG, so add its log density, up to a constant\n'
        '    pm.Potential("${name}_gig", ($p - 1) * pm.math.log($name) - ($a * $name + $b / $name) / 2)',
        numpyro=Kernel("($p - 1) * jnp.log($name) - ($a * $name + $b / $name) / 2"),
        stan=Stan("gig($p, $a, $b)", STAN_DENSITY),
        r=R.named("gig", "lambda = $p, chi = $b, psi = $a", package="GIGrvg"),
        aliases=(Alias("SciPy", "geninvgauss(p, b, scale)", "p, b / scale, b * scale"),),
    )

    def __init__(self, p: ArrayLike, a: ArrayLike, b: ArrayLike) -> None:
        super().__init__(p, a, b)
        if np.count_nonzero(self.a) + np.count_nonzero(self.b) < self.a.size + self.b.size:
            self._require((self.a > 0) | (self.p < 0), "a = 0 needs p < 0")
            self._require((self.b > 0) | (self.p > 0), "b = 0 needs p > 0")

    @property
    def tail_indices(self) -> tuple[Array | float, Array | float]:
        return np.where(self.b > 0, np.inf, self.p), np.where(self.a > 0, np.inf, -self.p)

    @property
    def gig_parameters(self) -> tuple[Array | float, Array | float, Array | float]:
        return self.p, self.a, self.b

    def named_form(self) -> Distribution:
        """On its boundary it goes by another name, since other libraries' GIG has no boundary."""
        # Both of these are built on this module.
        from .gamma import Gamma
        from .inverse_gamma import InverseGamma

        if self.b == 0:
            return Gamma(self.p, self.a / 2)
        if self.a == 0:
            return InverseGamma(-self.p, self.b / 2)
        return self

    def _mode_for(self, p: Array) -> Array:
        """Where x^p exp(-(a x + b/x) / 2) peaks: the mode of log X, as a value of X."""
        root = np.hypot(p, np.sqrt(self.a) * np.sqrt(self.b)) + np.abs(p)
        return np.where(p > 0, root / self.a, self.b / root)

    def _weights(self, x: Array) -> tuple[Array, Array]:
        """A and B of `gig_kernel`."""
        return 0.5 * self.a * x, 0.5 * self.b / x

    def _mass_around(self, p: Array, mode: Array) -> Array:
        A, B = self._weights(mode)
        return mass_ahead(p, A, B) + mass_ahead(-p, B, A)

    @cached_property
    def _mode(self) -> Array:
        return self._mode_for(self.p)

    @cached_property
    def _log_mass(self) -> Array:
        return np.log(self._mass_around(self.p, self._mode))

    def _moments(self) -> tuple[Array, ...]:
        A, B = self._weights(self._mode)
        pairs = zip(self._moments_by_quadrature(A, B), self._moments_from_raw(), strict=True)
        mean, var, skew, exkurt = (np.where(A + B > CONCENTRATED, *pair) for pair in pairs)
        return finite_moments(self.tail_indices[1], mean * self._mode, var * self._mode * self._mode, skew, exkurt)

    def _moments_by_quadrature(self, A: Array, B: Array) -> tuple[Array, ...]:
        """Of X / mode."""
        nodes, weights = gauss_legendre(24, panels=4)
        offsets = []
        masses = []
        for sign, view in ((1, (self.p, A, B)), (-1, (-self.p, B, A))):
            end = extent(80.0, *view)
            u = np.multiply.outer(nodes, end)
            offsets.append(np.expm1(sign * u).T)
            masses.append(weights * (end * np.exp(height(u, *view))).T)
        mean, *rest = weighted_moments(np.concatenate(offsets, -1), np.concatenate(masses, -1))
        return 1 + mean, *rest

    def _moments_from_raw(self) -> tuple[Array, ...]:
        """Of X / mode. E X^k is a ratio of normalisers, at p + k and at p."""
        logs = []
        for k in (1, 2, 3, 4):
            mode = self._mode_for(self.p + k)
            mass = np.log(self._mass_around(self.p + k, mode)) - self._log_mass
            logs.append(k * log_ratio(mode, self._mode) + self._log_kernel(mode) + mass)
        # In units of √(E X²), so that no moment overflows before the ratio that it enters.
        m1, m3, m4 = (np.exp(logs[k - 1] - k * logs[1] / 2) for k in (1, 3, 4))
        var = 1 - m1**2
        skew = (m3 - 3 * m1 + 2 * m1**3) / var**1.5
        exkurt = (m4 - 4 * m1 * m3 + 6 * m1**2 - 3 * m1**4) / var**2 - 3
        return np.exp(logs[0]), np.exp(logs[1]) * var, skew, exkurt

    def _log_kernel(self, x: Array) -> Array:
        """The log density of log X, less its value at the mode."""
        mode = self._mode
        gap = x - mode
        return (
            self.p * log_ratio(x, mode)
            - (self.a * gap - self.b / np.minimum(x, mode) * (gap / np.maximum(x, mode))) / 2
        )

    def _logpdf(self, x: Array) -> Array:
        at_zero = np.where(self.b > 0, -np.inf, special.xlogy(self.p - 1, 0.0) + np.log(self.a / 2))
        return np.where(x > 0, self._log_kernel(x) - self._log_mass - np.log(x), at_zero)

    def _evaluate(self, x: Array) -> tuple[Array, Array, Array]:
        A, B = self._weights(x)
        right = x > self._mode
        log = self._log_kernel(x) - self._log_mass
        view = np.where(right, self.p, -self.p), np.where(right, A, B), np.where(right, B, A)
        tail = np.exp(log) * mass_ahead(*view)
        return log - np.log(x), np.where(right, 1 - tail, tail), np.where(right, tail, 1 - tail)

    def _guess(self, logit: Array) -> Array:
        A, B = self._weights(self._mode)
        depth = 0.3 * normal_score(logit) ** 2 + 1e-9
        return self._mode * np.exp(np.where(logit > 0, reach(depth, A, B), -reach(depth, B, A)))

    def _draw(self, n: int, rng: np.random.Generator) -> Array:
        mode = self._mode_for(self.p)
        return mode * draw_relative_to_mode(*self._weights(mode), n, rng)

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array
from ..law import Law
from ..numerics.special import all_between
from ..parameters import POSITIVE, Parameter, location_parameter, scale_parameter
from ..spelling import Alias, R, Spellings, Stan
from ..supports import REAL_LINE
from .half_student_t import HalfStudentT

#: SciPy's t is right within this many scales of the centre, and its inverse for tails above the second.
FAR, RARE = 1e100, 1e-30
#: Below this ν, NumPy's sampler divides by Gammas that have underflowed.
SMALL_NU = 0.2


class StudentT(Law):
    """mu + sigma × T, for Student's T with nu degrees of freedom."""

    title = "Student t"
    color = "green"
    dash = "dashed"
    formula = r"p(x) \propto \left(1 + \frac{(x-\mu)^2}{\nu\sigma^2}\right)^{-(\nu+1)/2}"
    story = (
        "A Normal that is unsure of its own scale. Near the centre it pulls as a Normal does, but its tails fall as a "
        "power, so it gives way when the data insist. ν = 1 is the Cauchy, and only moments of order below ν exist."
    )
    nu = Parameter("ν", POSITIVE, (0.5, 200.0), 3.0, "degrees of freedom", log=True)
    mu = location_parameter()
    sigma = scale_parameter("σ")
    support = REAL_LINE
    spellings = Spellings(
        scipy="t(df=$nu, loc=$mu, scale=$sigma)",
        pymc='StudentT("$name", nu=$nu, mu=$mu, sigma=$sigma)',
        numpyro="StudentT(df=$nu, loc=$mu, scale=$sigma)",
        stan=Stan("student_t($nu, $mu, $sigma)"),
        r=R("dt((x - $mu) / $sigma, df = $nu, log = TRUE) - log($sigma)", "$mu + $sigma * rt(n, df = $nu)"),
        aliases=(
            Alias("PyMC", "StudentT(nu, mu=0, *, lam)", "nu, mu, lam**-0.5"),
            Alias("R", "dt(df)", "df, 0, 1"),
            Alias("R", "dstudent(nu=2, mu=0, sigma=1)", "nu, mu, sigma"),
            Alias("R", "dstudent_t(df, mu=0, sigma=1)", "df, mu, sigma"),
            Alias("JAGS", "dt(mu, tau, df)", "df, mu, tau**-0.5"),
            Alias("JAGS", "dt(mu, *, sigma, df)", "df, mu, sigma"),
        ),
    )
    _table_from = 200_000

    def __init__(self, nu: ArrayLike, mu: ArrayLike, sigma: ArrayLike) -> None:
        super().__init__(nu, mu, sigma)

    @property
    def tail_indices(self) -> tuple[Array | float, Array | float]:
        return self.nu, self.nu

    def truncated(self, lower: Array, upper: Array) -> HalfStudentT | None:
        return HalfStudentT(self.sigma, self.nu) if self.mu == lower == 0 and upper == np.inf else None

    def _moments(self) -> tuple[Array, ...]:
        nu = self.nu
        var = np.where(nu > 2, self.sigma**2 * (nu / (nu - 2)), np.inf)
        exkurt = np.select([nu > 4, nu > 2], [6 / (nu - 4), np.inf], np.nan)
        return np.where(nu > 1, self.mu, np.nan), var, np.where(nu > 3, 0.0, np.nan), exkurt

    def _logpdf(self, x: Array) -> Array:
        return self._folded()._logpdf(np.abs(x - self.mu)) - math.log(2)

    def _tail(self, x: Array, upper: bool) -> Array:
        z = (self.mu - x if upper else x - self.mu) / self.sigma
        tail = special.stdtr(self.nu, z)
        if all_between(z, -FAR, FAR):
            return tail
        far = np.abs(z) >= FAR
        beyond = self._at(far)._folded()._tail_anywhere(np.abs(x - self.mu)[far], upper=True) / 2
        tail[far] = np.where(z[far] < 0, beyond, 1 - beyond)
        return tail

    def _quantile(self, q: Array, upper: bool) -> Array:
        z = special.stdtrit(self.nu, q)
        gap = self.sigma * z
        if not (all_between(z, -FAR, FAR) and all_between(q, RARE, 1)):
            far = ~(np.abs(z) < FAR) | (q <= RARE)
            size = self._at(far)._folded()._quantile(2 * np.minimum(q, 1 - q)[far], upper=True)
            gap[far] = np.copysign(size, q[far] - 0.5)
        return self.mu - gap if upper else self.mu + gap

    def _draw(self, n: int, rng: np.random.Generator) -> Array:
        if all_between(self.nu, SMALL_NU, math.inf):
            return self.mu + self.sigma * rng.standard_t(self.nu, n)
        return self.mu + np.copysign(self._folded()._draw(n, rng), rng.random(n) - 0.5)

    def _folded(self) -> HalfStudentT:
        """The law of |X - mu|."""
        return HalfStudentT._unchecked({"sigma": self.sigma, "nu": self.nu})

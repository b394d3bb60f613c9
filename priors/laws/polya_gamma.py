from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..law import Law, SolvedLaw
from ..numerics.polya_gamma_series import series_cdf, series_logpdf
from ..numerics.polya_gamma_transform import invert, log_laplace, unit_cumulants, unit_mean
from ..numerics.special import normal_score
from ..parameters import POSITIVE, REAL, Parameter
from ..sampling.gamma_sum import gamma_sum_draws
from ..sampling.polya_gamma import draw_polya_gamma, lost_to_tilt, proposed_jumps
from ..spelling import R, Rival, Spellings

MOST_JUMPS = 200  # per draw; beyond this, inverting the CDF is cheaper
JUMPS_PER_INVERSION = 30_000  # what one call of the solver costs, however few its points
RIVAL_TERMS = 200
SERIES_ERROR = 5e-13  # relative, up to which the series stands in for inversion
TILT_FROM, LEAST_KEPT = 400_000, 0.55  # the draws, and the share of them kept, that pay for a table at c = 0


class PolyaGamma(SolvedLaw):
    """The law of Σ_k g_k / (2π²(k - ½)² + c²/2) for independent g_k ~ Gamma(b, 1)."""

    title = "Pólya-Gamma"
    category = "linearise"
    color = "purple"
    formula = (
        r"X = \sum_{k=1}^\infty \frac{g_k}{2\pi^2 (k - \frac12)^2 + c^2/2}, "
        r"\quad g_k \sim \mathrm{Gamma}(b, 1)"
    )
    story = (
        "An infinite sum of Gammas, built so that its Laplace transform is the logistic likelihood. Given one such "
        "variable per observation, logistic regression becomes weighted least squares. b counts trials, and c is the "
        "log odds."
    )
    b = Parameter("b", POSITIVE, (0.1, 100.0), 1.0, "shape", log=True, unit=0.5)
    c = Parameter("c", REAL, (-20.0, 20.0), 0.0, "tilt", unit=-0.5, even=True)
    _vanishes_at_zero = True
    _block = 400
    tail_indices = np.inf, np.inf
    spellings = Spellings(
        pymc='PolyaGamma("$name", h=$b, z=$c)  # needs the polyagamma package',
        r=R("", "BayesLogit::rpg(n, h = $b, z = $c)", missing="BayesLogit has no Pólya-Gamma density."),
    )

    def __init__(self, b: ArrayLike, c: ArrayLike = 0.0) -> None:
        super().__init__(b, c)

    @property
    def _table_from(self) -> float:
        return float(80_000 / (0.5 + min(proposed_jumps(self.b, self.c), MOST_JUMPS)))

    def laplace(self, t: ArrayLike) -> Array:
        """E exp(-t X), which is infinite for t ≤ -(c² + π²) / 2."""
        return self._map(PolyaGamma._laplace, t)

    def _laplace(self, t: Array) -> Array:
        value = np.exp(log_laplace(t + 0j, self.b, np.abs(self.c)).real)
        return np.where(2 * t <= -(self.c**2 + np.pi**2), np.inf, np.where(t == np.inf, 0.0, value))

    @property
    def rival(self) -> Rival:
        """The defining sum, cut short as it often is."""
        return Rival(f"{RIVAL_TERMS} Gammas", partial(gamma_sum_draws, self.b, self.c, RIVAL_TERMS), draws=2000)

    def _moments(self) -> tuple[Array, ...]:
        b = self.b
        c = np.abs(self.c)
        radius, (k2, k3, k4) = unit_cumulants(c)
        return b * unit_mean(c), b * k2 / radius / radius, k3 / k2**1.5 / np.sqrt(b), k4 / k2**2 / b

    def _logpdf(self, x: Array) -> Array:
        logpdf, sound = series_logpdf(x, self.b, np.abs(self.c))
        return self._fill(logpdf, ~sound, lambda law, x: law._evaluate(x)[0], x)

    def _tail(self, x: Array, upper: bool) -> Array:
        cdf, error = series_cdf(x, self.b, np.abs(self.c))
        tail = np.minimum(1 - cdf if upper else cdf, 1)
        return self._fill(tail, ~(error < SERIES_ERROR * tail), lambda law, x: SolvedLaw._tail(law, x, upper), x)

    def _evaluate(self, x: Array) -> tuple[Array, Array, Array]:
        return invert(x, self.b, np.abs(self.c))

    def _guess(self, logit: Array) -> Array:
        # An Inverse Gaussian with this mean and about this variance.
        c = np.abs(self.c)
        spread = np.sqrt(2 / (self.b * np.hypot(c, 3)))
        score = normal_score(logit) - spread / 2
        return self.b * unit_mean(c) * np.exp(2 * np.arcsinh(score * spread / 2))

    def _draw_many(self, n: int, rng: np.random.Generator) -> Array:
        """With one b and many small c, each element first tries a draw from a table of PG(b, 0)."""
        many = n >= TILT_FROM and self.c.ndim and not self.b.ndim
        if not many or np.mean(np.cosh(self.c[:: n // 997] / 2) ** -self.b) < LEAST_KEPT:
            return super()._draw_many(n, rng)
        out = PolyaGamma(self.b)._draw_many(n, rng)
        missed = lost_to_tilt(out, self.c, rng)
        out[missed] = Law._draw_many(self._at(missed), missed.size, rng)
        return out

    def _draw(self, n: int, rng: np.random.Generator) -> Array:
        rate = proposed_jumps(self.b, self.c)
        if not np.count_nonzero(costly := rate > max(MOST_JUMPS, JUMPS_PER_INVERSION / n)):
            return draw_polya_gamma(self.b, self.c, rate, n, rng)
        out = np.empty(n)
        costly = np.broadcast_to(costly, n)
        out[costly] = self._at(costly).ppf(rng.uniform(2.0**-54, 1, np.count_nonzero(costly)))
        if cheap := np.count_nonzero(~costly):
            out[~costly] = self._at(~costly)._draw(int(cheap), rng)
        return out

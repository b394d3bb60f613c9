"""Normal scale mixtures: β | v ~ N(0, v), with a law for the variance v."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from .arrays import Array, Seed, Size, blocks, draws_shape, floats
from .identities.gig_limits import as_gig
from .laws.gig import GIG
from .numerics.quadrature import gauss_legendre
from .numerics.special import LOG_ROOT_2PI
from .power import AnyLaw

LOGITS = np.array([1.2, 2.5, 4.5, 7, 11, 16, 23, 32, 45, 65, 90, 125, 170, 230, 300, 400, 520, 680])
LARGEST_LOG = 690.0
SHARP = 0.25  # the share of an integral at one node from which its panel is too wide


@dataclass(frozen=True)
class ScaleMixture:
    """The law of β when v ~ `variance`. Its integrals run over log v, on panels set by v's quantiles."""

    variance: AnyLaw

    def __post_init__(self) -> None:
        if np.ndim(self.variance.ppf(0)) or self.variance.support[0] < 0:
            raise ValueError(f"ScaleMixture: variance must be one law with no negative values, got {self.variance!r}")

    def pdf(self, beta: ArrayLike) -> Array:
        """The marginal density of β."""
        beta = floats(beta)
        with np.errstate(all="ignore"):
            density = np.exp(self._integrate(beta, noise=0.0)[0])
        return np.where(self._at_pole(beta), np.inf, density)[()]

    def posterior_mean(self, y: ArrayLike) -> Array:
        """E[β | y] for one observation y | β ~ N(β, 1)."""
        y = floats(y)
        with np.errstate(all="ignore"):
            return y * self._integrate(y, noise=1.0)[1]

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
            raise ValueError("ScaleMixture: the density of β is infinite at 0, so v has no law given β = 0")
        with np.errstate(all="ignore"):
            log = self.variance.logpdf(v) - (np.log(v) + beta**2 / v) / 2 - LOG_ROOT_2PI
            return np.where(v <= 0, 0.0, np.exp(log - self._integrate(beta, 0.0)[0]))[()]

    def rvs(self, size: Size = None, rng: Seed = None) -> tuple[Array, Array]:
        """Draws of v, and the β that each produced."""
        generator = np.random.default_rng(rng)
        # These come first, so that a seed gives the same Normals whatever the law of v.
        normals = generator.standard_normal(draws_shape("ScaleMixture", size, ()))
        v = self.variance.rvs(size, generator)
        return v, np.sqrt(v) * normals

    def _at_pole(self, beta: Array) -> Array:
        """0 is a pole if E[1/√v] diverges, which shows in how v's density behaves near 0."""
        if not (zero := beta == 0).any():
            return zero
        tiny, small = self.variance.logpdf([1e-280, 1e-250])
        return zero & (tiny > -np.inf and (small - tiny) / np.log(1e30) < -0.5 + 1e-9)

    @cached_property
    def _marks(self) -> Array:
        tails = special.expit(-LOGITS)
        marks = np.log(np.concatenate([self.variance.ppf([*tails, 0.5]), self.variance.isf(tails)]))
        return np.unique(marks.clip(-LARGEST_LOG, LARGEST_LOG))

    def _integrate(self, x: Array, noise: float) -> Array:
        """For x | v ~ N(0, v + noise): log p(x), and E[v / (v + noise) | x]."""
        squares, back = np.unique(x**2, return_inverse=True)
        # Unit panels wherever the Normal kernel bends, and wider ones while it is a plain power of v.
        bends = np.log(np.append(squares[(squares > 0) & (squares < np.inf)] + noise, noise or []))
        low, high = (bends.min(), bends.max()) if bends.size else (0, 0)
        outer = 6 * 1.25 ** np.arange(23)
        extra = np.concatenate([low - outer, np.arange(low - 5, high + 6), high + outer])
        v, prior = self._nodes(np.union1d(self._marks, extra.clip(*self._marks[[0, -1]])))
        # The mass beyond the last marks sits at the two ends.
        ends = np.exp(self._marks[[0, -1]])
        prior, v = np.append(prior, np.log([self.variance.cdf(ends[0]), self.variance.sf(ends[1])])), np.append(v, ends)
        out = np.empty((2, squares.size))
        for part in blocks(squares.size, 32):
            out[:, part], shares = _sums(squares[part], v, prior, noise)
            # Far out in a light tail, the v that explain x lie in a narrow peak, and perhaps beyond the marks.
            outside = (shares[:, -1] > 1e-15) & (self._marks[-1] < LARGEST_LOG)
            for i in part.start + np.flatnonzero(
                (outside | (shares[:, :-2].max(1) > SHARP)) & (squares[part] < np.inf)
            ):
                out[:, i] = self._integrate_peak(squares[i : i + 1], noise)
        return out[:, back.reshape(x.shape)]

    def _integrate_peak(self, square: Array, noise: float) -> Array:
        """The same for one x, on panels that close in on its peak."""
        low, high = self._marks[0], np.minimum(np.log(self.variance.support[1]), LARGEST_LOG)
        for _ in range(12):
            v, prior = self._nodes(np.linspace(low, high, 25))
            sums, (shares,) = _sums(square, v, prior, noise)
            if shares.max() < SHARP / 2:
                break
            first, last = np.flatnonzero(shares > 1e-20)[[0, -1]]
            low, high = np.concatenate([[low], np.log(v), [high]])[[first, last + 2]]
        return sums[:, 0]

    def _nodes(self, edges: Array) -> tuple[Array, Array]:
        """Values of v on panels of log v, and the log of the prior mass that each stands for."""
        nodes, weights = gauss_legendre(10)
        t = (edges[:-1, None] + np.outer(np.diff(edges), nodes)).ravel()
        return np.exp(t), self.variance.logpdf(np.exp(t)) + t + np.log(np.outer(np.diff(edges), weights)).ravel()


def _sums(squares: Array, v: Array, prior: Array, noise: float) -> tuple[Array, Array]:
    """The two rows of `_integrate` over these nodes, and each node's share of each integral."""
    total = v + noise
    logs = prior - np.log(total) / 2 - LOG_ROOT_2PI - np.multiply.outer(squares, 0.5 / total)
    top = np.maximum(logs.max(1), -1e300)
    masses = np.exp(np.maximum(logs - top[:, None], -100))
    mass = masses.sum(1)
    masses /= mass[:, None]
    return np.array([top + np.log(mass), masses @ (v / total)]), masses

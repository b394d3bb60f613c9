"""Normal scale mixtures: β | v ~ N(0, v), with a law for the variance v."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from .arrays import Array, Seed, Size, blocks
from .identities.gig_limits import as_gig
from .laws.gig import GIG
from .numerics.quadrature import gauss_legendre
from .numerics.special import LOG_ROOT_2PI
from .power import AnyLaw

LOGITS = np.array([1.2, 2.5, 4.5, 7, 11, 16, 23, 32, 45, 65, 90, 125, 170, 230, 300, 400, 520, 680])
LARGEST_LOG = 690.0


@dataclass(frozen=True)
class ScaleMixture:
    """The law of β when v ~ `variance`. Its integrals run over log v, on panels set by v's quantiles."""

    variance: AnyLaw

    def __post_init__(self) -> None:
        if np.ndim(self.variance.ppf(0)) or self.variance.support[0] < 0:
            raise ValueError(f"ScaleMixture: variance must be one law with no negative values, got {self.variance!r}")

    def pdf(self, beta: ArrayLike) -> Array:
        """The marginal density of β."""
        beta = np.asarray(beta, dtype=float)
        with np.errstate(all="ignore"):
            density = np.exp(self._integrate(beta, noise=0.0)[0])
            # A pole at 0 is where E[1/√v] diverges, which shows in how v's density behaves near 0.
            tiny, small = self.variance.logpdf([1e-280, 1e-250])
        pole = tiny > -np.inf and (small - tiny) / np.log(1e30) < -0.5 + 1e-9
        return np.where((beta == 0) & pole, np.inf, density)[()]

    def posterior_mean(self, y: ArrayLike) -> Array:
        """E[β | y] for one observation y | β ~ N(β, 1)."""
        y = np.asarray(y, dtype=float)
        with np.errstate(all="ignore"):
            return y * self._integrate(y, noise=1.0)[1]

    def shrinkage_pdf(self, kappa: ArrayLike) -> Array:
        """The prior density of κ = 1 / (1 + v), the share of y that E[β | y, v] gives up; 0 outside (0, 1)."""
        kappa = np.asarray(kappa, dtype=float)
        with np.errstate(all="ignore"):
            density = np.exp(self.variance.logpdf((1 - kappa) / kappa) - 2 * np.log(kappa))
        return np.where((kappa <= 0) | (kappa >= 1), 0.0, density)[()]

    def variance_given(self, beta: float) -> GIG | None:
        """The law of v given β, the reverse step of a Gibbs sampler. None unless v's law is of the GIG family."""
        prior = as_gig(self.variance)
        return prior and GIG(prior.p - 0.5, prior.a, prior.b + beta**2)

    def variance_pdf_given(self, v: ArrayLike, beta: float) -> Array:
        """The density of v given β, for any law of v."""
        v = np.asarray(v, dtype=float)
        with np.errstate(all="ignore"):
            log = self.variance.logpdf(v) - (np.log(v) + beta**2 / v) / 2 - LOG_ROOT_2PI
            return np.where(v <= 0, 0.0, np.exp(log - self._integrate(np.asarray(beta, dtype=float), 0.0)[0]))[()]

    def rvs(self, size: Size = None, rng: Seed = None) -> tuple[Array, Array]:
        """Draws of v, and the β that each produced."""
        normals, variances = np.random.default_rng(rng).spawn(2)
        v = self.variance.rvs(size, variances)
        return v, np.sqrt(v) * normals.standard_normal(np.shape(v))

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
        edges = np.union1d(self._marks, extra.clip(*self._marks[[0, -1]]))
        nodes, weights = gauss_legendre(10)
        t = (edges[:-1, None] + np.outer(np.diff(edges), nodes)).ravel()
        v = np.exp(t)
        prior = self.variance.logpdf(v) + t + np.log(np.outer(np.diff(edges), weights)).ravel()
        # The mass beyond the range of floats sits at the two ends.
        ends = np.exp(edges[[0, -1]])
        prior, v = np.append(prior, np.log([self.variance.cdf(ends[0]), self.variance.sf(ends[1])])), np.append(v, ends)
        prior -= np.log(v + noise) / 2 + LOG_ROOT_2PI
        out = np.empty((2, squares.size))
        for part in blocks(squares.size, 32):
            logs = prior - np.multiply.outer(squares[part], 0.5 / (v + noise))
            top = np.maximum(logs.max(1), -1e300)
            masses = np.exp(np.maximum(logs - top[:, None], -100))
            out[:, part] = top + np.log(masses.sum(1)), masses @ (v / (v + noise)) / masses.sum(1)
        return out[:, back.reshape(x.shape)]

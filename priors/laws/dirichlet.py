from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array, Seed, Size, blocks, draws_shape, floats
from ..distribution import Moments
from ..errors import InputError
from ..fitting.concentration import fit_concentration
from ..joint import JointLaw
from ..numerics.special import log_dirichlet_at_mean, log_power
from ..parameters import NON_NEGATIVE, POSITIVE, Parameter
from ..scalar import Scalar
from ..spelling import Alias, Brms, R, Rival, Spellings, Stan
from ..supports import Simplex
from .beta import Beta
from .gamma import Gamma

ON_SIMPLEX = 1e-9  # how far from 1 the components of a point may sum
ON_SIMPLEX_SINGLE = 1e-5  # the same, for points in single precision
BY_COMPONENT_FROM = 2000  # draws from which a call per component is cheaper than one call for all
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Dirichlet(JointLaw):
    """A law on the simplex. The last axis of `alpha`, of points and of draws runs over the components."""

    title = "Dirichlet"
    category = "simplex"
    formula = r"p(x) \propto \prod_i x_i^{\alpha_i - 1}, \quad x_i \ge 0, \; \sum_i x_i = 1"
    story = (
        "A law for shares that sum to one. Each α acts as a count seen in advance, so data update it by addition. Any "
        "one share, set against the rest, is a Beta."
    )
    alpha = Parameter("α", POSITIVE, (0.001, 1000.0), 2.0, "concentration", log=True)
    spellings = Spellings(
        scipy="dirichlet(alpha=$alpha)",
        pymc='Dirichlet("$name", a=$alpha)',
        numpyro="Dirichlet(concentration=jnp.array($alpha))",
        stan=Stan("dirichlet($alpha')"),
        brms=Brms("dirichlet($alpha)"),
        r=R.named("dirichlet", "alpha = $alpha", package="brms"),
        aliases=(Alias("JAGS", "ddirch|ddirich(alpha)", "alpha"),),
    )

    def __init__(self, alpha: ArrayLike) -> None:
        super().__init__(alpha)
        if self.alpha.ndim == 0 or self.alpha.shape[-1] < 2:
            raise InputError(f"Dirichlet: alpha must have at least two components, got {alpha!r}")
        vars(self)["batch_shape"] = self.alpha.shape[:-1]

    @classmethod
    def example(cls) -> Dirichlet:
        return cls([2, 3, 4])

    @classmethod
    def from_mean(cls, mean: ArrayLike, component: int, interval: tuple[float, float], mass: float = 0.9) -> Dirichlet:
        """The Dirichlet with this mean whose `component` lies in `interval` with probability `mass`.

        Raises ValueError, with the reason, if there is no such law or more than one.
        """
        shares = cls(POSITIVE.check("Dirichlet", "mean", mean))
        low, high = interval
        if shares.batch_shape or abs(shares.alpha.sum() - 1) > 1e-6:
            raise InputError(f"Dirichlet: mean must be one list that sums to 1, got {mean!r}")
        if not (0 <= low < high <= 1 and high - low < 1 and 0 < mass < 1):
            raise InputError(
                f"Dirichlet: the interval must be a part of 0 to 1, and mass between 0 and 1; got {interval}, {mass}"
            )
        unit = shares.marginal(component)
        subject = f"Dirichlet: with mean {unit.a:g}"
        total = fit_concentration(subject, lambda total: Beta(unit.a * total, unit.b * total), low, high, mass)
        return cls(total * shares.alpha)

    @property
    def support(self) -> Simplex:
        return Simplex(self.alpha.shape[-1])

    @property
    def rival(self) -> Rival:
        return Rival("NumPy", lambda n, rng: rng.dirichlet(self.alpha, n))

    def marginal(self, i: int) -> Beta:
        """The law of component i, counted from 0. It gives that component's CDF and quantiles."""
        self._check_component(i, self.alpha.shape[-1])
        return Beta(self.alpha[..., i], self._others()[..., i])

    def marginals(self) -> dict[str, Scalar]:
        return {f"x{i + 1}".translate(SUBSCRIPTS): self.marginal(i) for i in range(self.alpha.shape[-1])}

    def update(self, counts: ArrayLike) -> Dirichlet:
        """The posterior after multinomial counts."""
        return Dirichlet(
            self.alpha + self._checked_last_axis("counts", NON_NEGATIVE.check("Dirichlet", "counts", counts))
        )

    def moments(self) -> Moments:
        """Mean, variance, skewness and excess kurtosis of each component."""
        return Beta(self.alpha, self._others()).moments()

    def logpdf(self, x: ArrayLike) -> Array:
        """The log density: -inf off the simplex, and on a face where any factor vanishes."""
        slack = ON_SIMPLEX_SINGLE if np.asarray(x).dtype == np.float32 else ON_SIMPLEX
        x = self._checked_last_axis("x", floats(x))
        alpha = self.alpha
        with np.errstate(all="ignore"):
            at_mean = log_dirichlet_at_mean(np.moveaxis(alpha, -1, 0))
            factors = log_power(x, alpha / alpha.sum(-1, keepdims=True), alpha - 1)
            outside = ((x < 0) | (factors == -np.inf)).any(-1) | (np.abs(x.sum(-1) - 1) > slack)
            logpdf = np.where(outside, -np.inf, at_mean + factors.sum(-1))
            return np.where(np.isnan(x).any(-1), np.nan, logpdf)[()]

    def rvs(self, size: Size = None, rng: Seed = None) -> Array:
        """Independent exact draws, of shape (*size, K)."""
        shape = draws_shape("Dirichlet", size, self.batch_shape)
        generator = np.random.default_rng(rng)
        k = self.alpha.shape[-1]
        n = math.prod(shape)
        alpha = np.broadcast_to(self.alpha, (*shape, k)).reshape(n, k).T
        # A Gamma(α) is a Gamma(α + 1) times exp(-Exponential / α), a factor kept in logs for small α.
        sparse = bool(np.count_nonzero(self.alpha < 1))
        if self.batch_shape or n < BY_COMPONENT_FROM:
            shares = generator.standard_gamma(alpha + sparse)
        else:
            shares = np.empty((k, n))
            for row, value in zip(shares, self.alpha, strict=True):
                row[:] = Gamma(value + sparse, 1.0).rvs(n, generator)
        with np.errstate(all="ignore"):
            for part in blocks(n):
                block = shares[:, part]
                if sparse:
                    logs = generator.standard_exponential(block.shape) / alpha[:, part]
                    block *= np.exp(logs.min(0) - logs)
                block /= block.sum(0)
        return shares.T.reshape(*shape, k)

    def from_uniforms(self, u: ArrayLike) -> Array:
        """Turn K independent uniforms into a draw, by a map that is smooth in alpha.

        Slower than `rvs`, but fixed uniforms give draws that glide as alpha changes.
        """
        u = self._checked_last_axis("u", floats(u))
        alpha = self.alpha
        with np.errstate(all="ignore"):
            logs = (np.log(u) + special.gammaln(alpha + 1)) / alpha  # exact as the Gamma tends to 0
            large = logs > -40
            logs[large] = np.log(special.gammaincinv(*(v[large] for v in np.broadcast_arrays(alpha, u))))
            return special.softmax(logs, axis=-1)

    def _others(self) -> Array:
        """For each component, the sum of the other alphas, with no subtraction to lose small ones."""
        others = np.zeros(self.alpha.shape)
        others[..., 1:] = self.alpha[..., :-1].cumsum(-1)
        others[..., :-1] += self.alpha[..., :0:-1].cumsum(-1)[..., ::-1]
        return others

    def _checked_last_axis(self, name: str, values: Array) -> Array:
        k = self.alpha.shape[-1]
        if values.shape[-1:] != (k,):
            raise InputError(f"Dirichlet: {name} must have {k} components on its last axis, got shape {values.shape}")
        return values

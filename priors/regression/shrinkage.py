"""Priors on all the slopes at once. Each slope is Normal, with an sd that is a global scale times a local one."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array
from ..distribution import Color, Distribution
from ..errors import InputError
from ..laws.half_cauchy import HalfCauchy
from ..laws.inverse_gamma import InverseGamma
from ..parameters import POSITIVE, Domain, Parameter
from ..supports import REAL_LINE
from .families import HUGE
from .noise import Noise

SHARE = Domain(1e-12, 1 - 1e-12, "between 0 and 1")


class Shrinkage(Distribution, ABC):
    """They presume standardised predictors. As in brms, σ is the residual sd, or 1 in a family that has none."""

    support = REAL_LINE

    def __init__(self, *given: ArrayLike) -> None:
        super().__init__(*given)
        if self.batch_shape:
            raise InputError(f"{type(self).__name__}: each parameter must be a single number")

    @property
    @abstractmethod
    def local_key(self) -> Hashable:
        """All that the local scales depend on."""

    @abstractmethod
    def local_scales(self, noise: Noise, slopes: int) -> Array: ...

    @abstractmethod
    def global_scale(self, noise: Noise) -> Array:
        """In units of σ."""

    def slab(self, noise: Noise) -> Array | None:
        """The size that no slope's sd exceeds, if there is one."""
        return None

    @abstractmethod
    def narrowed(self, factor: float) -> Self:
        """With a global scale about `factor` times as large."""


class Horseshoe(Shrinkage):
    """β ~ N(0, τ²λ²), with λ ~ HalfCauchy(1) for each slope and τ ~ HalfCauchy(scale × σ)."""

    title = "Horseshoe"
    color: Color = "orange"
    formula = (
        r"\beta_j \sim N(0, \tau^2\lambda_j^2), \quad \lambda_j \sim C^+(0, 1), \quad \tau \sim C^+(0, \tau_0\sigma)"
    )
    scale = Parameter("τ₀", POSITIVE, (1e-5, 10.0), 0.1, "global scale", log=True)
    local_key = "half-Cauchy"

    def __init__(self, scale: ArrayLike) -> None:
        super().__init__(scale)

    def local_scales(self, noise: Noise, slopes: int) -> Array:
        return HalfCauchy(1).ppf(noise.uniform("local", slopes))

    def global_scale(self, noise: Noise) -> Array:
        return self.scale * noise.recall("global", "half-Cauchy", lambda: HalfCauchy(1).ppf(noise.uniform("global")))

    def narrowed(self, factor: float) -> Self:
        return type(self)(**self.values | {"scale": self.scale * factor})


class RegularisedHorseshoe(Horseshoe):
    """The horseshoe, with λ² replaced by c²λ² / (c² + τ²λ²). Large slopes then follow a t of `slab_scale`."""

    title = "Regularised horseshoe"
    color = "blue"
    formula = (
        r"\lambda_j^2 \to \frac{c^2\lambda_j^2}{c^2 + \tau^2\lambda_j^2}, "
        r"\quad c^2 \sim \text{Inverse Gamma}(\nu/2, \nu s^2/2)"
    )
    scale = Horseshoe.scale
    slab_scale = Parameter("s", POSITIVE, (0.01, 100.0), 2.0, "scale of the slab", log=True)
    slab_df = Parameter("ν", POSITIVE, (1.0, 100.0), 4.0, "degrees of freedom of the slab", log=True)

    def __init__(self, scale: ArrayLike, slab_scale: ArrayLike = 2.0, slab_df: ArrayLike = 4.0) -> None:
        Shrinkage.__init__(self, scale, slab_scale, slab_df)

    @property
    def unit_slab(self) -> InverseGamma:
        """The law of (c / slab_scale)²."""
        return InverseGamma(self.slab_df / 2, self.slab_df / 2)

    def slab(self, noise: Noise) -> Array:
        squares = noise.recall("slab", float(self.slab_df), lambda: self.unit_slab.ppf(noise.uniform("slab")))
        return (self.slab_scale * np.sqrt(squares)).clip(1 / HUGE, HUGE)


class R2D2(Shrinkage):
    """β ~ N(0, σ²φ R² / (1 − R²)): a Beta for R², shared out among the slopes by a Dirichlet φ."""

    title = "R2D2"
    color = "green"
    formula = (
        r"\beta_j \sim N\left(0, \sigma^2\phi_j \frac{R^2}{1 - R^2}\right), \quad R^2 \sim \text{Beta}, "
        r"\quad \phi \sim \text{Dirichlet}(\alpha)"
    )
    mean = Parameter("m", SHARE, (0.01, 0.99), 0.5, "mean of R²")
    precision = Parameter("k", POSITIVE, (0.5, 100.0), 2.0, "precision of R²", log=True)
    concentration = Parameter("α", POSITIVE, (0.001, 100.0), 0.5, "concentration of the shares", log=True)

    def __init__(self, mean: ArrayLike = 0.5, precision: ArrayLike = 2.0, concentration: ArrayLike = 0.5) -> None:
        super().__init__(mean, precision, concentration)

    @property
    def shapes(self) -> tuple[float, float]:
        """Of the Beta for R²."""
        return float(self.mean * self.precision), float((1 - self.mean) * self.precision)

    @property
    def local_key(self) -> Hashable:
        return "Dirichlet", float(self.concentration)

    def local_scales(self, noise: Noise, slopes: int) -> Array:
        return np.sqrt(special.softmax(noise.log_gamma("shares", self.concentration, slopes), axis=1))

    def global_scale(self, noise: Noise) -> Array:
        """The odds of a Beta are a ratio of Gammas, which keeps its digits where R² would round to 1."""
        explained, unexplained = noise.log_gamma("R2", np.array(self.shapes), 2).T[..., None]
        return np.exp(np.minimum((explained - unexplained) / 2, np.log(HUGE)))

    def narrowed(self, factor: float) -> Self:
        odds = factor**2 * self.mean / (1 - self.mean)
        return type(self)(max(odds / (1 + odds), SHARE.low), self.precision, self.concentration)


@np.errstate(all="ignore")
def under_slab(variances: Array, slab: Array | None) -> Array:
    return variances if slab is None else 1 / (1 / variances + 1 / slab**2)

"""The families that can be fitted, each as a shape with a centre and a spread on some scale t.

A search calls a CDF some fifty times, so these are SciPy's bare functions. The laws are built once, at its end.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from scipy import special

from ..arrays import Array
from ..derived.affine import Affine
from ..laws.beta import Beta
from ..laws.exponential import Exponential
from ..laws.gamma import Gamma
from ..laws.inverse_gamma import InverseGamma
from ..laws.log_normal import LogNormal
from ..laws.logistic import Logistic
from ..laws.logit_normal import LogitNormal
from ..laws.normal import Normal
from ..laws.skew_normal import SkewNormal
from ..laws.student_t import StudentT
from ..laws.weibull import Weibull
from ..scalar import Scalar

NU = 3.0  # of the Student t, as in SHELF
#: Which bounds a family starts from. Its scale is x, the log of the distance from one bound, or the log odds.
Anchor: TypeAlias = Literal["none", "lower", "upper", "both"]


class Family(NamedTuple):
    name: str
    title: str
    anchor: Anchor
    #: Of t, the centre, the spread and any slant. From an upper bound it is the CDF of the distance, which falls in x.
    cdf: Callable[..., Array]
    #: Of the centre, the spread and any slant: the law before it is moved to its bounds.
    law: Callable[..., Scalar]
    #: Roughly the quantiles of t at centre 0 and spread 1. Searches start from them.
    score: Callable[[Array], Array] = special.ndtri
    #: The parameters that are fitted: a centre, then a spread, then a slant.
    size: int = 2

    def scaled(self, x: Array, lower: float, upper: float) -> Array:
        """t."""
        match self.anchor:
            case "lower":
                return np.log(x - lower)
            case "upper":
                return np.log(upper - x)
            case "both":
                return np.log(x - lower) - np.log(upper - x)
        return x

    def placed(self, law: Scalar, lower: float, upper: float) -> Scalar:
        """Shifted, mirrored or stretched, so that it starts from its bounds."""
        match self.anchor:
            case "lower" if lower:
                return Affine(law, lower)
            case "upper":
                return Affine(law, upper, -1)
            case "both" if (lower, upper) != (0, 1):
                width = upper - lower
                while lower + width > upper:  # by rounding
                    width = math.nextafter(width, 0)
                return Affine(law, lower, width)
        return law

    def mirrored(self) -> "Family":
        return self._replace(name=f"Mirrored{self.name}", title=f"Mirrored {self.title}", anchor="upper")


def _standard(cdf: Callable[[Array], Array]) -> Callable[..., Array]:
    return lambda t, centre, spread: cdf((t - centre) / spread)


def _gumbel_cdf(z: Array) -> Array:
    return -np.expm1(-np.exp(z))


def _gumbel_score(p: Array) -> Array:
    return np.log(-np.log1p(-p))


def _gamma_parameters(centre: Array, spread: Array) -> tuple[Array, Array]:
    """The shape and the log of the rate at which log x has this mean, and roughly this standard deviation."""
    shape = (1 + (1 + 4 * spread * spread) ** 0.5) / (2 * spread * spread)
    return shape, special.digamma(shape) - centre


def _gamma_cdf(t: Array, centre: Array, spread: Array) -> Array:
    shape, log_rate = _gamma_parameters(centre, spread)
    return special.gammainc(shape, np.exp(t + log_rate))


def _gamma(centre: float, spread: float, family: type[Gamma | InverseGamma] = Gamma) -> Scalar:
    shape, log_rate = _gamma_parameters(centre, spread)
    return family(shape, np.exp(log_rate))


def _beta_parameters(centre: Array, spread: Array) -> tuple[Array, Array]:
    """Those at which the log odds have roughly this mean and this standard deviation."""
    return (1 + np.exp(centre)) / (spread * spread), (1 + np.exp(-centre)) / (spread * spread)


def _beta_cdf(t: Array, centre: Array, spread: Array) -> Array:
    a, b = _beta_parameters(centre, spread)
    if t[0] > 0:  # shares near 1 have lost their digits
        return 1 - special.betainc(b, a, special.expit(-t))
    return special.betainc(a, b, special.expit(t))


def _skew_normal_parameters(centre: Array, spread: Array, slant: Array) -> tuple[Array, Array, Array]:
    """Those at which it has this mean and this standard deviation."""
    alpha = np.sinh(slant)
    mean = math.sqrt(2 / math.pi) * np.tanh(slant)
    sigma = spread / (1 - mean * mean) ** 0.5
    return centre - sigma * mean, sigma, alpha


def _skew_normal_cdf(t: Array, *coordinates: Array) -> Array:
    mu, sigma, alpha = _skew_normal_parameters(*coordinates)
    z = (t - mu) / sigma
    return special.ndtr(z) - 2 * special.owens_t(z, alpha)


GAMMA = Family("Gamma", Gamma.title, "lower", _gamma_cdf, _gamma)
LOG_NORMAL = Family("LogNormal", LogNormal.title, "lower", _standard(special.ndtr), LogNormal)
EXPONENTIAL = Family(
    "Exponential",
    Exponential.title,
    "lower",
    lambda t, centre: _gumbel_cdf(t - centre),
    lambda centre: Exponential(np.exp(-centre)),
    _gumbel_score,
    size=1,
)
#: Of families that fit exactly, the earlier is ranked first.
EVERY_FAMILY = (
    Family("Beta", Beta.title, "both", _beta_cdf, lambda centre, spread: Beta(*_beta_parameters(centre, spread))),
    Family("LogitNormal", LogitNormal.title, "both", _standard(special.ndtr), LogitNormal),
    GAMMA,
    LOG_NORMAL,
    GAMMA.mirrored(),
    LOG_NORMAL.mirrored(),
    Family("Normal", Normal.title, "none", _standard(special.ndtr), Normal),
    Family(
        "StudentT",
        StudentT.title,
        "none",
        _standard(partial(special.stdtr, NU)),
        partial(StudentT, NU),
        partial(special.stdtrit, NU),
    ),
    Family("Logistic", Logistic.title, "none", _standard(special.expit), Logistic, special.logit),
    Family(
        "Weibull",
        Weibull.title,
        "lower",
        _standard(_gumbel_cdf),
        lambda centre, spread: Weibull(1 / spread, np.exp(centre)),
        _gumbel_score,
    ),
    Family(
        "InverseGamma",
        InverseGamma.title,
        "lower",
        lambda t, centre, spread: 1 - _gamma_cdf(-t, -centre, spread),
        lambda centre, spread: _gamma(-centre, spread, InverseGamma),
    ),
    Family(
        "SkewNormal",
        SkewNormal.title,
        "none",
        _skew_normal_cdf,
        lambda *coordinates: SkewNormal(*_skew_normal_parameters(*coordinates)),
        size=3,
    ),
    EXPONENTIAL,
    EXPONENTIAL.mirrored(),
)
FAMILIES = {family.name: family for family in EVERY_FAMILY}


def suitable(lower: float, upper: float, chances: int) -> list[Family]:
    """The families that these bounds allow, and that so many different chances determine."""
    below, above = math.isfinite(lower), math.isfinite(upper)
    allowed = {"none": True, "lower": below, "upper": above, "both": below and above}
    if chances == 1:
        sizes = {1}
    elif chances == 2 or (chances == 3 and (below or above)):
        # A slant would win by its third parameter alone, and a bound already brings lopsided families.
        sizes = {2}
    else:
        sizes = {2, 3}
    return [family for family in EVERY_FAMILY if allowed[family.anchor] and family.size in sizes]

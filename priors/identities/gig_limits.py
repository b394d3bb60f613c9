"""The four laws on the edges of the GIG family, and a path to each."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..derived.power import Power
from ..laws.gamma import Gamma
from ..laws.gig import GIG
from ..laws.inverse_gamma import InverseGamma
from ..laws.inverse_gaussian import InverseGaussian
from ..scalar import Scalar


@dataclass(frozen=True)
class Limit:
    """The law that GIG(p, a, b) becomes when one parameter reaches `target`."""

    title: str
    parameter: str
    target: float
    law: Callable[[float, float, float], Scalar]
    sign_of_p: int = 0  # the sign that p must have for the limit to exist; 0 if either will do

    def exists(self, p: float) -> bool:
        return self.sign_of_p in (0, np.sign(p) or None)

    def walk(self, p: float, a: float, b: float, progress: ArrayLike) -> GIG:
        """The GIG part of the way there: the start at 0, and exactly the limit at 1."""
        values: dict[str, Array] = {"p": p, "a": a, "b": b}
        left = 1 - np.asarray(progress, dtype=float)
        # A weight has to fall through several powers of ten before the limit is near.
        left = left if self.parameter == "p" else left**4
        values[self.parameter] = self.target + left * (values[self.parameter] - self.target)
        return GIG(**values)


LIMITS = {
    "inverse-gaussian": Limit("Inverse Gaussian", "p", -0.5, lambda p, a, b: InverseGaussian((b / a) ** 0.5, b)),
    "gamma": Limit("Gamma", "b", 0.0, lambda p, a, b: Gamma(p, a / 2), sign_of_p=1),
    "inverse-gamma": Limit("inverse Gamma", "a", 0.0, lambda p, a, b: InverseGamma(-p, b / 2), sign_of_p=-1),
    "reciprocal": Limit(
        "1 / Inverse Gaussian", "p", 0.5, lambda p, a, b: Power(InverseGaussian((a / b) ** 0.5, a), -1)
    ),
}


def cdf_distance(law: GIG, other: Scalar) -> Array:
    """The largest gap between two CDFs, over 40 quantiles of `other`. `law` may have a column of parameters."""
    x = other.ppf((np.arange(40) + 0.5) / 40)
    return np.abs(law.cdf(x) - other.cdf(x)).max(-1)

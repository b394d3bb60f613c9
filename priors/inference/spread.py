"""What a prior on τ says of the groups' true effects, before any data."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, floats
from ..derived.arguments import check_law_of_a_scale
from ..derived.integrator import Integrator
from ..scalar import Scalar
from .intervals import MASS
from .normal_mixtures import NormalMixtures

EDGES = np.arange(-10.0, 11, 2)  # of panels in log τ, about a size of interest
LARGEST_LOG = 650.0
NEGLIGIBLE = 1e-24  # a node's probability


class PriorSpread:
    """θ - μ under a prior on τ. It is `ScaleMixture(Power(prior, 2))` on one rule, which is several times as fast.

    `mass` of the effects lie `within` so far of μ. The density is for drawing, within a factor of 1,000 of `size`.
    """

    def __init__(self, prior: Scalar, mass: float = 0.95, size: float = 1.0) -> None:
        check_law_of_a_scale("prior_spread", "prior", prior)
        outside = 1 - float(MASS.check_one("prior_spread", "mass", mass))
        line = prior.line
        with np.errstate(all="ignore"):
            log_far = np.log(prior.isf(outside))
            marks = line.position_of_log(np.append(log_far + EDGES, math.log(size) + EDGES))
            panels = Integrator(prior).panels(np.zeros_like, marks)
            weights = panels.shares()[0]
            kept = weights > NEGLIGIBLE
            log_tau = line.log_distance(panels.nodes[kept]).clip(-LARGEST_LOG, LARGEST_LOG)
            self._mixture = NormalMixtures(weights[kept], 0.0, log_tau)
            # Beyond the range of floats, a Normal's few sds make no difference.
            far = abs(log_far) > LARGEST_LOG + EDGES[0]
            self.within = float(np.exp(log_far) if far else self._mixture.isf(outside / 2)[0])

    def pdf(self, x: ArrayLike) -> Array:
        with np.errstate(all="ignore"):
            return self._mixture.pdf(floats(x)[..., None])[..., 0]


def prior_spread(prior: Scalar, mass: float = 0.95) -> float:
    """How far from the pooled mean `mass` of the true effects lie, under this prior on τ.

    For log ratios, its exponential is the factor within which they lie.
    """
    return PriorSpread(prior, mass).within

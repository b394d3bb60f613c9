"""The weights of a mixture's parts, which data can move by more than floats can hold."""

import numpy as np

from ...arrays import Array
from ...derived.mixture import Mixture
from ...numerics.line import EDGE
from ...scalar import Scalar


class Lopsided(Mixture):
    """A mixture with a weight that underflows. It keeps the logs, since later data may bring that part back."""

    log_weights: Array

    def __init__(self, laws: list[Scalar], log_weights: Array) -> None:
        super().__init__(laws, np.exp(log_weights))
        vars(self).update(log_weights=log_weights)


def mixed(laws: list[Scalar], log_weights: Array) -> Mixture:
    return Lopsided(laws, log_weights) if log_weights.min() < -EDGE else Mixture(laws, np.exp(log_weights))


def weighted_parts(mixture: Mixture) -> tuple[list[Scalar], Array]:
    """Those of any weight, and the logs of their weights."""
    if isinstance(mixture, Lopsided):
        return list(mixture.laws), mixture.log_weights
    parts, weights = zip(*mixture.weighted_laws(), strict=True)
    return list(parts), np.log(weights)

"""Draws of the slopes that share a prior, held apart from their location and scale."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..scalar import Scalar
from .families import HUGE
from .noise import Noise
from .scaling import centre_of, standard
from .shrinkage import Shrinkage, under_slab

#: From so many slopes, their product with the predictors is kept for the next change of prior.
MANY = 32


class Slopes(NamedTuple):
    """They are centre + scale × unit."""

    key: str
    columns: Array
    centre: float
    #: A number, or one for each draw.
    scale: Array | float
    unit: Array
    #: All that `unit` depends on.
    source: Hashable

    @property
    def values(self) -> Array:
        return self.centre + self.scale * self.unit

    def times(self, x: Array, noise: Noise, rows: Hashable, slot: str) -> tuple[Array, Callable[[slice], Array]]:
        """What their centre adds to each row of `x`, and what the rest adds in some draws. `rows` identifies `x`."""
        own = (x if len(self.columns) == x.shape[1] else x[:, self.columns]).T
        centre = self.centre * own.sum(0) if self.centre else np.zeros(len(x))
        if len(self.columns) >= MANY:
            product = noise.recall((slot, self.key), (self.source, rows), lambda: self.unit @ own)
            return centre, (self.scale * product).__getitem__
        spread = self.scale * self.unit
        return centre, lambda draws: np.dot(spread[draws], own)


def law_slopes(key: str, law: Scalar, columns: Array, total: int, noise: Noise) -> Slopes:
    """Each has the same uniforms, whichever prior it is under."""
    unit_law, location, scale = standard(law)
    centre = noise.recall(("centre", key), law, lambda: centre_of(law))
    shift = (location - centre) / scale
    source = unit_law, shift, columns.tobytes()

    def draw() -> Array:
        return noise.through(unit_law.ppf, "b", columns, total).clip(-HUGE, HUGE) + shift

    return Slopes(key, columns, centre, scale, noise.recall(("unit", key), source, draw), source)


@np.errstate(all="ignore")
def shrunk_slopes(prior: Shrinkage, columns: Array, sigma: Array | float, noise: Noise) -> Slopes:
    size = len(columns)
    source: Hashable = prior.local_key, columns.tobytes()
    local = noise.recall("local scales", source, lambda: prior.local_scales(noise, size))
    scale = np.minimum(prior.global_scale(noise) * sigma, HUGE)
    if (slab := prior.slab(noise)) is None:
        unit = noise.recall(("unit", "b"), source, lambda: local * noise.normal("shrunk", size))
        return Slopes("b", columns, 0.0, scale, unit, source)

    def draw() -> Array:
        return np.sqrt(under_slab((local * scale) ** 2, slab)) * noise.normal("shrunk", size)

    source = source, scale.tobytes(), slab.tobytes()
    return Slopes("b", columns, 0.0, 1.0, noise.recall(("unit", "b"), source, draw), source)

"""Hard walls, which a trajectory bounces off because no affordable step could feel them.

F(t)^w is the chance that t lies above a threshold drawn from the CDF F^w. Given the thresholds, those terms of
the likelihood only confine the coefficients to a polytope. A rotation meets its faces at times that are roots of
quadratics, and reflects there (Pakman and Paninski 2014). Bounces and all, the motion is exact and reversible.
"""

import math

import numpy as np

from ..arrays import Array
from .likelihood import Likelihood

HARD = 1.5  # t's standard deviation over a wall's thickness, from which a bounce is cheaper than short steps
REACH = 8.0  # standard deviations within which a trajectory may meet a wall
MOST_BOUNCES = 1000  # in one rotation. More means a corner too tight for floats, and the move is refused


def hard_terms(white: Likelihood) -> Array:
    """A mask of the terms that are hard walls, for a posterior that is near the standard Normal."""
    sd = np.linalg.norm(white.design, axis=1)
    foot, middle, top = (white.quantile(-fall / white.weight) for fall in (2.0, 1.0, 0.3))
    clearance = white.offset - middle
    return (sd > HARD * (top - foot)) & (clearance > 0) & (clearance < REACH * sd)


class Walls:
    """Positions z and momenta have a row per chain."""

    def __init__(self, terms: Likelihood) -> None:
        self.terms = terms
        self._lengths = np.linalg.norm(terms.design, axis=1)
        self._normals = terms.design / self._lengths[:, None]

    def draw_faces(self, z: Array, rng: np.random.Generator) -> Array:
        """Thresholds given z, as the distance from the origin to each face."""
        terms = self.terms
        t = terms.arguments(z)
        thresholds = terms.quantile(terms.log_cdf(t) - rng.standard_exponential(t.shape) / terms.weight)
        return (terms.offset - thresholds) / self._lengths

    def rotate(self, z: Array, momentum: Array, angle: float, faces: Array) -> tuple[Array, Array]:
        """Follow the standard Normal's motion through `angle`, inside the faces."""
        chains = np.arange(len(z))
        left = np.full(len(z), math.tan(angle / 2))  # angles are held as the tangents of their halves
        for _ in range(MOST_BOUNCES):
            nearness = _nearness(z @ self._normals.T, momentum @ self._normals.T, faces)
            face = nearness.argmax(1)
            turn = np.minimum(1 / nearness[chains, face], left)
            scale = 1 / (1 + turn * turn)
            cos, sin = (2 * scale - 1)[:, None], (2 * turn * scale)[:, None]
            z, momentum = cos * z + sin * momentum, cos * momentum - sin * z
            hit = turn < left
            if not hit.any():
                return z, momentum
            normal = self._normals[face]
            momentum -= normal * (2 * hit * np.vecdot(momentum, normal))[:, None]
            left = (left - turn) / (1 + left * turn)
        return np.where(hit[:, None], np.nan, z), momentum


def _nearness(place: Array, speed: Array, faces: Array) -> Array:
    """1 / tan(θ/2) for the first θ in (0, π) at which place cos θ + speed sin θ falls to -faces, or else 0."""
    room = np.maximum(faces + place, 1e-300)
    behind = place - faces
    size = np.abs(speed) + np.sqrt(speed * speed + behind * room)
    # Each form of the root is taken where it does not cancel. A miss is NaN or negative.
    return np.fmax(np.where(speed > 0, behind / size, size / room), 0.0)

"""Any nesting of shifts, truncations and mixtures as a flat sum, which is how other libraries can be told it."""

from typing import NamedTuple

from ..scalar import Scalar
from .affine import Affine
from .mixture import Mixture
from .truncated import Truncated


class Piece(NamedTuple):
    """`factor` times the density of shift + scale × law, from `lower` to `upper`, and 0 elsewhere."""

    factor: float
    law: Scalar
    shift: float
    scale: float
    lower: float
    upper: float


def pieces_of(law: Scalar) -> list[Piece]:
    """Their sum is the density of a continuous law."""
    low, high = map(float, law.support)
    if isinstance(law, Mixture):
        return [_times(piece, weight) for part, weight in law.weighted_laws() for piece in pieces_of(part)]
    if isinstance(law, Truncated):
        mass = float(law.law.probability(low, high))
        cut = (each._replace(lower=max(each.lower, low), upper=min(each.upper, high)) for each in pieces_of(law.law))
        return [_times(piece, 1 / mass if mass else float("inf")) for piece in cut if piece.lower < piece.upper]
    if isinstance(law, Affine):
        return [_moved(piece, law.shift, law.scale) for piece in pieces_of(law.base)]
    return [Piece(1.0, law, 0.0, 1.0, low, high)]


def _times(piece: Piece, factor: float) -> Piece:
    return piece._replace(factor=piece.factor * factor)


def _moved(piece: Piece, shift: float, scale: float) -> Piece:
    lower, upper = sorted(shift + scale * end for end in (piece.lower, piece.upper))
    return Piece(piece.factor, piece.law, shift + scale * piece.shift, scale * piece.scale, lower, upper)

"""Spellings for a Truncated, a Mixture and an Affine, put together from those of the laws in them.

Each library's file has two writers. `whole` says the law in that library's own terms. `in_pieces` says any continuous
one as a flat sum of shifted and cut densities.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from ...derived.affine import Affine
from ...derived.mixture import Mixture
from ...derived.pieces import Piece, pieces_of
from ...derived.truncated import Truncated
from ...distribution import Distribution
from ...scalar import Scalar
from ...spelling import CannotWrite, Spellings
from ...supports import Support
from . import brms, numpyro, pymc, r, scipy, stan
from .parts import LEAST_MASS_TO_REJECT


class Writers(NamedTuple):
    whole: Callable[[Truncated | Mixture], Any]
    in_pieces: Callable[[Scalar, list[Piece]], Any]


#: By the field of `Spellings` that they fill.
WRITERS = {
    "scipy": Writers(scipy.whole, scipy.in_pieces),
    "pymc": Writers(pymc.whole, pymc.in_pieces),
    "numpyro": Writers(numpyro.whole, numpyro.in_pieces),
    "stan": Writers(stan.whole, stan.in_pieces),
    "brms": Writers(brms.whole, brms.in_pieces),
    "r": Writers(r.whole, r.in_pieces),
}


class Spelt(Distribution):
    """Stands for a composite law before a library's writer. Its templates already hold their numbers."""

    parameters = ()

    def __init__(self, title: str, support: Support, library: str, spelling: Any) -> None:
        self._ends: Support
        self._spellings: Spellings
        vars(self).update(title=title, _ends=support, _spellings=Spellings()._replace(**{library: spelling}))

    @property
    def support(self) -> Support:
        return self._ends

    @property
    def spellings(self) -> Spellings:
        return self._spellings


class Pieced(Spelt):
    """Its code does not show which law it is."""


def spelt_whole_or_in_pieces(law: Scalar, library: str) -> Spelt:
    """In the library's own terms if it has them. If neither way will do, the reason is the first way's."""
    try:
        return _whole(law, library)
    except CannotWrite as reason:
        if law.discrete or not isinstance(law, Affine | Mixture | Truncated):
            raise
        try:
            return _in_pieces(law, library)
        except CannotWrite:
            if isinstance(law, Affine):
                raise
            raise reason from None


def _whole(law: Scalar, library: str) -> Spelt:
    if not isinstance(law, Truncated | Mixture):
        raise CannotWrite(f"it has no {type(law).__name__}")
    return Spelt(type(law).__name__, law.support, library, WRITERS[library].whole(law))


def _in_pieces(law: Scalar, library: str) -> Pieced:
    pieces = pieces_of(law)
    if not sum(piece.factor for piece in pieces) < 1 / LEAST_MASS_TO_REJECT:
        raise CannotWrite("too little of the law lies between the bounds")
    return Pieced("sum of pieces", law.support, library, WRITERS[library].in_pieces(law, pieces))

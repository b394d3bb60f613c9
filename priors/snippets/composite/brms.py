"""A composite law for brms."""

import math

from ...derived.mixture import Mixture
from ...derived.pieces import Piece
from ...derived.truncated import Truncated
from ...distribution import Distribution
from ...scalar import Scalar
from ...spelling import Brms, CannotWrite
from ..brms import spelling_of, vector_functions
from . import stan
from .parts import filled, log_kept_mass, simplest

#: And brms, which takes that mass as a difference, may find none.
LEAST_MASS_FOR_BRMS = 1e-12


def whole(law: Truncated | Mixture) -> Brms:
    base = simplest(law.law) if isinstance(law, Truncated) else law
    if not isinstance(law, Truncated) or not isinstance(base, Distribution):
        raise CannotWrite("a prior there is a single law")
    if not (spelling := spelling_of(base)):
        raise CannotWrite(f"it has no {base.title} prior")
    if log_kept_mass(law) < math.log(LEAST_MASS_FOR_BRMS):
        raise CannotWrite("it divides by the mass between the bounds, which is too small")
    return spelling._replace(call=filled(spelling.call, base))


def in_pieces(law: Scalar, pieces: list[Piece]) -> Brms:
    spelling = stan.in_pieces(law, pieces)
    return Brms(spelling.call, spelling.functions + vector_functions("${name}_pieces"), "brms has no such prior")

"""A composite law for Stan."""

from ...derived.mixture import Mixture
from ...derived.pieces import Piece
from ...derived.truncated import Truncated
from ...distribution import Distribution
from ...scalar import Scalar
from ...spelling import CannotWrite, Stan
from .parts import family_of, filled, parts_on_one_support, simplest
from .terms import conditions, log_term, piece_call, piece_family


def whole(law: Scalar | Distribution) -> Stan:
    """The declared bounds do the truncating."""
    if isinstance(law, Truncated | Mixture) and law.discrete:
        raise CannotWrite("it has no integer parameters")
    if isinstance(law, Truncated):
        return whole(simplest(law.law))._replace(cut=True)
    if isinstance(law, Mixture):
        terms = []
        for part, weight in parts_on_one_support(law):
            spelling = whole(part)
            if spelling.cut or spelling.functions:
                raise CannotWrite(f"it has no normalised density for a {part.title}")
            terms.append(f"log({weight!r}) + {spelling.call.replace('(', '_lpdf($name | ', 1)}")
        return Stan("", increment="log_sum_exp({\n    " + ",\n    ".join(terms) + "\n  })")
    family = family_of(law)
    if not (own := family.spellings.stan):
        raise CannotWrite(f"it has no {family.title}")
    return own._replace(call=filled(own.call, family))


def in_pieces(law: Scalar, pieces: list[Piece]) -> Stan:
    terms = []
    functions = []
    for piece in pieces:
        own = piece_family(piece).spellings.stan or Stan("")
        stem, _, arguments = piece_call(piece, own.call).partition("(")
        term = log_term(piece, f"{stem}_lpdf({{}} | {arguments}".format, "x", not (own.cut or own.functions))
        inside = " && ".join(conditions(law, piece, "x"))
        terms.append(f"{inside} ? {term} : negative_infinity()" if inside else term)
        functions.append(own.functions)
    total = "log_sum_exp({\n      " + ",\n      ".join(terms) + "\n    })" if terms[1:] else terms[0]
    density = f"  real ${{name}}_pieces_lpdf(real x) {{\n    return {total};\n  }}"
    return Stan("${name}_pieces()", "\n".join([*filter(None, dict.fromkeys(functions)), density]))

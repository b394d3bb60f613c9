"""A composite law for NumPyro."""

from functools import partial

from ...derived.mixture import Mixture
from ...derived.pieces import Piece
from ...derived.truncated import Truncated
from ...distribution import Distribution
from ...scalar import Scalar
from ...spelling import CannotWrite, Kernel, numpyro_constraint
from ...supports import REAL_LINE
from .parts import family_of, filled, parts_on_one_support, plain_call, simplest
from .terms import conditions, is_only_moved, log_term, piece_call, piece_family, require_one_support


def whole(law: Scalar | Distribution) -> str | Kernel:
    if isinstance(law, Mixture):
        parts, weights = zip(*parts_on_one_support(law), strict=True)
        listed = ", ".join(f"dist.{plain_call(part.spellings.numpyro, part)}" for part in parts)
        return f"MixtureGeneral(dist.Categorical(probs=jnp.array({list(weights)})), [{listed}])"
    if not isinstance(law, Truncated):
        family = family_of(law)
        spelling = family.spellings.numpyro
        return (
            Kernel(filled(spelling.log_density, family))
            if isinstance(spelling, Kernel)
            else plain_call(spelling, family)
        )
    if law.discrete:
        raise CannotWrite("it truncates only continuous laws")
    uncut = whole(simplest(law.law))
    log_density = uncut.log_density if isinstance(uncut, Kernel) else f"dist.{uncut}.log_prob($name)"
    return Kernel(log_density, numpyro_constraint(law.support), "NumPyro truncates few laws")


def in_pieces(law: Scalar, pieces: list[Piece]) -> str | Kernel:
    first = pieces[0]
    if is_only_moved(pieces) and isinstance(spelling := piece_family(first).spellings.numpyro, str):
        domain = "real" if first.law.support == REAL_LINE else numpyro_constraint(first.law.support)
        move = f"AffineTransform({first.shift!r}, {first.scale!r}, domain=dist.constraints.{domain})"
        return f"TransformedDistribution(dist.{piece_call(first, spelling)}, dist.transforms.{move})"
    require_one_support(law, pieces)
    terms = []
    for piece in pieces:
        own = piece_family(piece).spellings.numpyro
        text = (
            piece_call(piece, own.log_density)
            if isinstance(own, Kernel)
            else f"dist.{piece_call(piece, own)}.log_prob(${{name}})"
        )
        term = log_term(piece, partial(text.replace, "${name}"), "${name}", not isinstance(own, Kernel))
        inside = " & ".join(f"({condition})" for condition in conditions(law, piece, "${name}"))
        terms.append(f"jnp.where({inside}, {term}, -jnp.inf)" if inside else term)
    listed = "".join(f"        {term},\n" for term in terms)
    total = f"jnp.logaddexp.reduce(jnp.stack([\n{listed}    ]))" if terms[1:] else terms[0]
    return Kernel(total, "real" if law.support == REAL_LINE else numpyro_constraint(law.support))

"""A composite law for PyMC."""

import math

from ...derived.mixture import Mixture
from ...derived.pieces import Piece
from ...derived.truncated import Truncated
from ...distribution import Distribution
from ...scalar import Scalar
from ...spelling import CannotWrite, Program, finite_bounds
from ...supports import REAL_LINE
from .parts import family_of, plain_call, simplest, weighted_parts
from .terms import (
    DRAW_IN_PYTHON,
    PIECES_COMMENT,
    is_only_moved,
    piece_call,
    piece_family,
    placement,
    python_imports,
    require_one_support,
)

SUM_OF_PIECES = f"""def sum_of_pieces(name, *pieces, **options):
    # {PIECES_COMMENT}
    # Its law is given twice: PyMC's has the density, and SciPy's the draws.
    def term(x, factor, law, shift, scale, lower, upper):
        log = np.log(factor / abs(scale)) + pm.logp(law[0], (x - shift) / scale)
        return pm.math.switch((x >= lower) & (x <= upper), log, -np.inf)

    def logp(x):
        return pm.math.logsumexp(pm.math.stack([term(x, *piece) for piece in pieces]), axis=0, keepdims=False)

    def random(rng=None, size=None):
        return draw_pieces(pieces, lambda law, n: law[1].rvs(n, rng), size, rng)

    return pm.CustomDist(name, logp=logp, random=random, **options)"""


def whole(law: Scalar | Distribution, needs_cdf: bool = False) -> str:
    def unnamed(part: Scalar | Distribution) -> str:
        return "pm." + whole(part, isinstance(law, Truncated)).replace('("${name}", ', ".dist(", 1)

    if isinstance(law, Truncated):
        arguments = [unnamed(simplest(law.law)), *finite_bounds(law.support, "lower", "upper")]
        return f'Truncated("${{name}}", {", ".join(arguments)})'
    if isinstance(law, Mixture):
        if needs_cdf:
            raise CannotWrite("it cannot truncate a mixture")
        parts, weights = zip(*weighted_parts(law), strict=True)
        return f'Mixture("${{name}}", w={list(weights)}, comp_dists=[{", ".join(map(unnamed, parts))}])'
    family = family_of(law)
    if needs_cdf and not family.spellings.pymc_has_cdf:
        raise CannotWrite(f"it has no CDF for a {family.title}")
    return plain_call(family.spellings.pymc, family)


def in_pieces(law: Scalar, pieces: list[Piece]) -> Program:
    calls = [piece_call(piece, piece_family(piece).spellings.pymc) for piece in pieces]
    if any("\n" in call for call in calls):
        raise CannotWrite("it has no law of its own to build on")
    opening = "with pm.Model() as model:\n"
    if is_only_moved(pieces):
        raw = f"    ${{name}}_raw = pm.{calls[0].replace('${name}', '${name}_raw')}\n"
        moved = f'    $name = pm.Deterministic("$name", {pieces[0].shift!r} + {pieces[0].scale!r} * ${{name}}_raw)'
        return Program(f"import pymc as pm\n\n{opening}{raw}{moved.replace('+ -', '- ').replace(' 1.0 * ', ' ')}")
    require_one_support(law, pieces)
    rows = []
    for piece, call in zip(pieces, calls, strict=True):
        unnamed = call.replace('("${name}", ', ".dist(", 1)
        sampler = piece_call(piece, piece_family(piece).spellings.scipy)
        rows.append(f"({piece.factor!r}, (pm.{unnamed}, stats.{sampler}), {placement(piece, 'np.inf')})")
    if law.support != REAL_LINE:
        bounds = ", ".join(repr(float(end)) if math.isfinite(end) else "None" for end in law.support)
        rows.append(f"default_transform=pm.distributions.transforms.Interval({bounds})")
    rows.append(f"initval={_inside(law, pieces[0])!r}")
    arguments = "".join(f"        {row},\n" for row in ['"$name"', *rows])
    body = f"{opening}    $name = sum_of_pieces(\n{arguments}    )"
    return Program("\n\n\n".join([python_imports(body, "import pymc as pm"), DRAW_IN_PYTHON, SUM_OF_PIECES, body]))


def _inside(law: Scalar, piece: Piece) -> float:
    """A likely value, for a sampler to start from."""
    median = piece.shift + piece.scale * float(piece.law.median())
    return median if piece.lower < median < piece.upper else float(law.median())

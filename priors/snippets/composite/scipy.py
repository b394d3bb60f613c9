"""A composite law for SciPy."""

import re

from ...derived.mixture import Mixture
from ...derived.pieces import Piece
from ...derived.truncated import Truncated
from ...distribution import Distribution
from ...scalar import Scalar
from ...spelling import CannotWrite, Program, finite_bounds
from .parts import family_of, plain_call, simplest, weighted_parts
from .terms import DRAW_IN_PYTHON, PIECES_COMMENT, is_only_moved, piece_call, piece_family, placement, python_imports

#: SciPy's own `truncate` takes only its newer classes, and fails for several of our laws.
TRUNCATE = """def truncate(law, lb=-np.inf, ub=np.inf):
    # Masses come from the nearer tail, which keeps their digits.
    tail, quantile = (law.sf, law.isf) if law.cdf(lb) > 0.5 else (law.cdf, law.ppf)
    start, mass = tail(lb), tail(ub) - tail(lb)

    class Truncated(stats.rv_continuous):
        def _pdf(self, x):
            return law.pdf(x) / abs(mass)

        def _cdf(self, x):
            return (tail(x) - start) / mass

        def _ppf(self, q):
            return quantile(start + q * mass)

    return Truncated(a=lb, b=ub)()"""
MIXTURE = """def mixture(laws, weights):
    class Mixture(stats.rv_continuous):
        def _pdf(self, x):
            return sum(weight * law.pdf(x) for law, weight in zip(laws, weights))

        def _cdf(self, x):
            return sum(weight * law.cdf(x) for law, weight in zip(laws, weights))

        def _sf(self, x):
            return sum(weight * law.sf(x) for law, weight in zip(laws, weights))

        def _rvs(self, size=None, random_state=None):
            picked = random_state.choice(len(laws), size, p=weights)
            return np.choose(picked, [law.rvs(size, random_state) for law in laws])

    lows, highs = zip(*(law.support() for law in laws))
    return Mixture(a=min(lows), b=max(highs))()"""
SUM_OF_PIECES = f"""def sum_of_pieces(*pieces):
    # {PIECES_COMMENT}
    def density(x, factor, law, shift, scale, lower, upper):
        return np.where((lower <= x) & (x <= upper), factor * law.pdf((x - shift) / scale) / abs(scale), 0)

    def mass(x, factor, law, shift, scale, lower, upper):
        return factor * abs(law.cdf((np.clip(x, lower, upper) - shift) / scale) - law.cdf((lower - shift) / scale))

    class Pieces(stats.rv_continuous):
        def _pdf(self, x):
            return sum(density(x, *piece) for piece in pieces)

        def _cdf(self, x):
            return sum(mass(x, *piece) for piece in pieces)

        def _rvs(self, size=None, random_state=None):
            return draw_pieces(pieces, lambda law, n: law.rvs(n, random_state), size, random_state)

    return Pieces(a=min(piece[4] for piece in pieces), b=max(piece[5] for piece in pieces))()"""


def whole(law: Truncated | Mixture) -> Program:
    code = _expression(law)
    imports = "import numpy as np\nfrom scipy import stats"
    if "math." in code:
        imports = f"import math\n{imports}"
    helpers = [helper for call, helper in [("truncate(", TRUNCATE), ("mixture(", MIXTURE)] if call in code]
    return Program("\n\n\n".join([imports, *helpers, f"$name = {code}"]))


def _expression(law: Scalar | Distribution) -> str:
    if isinstance(law, Scalar) and law.discrete:
        raise CannotWrite("the code for it covers only continuous laws")
    if isinstance(law, Truncated):
        return f"truncate({', '.join([_expression(simplest(law.law)), *finite_bounds(law.support, 'lb', 'ub')])})"
    if isinstance(law, Mixture):
        parts, weights = zip(*weighted_parts(law), strict=True)
        return f"mixture([{', '.join(map(_expression, parts))}], weights={list(weights)})"
    return f"stats.{plain_call(family_of(law).spellings.scipy, family_of(law))}"


def in_pieces(law: Scalar, pieces: list[Piece]) -> str | Program:
    calls = [piece_call(piece, piece_family(piece).spellings.scipy) for piece in pieces]
    _, _, shift, scale, *_ = pieces[0]
    if is_only_moved(pieces) and scale > 0 and not re.search("loc=" if scale == 1 else "loc=|scale=", calls[0]):
        return f"{calls[0][:-1]}, loc={shift!r}{'' if scale == 1 else f', scale={scale!r}'})"
    rows = "".join(
        f"    ({piece.factor!r}, stats.{call}, {placement(piece, 'np.inf')}),\n"
        for piece, call in zip(pieces, calls, strict=True)
    )
    return Program(
        "\n\n\n".join([python_imports(rows), DRAW_IN_PYTHON, SUM_OF_PIECES, f"$name = sum_of_pieces(\n{rows})"])
    )

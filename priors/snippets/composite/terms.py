"""What the libraries share in writing a law as a sum of pieces."""

import math
from collections.abc import Callable

from ...derived.pieces import Piece
from ...distribution import Distribution
from ...scalar import Scalar
from ...spelling import CannotWrite
from .parts import filled

PIECES_COMMENT = "Each piece is `factor` times the density of shift + scale * law, from lower to upper."
DRAW_IN_PYTHON = """def draw_pieces(pieces, draw, size, rng):
    # Pick a piece by its factor, draw from its law, and keep the draw if it falls within the piece.
    factors = np.array([piece[0] for piece in pieces])
    wanted = int(np.prod(size or 1))
    kept = []
    while len(kept) < wanted:
        counts = rng.multinomial(wanted, factors / factors.sum())
        for count, (_, law, shift, scale, lower, upper) in zip(counts, pieces):
            if count:
                kept += [x for x in shift + scale * draw(law, count) if lower <= x <= upper]
    return rng.permutation(kept)[:wanted].reshape(size or ())"""


def piece_family(piece: Piece) -> Distribution:
    if not isinstance(piece.law, Distribution):
        raise CannotWrite(f"a {type(piece.law).__name__} cannot be a part of it")
    return piece.law.named_form()


def piece_call(piece: Piece, spelling: object, infinity: str = 'float("inf")') -> str:
    if not isinstance(spelling, str) or not spelling:
        raise CannotWrite(f"it has no {piece_family(piece).title} of its own to build on")
    return filled(spelling.partition("  #")[0], piece_family(piece), infinity)


def placement(piece: Piece, infinity: str) -> str:
    """The last four columns of its row."""
    return ", ".join(repr(number).replace("inf", infinity) for number in piece[2:])


def log_term(piece: Piece, log_density: Callable[[str], str], x: str, normalised: bool) -> str:
    """The log of a piece. A density that is known only up to a constant is set right at its median."""
    constant = math.log(piece.factor / abs(piece.scale))
    text = log_density(_standardised(piece, x))
    if not normalised:
        median = float(piece.law.median())
        constant += float(piece.law.logpdf(median))
        text = f"{text} - ({log_density(f'({median!r})')})"
    return f"{text} {'-' if constant < 0 else '+'} {abs(constant)!r}" if constant else text


def conditions(law: Scalar, piece: Piece, x: str) -> list[str]:
    """Those that the declared bounds do not already impose."""
    low, high = law.support
    needed = {f"{x} >= {piece.lower!r}": piece.lower > low, f"{x} <= {piece.upper!r}": piece.upper < high}
    return [condition for condition in needed if needed[condition]]


def is_only_moved(pieces: list[Piece]) -> bool:
    return len(pieces) == 1 and pieces[0].factor == 1 and (pieces[0].lower, pieces[0].upper) == _reach(pieces[0])


def require_one_support(law: Scalar, pieces: list[Piece]) -> None:
    for first, last in map(_reach, pieces):
        ends = (max(first, law.support[0]), law.support[0]), (min(last, law.support[1]), law.support[1])
        if not all(math.isclose(*pair, rel_tol=1e-15, abs_tol=1e-15 * min(last - first, 1)) for pair in ends):
            raise CannotWrite("its gradients fail outside a law's support, and these laws have different ones")


def python_imports(code: str, *more: str) -> str:
    needed = ["import math"] if "math." in code else []
    return "\n".join([*needed, "import numpy as np", *more, "from scipy import stats"])


def _standardised(piece: Piece, x: str) -> str:
    if piece.scale == -1:
        return f"({piece.shift!r} - {x})"
    moved = f"({x} {'-' if piece.shift > 0 else '+'} {abs(piece.shift)!r})" if piece.shift else x
    return moved if piece.scale == 1 else f"({moved} / {piece.scale!r})"


def _reach(piece: Piece) -> tuple[float, ...]:
    return tuple(sorted(piece.shift + piece.scale * float(end) for end in piece.law.support))

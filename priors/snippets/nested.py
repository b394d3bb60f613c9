"""Spellings for a shifted law, and for whatever else only a flat sum of pieces can say."""

import math
import re
from collections.abc import Callable
from functools import partial
from typing import Any

from ..derived.affine import Affine
from ..derived.mixture import Mixture
from ..derived.pieces import Piece, pieces_of
from ..derived.truncated import Truncated
from ..distribution import Distribution
from ..scalar import Scalar
from ..spelling import Brms, Kernel, Program, R, Spellings, Stan, numpyro_constraint
from ..supports import REAL_LINE
from .composite import LEAST_MASS_TO_REJECT, CannotWrite, Spelt
from .piece_helpers import DRAW_IN_PYTHON, IN_PYMC, IN_R, IN_SCIPY
from .template import fill

#: brms applies a prior to a vector, and divides by its mass within the bounds, for which any constant will do.
FOR_BRMS = """
  real ${name}_pieces_lpdf(vector x) {
    real total = 0;
    for (value in x) total += ${name}_pieces_lpdf(value);
    return total;
  }
  real ${name}_pieces_lccdf(real bound) {
    return 0;
  }
  real ${name}_pieces_lcdf(real bound) {
    return bound;
  }"""


def spelt_whole_or_in_pieces(law: Scalar, library: str) -> Spelt:
    """In the library's own terms if it has them. If neither way will do, the reason is the first way's."""
    try:
        return Spelt(law, library)
    except CannotWrite as reason:
        if law.discrete or not isinstance(law, Affine | Mixture | Truncated):
            raise
        try:
            return Pieced(law, library)
        except CannotWrite:
            if isinstance(law, Affine):
                raise
            raise reason from None


class Pieced(Spelt):
    def __init__(self, law: Scalar, library: str) -> None:
        pieces = pieces_of(law)
        if not sum(piece.factor for piece in pieces) < 1 / LEAST_MASS_TO_REJECT:
            raise CannotWrite("too little of the law lies between the bounds")
        spelling = {library: WRITERS[library](law, pieces)}
        vars(self).update(title="sum of pieces", _ends=law.support, _spellings=Spellings()._replace(**spelling))


def _family(piece: Piece) -> Distribution:
    if not isinstance(piece.law, Distribution):
        raise CannotWrite(f"a {type(piece.law).__name__} cannot be a part of it")
    return piece.law.named_form()


def _call(piece: Piece, spelling: object, infinity: str = 'float("inf")') -> str:
    if not isinstance(spelling, str) or not spelling:
        raise CannotWrite(f"it has no {_family(piece).title} of its own to build on")
    return fill(spelling.partition("  #")[0], _family(piece), "${name}", infinity)


def _placed(piece: Piece, infinity: str) -> str:
    """The last four columns of its row."""
    return ", ".join(repr(number).replace("inf", infinity) for number in piece[2:])


def _standardised(piece: Piece, x: str) -> str:
    if piece.scale == -1:
        return f"({piece.shift!r} - {x})"
    moved = f"({x} {'-' if piece.shift > 0 else '+'} {abs(piece.shift)!r})" if piece.shift else x
    return moved if piece.scale == 1 else f"({moved} / {piece.scale!r})"


def _term(piece: Piece, log_density: Callable[[str], str], x: str, normalised: bool) -> str:
    """The log of a piece. A density that is known only up to a constant is set right at its median."""
    constant = math.log(piece.factor / abs(piece.scale))
    text = log_density(_standardised(piece, x))
    if not normalised:
        median = float(piece.law.median())
        constant += float(piece.law.logpdf(median))
        text = f"{text} - ({log_density(f'({median!r})')})"
    return f"{text} {'-' if constant < 0 else '+'} {abs(constant)!r}" if constant else text


def _conditions(law: Scalar, piece: Piece, x: str) -> list[str]:
    """Those that the declared bounds do not already impose."""
    low, high = law.support
    needed = {f"{x} >= {piece.lower!r}": piece.lower > low, f"{x} <= {piece.upper!r}": piece.upper < high}
    return [condition for condition in needed if needed[condition]]


def _is_only_moved(pieces: list[Piece]) -> bool:
    return len(pieces) == 1 and pieces[0].factor == 1 and (pieces[0].lower, pieces[0].upper) == _reach(pieces[0])


def _reach(piece: Piece) -> tuple[float, ...]:
    return tuple(sorted(piece.shift + piece.scale * float(end) for end in piece.law.support))


def _require_one_support(law: Scalar, pieces: list[Piece]) -> None:
    for first, last in map(_reach, pieces):
        ends = (max(first, law.support[0]), law.support[0]), (min(last, law.support[1]), law.support[1])
        if not all(math.isclose(*pair, rel_tol=1e-15, abs_tol=1e-15 * min(last - first, 1)) for pair in ends):
            raise CannotWrite("its gradients fail outside a law's support, and these laws have different ones")


def _priors(law: Scalar, pieces: list[Piece]) -> Program:
    for piece in pieces:
        if _family(piece).spellings.priors:
            raise CannotWrite(f"a {_family(piece).title} cannot be a part of it")
    code = re.sub(r"\binf\b", 'float("inf")', repr(law))
    classes = sorted(set(re.findall(r"\b[A-Z]\w*(?=\()", code)))
    return Program(f"from priors import {', '.join(classes)}\n\n$name = {code}")


def _scipy(law: Scalar, pieces: list[Piece]) -> str | Program:
    calls = [_call(piece, _family(piece).spellings.scipy) for piece in pieces]
    _, _, shift, scale, *_ = pieces[0]
    if _is_only_moved(pieces) and scale > 0 and not re.search("loc=" if scale == 1 else "loc=|scale=", calls[0]):
        return f"{calls[0][:-1]}, loc={shift!r}{'' if scale == 1 else f', scale={scale!r}'})"
    rows = "".join(
        f"    ({piece.factor!r}, stats.{call}, {_placed(piece, 'np.inf')}),\n"
        for piece, call in zip(pieces, calls, strict=True)
    )
    return Program("\n\n\n".join([_imports(rows), DRAW_IN_PYTHON, IN_SCIPY, f"$name = sum_of_pieces(\n{rows})"]))


def _imports(code: str, *more: str) -> str:
    needed = ["import math"] if "math." in code else []
    return "\n".join([*needed, "import numpy as np", *more, "from scipy import stats"])


def _pymc(law: Scalar, pieces: list[Piece]) -> Program:
    calls = [_call(piece, _family(piece).spellings.pymc) for piece in pieces]
    if any("\n" in call for call in calls):
        raise CannotWrite("it has no law of its own to build on")
    opening = "with pm.Model() as model:\n"
    if _is_only_moved(pieces):
        raw = f"    ${{name}}_raw = pm.{calls[0].replace('${name}', '${name}_raw')}\n"
        moved = f'    $name = pm.Deterministic("$name", {pieces[0].shift!r} + {pieces[0].scale!r} * ${{name}}_raw)'
        return Program(f"import pymc as pm\n\n{opening}{raw}{moved.replace('+ -', '- ').replace(' 1.0 * ', ' ')}")
    _require_one_support(law, pieces)
    rows = []
    for piece, call in zip(pieces, calls, strict=True):
        unnamed = call.replace('("${name}", ', ".dist(", 1)
        sampler = _call(piece, _family(piece).spellings.scipy)
        rows.append(f"({piece.factor!r}, (pm.{unnamed}, stats.{sampler}), {_placed(piece, 'np.inf')})")
    if law.support != REAL_LINE:
        bounds = ", ".join(repr(float(end)) if math.isfinite(end) else "None" for end in law.support)
        rows.append(f"default_transform=pm.distributions.transforms.Interval({bounds})")
    rows.append(f"initval={_inside(law, pieces[0])!r}")
    arguments = "".join(f"        {row},\n" for row in ['"$name"', *rows])
    body = f"{opening}    $name = sum_of_pieces(\n{arguments}    )"
    return Program("\n\n\n".join([_imports(body, "import pymc as pm"), DRAW_IN_PYTHON, IN_PYMC, body]))


def _inside(law: Scalar, piece: Piece) -> float:
    """A likely value, for a sampler to start from."""
    median = piece.shift + piece.scale * float(piece.law.median())
    return median if piece.lower < median < piece.upper else float(law.median())


def _numpyro(law: Scalar, pieces: list[Piece]) -> str | Kernel:
    first = pieces[0]
    if _is_only_moved(pieces) and isinstance(spelling := _family(first).spellings.numpyro, str):
        domain = "real" if first.law.support == REAL_LINE else numpyro_constraint(first.law.support)
        move = f"AffineTransform({first.shift!r}, {first.scale!r}, domain=dist.constraints.{domain})"
        return f"TransformedDistribution(dist.{_call(first, spelling)}, dist.transforms.{move})"
    _require_one_support(law, pieces)
    terms = []
    for piece in pieces:
        own = _family(piece).spellings.numpyro
        text = (
            _call(piece, own.log_density)
            if isinstance(own, Kernel)
            else f"dist.{_call(piece, own)}.log_prob(${{name}})"
        )
        term = _term(piece, partial(text.replace, "${name}"), "${name}", not isinstance(own, Kernel))
        inside = " & ".join(f"({condition})" for condition in _conditions(law, piece, "${name}"))
        terms.append(f"jnp.where({inside}, {term}, -jnp.inf)" if inside else term)
    listed = "".join(f"        {term},\n" for term in terms)
    total = f"jnp.logaddexp.reduce(jnp.stack([\n{listed}    ]))" if terms[1:] else terms[0]
    return Kernel(total, "real" if law.support == REAL_LINE else numpyro_constraint(law.support))


def _stan(law: Scalar, pieces: list[Piece]) -> Stan:
    terms = []
    functions = []
    for piece in pieces:
        own = _family(piece).spellings.stan or Stan("")
        stem, _, arguments = _call(piece, own.call).partition("(")
        term = _term(piece, f"{stem}_lpdf({{}} | {arguments}".format, "x", not (own.cut or own.functions))
        inside = " && ".join(_conditions(law, piece, "x"))
        terms.append(f"{inside} ? {term} : negative_infinity()" if inside else term)
        functions.append(own.functions)
    total = "log_sum_exp({\n      " + ",\n      ".join(terms) + "\n    })" if terms[1:] else terms[0]
    density = f"  real ${{name}}_pieces_lpdf(real x) {{\n    return {total};\n  }}"
    return Stan("${name}_pieces()", "\n".join([*filter(None, dict.fromkeys(functions)), density]))


def _brms(law: Scalar, pieces: list[Piece]) -> Brms:
    stan = _stan(law, pieces)
    return Brms(stan.call, stan.functions + FOR_BRMS, "brms has no such prior")


def _r(law: Scalar, pieces: list[Piece]) -> R:
    rows = []
    for piece in pieces:
        own = _family(piece).spellings.r or R("", "")
        density, draws = (_call(piece, text, "Inf") for text in own[:2])
        rows.append(f"  piece({piece.factor!r}, function(x) {density}, function(n) {draws}, {_placed(piece, 'Inf')})")
    table = "${name}_pieces <- list(\n" + ",\n".join(rows) + "\n)"
    return R("pieces_logpdf(x, ${name}_pieces)", "pieces_draws(n, ${name}_pieces)", helpers=(IN_R, table))


WRITERS: dict[str, Callable[[Scalar, list[Piece]], Any]] = {
    "priors": _priors,
    "scipy": _scipy,
    "pymc": _pymc,
    "numpyro": _numpyro,
    "stan": _stan,
    "brms": _brms,
    "r": _r,
}

"""A composite law for R."""

import math

from ...derived.mixture import Mixture
from ...derived.pieces import Piece
from ...derived.truncated import Truncated
from ...distribution import Distribution
from ...scalar import Scalar
from ...spelling import CannotWrite, R
from .parts import LEAST_MASS_TO_REJECT, family_of, filled, log_kept_mass, simplest, weighted_parts
from .terms import PIECES_COMMENT, piece_call, piece_family, placement

DRAW_BETWEEN = """draw_between <- function(n, draw, lower, upper) {
  kept <- numeric(0)
  while (length(kept) < n) {
    x <- draw(max(n, 10000))
    kept <- c(kept, x[x >= lower & x <= upper])
  }
  kept[seq_len(n)]
}"""
DRAW_MIXTURE = """draw_mixture <- function(n, weights, ...) {
  picked <- sample(length(weights), n, replace = TRUE, prob = weights)
  x <- numeric(n)
  for (k in unique(picked)) x[picked == k] <- list(...)[[k]](sum(picked == k))
  x
}
log_sum <- function(...) {
  top <- pmax(...)
  ifelse(is.finite(top), top + log(rowSums(exp(cbind(...) - top))), top)
}"""
SUM_OF_PIECES = f"""# {PIECES_COMMENT}
piece <- function(factor, logpdf, draw, shift, scale, lower, upper) as.list(environment())
pieces_logpdf <- function(x, pieces) {{
  logs <- lapply(pieces, function(p) ifelse(
    x < p$$lower | x > p$$upper, -Inf, log(p$$factor / abs(p$$scale)) + p$$logpdf((x - p$$shift) / p$$scale)
  ))
  top <- do.call(pmax, logs)
  ifelse(is.finite(top), top + log(rowSums(exp(do.call(cbind, logs) - top))), top)
}}
pieces_draws <- function(n, pieces) {{
  kept <- numeric(0)
  while (length(kept) < n) {{
    counts <- rmultinom(1, max(n, 1000), sapply(pieces, function(p) p$$factor))
    for (k in which(counts > 0)) {{
      p <- pieces[[k]]
      x <- p$$shift + p$$scale * p$$draw(counts[k])
      kept <- c(kept, x[x >= p$$lower & x <= p$$upper])
    }}
  }}
  kept[sample.int(length(kept), n)]
}}"""


def whole(law: Scalar | Distribution) -> R:
    if isinstance(law, Truncated):
        uncut = whole(simplest(law.law))
        if (log_mass := log_kept_mass(law)) < math.log(LEAST_MASS_TO_REJECT):
            raise CannotWrite("too little of the law lies between the bounds to draw from it by rejection")
        lower, upper = (repr(float(end)).replace("inf", "Inf") for end in law.support)
        log_density = f"ifelse(x < {lower} | x > {upper}, -Inf, {uncut.log_density} + {-log_mass!r})"
        draws = f"draw_between(n, function(n) {uncut.draws}, {lower}, {upper})"
        return R(log_density, draws, helpers=(*uncut.helpers, DRAW_BETWEEN))
    if isinstance(law, Mixture):
        parts = [(whole(part), weight) for part, weight in weighted_parts(law)]
        logs = ",\n".join(f"  log({weight!r}) + {part.log_density}" for part, weight in parts)
        weights = ", ".join(repr(weight) for _, weight in parts)
        samplers = ",\n".join(f"  function(n) {part.draws}" for part, _ in parts)
        helpers = (*(helper for part, _ in parts for helper in part.helpers), DRAW_MIXTURE)
        return R(f"log_sum(\n{logs}\n)", f"draw_mixture(\n  n, c({weights}),\n{samplers}\n)", helpers=helpers)
    family = family_of(law)
    if not (own := family.spellings.r) or not own.log_density:
        raise CannotWrite(f"it has no {family.title} density")
    return R(filled(own.log_density, family, "Inf"), filled(own.draws, family, "Inf"))


def in_pieces(law: Scalar, pieces: list[Piece]) -> R:
    rows = []
    for piece in pieces:
        own = piece_family(piece).spellings.r or R("", "")
        density, draws = (piece_call(piece, text, "Inf") for text in own[:2])
        rows.append(f"  piece({piece.factor!r}, function(x) {density}, function(n) {draws}, {placement(piece, 'Inf')})")
    table = "${name}_pieces <- list(\n" + ",\n".join(rows) + "\n)"
    return R("pieces_logpdf(x, ${name}_pieces)", "pieces_draws(n, ${name}_pieces)", helpers=(SUM_OF_PIECES, table))

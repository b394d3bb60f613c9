"""The function that the code for a sum of pieces defines first, in each language that lists them in a table."""

COMMENT = "Each piece is `factor` times the density of shift + scale * law, from lower to upper."
IN_SCIPY = f"""def sum_of_pieces(*pieces):
    # {COMMENT}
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
IN_PYMC = f"""def sum_of_pieces(name, *pieces, **options):
    # {COMMENT}
    # Its law is given twice: PyMC's has the density, and SciPy's the draws.
    def term(x, factor, law, shift, scale, lower, upper):
        log = np.log(factor / abs(scale)) + pm.logp(law[0], (x - shift) / scale)
        return pm.math.switch((x >= lower) & (x <= upper), log, -np.inf)

    def logp(x):
        return pm.math.logsumexp(pm.math.stack([term(x, *piece) for piece in pieces]), axis=0, keepdims=False)

    def random(rng=None, size=None):
        return draw_pieces(pieces, lambda law, n: law[1].rvs(n, rng), size, rng)

    return pm.CustomDist(name, logp=logp, random=random, **options)"""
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
IN_R = f"""# {COMMENT}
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

"""Functions that the code for a Truncated or a Mixture defines first, in R and for SciPy."""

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

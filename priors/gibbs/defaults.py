"""Settings that suit a data set, for those who have given none. X is an intercept, then standardised predictors."""

import numpy as np
from scipy import special

from ..arrays import Array
from ..laws.normal import Normal
from .approximation import laplace
from .logistic_model import NegativeBinomial

#: r beyond this many times the mean is Poisson to within 2.5% in sd, and only slows the latent draws.
POISSON = 20
SMALLEST_R, LARGEST_R = 0.01, 1e9


def weak_lam(X: Array, y: Array) -> float:
    """A λ under which the LASSO's answer is close to that of least squares, in whatever units y has.

    The prior's scale is σ / λ, so σ has to grow to explain slopes much larger than that. At the posterior's peak,
    σ² = RSS / (n - λ Σ|β| / σ). This λ makes that penalty small, or as large as an unbiased σ needs.
    """
    n, p = X.shape
    beta, _, sigma = _least_squares(X, y)
    if n <= p:
        return 1.0
    if sigma <= 1e-10 * np.abs(y).max():  # an exact fit, where σ is whatever the prior makes it
        return 1e-3
    penalty = 0.1 + max(p - 1 - 0.15 * (n - p), 0)
    return float(penalty / np.hypot(beta[1:] / sigma, n**-0.5).sum())


def lam_with_free_intercept(lam: float, X: Array, y: Array) -> Array:
    """For each coefficient. The intercept's is too small to shrink it or to swell σ, wherever y lies."""
    each = np.full(X.shape[1], lam)
    each[0] = 1e-3 * min(lam, 1) / (1 + abs(y.mean()) / (y.std() or 1))
    return each


def fit_dispersion(X: Array, y: Array) -> tuple[float, float]:
    """The negative binomial's r that suits these counts, and the log likelihood that it reaches.

    It maximises the profile likelihood, with Cox and Reid's (1987) allowance for the fitted coefficients.
    """
    sizes = np.geomspace(SMALLEST_R, min(POISSON * max(y.mean(), 1), LARGEST_R), 80)
    r = 1.0
    for _ in range(2):  # the fitted means barely depend on r
        model = NegativeBinomial(X, y, r)
        informed = slice(model.basis.rank)
        eta = model.basis.design[:, informed] @ laplace(model.likelihood, model.basis.prior_precision[informed]).centre
        logs = np.array([_log_likelihood(y, eta, size) for size in sizes])
        information = [size * special.expit(eta - np.log(size)).sum() for size in sizes]
        best = np.argmax(logs - X.shape[1] / 2 * np.log(information))
        r = float(sizes[best])
    return r, float(logs[best])


def rounded_normal_log_likelihood(X: Array, y: Array) -> float:
    """Of whole numbers as a linear regression's, rounded. If it beats the negative binomial's, they are no counts."""
    _, fit, sigma = _least_squares(X, y)
    chances = Normal(fit, max(sigma, 0.1)).probability(y - 0.5, y + 0.5)
    return float(np.log(np.maximum(chances, 1e-300)).sum())


def _least_squares(X: Array, y: Array) -> tuple[Array, Array, float]:
    """The coefficients, the fitted values and the residual standard deviation."""
    beta, _, rank, _ = np.linalg.lstsq(X, y)
    fit = X @ beta
    return beta, fit, float(np.linalg.norm(y - fit) / max(y.size - rank, 1) ** 0.5)


def _log_likelihood(y: Array, eta: Array, r: float) -> Array:
    counts, repeats = np.unique(y, return_counts=True)
    log_odds = eta - np.log(r)
    choices = -repeats @ (special.betaln(counts + 1, r) + np.log(counts + r))
    return choices + y @ special.log_expit(log_odds) + r * special.log_expit(-log_odds).sum()

"""Samplers for regression. `X` includes any intercept column.

Chains advance together as an array axis. They start scattered about the posterior, and the first `warmup` steps are
discarded. Those steps also choose the moves, unless `method` is "augmentation": the plain Gibbs sampler.
"""

from numpy.typing import ArrayLike

from ..arrays import Seed
from .chains import Chains as Chains
from .lasso_model import Lasso as Lasso
from .logistic_model import Logistic as Logistic
from .logistic_model import NegativeBinomial as NegativeBinomial
from .model import Method
from .probit_model import Probit as Probit


def logistic(
    X: ArrayLike,
    y: ArrayLike,
    trials: ArrayLike = 1,
    prior_sd: ArrayLike = 10,
    draws: int = 1000,
    chains: int = 1,
    rng: Seed = None,
    warmup: int = 200,
    method: Method = "auto",
) -> Chains:
    """y successes in `trials`, with log odds Xβ and β_j ~ N(0, prior_sd²)."""
    return Logistic(X, y, trials, prior_sd).sample(draws, chains, rng, warmup, method)


def probit(
    X: ArrayLike,
    y: ArrayLike,
    trials: ArrayLike = 1,
    prior_sd: ArrayLike = 10,
    draws: int = 1000,
    chains: int = 1,
    rng: Seed = None,
    warmup: int = 200,
    method: Method = "auto",
) -> Chains:
    """y successes in `trials`, with probability Φ(Xβ) and β_j ~ N(0, prior_sd²)."""
    return Probit(X, y, trials, prior_sd).sample(draws, chains, rng, warmup, method)


def negative_binomial(
    X: ArrayLike,
    y: ArrayLike,
    r: float,
    prior_sd: ArrayLike = 10,
    draws: int = 1000,
    chains: int = 1,
    rng: Seed = None,
    warmup: int = 200,
    method: Method = "auto",
) -> Chains:
    """Counts with mean m = exp(Xβ), variance m + m²/r and β_j ~ N(0, prior_sd²)."""
    return NegativeBinomial(X, y, r, prior_sd).sample(draws, chains, rng, warmup, method)


def lasso(
    X: ArrayLike,
    y: ArrayLike,
    lam: ArrayLike = 1,
    sigma: float | None = None,
    draws: int = 1000,
    chains: int = 1,
    rng: Seed = None,
    warmup: int = 200,
    method: Method = "auto",
) -> Chains:
    """y ~ N(Xβ, σ²) with β_j ~ Laplace(0, σ / lam). If `sigma` is None, it is sampled under p(σ) ∝ 1/σ."""
    return Lasso(X, y, lam, sigma).sample(draws, chains, rng, warmup, method)

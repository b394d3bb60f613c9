"""Simulation-based calibration (Talts and others 2018).

Draw β from the prior and data from β. Among draws from the posterior of those data, β's rank is then uniform.
Each draw here is the end of a chain of its own. The LASSO's unknown σ has a prior that no change of scale alters,
so its ranks are uniform too, whatever the true σ.
"""

import numpy as np
import pytest
from scipy import special, stats

from priors import gibbs

RUNS, CHAINS = 150, 19


def binomial(sampler, link):
    def simulate(X, rng):
        beta = rng.normal(0, 2, X.shape[1])
        y = rng.binomial(3, link(X @ beta))
        return beta, lambda **run: sampler(X, y, 3, prior_sd=2, **run)

    return simulate


def counts(X, rng):
    X = X / np.abs(X).max()  # which keeps the counts within their limit
    beta = rng.normal(0, 2, X.shape[1])
    y = rng.poisson(np.exp(X @ beta) * rng.gamma(1.5, 1 / 1.5, len(X)))
    return beta, lambda **run: gibbs.negative_binomial(X, y, 1.5, prior_sd=2, **run)


def linear(known):
    def simulate(X, rng):
        beta = rng.laplace(0, 3 / 0.5, X.shape[1])
        y = X @ beta + rng.normal(0, 3, len(X))
        return beta, lambda **run: gibbs.lasso(X, y, 0.5, 3 if known else None, **run)

    return simulate


MODELS = {
    "logistic": binomial(gibbs.logistic, special.expit),
    "probit": binomial(gibbs.probit, special.ndtr),
    "negative binomial": counts,
    "lasso": linear(known=False),
    "lasso, known σ": linear(known=True),
}
DESIGNS = {"usual": (12, 2, 1.0), "wide and unscaled": (3, 5, 100.0)}


def p_values(model, design, method="auto"):
    """That the ranks are uniform: of a coefficient, a linear predictor, and the sizes of both."""
    rng, (n, p, unit), ranks = np.random.default_rng(0), DESIGNS[design], []
    for _ in range(RUNS):
        X = unit * rng.normal(size=(n, p))
        truth, fit = MODELS[model](X, rng)
        beta = np.vstack([truth, fit(draws=1, chains=CHAINS, warmup=15, rng=rng, method=method).beta[:, 0]])
        quantities = np.array([beta[:, 0], beta @ X[0], (beta**2).sum(1), np.abs(beta @ X.T).sum(1)])
        ranks.append((quantities[:, 1:] < quantities[:, :1]).sum(1))
    return [stats.chisquare(np.bincount(each // 4, minlength=5)).pvalue for each in np.transpose(ranks)]


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("model", MODELS)
def test_the_truth_ranks_uniformly_among_the_draws(model, design):
    assert min(p_values(model, design)) > 1e-3


def test_a_stalled_sampler_fails_this_check(monkeypatch):
    """Augmentation cannot leave the centre, when that is where it starts."""
    monkeypatch.setattr("priors.gibbs.model.SCATTER", 0.01)
    assert min(p_values("probit", "wide and unscaled", "augmentation")) < 1e-6

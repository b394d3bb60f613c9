"""A default run of four chains where augmentation stalls: means within 0.2 sd and sds within 20% of the truth."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, special, stats

from priors import gibbs

#: For each sampler: its third argument, and the log likelihood of each row.
MODELS = {
    "logistic": (1, lambda y, n, eta: y * special.log_expit(eta) + (n - y) * special.log_expit(-eta)),
    "probit": (1, lambda y, n, eta: y * special.log_ndtr(eta) + (n - y) * special.log_ndtr(-eta)),
    "negative_binomial": (
        2,
        lambda y, r, eta: y * special.log_expit(eta - np.log(r)) + r * special.log_expit(np.log(r) - eta),
    ),
}


def normals(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def weighted(points, logs):
    """The mean and the covariance."""
    weights = special.softmax(logs)
    assert 1 / (weights @ weights) > 1500
    return weights @ points, np.atleast_2d(np.cov(points.T, aweights=weights, ddof=0))


def grid(*ranges, points=601):
    return np.stack(np.meshgrid(*(np.linspace(*ends, points) for ends in ranges)), -1).reshape(-1, len(ranges))


def assert_right(fit, X, mean, covariance):
    rows = np.vstack([np.eye(len(mean)), X])
    draws, sd = fit.beta.reshape(-1, len(mean)) @ rows.T, np.sqrt(np.vecdot(rows @ covariance, rows))
    assert np.abs((draws.mean(0) - rows @ mean) / sd).max() < 0.2
    assert_allclose(draws.std(0), sd, rtol=0.2)
    assert fit.worst.ess > 400


@pytest.mark.parametrize(
    ("name", "X"),
    [
        ("probit", normals(8, 200)),
        ("probit", 50 * normals(8, 20)),
        ("logistic", 1e6 * normals(8, 9)),
        ("logistic", normals(8, 30) * np.geomspace(0.01, 2, 30)),
        ("negative_binomial", normals(4, 40) / 5),
    ],
    ids=["p = 200", "large predictors", "huge predictors", "mixed units", "counts"],
)
def test_more_coefficients_than_rows(name, X):
    """Draws of η from the prior are weighted by the likelihood. Given η, β is Normal."""
    (n, p), (third, log_likelihood) = X.shape, MODELS[name]
    y = np.arange(n) % 2 if third == 1 else np.array([0, 0, 3, 0])
    eta = normals(1_200_000, n, seed=1) @ np.linalg.cholesky(100 * X @ X.T).T
    mean, covariance = weighted(eta, log_likelihood(y, third, eta).sum(1))
    back = np.linalg.pinv(X)
    covariance = back @ covariance @ back.T + 100 * (np.eye(p) - back @ X)
    assert_right(getattr(gibbs, name)(X, y, third, chains=4, rng=0), X, back @ mean, covariance)


def test_many_walls_at_once():
    """Orthogonal rows leave each η a Half-Normal."""
    X, signs = 1e4 * stats.ortho_group.rvs(60, random_state=0)[:40], (-1) ** np.arange(40)
    along = X.T / 1e4
    covariance = 100 * (np.eye(60) - 2 / np.pi * along @ along.T)
    assert_right(gibbs.probit(X, signs > 0, chains=4, rng=0), X, along @ signs * (200 / np.pi) ** 0.5, covariance)


@pytest.mark.parametrize("unit", [1, 1e5])
@pytest.mark.parametrize("name", ["logistic", "probit"])
def test_separation_in_a_thin_wedge(name, unit):
    X, reach = unit * normals(150, 2), 0.06 + 0.3 / unit
    y, (radius, angle) = X[:, 0] > 0, grid((0.01, 60), (-reach, reach), points=301).T
    beta = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    logs = MODELS[name][1](y, 1, beta @ X.T).sum(1) - radius**2 / 200 + np.log(radius)
    assert_right(getattr(gibbs, name)(X, y, chains=4, rng=0), X, *weighted(beta, logs))


@pytest.mark.parametrize(
    ("name", "third", "repeats"),
    [("logistic", 1000, 1), ("probit", 10**8, 1), ("negative_binomial", 0.5, 3), ("logistic", 1, 40)],
)
def test_rare_events_at_many_sites(name, third, repeats):
    """Each site has a coefficient of its own, and so a posterior of one dimension."""
    X = np.eye(20).repeat(repeats, 0)
    y = np.minimum(np.random.default_rng(0).poisson(0.7 / repeats, len(X)), max(third, 1))
    beta = grid((-70, 15), points=600_001)
    totals = y.reshape(20, -1).sum(1)
    logs = {total: MODELS[name][1](total / repeats, third, beta[:, 0]) * repeats for total in totals}
    sites = {total: weighted(beta, log - beta[:, 0] ** 2 / 200) for total, log in logs.items()}
    mean, variance = (np.ravel([sites[total][i] for total in totals]) for i in (0, 1))
    assert_right(getattr(gibbs, name)(X, y, third, chains=4, rng=0), X, mean, np.diag(variance))


@pytest.mark.parametrize("unit", [1e4, 1e18])
@pytest.mark.parametrize("name", MODELS)
def test_a_group_without_events_in_wild_units(name, unit):
    """One direction is set by the data, and the other by the prior and a wall."""
    third, log_likelihood = MODELS[name]
    X, y = np.repeat([[1, 0], [1, unit]], 30, 0), np.append(np.arange(30) % 3 == 0, np.zeros(30))
    beta = grid((-4, 2), (-60, 0.05), points=301)
    logs = log_likelihood(y, third, beta @ X.T).sum(1) - (beta**2).sum(1) / 200
    assert_right(getattr(gibbs, name)(X, y, third, chains=4, rng=0), X[::30], *weighted(beta, logs))


def test_huge_counts_beside_zeros_in_wild_units():
    """Away from its bend the likelihood is straight, and an unbounded Newton step overshoots by 1e15."""
    X = np.repeat([[1, 0, 0], [1, 0, 1e12], [1, 16, 0], [1, 16, 1e12]], [36, 10, 12, 2], 0)
    y = np.concatenate([np.tile([5e8, 3e7, 3e7], 12), [3.5e8, 1], np.zeros(22)])
    means = [y[:36].mean(), y[36:46].mean()]  # which groups with so many events fit closely
    fit = gibbs.negative_binomial(X, y, 1e6, chains=4, rng=0)
    assert_allclose(np.exp(fit.eta[..., [0, 36]].mean((0, 1))), means, rtol=1e-4)
    assert fit.worst.ess > 400


def test_a_prior_in_utter_conflict_with_the_data():
    """The posterior is then so narrow that it is Normal, about the root of its slope."""
    mode = optimize.brentq(lambda beta: 1e12 * special.expit(-beta) - 1e12 * beta, 0, 1, xtol=1e-15)
    variance = 1e-12 / (1 + special.expit(mode) * special.expit(-mode))
    fit = gibbs.logistic([[1.0]], [1e12], 1e12, prior_sd=1e-6, chains=4, rng=0)
    assert_right(fit, [[1.0]], np.array([mode]), np.array([[variance]]))


def test_timestamps_beside_an_intercept():
    x = normals(100)
    y = normals(100, seed=1) < x + 1
    X, beta = np.column_stack([np.ones(100), 1e18 * x]), grid((-1, 5), (-1e-18, 6e-18), points=301)
    logs = MODELS["logistic"][1](y, 1, beta @ X.T).sum(1) - beta[:, 0] ** 2 / 200
    assert_right(gibbs.logistic(X, y, chains=4, rng=0), X, *weighted(beta, logs))


def test_a_lasso_with_the_same_column_twice():
    x = normals(200)
    y = 300 * x + normals(200, seed=1)
    total, first = grid((299.4, 300.6), (-10, 310)).T
    beta = np.column_stack([first, total - first])
    logs = total * (x @ y) - total**2 * (x @ x) / 2 - np.abs(beta).sum(1)
    fit = gibbs.lasso(np.column_stack([x, x]), y, sigma=1, chains=4, rng=0)
    assert_right(fit, np.column_stack([x, x]), *weighted(beta, logs))
    assert fit.moves == {"augmentation": 1, "line": 2}


def test_a_lasso_whose_penalty_just_cancels_the_data():
    """The posterior is then a Half-Normal, thousands of times as wide as the prior."""
    fit = gibbs.lasso([[1.0]], [1e4], lam=1e4, sigma=1, chains=4, rng=0)
    assert_right(fit, [[1.0]], np.array([(2 / np.pi) ** 0.5]), np.array([[1 - 2 / np.pi]]))


def test_a_lasso_with_more_coefficients_than_rows():
    X, y = normals(2, 12), np.array([9.0, -4.0])
    beta = np.random.default_rng(1).laplace(size=(1_000_000, 12))
    truth = weighted(beta, -((beta @ X.T - y) ** 2).sum(1) / 2)
    assert_right(gibbs.lasso(X, y, sigma=1, chains=4, rng=0), X, *truth)


def test_the_result_names_its_moves():
    X, y = 50 * normals(8, 20), np.arange(8) % 2
    moves = [gibbs.probit(*data, draws=5, rng=0).moves for data in ((X, y), (X[:, :1], y))]
    assert moves == [{"hamiltonian with bounces": 1}, {"hamiltonian": 1}]
    assert gibbs.probit(X, y, draws=5, method="augmentation").moves == {"augmentation": 1}

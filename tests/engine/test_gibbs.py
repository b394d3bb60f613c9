"""Each sampler against quadrature of its posterior, written out here from the model's definition."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats

from priors import gibbs
from priors.gibbs.plane import exact_plane
from priors.tables.data_sets import REGRESSIONS

CHALLENGER, BIOASSAY, SALMONELLA, SPARSE = (
    REGRESSIONS[key]() for key in ("challenger", "bioassay", "salmonella", "sparse")
)


def quadrature(log_density, *ranges, points=301):
    grid = np.stack(np.meshgrid(*(np.linspace(*ends, points) for ends in ranges)), -1).reshape(-1, len(ranges))
    weights = special.softmax(log_density(grid))
    mean = weights @ grid
    return mean, np.sqrt(weights @ (grid - mean) ** 2)


def assert_agrees(draws, mean, sd):
    """Standard errors come from the spread between independent chains, so nothing here trusts the diagnostics."""
    for estimates, true in ((draws.mean(1), mean), (((draws - mean) ** 2).mean(1), np.square(sd))):
        errors = estimates.std(0) / np.sqrt(len(draws))
        assert np.all(np.abs(estimates.mean(0) - true) < 4.5 * errors), (estimates.mean(0), true, errors)
    assert np.all(draws.mean(1).std(0) / np.sqrt(len(draws)) < 0.03 * np.asarray(sd))


@pytest.mark.parametrize("method", ["auto", "augmentation"])
@pytest.mark.parametrize(
    ("sampler", "data", "third", "mean", "sd"),
    [
        (gibbs.logistic, CHALLENGER, 1, (-1.36078, -2.84871), (0.64679, 1.25548)),
        (gibbs.probit, CHALLENGER, 1, (-0.71163, -1.54721), (0.33051, 0.63726)),
        (gibbs.logistic, BIOASSAY, 5, (0.95579, 8.89328), (0.93397, 3.93266)),
        (gibbs.probit, BIOASSAY, 5, (0.65180, 5.64793), (0.57362, 2.49225)),
        (gibbs.negative_binomial, SALMONELLA, 10, (3.37970, 0.12503), (0.08712, 0.05706)),
    ],
)
def test_published_data(sampler, data, third, mean, sd, method):
    chains = sampler(data.X, data.y, third, draws=1000, chains=100, rng=0, method=method)
    assert chains.beta.shape == (100, 1000, 2)
    assert_agrees(chains.beta, mean, sd)


@pytest.mark.parametrize("method", ["auto", "augmentation"])
def test_negative_binomial_with_a_small_real_r(method):
    X, y, r = SALMONELLA.X[::3], np.array([0, 3, 0, 9, 1, 30]), 0.6

    def log_density(beta):
        return stats.nbinom.logpmf(y, r, r / (r + np.exp(beta @ X.T))).sum(1) + stats.norm.logpdf(beta, 0, [2, 1]).sum(
            1
        )

    chains = gibbs.negative_binomial(X, y, r, prior_sd=[2, 1], chains=100, rng=1, method=method)
    assert_agrees(chains.beta, *quadrature(log_density, (-3, 7), (-3, 4)))


@pytest.mark.parametrize("chains", [1, 5])
def test_few_chains_take_another_path_to_the_same_posterior(chains):
    model = gibbs.Logistic(CHALLENGER.X, CHALLENGER.y)
    runs = [model.sample(chains=chains, rng=seed, method="augmentation").beta for seed in range(60 // chains)]
    assert_agrees(np.concatenate(runs), (-1.36078, -2.84871), (0.64679, 1.25548))


@pytest.mark.parametrize(
    ("sampler", "y", "third", "log_likelihood", "ranges"),
    [
        (gibbs.negative_binomial, [2e4, 9e4, 15e4, 4e5], 2,
         lambda y, eta: 2 * special.log_expit(np.log(2) - eta) + y * special.log_expit(eta - np.log(2)),
         [(9, 16), (-4, 8)]),
        (gibbs.logistic, [1, 0, 2, 3], 10**4,
         lambda y, eta: y * eta + 10**4 * special.log_expit(-eta), [(-14, -6), (-5, 8)]),
        (gibbs.probit, [1, 0, 2, 3], 100,
         lambda y, eta: y * special.log_ndtr(eta) + (100 - y) * special.log_ndtr(-eta), [(-4, -1), (-2, 3)]),
    ],
    ids=["large counts", "rare events", "rare events, probit"],
)  # fmt: skip
def test_the_default_run_is_right_where_augmentation_alone_stalls(sampler, y, third, log_likelihood, ranges):
    mean, sd = quadrature(lambda b: log_likelihood(np.array(y), b @ BIOASSAY.X.T).sum(1) - (b**2).sum(1) / 200, *ranges)
    (draws,) = sampler(BIOASSAY.X, y, third, rng=1).beta
    assert np.abs((draws.mean(0) - mean) / sd).max() < 0.2
    assert_allclose(draws.std(0), sd, rtol=0.15)


@pytest.mark.parametrize("sigma", [0.7, None])
def test_lasso(sigma):
    def log_density(point):
        beta, scale = point[:, :2], sigma or np.exp(point[:, 2:])
        return stats.norm.logpdf(SPARSE.y, beta @ SPARSE.X.T, scale).sum(1) + stats.laplace.logpdf(
            beta, 0, scale / 4
        ).sum(1)

    chains = gibbs.lasso(SPARSE.X, SPARSE.y, lam=4, sigma=sigma, chains=60, rng=2)
    draws = chains.beta if sigma else np.dstack([chains.beta, np.log(chains.sigma)])
    ranges = [(-1, 3), (-1.5, 1.5), (-1, 1.2)][: draws.shape[-1]]
    assert_agrees(draws, *quadrature(log_density, *ranges, points=301 if sigma else 81))


@pytest.mark.parametrize(("sampler", "link"), [(gibbs.logistic, special.log_expit), (gibbs.probit, special.log_ndtr)])
def test_separated_data(sampler, link):
    X, signs = np.array([[1, -2], [1, -1], [1, 1], [1, 2.0]]), np.array([-1, -1, 1, 1])
    truth = quadrature(lambda beta: link(signs * (beta @ X.T)).sum(1) - (beta**2).sum(1) / 18, (-15, 15), (-5, 20))
    assert_agrees(sampler(X, signs > 0, prior_sd=3, draws=2000, chains=100, rng=3).beta, *truth)


def test_bounces_are_exact():
    """Far closer than a default run has to be: a bias of 1% of an sd would show."""
    X, signs = np.array([[40, 0], [-30, 50], [0.5, 1.0]]), np.array([1, 1, -1])
    truth = quadrature(
        lambda beta: special.log_ndtr(signs * (beta @ X.T)).sum(1) - (beta**2).sum(1) / 2, (-1, 5), (-1, 5)
    )
    fit = gibbs.probit(X, signs > 0, prior_sd=1, chains=500, rng=3)
    assert fit.moves == {"hamiltonian with bounces": 1}
    assert_agrees(fit.beta, *truth)


@pytest.mark.parametrize("unit", [1, 1e9])
def test_collinear_columns_leave_their_difference_to_the_prior(unit):
    x = CHALLENGER.X[:, 1] * unit
    beta = gibbs.logistic(np.column_stack([x, x]), CHALLENGER.y, chains=60, rng=4).beta
    signs = 2 * CHALLENGER.y - 1
    (mean,), (sd,) = quadrature(
        lambda b: special.log_expit(signs * b * x).sum(1) - b[:, 0] ** 2 / 400, (-12 / unit, 3 / unit)
    )
    assert_agrees(beta @ [[1, 1], [1, -1]], [mean, 0], [sd, 200**0.5])
    assert np.isfinite(gibbs.lasso(np.column_stack([x, x]), x + 1, draws=50, rng=4).beta).all()


def test_many_rows_and_many_predictors():
    rng = np.random.default_rng(5)
    X, truth = rng.standard_normal((3000, 15)), rng.normal(0, 0.5, 15)
    y = rng.random(3000) < special.expit(X @ truth)
    draws = gibbs.logistic(X, y, draws=300, chains=2, rng=rng).beta.reshape(-1, 15)
    chance = special.expit(X @ draws.mean(0))
    sd = np.diag(np.linalg.inv(X.T * chance * (1 - chance) @ X)) ** 0.5  # from the Fisher information
    assert np.abs((draws.mean(0) - truth) / sd).max() < 4
    assert_allclose(draws.std(0), sd, rtol=0.2)
    assert gibbs.probit(X[:5], y[:5], draws=10).beta.shape == (1, 10, 15)


def test_metropolis_and_the_exact_plane_have_the_same_posterior():
    model, rng = gibbs.Logistic(BIOASSAY.X, BIOASSAY.y, 5), np.random.default_rng(6)
    gamma, draws = model.approximation[0].gamma.repeat(100, 0), []
    height = model.log_posterior(gamma)
    for _ in range(1500):
        gamma, height = model.metropolis.walk(gamma, height, rng)
        draws.append(model.beta(gamma))
    assert_agrees(np.stack(draws[100:], 1), (0.95579, 8.89328), (0.93397, 3.93266))
    plane = exact_plane(model)
    assert_allclose(
        special.softmax(plane.log_density.ravel()) @ plane.beta.reshape(-1, 2), (0.95579, 8.89328), rtol=1e-3
    )


@pytest.mark.parametrize(
    "model",
    [gibbs.Lasso(SPARSE.X, SPARSE.y, 4), gibbs.Probit(CHALLENGER.X, CHALLENGER.y * 50, 50)],
    ids=["lasso", "many rows"],
)
def test_the_planes_levels_hold_their_share_of_the_draws(model):
    gamma = np.linalg.solve(model.basis.to_beta, model.sample(200, 40, rng=7).beta.reshape(-1, 2).T).T
    plane = exact_plane(model)
    top = model.log_posterior(
        np.linalg.solve(model.basis.to_beta, plane.beta.reshape(-1, 2)[plane.log_density.argmax()])[None]
    )
    assert_allclose(
        (model.log_posterior(gamma)[:, None] - top > plane.levels([0.5, 0.9])).mean(0), [0.5, 0.9], atol=0.035
    )


def test_a_data_frame_with_dummy_columns():
    frame = pd.DataFrame({"one": 1.0, "dummy": [True, False, True]})
    fits = (gibbs.logistic(X, pd.Series([0, 1, 1]), draws=5, rng=0).beta for X in (frame, [[1, 1], [1, 0], [1, 1]]))
    assert_array_equal(*fits)


def test_a_seed_repeats():
    assert_array_equal(*(gibbs.logistic(CHALLENGER.X, CHALLENGER.y, draws=20, chains=3, rng=9).beta for _ in range(2)))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gibbs.logistic([1, 2], [0, 1]), "X must have a row per observation"),
        (lambda: gibbs.logistic([[1], [2]], [0]), "one value for each of X's 2 rows"),
        (lambda: gibbs.logistic([[1], [np.nan]], [0, 1]), "X must be a number.*got nan at index 1, 0"),
        (lambda: gibbs.probit([[1], [2]], [0, 2]), "got y = 2 of 1 at index 1"),
        (lambda: gibbs.logistic([[1], [2]], [-1, 1]), "y must be a whole number.*got -1 at index 0"),
        (lambda: gibbs.logistic([[1], [2]], [0, 0.5]), "y must be a whole number.*got 0.5 at index 1"),
        (lambda: gibbs.logistic([[1]], [0], prior_sd=np.inf), "prior_sd must be positive"),
        (lambda: gibbs.logistic([[1]], [0], draws=0), "draws must be a whole number, at least 1"),
        (lambda: gibbs.logistic([[1]], [0], draws=10**9), "must be at most"),
        (lambda: gibbs.probit([[1]], [0], trials=10**9, method="augmentation"), "default method has no such limit"),
        (lambda: gibbs.probit([[1]], [0], method="nuts"), "method must be 'auto' or 'augmentation', got 'nuts'"),
        (lambda: gibbs.negative_binomial([[1]], [3], r=0), "r must be positive"),
        (lambda: gibbs.lasso([[1], [2]], [0, 0]), "improper"),
    ],
)
def test_invalid_data_are_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()

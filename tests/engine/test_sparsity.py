"""Shrinkage priors, against closed forms and against drawing every slope from its definition."""

import numpy as np
import pytest
from scipy import integrate, stats

from priors import Normal, Uniform
from priors.regression import R2D2, Horseshoe, Noise, Regression, RegularisedHorseshoe, Sparsity, describe

PRIORS = [Horseshoe(0.003), Horseshoe(1), RegularisedHorseshoe(0.05, 0.3, 5), R2D2(0.3, 4, 0.02), R2D2(0.6, 1, 2)]


def variances(prior, shape, rng, sigma=1):
    column = shape[0], 1
    if isinstance(prior, R2D2):
        r2 = rng.beta(prior.mean * prior.precision, (1 - prior.mean) * prior.precision, column)
        return sigma**2 * rng.dirichlet(np.full(shape[1], prior.concentration), shape[0]) * r2 / (1 - r2 + 1e-300)
    free = (sigma * prior.scale * rng.standard_cauchy(column) * rng.standard_cauchy(shape)) ** 2
    if not isinstance(prior, RegularisedHorseshoe):
        return free
    c2 = prior.slab_scale**2 * prior.slab_df / rng.chisquare(prior.slab_df, column)
    return c2 * free / (c2 + free)


def assert_alike(first, second):
    assert stats.ks_2samp(first, second).pvalue > 1e-3


@pytest.mark.parametrize("predictors", [1000, 10_000])
def test_the_effective_number_given_tau(predictors, monkeypatch):
    problem = Sparsity(200, predictors, 5)
    monkeypatch.setattr(Horseshoe, "global_scale", lambda prior, noise: prior.scale)
    effective = problem.simulate(problem.horseshoe(), Noise(10_000, 1)).effective
    assert effective.mean() == pytest.approx(5, rel=0.015)
    assert effective.var() == pytest.approx(2.5 * (1 - 5 / predictors), rel=0.05)


def test_the_worked_example():
    problem = Sparsity(200, 1000, 5)
    assert (problem.tau0, *problem.effective_moments(problem.tau0)) == pytest.approx([3.5533e-4, 5, 2.4875], rel=2e-5)


@pytest.mark.parametrize("predictors", [3, 300])
@pytest.mark.parametrize("prior", PRIORS, ids=repr)
def test_spaced_ranks_give_what_every_slope_does(prior, predictors):
    rng = np.random.default_rng(1)
    found = Sparsity(100, predictors, 1).simulate(prior, Noise(2000, 1))
    v = variances(prior, (2000, predictors), rng)
    explained = (v * rng.standard_normal(v.shape) ** 2).sum(1)
    assert_alike(found.effective, (100 * v / (1 + 100 * v)).sum(1))
    assert_alike(found.r2, explained / (1 + explained))
    assert found.weights.sum() == predictors


@pytest.mark.parametrize("prior", PRIORS, ids=repr)
def test_slopes_in_a_regression_scale_with_sigma(prior):
    rng = np.random.default_rng(2)
    table = describe({name: Normal(0, 1) for name in "uvwx"}, 5)
    priors = {"Intercept": Normal(0, 1), "b": prior, "x": Normal(7, 1), "sigma": Uniform(3, 3.0001)}
    found = Regression("y ~ .", table, priors=priors).simulate(4000, 1).parameters
    b = np.sqrt(variances(prior, (4000, 3), rng, sigma=3)) * rng.standard_normal((4000, 3))
    assert_alike(np.abs(found["b_u"]) + np.abs(found["b_w"]), np.abs(b[:, :2]).sum(1))
    assert found["b_x"].mean() == pytest.approx(7, abs=0.06)


def test_each_prior_is_set_to_the_guess():
    problem = Sparsity(200, 1000, 5)
    alpha = problem.r2d2(0.2).concentration
    signals = [stats.expon(scale=400 * problem.lasso().scale ** 2), stats.beta(alpha, 999 * alpha, scale=50)]
    for signal in signals:
        mean = integrate.quad(lambda s, signal=signal: signal.sf(s) / (1 + s) ** 2, 0, 50, points=[0.01, 1])[0]
        assert 1000 * mean == pytest.approx(5, rel=1e-3)
    assert problem.simulate(problem.normal()).effective == pytest.approx(5)

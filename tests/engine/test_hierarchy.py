"""The posterior of τ against published answers, closed forms and plain quadrature."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, special, stats

from priors import (
    Exponential,
    Gamma,
    HalfCauchy,
    HalfNormal,
    HalfStudentT,
    ImproperPosterior,
    InverseGamma,
    LogNormal,
    Normal,
    Power,
    TruncatedNormal,
    scale_posterior,
)

Y, SE = np.array([28, 8, -3, 7, -1, 1, 18, 12.0]), np.array([15, 10, 16, 11, 9, 11, 10, 18.0])


@pytest.mark.parametrize("unit", [1e-20, 1, 1e15])
@pytest.mark.parametrize(
    ("prior", "eight", "three"),
    [
        (lambda u: None, (5.2385, 17.1760), (23.0486, 285.2375)),
        (lambda u: Power(InverseGamma(1, u * u), 0.5), (1.1723, 3.6979), (1.1961, 4.2373)),
        (lambda u: Power(InverseGamma(0.001, 0.001 * u * u), 0.5), (0.5791, 7.8648), (1.0322, 25.2425)),
        (lambda u: HalfNormal(5 * u), (2.8001, 8.1236), (3.2893, 9.5277)),
        (lambda u: HalfCauchy(25 * u), (4.7837, 15.1511), (10.9463, 44.0189)),
    ],
)
def test_the_schools_in_any_units(prior, eight, three, unit):
    for j, answer in ((8, eight), (3, three)):
        posterior = scale_posterior((Y[:j] + 1e6) * unit, SE[:j] * unit, prior(unit))
        assert_allclose(posterior.ppf([0.5, 0.95]) / unit, answer, atol=5.1e-5, rtol=0)


@pytest.mark.parametrize("j", [3, 4, 50, 5000])
def test_equal_errors_give_a_closed_form_density(j):

    y = np.random.default_rng(j).normal(0, 2, j)
    posterior, squares = scale_posterior(y, 1.0, None), j * y.var()
    tau = posterior.ppf([1e-4, 0.1, 0.5, 0.9, 0.9999])
    shape = -(j - 1) / 2 * np.log1p(tau**2) - squares / 2 / (1 + tau**2)
    assert np.ptp(posterior.logpdf(tau) - shape) < 1e-8
    masses = integrate.tanhsinh(posterior.pdf, np.append(0, tau), np.append(tau, np.inf)).integral
    assert_allclose(masses, np.diff([0, 1e-4, 0.1, 0.5, 0.9, 0.9999, 1]), rtol=1e-6)


def brute_force(y, se, prior, mu_sd, low, high):
    """τ, its CDF and its mean from the joint Normal density of y, on a fine grid."""
    t = np.linspace(np.log(low), np.log(high), 40_001)
    covariance = (se**2 + np.exp(2 * t)[:, None])[:, :, None] * np.eye(y.size) + mu_sd**2
    log = (
        prior.logpdf(np.exp(t).clip(low, high))
        + t
        - np.linalg.slogdet(covariance)[1] / 2
        - np.linalg.inv(covariance) @ y @ y / 2
    )
    density = np.exp(log - log.max())
    cdf = integrate.cumulative_simpson(density, x=t, initial=0)
    return np.exp(t), cdf / cdf[-1], integrate.simpson(density * np.exp(t), x=t) / cdf[-1]


@pytest.mark.parametrize(
    ("prior", "j", "low", "high"),
    [
        (HalfCauchy(1e-4), 2, 1e-16, 1e9),
        (HalfStudentT(1e4, 0.5), 2, 1e-10, 1e13),
        (Exponential(1e5), 8, 1e-16, 1e-2),
        (Gamma(0.1, 1), 8, 1e-100, 1e3),
        (LogNormal(9, 1e-3), 8, 8000, 8200),
        (TruncatedNormal(0, 100, 2, 3), 8, 2, 3),
        (Power(InverseGamma(1, 1e12), 0.5), 3, 1e4, 1e12),
    ],
    ids=repr,
)
def test_against_brute_force(prior, j, low, high):
    tau, cdf, mean = brute_force(Y[:j], SE[:j], prior, 20, low, high)
    posterior = scale_posterior(Y[:j], SE[:j], prior, mu_sd=20)
    assert_allclose(posterior.cdf(tau), cdf, atol=1e-7)
    assert_allclose(posterior.cdf(posterior.ppf([0.01, 0.5, 0.99])), [0.01, 0.5, 0.99], rtol=1e-8)
    assert posterior.mean() == pytest.approx(mean, rel=1e-5, abs=0)


def test_a_prior_in_conflict_with_the_data():
    y = Y * 1000
    tau, cdf, _ = brute_force(y, SE, HalfNormal(1), 1e4, 150, 180)
    assert cdf[2000] < 1e-12 < 1 - 1e-12 < cdf[-2000]
    assert_allclose(scale_posterior(y, SE, HalfNormal(1), 1e4).cdf(tau), cdf, atol=1e-6)


def test_improper_posteriors_and_infinite_means_are_reported():
    with pytest.raises(ImproperPosterior, match="improper"):
        scale_posterior(Y[:2], SE[:2], None)
    assert scale_posterior(Y[:3], SE[:3], None).mean() == np.inf
    assert scale_posterior(Y[:2], SE[:2], None, mu_sd=10).mean() == np.inf
    assert np.isfinite(scale_posterior(Y[:4], SE[:4], None).mean())


def test_a_mean_that_barely_exists():
    """Two equal estimates with tiny errors: the likelihood is 1/τ, so τ² is InverseGamma(ε + ½, ε)."""
    posterior = scale_posterior([0, 0], 1e-9, Power(InverseGamma(0.001, 0.001), 0.5))
    assert posterior.mean() == pytest.approx(0.001**0.5 * special.gamma(0.001) / special.gamma(0.501), rel=1e-6)


def test_effects_match_simulation_from_the_joint_posterior():
    rng, posterior = np.random.default_rng(0), scale_posterior(Y, SE, None)
    tau = posterior.ppf((np.arange(2000) + 0.5) / 2000).repeat(200)[:, None]
    weights = 1 / (SE**2 + tau**2)
    mu = rng.normal(weights @ Y / weights.sum(1), weights.sum(1) ** -0.5)[:, None]
    precision = SE**-2 + tau**-2
    theta = rng.normal((Y / SE**2 + mu / tau**2) / precision, precision**-0.5)
    assert_allclose(posterior.effects(0.9), [theta.mean(0), *np.quantile(theta, [0.05, 0.95], axis=0)], atol=0.15)
    assert_allclose(posterior.pooled(0.9), [mu.mean(), *np.quantile(mu, [0.05, 0.95])], atol=0.06)


def test_the_pooled_mean_when_tau_is_known_to_be_huge():
    pooled = scale_posterior(Y, SE, Gamma(1e8, 1e-4)).pooled()
    assert_allclose(pooled[1:], stats.norm(0, 1e12 / 8**0.5).interval(0.95), rtol=1e-6)


def test_effects_with_tau_known_to_be_zero_are_the_pooled_mean():
    pooled = stats.norm(np.average(Y, weights=SE**-2), np.sum(SE**-2) ** -0.5)
    effects = scale_posterior(Y, SE, HalfNormal(1e-12)).effects(groups=[0, 5])
    assert_allclose(np.transpose(effects), [[pooled.mean(), *pooled.interval(0.95)]] * 2, rtol=1e-9)


def test_effects_of_some_groups_by_index_or_by_mask():
    posterior = scale_posterior(Y, SE, HalfCauchy(5))
    for groups in ([0, 7], np.arange(8) % 7 == 0):
        assert_allclose(posterior.effects(groups=groups), np.array(posterior.effects())[:, [0, 7]])
    with pytest.raises(ValueError, match="indices below 8"):
        posterior.effects(groups=[8])


def test_edges():
    posterior = scale_posterior(Y, SE, HalfCauchy(5))
    assert_allclose(posterior.cdf([-1, 0, np.inf, np.nan]), [0, 0, 1, np.nan])
    assert_allclose(posterior.pdf([-1, np.inf, np.nan]), [0, 0, np.nan])
    assert_allclose(posterior.ppf([0, 1, 2]), [0, np.inf, np.nan])
    assert isinstance(posterior.ppf(0.5), float)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1], [1], None), "at least 2"),
        (([1, 2, 3], [1, 1], None), "lists of one length"),
        (([1, np.nan], [1, 1], None), "y must be a number.*got nan at index 1"),
        (([1, 2], [1, 0], None), "se must be positive.*got 0 at index 1"),
        ((Y, SE, Normal(0, 1)), "no negative values"),
        ((Y, SE, "uniform"), "or None"),
        ((np.ma.masked_values([1, -999, 2], -999), 1, None), "got nan at index 1"),
        ((Y, SE, None, [1, 2]), "mu_sd must be a single number"),
        ((Y, SE, None, -1), "mu_sd must be positive"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        scale_posterior(*arguments)

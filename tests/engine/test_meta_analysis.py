"""μ, the prediction and the rest of a meta-analysis, against published answers, closed forms and plain sums."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, optimize, stats

from priors import (
    LAWS,
    Gamma,
    Groups,
    HalfCauchy,
    HalfNormal,
    InverseGamma,
    LogNormal,
    Mixture,
    Normal,
    Power,
    Uniform,
    scale_posterior,
)
from priors.inference.published import SOURCES, published_prior
from priors.inference.sensitivity import at_unit_scale, sensitivity
from priors.inference.spread import PriorSpread, prior_spread
from priors.tables.data_sets import crins

from .test_hierarchy import SE, Y


def given_tau(y, se, prior, mu_sd, mu_mean, low, high):
    """τ's probabilities on a fine grid, and the law of each mean given τ, by conditioning a joint Normal."""
    t = np.linspace(np.log(low), np.log(high), 4001)
    tau2 = np.exp(2 * t)
    covariance = (se**2 + tau2[:, None])[:, :, None] * np.eye(y.size) + mu_sd**2
    precision = np.linalg.inv(covariance)
    gap = y - mu_mean
    log = prior.logpdf(np.exp(t)) + t - np.linalg.slogdet(covariance)[1] / 2 - precision @ gap @ gap / 2
    weights = np.exp(log - log.max())

    def conditional(shared, variance):
        gain = np.matvec(precision, shared)
        return stats.norm(mu_mean + gain @ gap, np.sqrt(variance - np.vecdot(gain, shared)))

    with_mu = np.full((t.size, y.size), mu_sd**2)
    return weights / weights.sum(), {
        "mu": conditional(with_mu, mu_sd**2),
        "prediction": conditional(with_mu, mu_sd**2 + tau2),
        "first": conditional(with_mu + np.outer(tau2, np.eye(y.size)[0]), mu_sd**2 + tau2),
    }


@pytest.mark.parametrize(
    ("prior", "tau", "mu", "prediction", "above"),
    [
        (HalfNormal(0.5), (0.3445, 0.0177, 0.9730), (-1.5735, -2.2379, -0.9335), (-1.5702, -2.7730, -0.4173), 6.01e-5),
        (
            published_prior("OR", "surgical", "pharmacological vs. placebo"),
            (0.3282, 0.0640, 1.0759),
            (-1.5732, -2.2423, -0.9296),
            (-1.5703, -2.7814, -0.4111),
            1.79e-4,
        ),
    ],
    ids=["Half-Normal", "Turner"],
)
def test_the_crins_trials(prior, tau, mu, prediction, above):
    posterior = scale_posterior(crins().y, crins().se, prior, mu_sd=4)
    assert_allclose(posterior.summary()[:3], [mu, prediction, tau], atol=5.1e-5)
    assert_allclose(posterior.prediction.interval(0.95), prediction[1:], atol=5.1e-5)
    assert posterior.mu.sf(0) == pytest.approx(above, rel=3e-3)


@pytest.mark.parametrize("unit", [1e-20, 1e15])
@pytest.mark.parametrize("k", [3, 4, 5, 6, 8])
def test_exact_estimates_give_students_t_in_both_tails_and_in_its_moments(k, unit):
    y = Y[:k] * unit
    posterior = scale_posterior(y, 1e-9 * unit, None)
    scale = np.sqrt(y.var() / (k - 2))
    q = np.array([1e-40, 1e-9, 2e-6, 0.025, 0.4])
    for law, widening in ((posterior.mu, 1), (posterior.prediction, np.sqrt(k + 1))):
        truth = stats.t(k - 2, y.mean(), scale * widening)
        assert_allclose([law.cdf(truth.ppf(q)), law.sf(truth.isf(q))], [q, q], rtol=1e-7)
        assert_allclose([law.ppf(q), law.isf(q)], [truth.ppf(q), truth.isf(q)], rtol=1e-7)
        assert_allclose(law.logpdf(truth.ppf(q)), truth.logpdf(truth.ppf(q)), atol=1e-7)
        mean, var, skew, exkurt = law.moments()
        assert_allclose([mean, var], [np.nan, np.inf] if k == 3 else truth.stats("mv"), rtol=1e-7)
        assert_allclose(
            [skew, exkurt], {5: [np.nan, np.inf], 6: [0, np.inf], 8: [0, 3]}.get(k, [np.nan, np.nan]), atol=1e-7
        )
    assert np.isnan(posterior.pooled().mean) == (k == 3)


@pytest.mark.parametrize(
    ("y", "prior", "mu_sd", "mu_mean", "low", "high"),
    [
        (Y, HalfNormal(5), 20.0, 3.0, 1e-12, 1e3),
        (Y[:2], HalfCauchy(1), 0.5, -40.0, 1e-12, 1e9),
        (np.append(400, Y[1:]), LogNormal(0, 0.3), 50.0, 0.0, 0.01, 1e3),
        (Y[:3], Gamma(0.2, 0.01), 5.0, 100.0, 1e-60, 1e4),
    ],
    ids=["schools", "μ in conflict", "an outlier", "a pole"],
)
def test_each_law_against_a_plain_sum(y, prior, mu_sd, mu_mean, low, high):
    se = SE[: y.size]
    weights, truths = given_tau(y, se, prior, mu_sd, mu_mean, low, high)
    posterior = scale_posterior(y, se, prior, mu_sd, mu_mean)
    laws = {"mu": posterior.mu, "prediction": posterior.prediction, "first": posterior.effect(0)}
    q = np.array([1e-10, 0.025, 0.5])
    for name, law in laws.items():
        truth = truths[name]
        assert_allclose(truth.cdf(law.ppf(q)[:, None]) @ weights, q, rtol=1e-6)
        assert_allclose(truth.sf(law.isf(q)[:, None]) @ weights, q, rtol=1e-6)
        assert_allclose(truth.pdf(law.ppf(q)[:, None]) @ weights, law.pdf(law.ppf(q)), rtol=1e-6)
        gaps = truth.mean() - truth.mean() @ weights
        var = (gaps**2 + truth.var()) @ weights
        assert_allclose(law.moments()[:2], [truth.mean() @ weights, var], rtol=1e-6)
        if name == "first":
            skew = (gaps**3 + 3 * gaps * truth.var()) @ weights / var**1.5
            exkurt = (gaps**4 + 6 * gaps**2 * truth.var() + 3 * truth.var() ** 2) @ weights / var**2 - 3
            assert_allclose(law.moments()[2:], [skew, exkurt], atol=1e-6)
    assert_allclose(truths["first"].cdf(posterior.shrunken(0.9, [0])) @ weights, [0.5, 0.05, 0.95], atol=1e-7)


@pytest.mark.parametrize("mass", [0.3, 0.95])
@pytest.mark.parametrize(
    "prior", [HalfCauchy(5), LogNormal(2, 0.5), Mixture([HalfNormal(0.1), LogNormal(4, 0.1)], [0.5, 0.5])], ids=repr
)
def test_shortest_intervals_hold_their_mass_and_none_is_shorter(prior, mass):
    posterior = scale_posterior(np.append(70, Y[1:]), SE, prior)
    summary = posterior.summary(mass, shortest=True)
    first = np.ravel(posterior.shrunken(mass, [0], shortest=True))
    pairs = zip(
        (posterior.mu, posterior.prediction, posterior, posterior.effect(0)), (*summary[:3], first), strict=True
    )
    below = np.linspace(1e-5, 1 - mass - 1e-5, 60)
    for law, (_, low, high) in pairs:
        assert law.probability(low, high) == pytest.approx(mass, abs=1e-7)
        assert high - low <= np.min(law.ppf(below + mass) - law.ppf(below)) * (1 + 1e-7)
    assert_allclose(posterior.mu.hdi(mass), summary.mu[1:], rtol=1e-6)


def test_draws_follow_the_law_and_edges_are_kept():
    law = scale_posterior(Y[:3], SE[:3], HalfCauchy(20)).prediction
    assert stats.kstest(law.rvs(3000, 1), law.cdf).pvalue > 0.01
    assert (law.rvs((2, 3), 1).shape, np.ndim(law.rvs()), np.ndim(law.cdf(0)), np.ndim(law.ppf(0.3))) == (
        (2, 3),
        0,
        0,
        0,
    )
    assert_allclose(law.cdf([-np.inf, np.inf, np.nan, -1e300]), [0, 1, np.nan, 0])
    assert_allclose(law.pdf([-np.inf, np.inf, np.nan]), [0, 0, np.nan])
    assert_allclose(law.ppf([0, 1, 2]), [-np.inf, np.inf, np.nan])


def test_a_prior_far_above_the_data_is_still_resolved():
    """With two equal estimates the likelihood is 1/τ, so log τ is all but uniform from the errors' size up to 1e30."""
    law = scale_posterior([0, 0], 1, Uniform(1e10, 1e30)).mu
    tau = np.geomspace(1e10, 1e30, 20_001)
    assert np.trapezoid(stats.norm.sf(law.isf(0.1) * 2**0.5 / tau), dx=1 / 20_000) == pytest.approx(0.1, rel=1e-6)


def test_another_prior_on_mu_replaces_the_last():
    groups = Groups(Y, SE, 1, 50).with_mu_prior(20, 3)
    assert groups.posterior(HalfNormal(5)).summary() == scale_posterior(Y, SE, HalfNormal(5), 20, 3).summary()
    assert groups.with_mu_prior(np.inf).posterior(None).median() == pytest.approx(5.2385, abs=1e-4)


def test_i_squared_is_that_of_higgins_and_thompson():
    w = SE**-2.0
    typical = 7 * w.sum() / (w.sum() ** 2 - (w**2).sum())
    summary = scale_posterior(Y, SE, None).summary()
    assert_allclose(summary.i_squared, np.square(summary.tau) / (np.square(summary.tau) + typical))
    assert Groups([0, 1], [1e-12, 1]).i_squared([0, 0.5**0.5, np.inf]) == pytest.approx([0, 0.5, 1])


def test_the_weights_give_the_pooled_mean_and_the_chances_are_the_laws():
    posterior = scale_posterior(Y, SE, HalfCauchy(5), 10, 30)
    weights, truths = given_tau(Y, SE, HalfCauchy(5), 10.0, 30.0, 1e-12, 1e5)
    assert 30 + posterior.weights() @ (Y - 30) == pytest.approx(truths["mu"].mean() @ weights, rel=1e-8)
    assert_allclose(posterior.chances_below(4), [truths[name].cdf(4) @ weights for name in ("mu", "prediction")])


@pytest.mark.parametrize("family", [family for family in LAWS.values() if family.example().support[0] >= 0])
def test_a_law_at_unit_scale_stretches_back_to_itself(family):
    law = family(*(0.7 * parameter.example for parameter in family.parameters))
    unit, scale = at_unit_scale(law) or (law, 1)
    assert_allclose(scale * unit.ppf([0.1, 0.9]), law.ppf([0.1, 0.9]))
    assert (scale != 1) >= family.__name__.startswith(("Half", "Exponential"))


def test_what_a_prior_means():
    assert np.exp(prior_spread(HalfNormal(0.5))) == pytest.approx(2.977, abs=5e-4)
    t = stats.t(5, scale=3e-9)
    spread = PriorSpread(Power(InverseGamma(2.5, 2.5 * 9e-18), 0.5), 0.9, size=1e-8)
    assert spread.within == pytest.approx(t.isf(0.05), rel=1e-7, abs=0)
    assert_allclose(spread.pdf([1e-10, 1e-6]), t.pdf([1e-10, 1e-6]), rtol=1e-6)
    assert prior_spread(Power(InverseGamma(0.001, 0.001), 0.5)) == np.inf


def test_sensitivity_is_each_scales_own_posterior_and_finds_the_change():
    y, se = crins().y, crins().se
    found = sensitivity(Groups(y, se, 4), HalfCauchy(1), [10, 0.1, 1], threshold=-0.8)
    for scale, *row in zip(*found[:4], strict=True):
        assert_allclose(row, scale_posterior(y, se, HalfCauchy(scale), 4).summary().mu, rtol=1e-7)

    def excess(scale):
        weights, truths = given_tau(y, se, HalfCauchy(scale), 4.0, 0.0, 1e-10, 1e3)
        return truths["mu"].sf(-0.8) @ weights - 0.025

    assert found.changes == pytest.approx([optimize.brentq(excess, 0.1, 10, xtol=1e-7)], rel=1e-5)
    assert sensitivity(Groups(y, se), HalfNormal(1), [0.1, 1]).changes == []
    bounded = sensitivity(Groups(y, se), Uniform(1, 2), 3, 0.9, shortest=True)
    assert_allclose(np.ravel(bounded[2:4]), scale_posterior(y, se, Uniform(3, 6)).mu.hdi(0.9), rtol=1e-6)


def test_published_priors_are_laws_of_log_tau_squared():
    tau = np.array([0.01, 0.3, 2])
    turner = published_prior("OR", "All-cause mortality", "non-pharmacological vs. pharm")
    assert_allclose(turner.cdf(tau), stats.norm.cdf(np.log(tau**2), -2.92, 1.02))
    rhodes = published_prior("SMD", "obstetric", "non-pharmacological")
    assert_allclose(rhodes.cdf(tau), stats.t.cdf(np.log(tau**2), 5, -3.99, 2.11))
    assert [[len(each) for each in source.settings.values()] for source in SOURCES.values()] == [[16, 5], [3, 8, 3]]
    for source in SOURCES.values():  # every full name names itself alone
        first = {name: options[0] for name, options in source.settings.items()}
        for name, options in source.settings.items():
            assert len({source.law(first | {name: option}) for option in options}) == len(options)


def test_under_rhodes_prior_two_studies_just_give_tau_a_mean():
    log_tau = stats.t(5, -3.99 / 2, 2.11 / 2)

    def mean_of(power):
        def integrand(t):
            log_variance = np.logaddexp(2 * t, np.log(0.04))
            return log_tau.pdf(t) * np.exp(power * t - log_variance / 2 - 0.25 * np.exp(-log_variance))

        return integrate.quad(integrand, -np.inf, np.inf)[0]

    posterior = scale_posterior([0, 1], 0.2, published_prior("SMD", "obstetric", "non-pharmacological"))
    assert posterior.mean() == pytest.approx(mean_of(1) / mean_of(0), rel=1e-6)
    assert posterior.mu.moments()[:2] == (pytest.approx(0.5), np.inf)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: published_prior("RR", "pain", "pharmacological vs. placebo"), "only for OR and SMD"),
        (lambda: published_prior("OR", "pain", "non-pharmacological"), "comparison must name one of: non-pharm"),
        (lambda: published_prior("OR", "baldness", "pharmacological vs. placebo"), "all-cause mortality; obstetric"),
        (lambda: scale_posterior(Y, SE, None, 1, np.nan), "mu_mean must be a number"),
        (lambda: scale_posterior(Y, SE, None).summary(95), "mass must be between 0 and 1"),
        (lambda: scale_posterior(Y, SE, None).effect(8), "below 8"),
        (lambda: sensitivity(Groups(Y, SE), None, [1]), "one continuous law"),
        (lambda: sensitivity(Groups(Y, SE), HalfNormal(1), [0, 1]), "factors must be positive"),
        (lambda: prior_spread(Normal(0, 1)), "no negative values"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()

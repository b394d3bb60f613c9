"""The methods that laws, powers, mixtures and posteriors share."""

import numpy as np
import pytest
from mpmath import mp
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, special, stats

from priors import (
    LAWS,
    Beta,
    Exponential,
    Gamma,
    HalfCauchy,
    HalfNormal,
    InverseGamma,
    LogNormal,
    Normal,
    Power,
    ScaleMixture,
    Uniform,
    scale_posterior,
)
from priors.derived.weighted import Weighted

from .cases import typical_values

INF, NAN = np.inf, np.nan


def given_two_equal_estimates(prior):
    """With tiny errors the likelihood is 1/τ, which moves the shape of a Gamma or an inverse Gamma by 1."""
    return scale_posterior([0, 0], 1e-60, prior)


def student(nu):
    return ScaleMixture(InverseGamma(nu / 2, nu / 2))


POSTERIOR = given_two_equal_estimates(Gamma(7, 3))
TWINS = [
    (Gamma(2.5, 2), stats.gamma(2.5, scale=0.5)),
    (Uniform(-3, 8), stats.uniform(-3, 11)),
    (Power(Exponential(1), 0.4), stats.weibull_min(2.5)),
    (Power(Exponential(1), -0.2), stats.invweibull(5)),
    (Power(Uniform(0, 1), 3), stats.beta(1 / 3, 1)),
    (Power(LogNormal(0, 1), 0.5), stats.lognorm(0.5)),
    (POSTERIOR, stats.gamma(6, scale=1 / 3)),
    (Power(POSTERIOR, -1), stats.invgamma(6, scale=3)),
    (given_two_equal_estimates(POSTERIOR), stats.gamma(5, scale=1 / 3)),
    (ScaleMixture(Exponential(0.5)), stats.laplace()),
    (ScaleMixture(given_two_equal_estimates(Gamma(2, 0.5))), stats.laplace()),
    (student(4.5), stats.t(4.5)),
]


@pytest.mark.parametrize(("law", "truth"), TWINS, ids=[repr(law) for law, _ in TWINS])
def test_every_method_agrees_with_a_closed_form(law, truth):
    q = np.array([1e-9, 0.01, 0.4, 0.9])
    x = truth.ppf(q)
    assert_allclose([law.pdf(x), law.cdf(x), law.sf(x)], [truth.pdf(x), truth.cdf(x), truth.sf(x)], rtol=1e-7)
    assert_allclose([law.ppf(q), law.isf(q)], [x, truth.isf(q)], rtol=1e-7)
    assert_allclose(law.moments(), truth.stats("mvsk"), rtol=1e-7)
    for name in ("mean", "var", "std", "median"):
        assert getattr(law, name)() == pytest.approx(getattr(truth, name)(), rel=1e-7)
    assert_allclose([law.interval(), law.interval(1)], [truth.interval(0.95), truth.support()], rtol=1e-7)
    assert law.probability(x[1], x[2]) == pytest.approx(0.39)
    assert_array_equal(law.support, truth.support())
    assert_array_equal(law.ppf([-0.1, 1.1, NAN]), NAN)
    assert stats.kstest(law.rvs(20_000, rng=1), truth.cdf).pvalue > 1e-4
    assert (law.discrete, np.shape(law.rvs(rng=1)), law.rvs((2, 3)).shape) == (False, (), (2, 3))


@pytest.mark.parametrize(
    ("law", "moments"),
    [
        (Power(HalfCauchy(1), 2), [INF, INF, NAN, NAN]),
        (Power(Exponential(1), -0.5), [np.sqrt(np.pi), INF, NAN, NAN]),
        (Power(Gamma(3, 1), -1), [0.5, 0.25, INF, INF]),
        (Power(Gamma(4, 1), -1), [1 / 3, 1 / 18, 4 * np.sqrt(2), INF]),
        (Power(Gamma(2.001, 1), -1), [1 / 1.001, 1000 / 1.001**2, INF, INF]),
        (given_two_equal_estimates(InverseGamma(2, 1)), [0.5, 0.25, INF, INF]),
        (student(1), [NAN, INF, NAN, NAN]),
        (student(2), [0, INF, NAN, NAN]),
        (student(3), [0, 3, NAN, INF]),
        (student(4), [0, 2, 0, INF]),
    ],
    ids=repr,
)
def test_a_divergent_moment_is_never_cut_short(law, moments):
    assert_allclose(law.moments(), moments, rtol=1e-7)


def test_moments_of_a_narrow_power_and_of_an_array():
    shape = 10**10
    with mp.workdps(60):
        m1, m2, m3 = (mp.rf(shape, mp.mpf(k) / 2) for k in (1, 2, 3))
        truth = m1, m2 - m1**2, (m3 - 3 * m1 * m2 + 2 * m1**3) / (m2 - m1**2) ** 1.5
    assert_allclose(Power(Gamma(shape, 1), 0.5).moments()[:3], np.array(truth, float), rtol=1e-7, atol=1e-9)
    shapes, rates = np.array([[0.5], [3]]), np.array([1, 2, 5])
    truth = stats.nakagami(shapes, scale=np.sqrt(shapes / rates)).stats("mvsk")
    assert_allclose(Power(Gamma(shapes, rates), 0.5).moments(), np.broadcast_arrays(*truth), rtol=1e-7)


def test_the_tails_of_a_mixture_keep_their_digits():
    q = np.array([1e-200, 1e-30, 0.3, 0.5 - 1e-12])
    x = -np.log(2 * q)
    laplace = ScaleMixture(Exponential(0.5))
    assert_allclose([laplace.sf(x), laplace.cdf(-x), laplace.isf(q), laplace.ppf(q)], [q, q, x, -x], rtol=1e-7)
    assert_array_equal(laplace.cdf([-INF, 0, INF, NAN]), [0, 0.5, 1, NAN])
    assert student(1).sf(1e200) == pytest.approx(1e-200 / np.pi, rel=1e-7, abs=0)
    assert (student(3).tail_indices, ScaleMixture(Beta(2, 1)).tail_indices) == ((3, 3), (INF, INF))
    assert_array_equal(laplace.rvs(5, rng=3), laplace.joint_rvs(5, rng=3)[1])


@pytest.mark.parametrize("family", LAWS.values(), ids=LAWS)
def test_no_interval_of_the_same_mass_is_shorter_than_the_hdi(family):
    law = family(**typical_values(family, np.random.default_rng(0), 12))
    low, high = law.hdi(0.8)
    below = np.linspace(0, 0.2, 41)[:, None]
    assert_allclose(law.probability(low, high), 0.8, rtol=1e-6)
    assert np.all(high - low <= (law.isf(0.2 - below) - law.ppf(below)).min(0) * (1 + 1e-9))


@pytest.mark.parametrize(("sigma", "mass"), [(0.1, 0.5), (1, 0.95), (3, 0.95), (1, 1 - 1e-9)])
def test_the_hdi_of_a_log_normal_is_symmetric_about_the_log_of_its_mode(sigma, mass):
    reach = optimize.brentq(lambda z: special.ndtr(-sigma - z) + special.ndtr(sigma - z) - (1 - mass), 0, 20)
    assert_allclose(LogNormal(0, sigma).hdi(mass), np.exp(-(sigma**2) + sigma * np.array([-reach, reach])), rtol=1e-8)


@pytest.mark.parametrize(
    ("law", "ends"),
    [
        (Gamma(0.3, 1), (0, stats.gamma.ppf(0.9, 0.3))),
        (Beta(2, 0.5), (stats.beta.ppf(0.1, 2, 0.5), 1)),
        (Beta(0.3, 0.5), (0, stats.beta.ppf(0.9, 0.3, 0.5))),
        (Beta(0.5, 0.3), (stats.beta.ppf(0.1, 0.5, 0.3), 1)),
        (HalfCauchy(1), (0, np.tan(0.45 * np.pi))),
        (Uniform(0, 10), (0.5, 9.5)),
        (Normal(3, 2), stats.norm.interval(0.9, 3, 2)),
        (student(3), stats.t.interval(0.9, 3)),
        (Power(HalfNormal(1), 2), (0, stats.chi2.ppf(0.9, 1))),
        (given_two_equal_estimates(LogNormal(1, 1)), LogNormal(0, 1).hdi(0.9)),
    ],
    ids=repr,
)
def test_the_hdi_at_poles_bounds_and_ties(law, ends):
    assert_allclose(law.hdi(0.9), ends, rtol=1e-7)


def test_the_hdi_takes_the_better_of_two_modes():
    prior = Normal(0, 10)

    def log_weight(t):
        x = prior.line.value(t)
        return np.logaddexp(np.log(0.4) - (x + 8) ** 2 / 2, np.log(0.6) - (x - 8) ** 2 / 2) + x**2 / 200

    reach = special.ndtri(0.75)
    assert_allclose(Weighted(prior, log_weight).hdi(0.3), [8 - reach, 8 + reach], rtol=1e-6)


@pytest.mark.parametrize("mass", [95, -0.1, NAN, "most"])
def test_a_mass_that_is_no_probability_is_refused(mass):
    for summary in (Normal(0, 1).interval, Normal(0, 1).hdi, student(3).hdi):
        with pytest.raises(ValueError, match="mass must be"):
            summary(mass)


def test_a_power_is_drawn_like_its_base():
    laws = Normal(0, 1), Power(Power(HalfCauchy(1), 2), 3), POSTERIOR
    assert [(law.color, law.dash) for law in laws] == [("grey", "dashed"), ("orange", "dotted"), ("teal", "solid")]

"""The Poisson, and with it the base of discrete laws."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from priors import FAMILIES, LAWS, Poisson, Power, ScaleMixture, scale_posterior

from .test_draws import assert_follows
from .truth import true_values

INF, NAN = np.inf, np.nan


@pytest.mark.parametrize("rate", [1e-100, 1e-6, 0.3, 4, 87.5, 4900, 5100, 1e6, 1e9])
def test_both_tails_match_mpmath(rate):
    law = Poisson(rate)
    counts = np.unique([*law.ppf([1e-250, 1e-20, 0.01, 0.5]), *law.isf([0.01, 1e-20, 1e-150])])
    logpmf, cdf, sf = np.transpose([true_values(law, k) for k in counts])
    assert_allclose(law.logpmf(counts), logpmf, rtol=1e-10)
    assert_allclose([law.cdf(counts), law.sf(counts)], [cdf, sf], rtol=1e-9)


def test_edges():
    law = Poisson(2)
    x = [-INF, -1, -0.5, 0, 0.5, 1, 1e300, INF, NAN]
    at_zero = np.exp(-2)
    cdf = np.array([0, 0, 0, at_zero, at_zero, 3 * at_zero, 1, 1, NAN])
    assert_allclose(law.pmf(x), [0, 0, 0, at_zero, 0, 2 * at_zero, 0, 0, NAN], rtol=1e-14)
    assert_allclose([law.cdf(x), law.sf(x)], [cdf, 1 - cdf], rtol=1e-14)
    assert_array_equal(law.ppf([0, 1, -0.1, 1.1, NAN]), [0, INF, NAN, NAN, NAN])
    assert_array_equal(law.isf([0, 1]), [INF, 0])
    assert law.probability(0, 1) == pytest.approx(2 * at_zero)
    assert law.ppf([]).shape == law.rvs(0).shape == (0,)


def test_a_quantile_is_the_least_count_that_reaches_its_level():
    rng = np.random.default_rng(0)
    law = Poisson(10 ** rng.uniform(-5, 15, 200))
    q = 10 ** -(10 ** rng.uniform(-2, 2.4, 200))
    low, high = law.ppf(q), law.isf(q)
    assert np.all((law.cdf(low - 1) < q) & (q <= law.cdf(low)))
    assert np.all((law.sf(high) <= q) & (q < law.sf(high - 1)))
    counts = np.arange(15)
    assert_array_equal(Poisson(4).ppf(Poisson(4).cdf(counts)), counts)
    assert_array_equal(Poisson(4).isf(Poisson(4).sf(counts)), counts)


def test_summaries_match_scipy():
    rates = np.array([0.2, 4, 300])
    law, truth = Poisson(rates), stats.poisson(rates)
    assert_allclose(law.moments(), truth.stats("mvsk"))
    assert_array_equal([law.median(), *law.interval(0.9)], [truth.median(), *truth.interval(0.9)])


@pytest.mark.parametrize("mass", [0.1, 0.5, 0.95, 0.9999])
def test_the_shortest_run_is_that_of_the_likeliest_counts(mass):
    rates = [0.02, 0.7, 4.3, 61.7, 2500.4, 123456.7]
    for rate, *found in zip(rates, *Poisson(rates).hdi(mass), strict=True):
        pmf = stats.poisson.pmf(np.arange(2 * rate + 50), rate)
        order = np.argsort(-pmf)
        kept = order[: np.searchsorted(pmf[order].cumsum(), mass) + 1]
        assert found == [kept.min(), kept.max()]


@pytest.mark.parametrize("rate", [0.05, 4, 500, 9e5, 2e6, 1e15])
def test_draws_follow_the_cdf(rate):
    draws = Poisson(rate).rvs(100_000, rng=1)
    assert_array_equal(draws, np.floor(draws))
    assert_follows(Poisson(rate), draws)


def test_each_element_is_drawn_at_its_own_rate():
    rates = [3, 1e12, 40]
    for rate, draws in zip(rates, Poisson(rates).rvs((20_000, 3), rng=2).T, strict=True):
        assert_follows(Poisson(rate), draws)


def test_a_belief_may_be_about_zero():
    assert Poisson.from_quantiles({0.1: 0}).rate == pytest.approx(np.log(10))
    assert stats.poisson.cdf(5000, Poisson.from_quantiles({0.9: 5000}).rate) == pytest.approx(0.9)


def test_it_is_kept_apart_from_continuous_laws():
    assert FAMILIES.keys() - LAWS.keys() >= {"Poisson", "LKJ", "Dirichlet"}
    assert (Poisson(1).discrete, any(law.example().discrete for law in LAWS.values())) == (True, False)
    for use in (ScaleMixture, lambda law: Power(law, 2), lambda law: scale_posterior([1, 2], 1, law)):
        with pytest.raises(ValueError, match="continuous law"):
            use(Poisson(1))

"""Mixtures of a few laws, against mpmath, SciPy and brute force."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import integrate, stats

from priors import (
    Beta,
    Binomial,
    Cauchy,
    Gamma,
    HalfCauchy,
    HalfNormal,
    LogNormal,
    Mixture,
    NegativeBinomial,
    Normal,
    Pareto,
    Poisson,
    Power,
    ScaleMixture,
    StudentT,
    Uniform,
    scale_posterior,
)

from .test_draws import assert_follows
from .truth import true_values

INF, NAN = np.inf, np.nan
TWO_MODES = Mixture([Normal(-2, 1), Normal(3, 0.5)], [0.6, 0.4])
SPIKE = Mixture([Normal(0, 10), Normal(7, 1e-3)], [0.98, 0.02])
ROBUST = Mixture([Beta(30, 10), Beta(1, 1)], [4, 1])
GAP = Mixture([Uniform(0, 1), Uniform(2, 4)], [1, 3])
ZERO_INFLATED = Mixture([Binomial(0, 0.5), Poisson(6)], [0.3, 0.7])


@pytest.mark.parametrize(
    "law", [TWO_MODES, SPIKE, ROBUST, Mixture([Normal(0, 1), StudentT(2, 5, 1)], [1, 1e-9])], ids=repr
)
def test_both_tails_and_their_quantiles_match_mpmath(law):
    for side, invert in ((1, law.ppf), (2, law.isf)):
        for q in (1e-200, 1e-9, 0.3, 0.6):
            if (x := invert(q)) == 1:
                continue
            values = np.array([true_values(part, x) for part in law.laws])
            pdf, *tails = np.array(law.weights) @ np.column_stack([np.exp(values[:, 0]), values[:, 1:]])
            assert_allclose([law.pdf(x), law.cdf(x), law.sf(x)], [pdf, *tails], rtol=1e-10)
            assert abs(tails[side - 1] - q) <= 1e-10 * q + pdf * np.spacing(abs(x))


@pytest.mark.parametrize("law", [TWO_MODES, SPIKE, ROBUST, GAP, ZERO_INFLATED], ids=repr)
def test_draws_follow_the_cdf(law):
    assert_follows(law, law.rvs(50_000, rng=0))


@pytest.mark.parametrize("distance", [3, 10, 100])
def test_the_median_between_two_far_modes(distance):
    law = Mixture([Normal(1 - distance, 1), Normal(1 + distance, 1)], [1, 1])
    assert_allclose([law.median(), law.isf(0.5)], 1, rtol=1e-9)


def test_a_quantile_at_a_gap_is_its_lower_end():
    assert_allclose(GAP.ppf([0, 0.125, 0.25, 0.625, 1]), [0, 0.5, 1, 3, 4], rtol=1e-14)


def test_quantiles_beside_a_pole_inside_the_support():
    law = Mixture([Normal(0, 5), Beta(30, 0.3)], [0.9, 0.1])
    q = law.sf(1) + np.array([-1e-9, 1e-9, 1e-4])
    x = law.isf(q)
    assert np.all((law.sf(x + 5e-16) <= q + 1e-15) & (q - 1e-15 <= law.sf(x - 5e-16)))


@pytest.mark.parametrize("mass", [0.01, 0.35, 0.95])
@pytest.mark.parametrize("law", [TWO_MODES, SPIKE, ROBUST, GAP], ids=repr)
def test_no_interval_is_shorter_than_the_hdi(law, mass):
    low, high = law.hdi(mass)
    below = np.linspace(0, 1 - mass, 1001)
    assert law.probability(low, high) == pytest.approx(mass, rel=1e-9)
    assert high - low <= (law.isf(1 - mass - below) - law.ppf(below)).min() * (1 + 1e-9)


def test_moments():
    peer = stats.Mixture([stats.Normal(mu=-2, sigma=1), stats.Normal(mu=3, sigma=0.5)], weights=[0.6, 0.4])
    true = [peer.mean(), peer.variance(), peer.skewness(), peer.kurtosis() - 3]
    assert_allclose(TWO_MODES.moments(), true, atol=1e-13)
    shifted = Mixture([Normal(1e12 - 2, 1), Normal(1e12 + 3, 0.5)], [0.6, 0.4])
    assert_allclose(shifted.moments()[1:], true[1:], rtol=1e-12)
    for part, marks in [(Cauchy(0, 1), [NAN, INF, NAN, NAN]), (HalfCauchy(1), [INF, INF, NAN, NAN])]:
        assert_array_equal(Mixture([Normal(0, 1), part], [1, 1e-9]).moments(), marks)
        assert_array_equal(Mixture([Normal(0, 1), part], [1, 0]).moments(), [0, 1, 0, 0])
    assert Mixture([Normal(0, 1), Pareto(2.5, 1)], [1, 1]).moments()[2:] == (INF, INF)
    assert_array_equal(Mixture([Normal(0, 1), StudentT(2.5, 0, 1)], [1, 1]).moments(), [0, 3, NAN, INF])


def test_a_discrete_mixture():
    k = np.arange(80)
    pmf = 0.3 * (k == 0) + 0.7 * stats.poisson.pmf(k, 6)
    peer = stats.rv_discrete(values=(k, pmf))
    assert (ZERO_INFLATED.discrete, ZERO_INFLATED.support) == (True, (0, INF))
    assert_allclose([ZERO_INFLATED.pmf(k), ZERO_INFLATED.cdf(k + 0.5)], [pmf, pmf.cumsum()], rtol=1e-12)
    assert_allclose(ZERO_INFLATED.moments(), peer.stats(moments="mvsk"))
    q = np.linspace(0.01, 0.99, 50)
    assert_array_equal([ZERO_INFLATED.ppf(q), ZERO_INFLATED.isf(1 - q)], [peer.ppf(q)] * 2)
    assert ZERO_INFLATED.hdi(0.25) == (0, 0)
    assert Mixture([NegativeBinomial(1e4, 2), Binomial(7777, 1)], [0.999, 0.001]).hdi(0.001) == (7777, 7777)


def test_the_heaviest_tail_at_each_end():
    law = Mixture([Gamma(0.3, 1), HalfCauchy(1), Pareto(0.5, 2), Beta(2, 0.1)], [1, 1, 1, 1])
    assert (law.support, law.tail_indices) == ((0, INF), (0.3, 0.5))


@pytest.mark.parametrize(
    "law", [GAP, Mixture([HalfNormal(1), LogNormal(1, 1e-3), Pareto(3, 2)], [1, 0.01, 1])], ids=repr
)
def test_it_serves_wherever_a_law_does(law):
    """Each of these is linear in the law, so the parts give it one at a time."""
    weights = np.array(law.weights)
    assert Power(law, 0.5).mean() == pytest.approx(weights @ [Power(part, 0.5).mean() for part in law.laws])
    x = [0.1, 4]
    assert_allclose(ScaleMixture(law).sf(x), weights @ [ScaleMixture(part).sf(x) for part in law.laws], rtol=1e-7)
    posterior, *parts = (scale_posterior([1, 5, -3], 2, prior) for prior in (law, *law.laws))
    shares = weights * np.exp([part.log_evidence for part in parts])
    assert posterior.cdf(2.7) == pytest.approx(np.average([part.cdf(2.7) for part in parts], weights=shares))


def test_edges():
    x = [-INF, -1, 0, 1, 2, INF, NAN]
    assert_array_equal([ROBUST.cdf(x), 1 - ROBUST.sf(x)], [[0, 0, 0, 1, 1, 1, NAN]] * 2)
    assert_allclose(ROBUST.pdf(x), [0, 0, 0.2, 0.2, 0, 0, NAN])
    assert_array_equal(ROBUST.ppf([0, 1, 2, NAN]), [0, 1, NAN, NAN])
    assert integrate.quad(ROBUST.pdf, 0, 1)[0] == pytest.approx(1)
    assert isinstance(ROBUST.rvs(rng=0), float)
    assert ROBUST.ppf([]).shape == ROBUST.rvs(0).shape == (0,)
    assert ROBUST.weights == (0.8, 0.2)
    assert {eval(repr(ROBUST))} == {ROBUST}


@pytest.mark.parametrize(
    ("laws", "weights", "message"),
    [
        ([], [], "laws must be a list of laws"),
        (Normal(0, 1), [1], "laws must be a list of laws"),
        ([Normal([0, 1], 1)], [1], "no arrays of parameters"),
        ([Normal(0, 1), Poisson(1)], [1, 1], "all continuous or all discrete"),
        ([Normal(0, 1)] * 2, [1], "one weight for each of the 2 laws"),
        ([Normal(0, 1)] * 2, [1, -1], "weight must be zero or positive"),
        ([Normal(0, 1)] * 2, [0, 0], "at least one weight"),
    ],
)
def test_messages_name_the_cause(laws, weights, message):
    with pytest.raises(ValueError, match=f"^Mixture: .*{message}"):
        Mixture(laws, weights)

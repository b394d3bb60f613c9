"""Truncations, against mpmath's tails and closed forms."""

import pickle

import numpy as np
import pytest
from mpmath import mp
from numpy.testing import assert_allclose, assert_array_equal
from scipy import integrate, special, stats

from priors import (
    Beta,
    Binomial,
    Cauchy,
    Dirichlet,
    Exponential,
    Gamma,
    HalfCauchy,
    HalfStudentT,
    Laplace,
    Logistic,
    LogitNormal,
    LogNormal,
    Mixture,
    NegativeBinomial,
    Normal,
    Pareto,
    Poisson,
    Power,
    ScaleMixture,
    StudentT,
    Truncated,
    TruncatedNormal,
    Weibull,
    scale_posterior,
)
from priors.discrete import DiscreteLaw
from priors.parameters import scale_parameter
from priors.supports import Integers

from .test_draws import assert_follows
from .truth import exact_law

INF, NAN = np.inf, np.nan
CASES = [
    Truncated(StudentT(3, 0, 2.5), 0),
    Truncated(Cauchy(1, 2), -1, 3),
    Truncated(Laplace(0, 1), -1e-6, 2e-6),
    Truncated(Logistic(0, 1), 5, 5 + 1e-7),
    Truncated(Logistic(0, 1), upper=-2000),
    Truncated(Gamma(2.5, 1), 30),
    Truncated(Gamma(200, 1), upper=1e-3),
    Truncated(Weibull(2, 1), 40, 41),
    Truncated(Beta(0.3, 0.4), upper=0.5),
    Truncated(Poisson(3.3), 1),
    Truncated(Poisson(3), 500),
    Truncated(Binomial(5000, 0.5), 10, 40.5),
    Truncated(NegativeBinomial(1e6, 2), 100, 1e6),
]


def true_truncated(law, x):
    """logpdf, cdf and sf, from differences of tails that have digits to spare."""
    with mp.workdps(150):
        exact = exact_law(law.law)

        def mass(low, high):
            cdf_low, sf_low = (0, 1) if low + law.discrete <= exact.lower else exact.values(mp.mpf(low))[1:]
            cdf_high, sf_high = (1, 0) if high >= exact.upper else exact.values(mp.mpf(high))[1:]
            return cdf_high - cdf_low if cdf_high < sf_low else sf_low - sf_high

        low, high = law.support
        below, above = mass(low - law.discrete, x), mass(x, high)
        total = below + above
        return [float(value) for value in (exact.values(mp.mpf(x))[0] - mp.log(total), below / total, above / total)]


@pytest.mark.parametrize("law", CASES, ids=repr)
def test_both_tails_match_mpmath(law):
    low, high = law.support
    for side, invert in ((1, law.ppf), (2, law.isf)):
        for q in (1e-40, 1e-6, 0.3):
            x = invert(q)
            if not law.discrete and not low < x < high:
                continue
            true = true_truncated(law, x)
            assert_allclose([law.logpdf(x), law.cdf(x), law.sf(x)], true, rtol=1e-10, atol=0)
            if law.discrete:
                assert min(true[side], before := (law.cdf, law.sf)[side - 1](x - 1)) <= q <= max(true[side], before)
            else:
                assert abs(true[side] - q) <= 1e-10 * q + 2 * law.pdf(x) * np.spacing(abs(x))


@pytest.mark.parametrize("law", CASES, ids=repr)
def test_draws_follow_the_cdf(law):
    assert_follows(law, law.rvs(5000, rng=0))


@pytest.mark.parametrize(
    ("law", "same"),
    [
        *((Truncated(StudentT(nu, 0, 2), 0), HalfStudentT(2, nu)) for nu in (1, 2, 2.01, 3.5, 9)),
        (Truncated(Pareto(4.5, 1), 1e80), Pareto(4.5, 1e80)),
        (Truncated(Normal(0, 1), 1e6), TruncatedNormal(0, 1, 1e6)),
        (Truncated(Truncated(Cauchy(0, 2), -5), 0), HalfCauchy(2)),
        (Truncated(Power(Exponential(1), -1), upper=INF), Power(Exponential(1), -1)),
    ],
    ids=repr,
)
def test_a_truncation_that_is_a_known_law(law, same):
    q = [1e-200, 1e-5, 0.5]
    assert_allclose([law.ppf(q), law.isf(q)], [same.ppf(q), same.isf(q)], rtol=1e-10)
    assert_allclose(law.moments(), same.moments(), rtol=1e-8)
    assert_allclose([law.tail_indices, law.support], [same.tail_indices, same.support])


def test_moments_in_closed_form():
    assert_allclose(Truncated(Exponential(2), 5000).moments(), [5000.5, 0.25, 2, 6], rtol=1e-8)
    assert_allclose(Truncated(Cauchy(0, 1), -1, 1).moments()[:3], [0, 4 / np.pi - 1, 0], rtol=1e-10, atol=1e-12)
    assert_array_equal(Truncated(Cauchy(0, 1), upper=3).moments(), [-INF, INF, NAN, NAN])
    assert Truncated(StudentT(2.5, 0, 1), upper=3).moments()[2:] == (-INF, INF)
    assert Truncated(Poisson(3), 1).mean() == pytest.approx(3 / -np.expm1(-3), rel=1e-13)
    assert_array_equal(Truncated(Poisson(3), 2, 2).moments(), [2, 0, NAN, NAN])
    # A geometric law forgets, however far out and however many counts carry its mass.
    assert_allclose(Truncated(NegativeBinomial(1e6, 1), 1e9).moments(), [1e9 + 1e6, 1e12 + 1e6, 2, 6], rtol=1e-9)
    # This mean comes from beyond the range of floats.
    assert Truncated(LogNormal(0, 30), 1).mean() == pytest.approx(2 * np.exp(450), rel=1e-8)


def test_moments_of_a_law_whose_mass_rounds_onto_its_bound():
    mean = integrate.quad(lambda z: special.expit(20 * z) * 2 * stats.norm.pdf(z), 0, 9, points=[0.1, 1])[0]
    assert Truncated(LogitNormal(0, 20), 0.5).mean() == pytest.approx(mean, rel=1e-9)


def test_derived_laws():
    root = Truncated(Power(Beta(2, 0.4), 0.5), 0.5)
    a, b = 2, 0.4
    mean = special.beta(a + 0.5, b) / special.beta(a, b) * stats.beta.sf(0.25, a + 0.5, b) / stats.beta.sf(0.25, a, b)
    assert root.mean() == pytest.approx(mean, rel=1e-9)
    laplace = Truncated(ScaleMixture(Exponential(0.5)), 0)
    assert_allclose(laplace.cdf([1e-12, 2]), -np.expm1([-1e-12, -2]), rtol=1e-8)
    # So far out, only the heavier part is left.
    far = Truncated(Mixture([Normal(0, 1), Pareto(3, 1)], [0.999, 0.001]), 100)
    assert_allclose([far.sf(200), far.mean()], [1 / 8, 150], rtol=1e-9)
    near = Truncated(Mixture([Normal(0, 1), Normal(3, 1)], [1, 2]), 1, 4)
    cdf = stats.norm.cdf([1, 2, 4]) + 2 * stats.norm.cdf([1, 2, 4], 3)
    assert near.cdf(2) == pytest.approx((cdf[1] - cdf[0]) / (cdf[2] - cdf[0]), rel=1e-12)


def test_it_serves_wherever_a_law_does():
    half, cut = HalfStudentT(2.5, 3), Truncated(StudentT(3, 0, 2.5), 0)
    for use in (
        lambda law: Power(law, 0.5).moments(),
        lambda law: ScaleMixture(law).pdf([0.1, 30]),
        lambda law: scale_posterior([1, 5, -3], 2, law).ppf([0.1, 0.9]),
        lambda law: law.hdi(0.9),
    ):
        assert_allclose(use(cut), use(half), rtol=1e-7)


def test_edges():
    law = Truncated(Gamma(2, 1), 1, 3)
    x = [-INF, 0.5, 1, 3, 4, INF, NAN]
    assert_array_equal([law.cdf(x), 1 - law.sf(x)], [[0, 0, 0, 1, 1, 1, NAN]] * 2)
    assert_array_equal(law.pdf(x) > 0, [0, 0, 1, 1, 0, 0, 0])
    assert_array_equal(law.ppf([0, 1, 2, NAN]), [1, 3, NAN, NAN])
    assert isinstance(law.cdf(2), float)
    assert isinstance(law.rvs(rng=0), float)
    assert law.cdf([]).shape == law.rvs(0).shape == (0,)
    assert not hasattr(law, "pmf")
    assert eval(repr(law)) == law
    assert pickle.loads(pickle.dumps(CASES)) == CASES
    assert len({law, Truncated(Gamma(2, 1), 1.0, 3.0), Truncated(Gamma(2, 1), 1)}) == 2


def test_a_discrete_law_keeps_both_bounds():
    law = Truncated(Poisson(2), 0.5, 3)
    assert (law.discrete, law.support) == (True, (1, 3))
    assert_allclose(law.pmf([0, 1, 1.5, 2, 3, 4]), [0, 3 / 8, 0, 3 / 8, 1 / 4, 0])
    assert law.hdi(0.7) == (1, 2)


def test_arrays_broadcast():
    rate, lower = np.array([1.0, 2.0]), np.array([[0.5], [4.0], [900.0]])
    law = Truncated(Exponential(rate), lower)
    assert_allclose(law.mean(), lower + 1 / rate, rtol=1e-9)
    assert_allclose(law.isf([[[0.1]], [[0.2]]]), lower - np.log([[[0.1]], [[0.2]]]) / rate, rtol=1e-12)
    assert_allclose(law.rvs((4000, 3, 2), rng=0).mean(0), lower + 1 / rate, atol=0.07)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((Dirichlet([1, 2]), 0, 1), "law must be a law of one number"),
        ((Normal(0, 1), 2, 1), "lower must be below upper, got lower = 2, upper = 1"),
        ((Normal(0, 1), NAN), "lower must be a number"),
        ((Gamma(2, 1), -3, 0), "has no mass between -3 and 0"),
        ((Poisson(2), 1.2, 1.8), "has no mass between 1.2 and 1.8"),
        ((Binomial(5, 0), 1), "has no mass"),
        ((Mixture([Beta(1, 1), Pareto(1, 3)], [1, 1]), 1.5, 2.5), "has no mass"),
        ((Logistic(0, 1), 1e12), "too far out in the tail"),
        ((Normal([0, 1], 1), [1, 2, 3]), "do not broadcast"),
    ],
)
def test_messages_name_the_cause(arguments, message):
    with pytest.raises(ValueError, match=f"^Truncated: .*{message}"):
        Truncated(*arguments)


class Yule(DiscreteLaw):
    """P(X > k) = 1 / C(k + shape, k) on 1, 2, …, whose tail is a power."""

    shape = scale_parameter("α")
    support = Integers(1.0, INF)
    tail_indices = property(lambda self: (INF, self.shape))

    def _moments(self):
        return self.shape / (self.shape - 1), INF, NAN, NAN

    def _logpmf(self, k):
        return np.log(self.shape) + special.betaln(k, self.shape + 1)

    def _tail(self, k, upper):
        sf = k * special.beta(k, self.shape + 1)
        return sf if upper else 1 - sf

    def _draw(self, n, rng):
        return rng.geometric(np.exp(-rng.standard_exponential(n) / self.shape)).astype(float)


def test_a_count_whose_tail_is_a_power():
    # At shape 2, P(X ≥ m) = 2 / (m (m + 1)), so the mean from m upwards is 2m.
    assert_allclose(Truncated(Yule(2), 7).moments(), [14, INF, NAN, NAN], rtol=1e-8)

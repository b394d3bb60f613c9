"""One suite for the laws of counts, and the sizes that are beyond the reference rows."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from priors import FAMILIES, Beta, BetaBinomial, Binomial, NegativeBinomial

from .cases import typical_values
from .test_draws import assert_follows
from .truth import true_values

INF, NAN = np.inf, np.nan
COUNTS = {name: family for name, family in FAMILIES.items() if getattr(family, "discrete", False)}


@pytest.fixture(params=COUNTS.values(), ids=COUNTS)
def family(request):
    return request.param


@pytest.mark.parametrize(
    "law",
    [
        Binomial(1e9, 2e-8),
        Binomial(1e9, 1 - 1e-8),
        Binomial(1e6, 0.3),
        NegativeBinomial(1e8, 30),
        BetaBinomial(1e9, 45, 55),
        BetaBinomial(1e15, 2, 1),
    ],
    ids=repr,
)
def test_both_tails_at_huge_sizes(law):
    counts = np.unique([*law.ppf([1e-280, 1e-9, 0.3]), *law.isf([0.01, 1e-9, 1e-270])])
    logpmf, cdf, sf = np.transpose([true_values(law, k) for k in counts])
    assert_allclose(law.logpmf(counts), logpmf, rtol=1e-10, atol=1e-12)
    assert_allclose([law.cdf(counts), law.sf(counts)], [cdf, sf], rtol=1e-10)
    assert_follows(law, law.rvs(20_000, rng=0))


@pytest.mark.parametrize(
    ("law", "x"), [(Beta(27, 449_931_000), 6.5e-8), (Beta(105, 38), 8e-4), (Beta(18217.6, 28.02), 0.96)], ids=repr
)
def test_the_beta_where_scipy_loses_digits_or_gives_zero(law, x):
    assert_allclose([law.cdf(x), law.sf(x)], true_values(law, x)[1:], rtol=1e-10)


def test_a_quantile_is_the_least_count_that_reaches_its_level(family):
    rng = np.random.default_rng(0)
    q = 10 ** -(10 ** rng.uniform(-2, 2.4, 60))
    wide = {name: 3000 * value for name, value in family.example().values.items() if name in ("n", "mu", "rate")}
    for law in (family.example(), family(**family.example().values | wide), family(**typical_values(family, rng, 60))):
        low, high = law.ppf(q), law.isf(q)
        assert np.all((law.cdf(low - 1) < q) & (q <= law.cdf(low)))
        assert np.all((law.sf(high) <= q) & (q < law.sf(high - 1)))


def test_a_table_changes_no_value(family):
    law = family.example()
    x = np.tile([-INF, -1, -0.5, 0, 0.5, 3, 7, 19, 20, 90, 1e300, INF, NAN], 1000)
    for method in (law.cdf, law.sf):
        one_by_one = [method(point) for point in x[:13]]
        assert_array_equal(method(x)[:13], one_by_one)
        assert_array_equal(method(x[:130])[:13], one_by_one)
    assert_array_equal(law.cdf([-1, INF, NAN]), [0, 1, NAN])
    assert_array_equal(law.pmf([-1, 0.5, 1e300, INF, NAN]), [0, 0, 0, 0, NAN])
    assert_array_equal(law.ppf(law.cdf(np.arange(12))), np.arange(12))


def test_array_parameters_broadcast_like_a_loop(family):
    values = typical_values(family, np.random.default_rng(4), (3, 1))
    if "n" in values:
        values["n"][0] = 12_000
    law, points = family(**values), np.array([0.05, 0.9, 2.0, 11.0])
    for method in ("logpmf", "cdf", "sf", "ppf", "isf"):
        assert_allclose(
            getattr(law, method)(points), [getattr(one, method)(points) for one in law.elements()], rtol=1e-10
        )
    for one, draws in zip(law.elements(), law.rvs((3, 20_000), rng=0), strict=True):
        assert_follows(one, draws)


def test_a_sure_count():
    for law, k in ((Binomial(5, 0), 0), (Binomial(5, 1), 5), (Binomial(0, 0.3), 0), (BetaBinomial(0, 1, 2), 0)):
        assert_array_equal([law.pmf(k), law.cdf(k - 1), law.cdf(k), law.median()], [1, 0, 1, k])
        assert_array_equal(law.moments(), [k, 0, NAN, NAN])
        assert_array_equal(law.rvs(100, rng=0), k)


def test_trials_are_whole():
    with pytest.raises(ValueError, match=r"n must be a whole number from 0 to 1e15, got 2\.5"):
        Binomial(2.5, 0.5)


def test_the_chance_that_a_beta_prior_gave_the_data():
    assert BetaBinomial(50, 45, 55).pmf(30) == pytest.approx(0.020591, abs=5e-7)


def test_beliefs_about_counts():
    assert stats.binom.cdf(12, 20, Binomial.from_quantiles({0.9: 12}, n=20).p) == pytest.approx(0.9)
    law = NegativeBinomial.from_quantiles({0.2: 3, 0.9: 30})
    assert_allclose(stats.nbinom.cdf([3, 30], law.r, law.r / (law.r + law.mu)), [0.2, 0.9])
    law = BetaBinomial.from_quantiles({0.2: 3, 0.9: 30}, n=40)
    assert_allclose(stats.betabinom.cdf([3, 30], 40, law.a, law.b), [0.2, 0.9])

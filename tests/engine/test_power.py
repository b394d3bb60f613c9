import numpy as np
import pytest
from mpmath import mp
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from priors import Exponential, Gamma, InverseGamma, Normal, Power


@pytest.mark.parametrize(("exponent", "truth"), [(0.5, stats.weibull_min(2)), (-2, stats.invweibull(0.5))])
def test_powers_of_an_exponential(exponent, truth):
    law, x, q = Power(Exponential(1), exponent), [-1, 0, 1e-3, 0.5, 3, np.inf, np.nan], [0, 1e-9, 0.3, 1, 2]
    with np.errstate(all="ignore"):
        assert_allclose([law.cdf(x), law.sf(x)], [truth.cdf(x), truth.sf(x)])
    assert_allclose(law.pdf(x[2:5]), truth.pdf(x[2:5]))
    assert_allclose([law.ppf(q), law.isf(q)], [truth.ppf(q), truth.isf(q)], rtol=1e-6)
    assert_array_equal(law.support, [0, np.inf])


@pytest.mark.parametrize("law", [Power(InverseGamma(0.001, 0.001), 0.5), Power(Gamma(0.001, 0.001), -0.5)], ids=repr)
def test_results_that_fit_a_float_although_the_base_does_not(law):
    x = np.array([1e140, 1e155, 1e200, 1e300])
    sf = np.array([float(mp.gammainc(0.001, 0, 0.001 / mp.mpf(v) ** 2, regularized=True)) for v in x])
    assert_allclose([law.sf(x), law.cdf(x), law.pdf(x)], [sf, 1 - sf, 0.002 * sf / x], rtol=1e-10)
    assert_allclose([law.isf(sf), law.ppf(1 - sf)], [x, x], rtol=1e-8)
    assert_allclose((law.rvs((100_000, 1), rng=0) > x).mean(0), sf, atol=0.006)


def test_a_base_with_negative_values_is_refused():
    with pytest.raises(ValueError, match="no negative values"):
        Power(Normal(0, 1), 2)


@pytest.mark.parametrize(
    ("law", "density"),
    [
        (Power(Gamma(0.5, 0.5), 0.5), np.sqrt(2 / np.pi)),  # the Half-Normal
        (Power(InverseGamma(1, 3), -1), 3),  # an Exponential
        (Power(Exponential(1), 0.5), 0),
        (Power(Exponential(1), 2), np.inf),
        (Power(InverseGamma(1, 1), 0.5), 0),
    ],
    ids=repr,
)
def test_the_density_at_zero_is_its_limit(law, density):
    assert law.pdf(0) == pytest.approx(density, rel=1e-10)

"""Shifted, stretched and mirrored laws, against SciPy's `loc` and `scale`."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from priors import Beta, Gamma, Mixture, Normal, Poisson, StudentT, Truncated, Uniform, update
from priors.derived.affine import Affine
from priors.derived.weighted import Weighted
from priors.errors import InputError

from .test_draws import assert_follows

CASES = [
    (Affine(Beta(0.4, 3), -2, 7), stats.beta(0.4, 3, -2, 7)),
    (Affine(Beta(0.4, 3), 5, -7), stats.beta(3, 0.4, -2, 7)),
    (Affine(Gamma(0.5, 2), 10), stats.gamma(0.5, 10, 0.5)),
    (Affine(Gamma(4, 1), 100, -3), stats.pearson3(-1, 88, 6)),
    (Affine(StudentT(7, 1, 2), 3, -4), stats.t(7, -1, 8)),
]
LEVELS = np.array([0.002, 0.3, 0.5, 0.9, 0.998])


@pytest.mark.parametrize(("law", "truth"), CASES, ids=lambda each: "")
def test_values_moments_and_draws(law, truth):
    x = truth.ppf(LEVELS)
    for method, at in (("logpdf", x), ("cdf", x), ("sf", x), ("ppf", LEVELS), ("isf", LEVELS)):
        assert_allclose(getattr(law, method)(at), getattr(truth, method)(at), rtol=1e-7)
    assert_allclose(law.moments(), truth.stats("mvsk"), rtol=1e-12)
    assert_follows(law, law.rvs(5000, 1))


@pytest.mark.parametrize(("law", "truth"), CASES, ids=lambda each: "")
def test_quadrature_sees_all_of_it_poles_included(law, truth):
    assert_allclose(Weighted(law, np.zeros_like).moments(), truth.stats("mvsk"), rtol=1e-7, atol=1e-8)


def test_a_pool_of_percentages_with_poles_updates_as_a_share():
    pool = Mixture([Affine(Beta(0.19, 0.19), 0, 100), Uniform(0, 100)], [1, 1])
    chances = stats.betabinom.pmf(10, 10, [0.19, 1], [0.19, 1])
    mean = np.average([10.19 / 10.38, 11 / 12], weights=chances)
    assert update(Affine(pool, 0, 0.01), binomial=(10, 10)).mean() == pytest.approx(mean, rel=1e-7)


def test_the_ends_are_exact_whatever_the_rounding():
    law = Affine(Beta(0.2, 0.2), 0.1, 0.7)
    low, high = law.support
    assert (law.cdf(low), law.sf(high), law.pdf(high), law.pdf(np.nextafter(high, 1))) == (0, 0, np.inf, 0)
    mirrored = Affine(Gamma(0.3, 1), 5, -1)
    assert (tuple(mirrored.support), mirrored.tail_indices) == ((-np.inf, 5), (np.inf, 0.3))


def test_it_can_be_cut_and_can_hold_arrays():
    cut = Truncated(Affine(Gamma(1, 1), 3, -1), 1, 3)
    assert cut.mean() == pytest.approx(3 - stats.truncexpon(2).mean())
    assert_allclose(Affine(Normal([0, 1], 1), 1, -2).ppf(0.5), [1, -1])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [((Poisson(1),), "continuous"), ((Gamma(1, 1), 0, 0), "not be zero"), ((Gamma(1, 1), np.nan), "shift must be")],
)
def test_refusals(arguments, words):
    with pytest.raises(InputError, match=words):
        Affine(*arguments)

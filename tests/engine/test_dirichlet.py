import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from priors import Beta, Dirichlet

from .test_draws import TABLED, assert_follows


@pytest.mark.parametrize(
    "law", [law for law in TABLED.values() if isinstance(law, Dirichlet)], ids=lambda law: str(law.alpha[0])
)
def test_draws_follow_the_beta_marginals(law):
    k, rng = law.alpha.size, np.random.default_rng(0)
    small = np.concatenate([law.rvs(1000, rng) for _ in range(30)])
    for draws in (small, law.rvs(100_000, rng), law.from_uniforms(rng.random((20_000, k)))):
        assert_allclose(draws.sum(-1), 1, rtol=1e-13)
        for i in (0, k - 1):
            assert_follows(Beta(law.alpha[i], np.delete(law.alpha, i).sum()), draws[:, i])


def test_components_have_the_exact_covariance():
    mean = np.array([0.5, 2, 3]) / 5.5
    draws = Dirichlet([0.5, 2, 3]).rvs(1_000_000, rng=1)
    assert_allclose(np.cov(draws.T), (np.diag(mean) - np.outer(mean, mean)) / 6.5, rtol=0.015)


def test_faces_and_points_off_the_simplex():
    points = [[0, 0.5, 0.5], [0.5, 0, 0.5], [0.5, 0.5, 0], [0.5, 0.6, -0.1], [0.2, 0.2, 0.2], [np.nan, 0.5, 0.5]]
    assert_allclose(Dirichlet([1, 2, 0.5]).pdf(points), [15 / 8 * 0.5**0.5, 0, np.inf, 0, 0, np.nan])
    assert Dirichlet([1, 1, 1]).pdf([0, 0, 1]) == pytest.approx(2)
    assert Dirichlet([1, 2, 3]).pdf(np.float32([0.2, 0.3, 0.5])) == pytest.approx(4.5)
    assert Dirichlet([1, 1]).pdf(np.empty((0, 2))).shape == (0,)


def test_marginals_updates_and_batches():
    law = Dirichlet([[1, 2, 3], [1e-20, 1e-20, 4]])
    assert_array_equal(law.marginal(2).b, [3, 2e-20])
    assert_array_equal(law.update([1, 0, 2]).alpha, [[2, 2, 5], [1, 1e-20, 6]])
    assert_allclose(law.rvs((50_000, 2), rng=2).mean(0), [[1 / 6, 1 / 3, 1 / 2], [0, 0, 1]], atol=0.005)
    assert law.rvs().shape == (2, 3)
    assert Dirichlet([1, 2]).rvs(0).shape == (0, 2)


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda: Dirichlet([1]), "at least two components"),
        (lambda: Dirichlet([1, 0]), "alpha must be positive and finite, got 0 at index 1"),
        (lambda: Dirichlet([1, 2]).pdf([0.2, 0.3, 0.5]), "x must have 2 components"),
        (lambda: Dirichlet([1, 2]).update([1, -1]), "counts must be zero or positive"),
        (lambda: Dirichlet([1, 2]).marginal(2), "from 0 to 1, got 2"),
    ],
)
def test_messages_name_the_cause(act, message):
    with pytest.raises(ValueError, match=message):
        act()

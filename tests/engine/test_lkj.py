import pickle

import numpy as np
import pytest
from mpmath import mp
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from priors import LKJ, Beta, Dirichlet
from priors.supports import CorrelationMatrices, Simplex

from ..reference import companions
from .test_draws import assert_follows


def true_logpdf(eta, matrix):
    """With the normaliser as powers of 2 and symmetric Beta functions."""
    with mp.workdps(60):
        size, eta = len(matrix), mp.mpf(eta)
        shapes = {k: eta + mp.mpf(size - 1 - k) / 2 for k in range(1, size)}
        volume = sum((size - k) * ((2 * b - 1) * mp.log(2) + mp.log(mp.beta(b, b))) for k, b in shapes.items())
        return float((eta - 1) * mp.log(mp.det(mp.matrix(matrix.tolist()))) - volume)


@pytest.mark.parametrize(("eta", "size"), [(0.6, 2), (1, 3), (2.5, 4), (0.8, 9), (3e5, 5), (1e10, 3)])
def test_the_density_matches_mpmath(eta, size):
    law = LKJ(eta, size)
    points = law.rvs(5, rng=0)
    assert_allclose(law.logpdf(points), [true_logpdf(eta, x) for x in points], rtol=1e-10)


def test_the_flat_law_is_one_over_the_volume_of_correlation_matrices():
    volumes = [2, np.pi**2 / 2, 32 * np.pi**2 / 27]
    assert_allclose([1 / LKJ(1, size).pdf(np.eye(size)) for size in (2, 3, 4)], volumes, rtol=1e-13)


def test_only_correlation_matrices_have_a_density():
    law = LKJ(2, 3)
    impossible = np.full((3, 3), -0.6) + 1.6 * np.eye(3)
    lopsided = np.eye(3) + 0.1 * np.eye(3, k=1)
    points = [impossible, lopsided, 2 * np.eye(3), np.full((3, 3), np.inf), np.full((3, 3), np.nan)]
    assert_array_equal(law.pdf(points), [0, 0, 0, 0, np.nan])
    assert_allclose(LKJ([0.5, 1, 2], 2).pdf(np.ones((2, 2))), [np.inf, 0.5, 0])


@pytest.mark.parametrize(("eta", "size"), [(0.5, 2), (1, 3), (0.3, 5), (7, 4)])
def test_draws_are_correlation_matrices_whose_entries_follow_the_marginal(eta, size):
    law = LKJ(eta, size)
    draws = law.rvs(30_000, rng=1)
    assert_array_equal(draws, draws.mT)
    assert_array_equal(np.linalg.diagonal(draws), 1)
    assert np.linalg.eigvalsh(draws).min() > -1e-12
    shape = eta - 1 + size / 2
    for i, entries in enumerate(law.components(draws).T):
        assert stats.kstest(entries, stats.beta(shape, shape, -1, 2).cdf).pvalue > 1e-4
        assert_follows(law.marginal(i), entries)
    assert_follows(law.marginal(0), law.marginal(0).rvs(30_000, rng=2))
    assert_allclose([law.mean(), law.std()], [draws.mean(0), draws.std(0)], atol=0.015)


def test_draws_have_the_joint_law_of_rejection_from_the_cube():
    rng = np.random.default_rng(3)
    a, b, c = rng.uniform(-1, 1, (3, 100_000))
    determinants = 1 + 2 * a * b * c - a * a - b * b - c * c
    kept = rng.random(a.size) < determinants  # which is the kernel at η = 2
    draws = LKJ(2, 3).rvs(40_000, rng)
    assert stats.ks_2samp(np.linalg.det(draws), determinants[kept]).pvalue > 1e-4
    assert stats.ks_2samp(LKJ(2, 3).components(draws).prod(1), (a * b * c)[kept]).pvalue > 1e-4


@pytest.mark.parametrize(("eta", "size"), [(0.2, 2), (1, 2), (2, 5), (300, 3), (1e8, 4)])
def test_one_correlation_matches_mpmath_in_both_tails(eta, size):
    law = LKJ(eta, size).marginal(0)
    shape = eta - 1 + size / 2
    q = np.array([1e-3, 0.2, 0.499] + [1e-100] * (eta > 100))
    x = np.concatenate([law.ppf(q), law.isf(q), [-1 + 1e-15, 1 - 1e-15] * (eta < 100)])
    with mp.workdps(60):
        truth = companions.Beta(a=shape, b=shape)
        logpdf, cdf, sf = np.array([truth.values((1 + mp.mpf(r)) / 2) for r in x], float).T
    assert_allclose([law.logpdf(x), law.cdf(x), law.sf(x)], [logpdf - np.log(2), cdf, sf], rtol=1e-9)
    central = q > 0.1 if eta < 1 else q > 0  # beside a pole, floats are too coarse to hit the level
    assert_allclose([cdf[: q.size][central], sf[q.size : 2 * q.size][central]], [q[central]] * 2, rtol=1e-8)
    assert_allclose(law.moments(), stats.beta(shape, shape, -1, 2).stats("mvsk"), atol=1e-14)


def test_eta_may_be_an_array():
    law = LKJ([0.5, 4], 3)
    points = law.rvs((5, 2), rng=0)
    assert (points.shape, law.var().shape) == ((5, 2, 3, 3), (2, 3, 3))
    assert_allclose(law.logpdf(points).T, [LKJ(0.5, 3).logpdf(points[:, 0]), LKJ(4, 3).logpdf(points[:, 1])])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: LKJ(1, 2.5), "size must be a whole number from 2"),
        (lambda: LKJ(1, 1), "size must be a whole number from 2"),
        (lambda: LKJ(1, [2, 3]), "size must be a single number"),
        (lambda: LKJ(0, 2), "eta must be positive"),
        (lambda: LKJ(1, 3).marginal(3), "from 0 to 2"),
        (lambda: LKJ(1, 3).pdf(np.eye(2)), "must be 3 × 3"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_joint_laws_describe_themselves():
    shares, law = Dirichlet([1, 2, 5]), LKJ(2, 3.0)
    assert shares.marginals() == {"x₁": Beta(1, 7), "x₂": Beta(2, 6), "x₃": Beta(5, 3)}
    assert_allclose([shares.mean(), shares.var()], [stats.dirichlet.mean([1, 2, 5]), stats.dirichlet.var([1, 2, 5])])
    assert (repr(law), law.marginals()) == ("LKJ(eta=2.0, size=3)", {"r": law.marginal(2)})
    for joint, kind, ends in ((shares, Simplex, (0, 1)), (law, CorrelationMatrices, (-1, 1))):
        copy, support = pickle.loads(pickle.dumps((joint, joint.support)))
        assert (copy, type(support), tuple(support), support.size) == (joint, kind, ends, 3)

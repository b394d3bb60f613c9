"""Draws against the CDF and the moments, on both sides of every switch between algorithms."""

import tracemalloc

import numpy as np
import pytest
from mpmath import mp
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats

import priors
from priors import GIG, LAWS, Dirichlet, HalfStudentT, InverseGaussian, PolyaGamma, TruncatedNormal
from priors.sampling import polya_gamma
from priors.sampling.strips import Strips

from ..reference.rows import read_rows
from .cases import example, typical_values

LEVELS = special.expit(np.linspace(-8, 8, 33))
TABLED = {repr(law): law for row in read_rows() if (law := getattr(priors, row["law"])(**row["params"]))}
WITHIN_FLOATS = [law for law in TABLED.values() if not isinstance(law, Dirichlet) and law.ppf(0.99) != 0]


def by_element(law, n):
    """The same law with array parameters, which never gets a table."""
    return type(law)(**{name: np.full(n, value) for name, value in law.values.items()})


def assert_follows(law, draws):
    edges = np.unique(law.ppf(LEVELS))
    edges = edges[
        ((np.abs(edges) > 1e-300) | law.discrete) & (edges > -np.inf) & (edges < law.support[1] * (1 - 1e-13))
    ]
    expected = np.diff([0, *law.cdf(edges), 1]) * draws.size
    counts = np.bincount(np.searchsorted(edges, draws), minlength=edges.size + 1)
    assert np.all((law.support[0] <= draws) & (draws <= law.support[1]))
    assert stats.chisquare(counts, expected).pvalue > 1e-5


@pytest.mark.parametrize("law", WITHIN_FLOATS, ids=repr)
def test_draws_follow_the_cdf_at_every_tabled_setting(law):
    assert_follows(law, law.rvs(300_000, rng=1))
    assert_follows(law, by_element(law, 40_000).rvs(rng=2))


@pytest.mark.parametrize("family", LAWS.values(), ids=LAWS)
def test_each_element_follows_its_own_parameters(family):
    rng = np.random.default_rng(3)
    for n, calls in ((50, 400), (30_000, 1)):  # small calls take other branches
        law = family(**typical_values(family, rng, n))
        u = law.cdf([law.rvs(rng=rng) for _ in range(calls)])
        assert stats.kstest(u.ravel(), "uniform").pvalue > 1e-4


@pytest.mark.parametrize("path", ["table", "by element", "small calls"])
@pytest.mark.parametrize(
    "law",
    [
        *(PolyaGamma(b, c) for b, c in [(1, 0), (2.5, 0), (0.7, 1), (1.7, 0), (5, 0), (12.3, 55), (1, 200)]),
        *(TruncatedNormal(0, 1, *ends) for ends in [(-1, 2), (9, np.inf), (-np.inf, 0.3), (-0.1, 0.1), (1, 1.5)]),
        GIG(0.3, 1, 2),
        GIG(2, 1, 0),
        InverseGaussian(1, 3),
        HalfStudentT(1, 12),
    ],
    ids=repr,
)
def test_mean_and_variance_are_right_to_better_than_one_per_cent(law, path):
    mean, var, _, exkurt = law.moments()
    n, rng = int((exkurt + 2) * 400**2 * 2), np.random.default_rng(4)  # 1% of var is 5.6 standard errors
    if path == "small calls":
        small = by_element(law, 390)
        draws = np.concatenate([small.rvs(rng=rng) for _ in range(n // 390)])
    else:
        draws = law.rvs(n, rng) if path == "table" else by_element(law, n).rvs(rng=rng)
    assert abs(draws.mean() - mean) < 4 * np.sqrt(var / n)
    assert abs(draws.var() / var - 1) < 4 * np.sqrt((exkurt + 2) / n)


@pytest.mark.parametrize("b", [170, 180])
def test_polya_gamma_on_both_sides_of_inversion(b):
    law = PolyaGamma(b, 0)
    assert (polya_gamma.proposed_jumps(b, 0) > priors.laws.polya_gamma.MOST_JUMPS) == (b == 180)
    draws = by_element(law, 600_000).rvs(rng=5)
    assert abs(draws.var() / (b / 24) - 1) < 4 * np.sqrt(2 / draws.size)
    assert_follows(law, draws)


@pytest.mark.parametrize("b", [0.3, 1, 2.5])
def test_polya_gamma_tilted_from_a_table(b):
    c = np.tile([0, -0.5, 1, 2, 7], 120_000)
    draws = PolyaGamma(b, c).rvs(rng=0)
    for i in range(5):
        assert_follows(PolyaGamma(b, c[i]), draws[i::5])


def test_polya_gamma_drawn_ahead():
    b, c = np.array([1, 1, 0.3, 2.5, 12]), np.array([0, -30, 1, 4, 0.5])
    draws = polya_gamma.drawn_ahead(b.repeat(100), np.random.default_rng(0))
    sample = np.array([next(draws)(c.repeat(100)) for _ in range(2000)]).reshape(2000, 5, 100)
    for i in range(5):
        assert_follows(PolyaGamma(b[i], c[i]), sample[:, i].ravel())
        assert abs(np.corrcoef(sample[1:, i].ravel(), sample[:-1, i].ravel())[0, 1]) < 0.01


def test_polya_gamma_jump_bound_holds_and_is_the_levy_density():
    chance = polya_gamma.keep_probability(np.geomspace(1e-12, 40, 200_000))
    assert chance.max() <= 1
    assert np.diff(chance).max() < 1e-15  # the squeeze table relies on this
    for x in (1e-3, 0.1, 0.159, 0.16, 1, 5):
        with mp.workdps(30):
            theta = mp.jtheta(2, 0, mp.exp(-2 * mp.pi**2 * x)) / 2
            r = (theta - mp.exp(-(mp.pi**2) * x / 2) / (2 * mp.sqrt(2 * mp.pi * x))) / x
        bound = polya_gamma.HEIGHT * np.exp(-polya_gamma.DECAY * x) / np.sqrt(x)
        assert_allclose(polya_gamma.keep_probability(np.array(x)) * bound, float(r), rtol=1e-12)


def test_a_crude_table_is_still_exact():
    """With six cells, caps and tails carry half the mass, so a fault in either would show."""
    law, grid = InverseGaussian(1, 2), np.array([0.25, 0.35, 0.5, 0.8, 1.2, 1.6, 2.2])  # the mode is 0.5
    assert_follows(law, Strips(law, grid, law.pdf(grid)).draw(400_000, np.random.default_rng(6)))


@pytest.mark.parametrize("family", LAWS.values(), ids=LAWS)
def test_a_seed_gives_the_same_draws_whatever_ran_before(family):
    law = example(family)
    first = [law.rvs(n, rng=7) for n in (10, 300_000)]
    law.rvs(400_000)
    for draws in first:
        assert_array_equal(law.rvs(draws.size, np.random.default_rng(7)), draws)
        assert_array_equal(example(family).rvs(draws.size, 7), draws)


@pytest.mark.parametrize(
    ("law", "n"),
    [
        (PolyaGamma(1, 2), 10**7),
        (Dirichlet([0.1, 2, 3]), 3 * 10**6),
        (by_element(PolyaGamma(20, 1), 10**6), 10**6),
        (by_element(GIG(1, 2, 3), 10**6), 10**6),
    ],
    ids=lambda value: type(value).__name__,
)
def test_memory_stays_near_the_output(law, n):
    tracemalloc.start()
    try:
        size, peak = law.rvs(n, rng=0).nbytes, tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 2 * size

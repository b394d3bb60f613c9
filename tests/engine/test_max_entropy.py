"""The widest law with a stated mass on an interval, against SciPy's entropies."""

import numpy as np
import pytest
from scipy import optimize, stats

import priors
from priors import Binomial, Gamma, HalfNormal, Normal, Poisson, SkewNormal, StudentT, Truncated, Uniform
from priors.errors import InputError
from priors.fitting.entropy import fit_max_entropy
from priors.fitting.quantiles import fit_quantiles
from priors.fitting.truncated_family import truncated_family

IN_SCIPY = {
    "Gamma": lambda shape, rate: stats.gamma(shape, scale=1 / rate),
    "InverseGamma": lambda shape, scale: stats.invgamma(shape, scale=scale),
    "LogNormal": lambda mu, sigma: stats.lognorm(sigma, scale=np.exp(mu)),
    "Weibull": lambda shape, scale: stats.weibull_min(shape, scale=scale),
    "Pareto": lambda shape, minimum: stats.pareto(shape, scale=minimum),
    "Beta": stats.beta,
    "NegativeBinomial": lambda mu, r: stats.nbinom(r, r / (r + mu)),
}


def test_the_published_answer():
    law = Gamma.max_entropy(1, 10, mass=0.9)
    assert (law.shape, law.rate) == pytest.approx((3.3343, 0.5979), abs=5e-5)


@pytest.mark.parametrize(
    ("name", "low", "high", "mass"),
    [
        ("Gamma", 0, 5e-7, 0.95),
        ("InverseGamma", 2, 4, 0.3),
        ("LogNormal", 1e3, 1e6, 0.99),
        ("Weibull", 10, 11, 0.5),
        ("Pareto", 1, 10, 0.9),
        ("Pareto", 2, 4, 0.9),
        ("Beta", 0.05, 0.4, 0.9),
        ("Beta", 0.9, 1, 0.8),
        ("NegativeBinomial", 2, 30, 0.9),
    ],
)
def test_no_law_near_it_with_that_mass_is_wider(name, low, high, mass):
    law = priors.FAMILIES[name].max_entropy(low, high, mass)
    first, second = law.values.values()
    truth = IN_SCIPY[name]

    def miss(a, b):
        return np.diff(truth(a, b).cdf(np.reshape([low - law.discrete, high], (2, 1))), axis=0)[0] - mass

    assert miss(first, second) == pytest.approx(0, abs=1e-7)
    grid = second * np.geomspace(0.1, 10, 4001)
    rivals = []
    for a in first * np.array([0.6, 0.8, 0.97, 1.03, 1.3, 2]):
        for i in np.flatnonzero(np.diff(miss(a, grid) > 0)):
            rivals.append(truth(a, optimize.brentq(lambda b, a=a: miss(a, b)[0], *grid[i : i + 2], xtol=1e-300)))
    assert rivals
    assert max(rival.entropy() for rival in rivals) < truth(first, second).entropy()


def test_closed_forms():
    assert Normal.max_entropy(1, 3, 0.95).values == pytest.approx({"mu": 2, "sigma": 1 / stats.norm.ppf(0.975)})
    assert StudentT.max_entropy(-1, 1, nu=3).sigma == pytest.approx(1 / stats.t.ppf(0.95, 3))
    assert HalfNormal.max_entropy(0, 2, 0.95).sigma == pytest.approx(2 / stats.norm.ppf(0.975))
    assert tuple(Uniform.max_entropy(1, 10).support) == pytest.approx((0.5, 10.5))


def test_a_free_shape_is_at_least_as_wide_as_none():
    law = SkewNormal.max_entropy(0, 5, 0.95)
    found = stats.skewnorm(law.alpha, law.mu, law.sigma)
    assert np.diff(found.cdf([0, 5])) == pytest.approx(0.95)
    assert found.entropy() > stats.norm(0, 2.5 / stats.norm.ppf(0.975)).entropy() - 1e-6


def test_counts_keep_both_ends_and_take_the_wider_of_two_solutions():
    rate = Poisson.max_entropy(1, 10).rate
    assert (stats.poisson.pmf(np.arange(1, 11), rate).sum(), rate > 5) == (pytest.approx(0.9), True)
    assert stats.binom.cdf(5, 20, Binomial.max_entropy(0, 5, n=20).p) == pytest.approx(0.9)


def test_a_truncated_family_is_fitted_as_it_is_cut():
    half = truncated_family(Normal, 0, np.inf)
    assert fit_max_entropy(half, 0, 2, 0.95, {"mu": 0})["sigma"] == pytest.approx(2 / stats.norm.ppf(0.975))
    law = Gamma(**fit_quantiles(truncated_family(Gamma, 1, 9), {0.2: 2, 0.9: 6}, {}))
    assert Truncated(law, 1, 9).cdf([2, 6]) == pytest.approx([0.2, 0.9])


@pytest.mark.parametrize(
    ("fit", "cause"),
    [
        (lambda: Normal.max_entropy(3, np.inf), "ever wider ones"),
        (lambda: HalfNormal.max_entropy(1, 10), "no choice of sigma"),
        (lambda: Gamma.max_entropy(-2, -1), "between 0 and inf"),
        (lambda: Gamma.max_entropy(2, 1), "end after it starts"),
        (lambda: Gamma.max_entropy(1, 2, 90), "mass must be between 0 and 1"),
        (lambda: Binomial.max_entropy(1, 2), "n is a whole number"),
    ],
)
def test_refusals_name_the_cause(fit, cause):
    with pytest.raises(InputError, match=cause):
        fit()

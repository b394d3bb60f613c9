"""A prior on another scale, against closed forms."""

import numpy as np
import pytest
from scipy import integrate, special, stats

from priors import Exponential, Gamma, HalfCauchy, HalfNormal, Laplace, LogNormal, Normal, Poisson, Uniform
from priors.derived.scales import SCALES, scale
from priors.derived.transformed import Transformed
from priors.errors import InputError

RISK = scale("log odds", "probability")


@pytest.mark.parametrize(("mu", "sigma"), [(0, 1), (-3, 0.01), (2, 5), (300, 1e-4)])
def test_the_exponential_of_a_normal_is_log_normal(mu, sigma):
    law, truth = Transformed(Normal(mu, sigma), "exp"), stats.lognorm(sigma, scale=np.exp(mu))
    y = np.exp(mu + sigma * np.array([-30, -1, 0, 2, 30]))
    for name in ("logpdf", "cdf", "sf"):
        assert getattr(law, name)(y) == pytest.approx(getattr(truth, name)(y), rel=1e-7, abs=0)
    assert law.isf(1e-200) == pytest.approx(y[2] * np.exp(-sigma * special.ndtri(1e-200)), rel=1e-12)
    assert law.moments()[:2] == pytest.approx(truth.stats("mv"), rel=1e-6)


def test_the_exponential_of_an_exponential_is_pareto_with_only_its_moments():
    rates = np.array([0.5, 1, 1.5, 2.5, 4.5])
    law = Transformed(Exponential(rates), "exp")
    assert law.tail_indices[1] == pytest.approx(rates)
    assert law.mean() == pytest.approx([np.inf, np.inf, 3, 2.5 / 1.5, 4.5 / 3.5])
    assert law.var() == pytest.approx([np.inf, np.inf, np.inf, *stats.pareto(rates[3:]).var()])
    assert law.moments().exkurt[4] == pytest.approx(stats.pareto(4.5).stats("k"), rel=1e-6)


@pytest.mark.parametrize("base", [HalfCauchy(0.01), LogNormal(-5, 0.1)])
def test_a_tail_heavier_than_exponential_leaves_a_ratio_no_mean(base):
    assert Transformed(base, "exp").moments()[:2] == (np.inf, np.inf)


@pytest.mark.parametrize("base", [Normal(1, 10), Normal(40, 1), Laplace(-2, 3), HalfCauchy(1), Uniform(-3, 900)])
def test_the_moments_of_a_probability(base):
    def mean_of(function):
        return integrate.quad(lambda q: function(special.expit(-base.ppf(q))), 0, 1, epsabs=0, points=[1e-4, 0.01])[0]

    rest = mean_of(lambda p: p)
    law = RISK.of(base)
    assert law.mean() == pytest.approx(1 - rest, rel=1e-7)
    assert law.var() == pytest.approx(mean_of(lambda p: (p - rest) ** 2), rel=1e-5, abs=0)


def test_the_density_at_an_end_is_its_limit():
    assert RISK.of(Laplace(0, [0.5, 1, 2])).pdf([[0], [1]]) == pytest.approx(np.array([[0, 0.5, np.inf]] * 2))
    assert list(RISK.of(HalfCauchy(1)).pdf([-1, 0, 1, 2])) == [0, 0, np.inf, 0]
    assert list(Transformed(Laplace(0, 2), "exp").pdf([-1, 0, np.inf])) == [0, np.inf, 0]


@pytest.mark.parametrize("each", SCALES, ids=lambda each: f"{each.given} to {each.shown}")
def test_every_scale_has_the_right_jacobian_draws_and_beliefs(each):
    base = Gamma(3, 2)
    law = each.of(base)
    low, high = np.sort(each.forward([0.5, 2.5]))
    assert integrate.quad(law.pdf, low, high)[0] == pytest.approx(np.diff(stats.gamma(3, scale=0.5).cdf([0.5, 2.5]))[0])
    assert stats.kstest(law.rvs(500, 1), law.cdf).pvalue > 0.01
    fitted = Gamma.from_quantiles(each.belief({0.1: low, 0.7: high}))
    assert each.of(fitted).cdf([low, high]) == pytest.approx([0.1, 0.7])


def test_the_published_answers():
    fitted = Normal.from_quantiles(RISK.belief({0.025: 0.05, 0.975: 0.4}))
    assert (fitted.mu, fitted.sigma) == pytest.approx((-1.674952, 0.647709), abs=1e-6)
    assert 1 - RISK.of(Normal(0, [10, 1.5])).probability(0.05, 0.95) == pytest.approx([0.768, 0.050], abs=5e-4)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: scale("sd", "variance").of(Normal(0, 1)), "no negative values"),
        (lambda: RISK.of(Poisson(1)), "continuous"),
        (lambda: RISK.belief({0.5: 40}), "between 0 and 1, got 40"),
        (lambda: scale("sd", "odds"), "sd to variance"),
        (lambda: Transformed(HalfNormal(1), "tanh"), "exp or logistic"),
    ],
)
def test_refusals_name_the_cause(make, cause):
    with pytest.raises(InputError, match=cause):
        make()

"""Integrals against priors with poles, bounds and long tails, beside mpmath's tanh-sinh rule and closed forms."""

import numpy as np
import pytest
from mpmath import mp
from numpy.testing import assert_allclose
from scipy import special, stats

from priors import (
    GIG,
    LAWS,
    Beta,
    Exponential,
    Gamma,
    HalfCauchy,
    HalfNormal,
    HalfStudentT,
    InverseGamma,
    Laplace,
    LogitNormal,
    LogNormal,
    Normal,
    Power,
    ScaleMixture,
    TruncatedNormal,
    scale_posterior,
)
from priors.derived.weighted import Weighted
from priors.scalar import Scalar

from .cases import DISTINCT

FAR = [0, 1, 2, 4, 8, 16, 32, 64, 128, 512, 4096, 1e5, 1e7]
LINE = [*(-t for t in FAR[:0:-1]), *FAR]


def beta(a, b, power=1):
    return lambda t: ((1 + mp.exp(-t)) ** -power, (1 + mp.exp(-t)) ** -a * (1 + mp.exp(t)) ** -b)


def log_normal(mu, sigma):
    return lambda t: (mp.exp(mu + sigma * t), mp.npdf(t))


#: Each prior, as x and an unnormalised density in some coordinate t.
PRIORS = {
    Beta(0.5, 0.5): beta(0.5, 0.5),
    Beta(2, 0.01): beta(2, 0.01),
    Beta(0.6, 0.001): beta(0.6, 0.001),
    Power(Beta(0.7, 0.3), 2): beta(0.7, 0.3, 2),
    Power(Beta(0.4, 0.05), -1): beta(0.4, 0.05, -1),
    LogNormal(0, 10): log_normal(0, 10),
    Power(LogNormal(1, 3), 2): log_normal(2, 6),
    HalfStudentT(1e-3, 0.05): lambda t: (mp.exp(t) / 1000, mp.exp(t) * (1 + 20 * mp.exp(2 * t)) ** -0.525),
    TruncatedNormal(0, 1, 0.5, 40): lambda t: (x := 0.5 + 39.5 / (1 + mp.exp(-t)), mp.npdf(x) / mp.cosh(t / 2) ** 2),
}


def expectation(prior, function):
    def integral(function):
        return mp.quad(lambda t: (lambda x, density: function(x) * density)(*PRIORS[prior](t)), LINE, maxdegree=5)

    return integral(function) / integral(lambda x: 1)


def normal(x, variance):
    return mp.npdf(x, 0, mp.sqrt(variance)) if x * x < 1e4 * variance else 0


@pytest.mark.parametrize("prior", PRIORS, ids=repr)
def test_mixtures(prior):
    mixture = ScaleMixture(prior)
    assert mixture.pdf(2) == pytest.approx(float(expectation(prior, lambda v: normal(2, v))), rel=1e-8)
    kept = expectation(prior, lambda v: v / (1 + v) * normal(3, 1 + v)) / expectation(prior, lambda v: normal(3, 1 + v))
    assert mixture.posterior_mean(-3) == pytest.approx(-3 * float(kept), rel=1e-8)


@pytest.mark.parametrize("prior", PRIORS, ids=repr)
def test_posteriors(prior):
    """With two groups, the likelihood is that of their difference."""
    posterior = scale_posterior([28, 8], [15, 10], prior)
    evidence = expectation(prior, lambda tau: normal(20, 325 + 2 * tau**2))
    mean = expectation(prior, lambda tau: tau * normal(20, 325 + 2 * tau**2)) / evidence
    assert posterior.mean() == pytest.approx(float(mean), rel=1e-7)
    x = prior.ppf(0.005)
    assert posterior.pdf(x) == pytest.approx(prior.pdf(x) * float(normal(20, 325 + 2 * x**2) / evidence), rel=1e-8)


def test_a_prior_with_a_pole_at_each_bound():
    posterior = scale_posterior([0.1, 0.3, 0.2], [0.1] * 3, Beta(0.5, 0.5))

    def mass(low, high):  # τ = sin² of an angle that is uniform under the prior
        return mp.quad(lambda u: mp.exp(-0.01 / (v := 0.01 + mp.sin(u) ** 4)) / v, mp.linspace(low, high, 9))

    x = np.array([1e-200, 1e-9, 0.1, 0.9, 1 - 1e-13])
    angles, total = [mp.asin(mp.sqrt(value)) for value in x], mass(0, mp.pi / 2)
    assert_allclose(posterior.cdf(x[1:]), [float(mass(0, angle) / total) for angle in angles[1:]], rtol=1e-7)
    assert posterior.cdf(x[0]) == pytest.approx(float(1e-100 * 100 / mp.e / total), rel=1e-7, abs=0)
    assert posterior.sf(x[-1]) == pytest.approx(
        float(mp.exp(-0.01 / 1.01) / 1.01 / total) * (1 - x[-1]) ** 0.5, rel=1e-7
    )
    assert_allclose(posterior.ppf(posterior.cdf(x[:4])), x[:4], rtol=1e-6)


@pytest.mark.parametrize("excess", [1e-9, 0.005, 3])
def test_a_density_that_is_barely_finite_at_zero(excess):
    shape = 0.5 + excess
    truth = special.gamma(shape - 0.5) / special.gamma(shape) / np.sqrt(2 * np.pi)
    for variance in (Gamma(shape, 1), GIG(shape, 2, 0), Power(InverseGamma(shape, 1), -1)):
        assert ScaleMixture(variance).pdf(0) == pytest.approx(truth, rel=1e-6)
    assert ScaleMixture(Gamma(0.5, 1)).pdf(0) == np.inf


@pytest.mark.parametrize(("mu", "sigma"), [(0, 10), (0, 50), (-1000, 30), (900, 1e-3)])
def test_a_variance_beyond_the_range_of_floats(mu, sigma):
    truth = sigma**2 / 8 - mu / 2 - np.log(2 * np.pi) / 2
    assert ScaleMixture(LogNormal(mu, sigma)).logpdf(0) == pytest.approx(truth, abs=1e-7)
    assert Power(LogNormal(mu, sigma), 0.5).ppf(0.5) == pytest.approx(np.exp(mu / 2), rel=1e-12, abs=0)


def test_far_tails_of_a_posterior():
    """Two equal estimates with tiny errors: the likelihood is 1/τ, which lowers a Gamma's shape by 1."""
    posterior, truth = scale_posterior([0, 0], 1e-60, Gamma(7, 3)), stats.gamma(6, scale=1 / 3)
    q = np.array([1e-200, 1e-40, 1e-11, 1e-5, 0.3])
    assert_allclose([posterior.cdf(truth.ppf(q)), posterior.sf(truth.isf(q))], [q, q], rtol=1e-7)
    assert_allclose([posterior.ppf(q), posterior.isf(q)], [truth.ppf(q), truth.isf(q)], rtol=1e-7)


@pytest.mark.parametrize(
    ("prior", "truth"),
    [
        (Normal(0, 1), stats.norm(3, 0.5**0.5)),
        (Normal(-400, 1), stats.norm(-197, 0.5**0.5)),
        (TruncatedNormal(0, 1, upper=2), stats.truncnorm(-np.inf, -(2**0.5), 3, 0.5**0.5)),
        (TruncatedNormal(0, 1, -1, 2), stats.truncnorm(-4 * 2**0.5, -(2**0.5), 3, 0.5**0.5)),
        (Laplace(-20, 0.5), stats.norm(4, 1)),
    ],
    ids=lambda value: repr(value) if isinstance(value, Scalar) else "",
)
def test_any_support(prior, truth):
    line = prior.line
    posterior = Weighted(prior, lambda t: -((line.value(t) - 6) ** 2) / 2)
    q = np.array([1e-20, 0.01, 0.5, 0.999])
    assert_allclose([*posterior.ppf(q), posterior.mean()], [*truth.ppf(q), truth.mean()], rtol=1e-7)


def test_a_second_narrow_peak_is_found():
    """The data's peak is far narrower than the first panels, and lies where the prior has almost nothing."""
    y = 1e6 * stats.zscore(np.random.default_rng(0).normal(size=40_000))
    posterior = scale_posterior(y, 1.0, HalfCauchy(1e-20))
    assert posterior.ppf(0.9) == pytest.approx(1e6 * np.sqrt(40_000 / stats.chi2.ppf(0.1, 40_000)), rel=1e-8)


@pytest.mark.parametrize("law", [Gamma(1e40, 1e40), TruncatedNormal(5, 1e-14, 0)], ids=repr)
def test_what_floats_cannot_resolve_is_refused(law):
    for call in (lambda: ScaleMixture(law).pdf(1), lambda: scale_posterior([1, 2, 3], 1, law)):
        with pytest.raises(ValueError, match="too narrow"):
            call()


def test_edges_of_a_mixture():
    mixture = ScaleMixture(Exponential(0.5))
    assert_allclose(mixture.pdf([np.nan, np.inf, 1e300, 1e-300]), [np.nan, 0, 0, 0.5])
    assert_allclose(mixture.posterior_mean([np.nan, -np.inf, 1e300, 0]), [np.nan, -np.inf, 1e300, 0])
    assert mixture.pdf([]).shape == (0,)


@pytest.mark.parametrize("law", [law for law in DISTINCT if type(law) in LAWS.values()], ids=repr)
def test_declared_tail_indices_are_those_of_the_density(law):
    read = np.array(Scalar.tail_indices.fget(law))
    if isinstance(law, LogitNormal):  # floats stop too soon beside 1 to show that it beats every power
        read[1] = Scalar.tail_indices.fget(LogitNormal(-law.mu, law.sigma))[0]
    assert_allclose(law.tail_indices, np.where(read > 50, np.inf, read))


def test_the_tail_indices_of_powers():
    assert Power(HalfNormal(2), -4).tail_indices == (np.inf, 0.25)
    assert Power(Beta(0.3, 4), -2).tail_indices == (4, 0.15)

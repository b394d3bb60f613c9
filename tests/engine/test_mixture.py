import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, special, stats

from priors import GIG, Beta, Exponential, Gamma, HalfCauchy, InverseGamma, InverseGaussian, Power, ScaleMixture


@pytest.mark.parametrize(
    ("variance", "densities", "means"),
    [
        (Exponential(0.5), (0.452419, 0.183940, 0.003369), (0.5032, 2.0258, 5.0000)),
        (InverseGamma(1.5, 1.5), (0.365114, 0.206748, 0.004219), (0.5379, 1.9952, 5.3039)),
        (Power(HalfCauchy(1), 2), (0.603162, 0.117198, 0.009452), (0.3797, 2.2101, 5.6557)),
        (InverseGaussian(1, 1), (0.513850, 0.192235, 0.000615), (0.4055, 1.6102, 4.6925)),
        (Gamma(0.5, 0.5), (0.772560, 0.134016, 0.001175), (0.3157, 1.7167, 4.8978)),
    ],
    ids=repr,
)
def test_exact_answers(variance, densities, means):
    mixture = ScaleMixture(variance)
    assert_allclose(mixture.pdf([0.1, -1, 5]), densities, atol=5.1e-7, rtol=0)
    assert_allclose(mixture.posterior_mean([1, 3, 6]), means, atol=5.1e-5, rtol=0)
    assert integrate.tanhsinh(mixture.shrinkage_pdf, 0, 1).integral == pytest.approx(1, abs=1e-7)


@pytest.mark.parametrize("scale", [1e-8, 1, 1e8])
def test_closed_forms_far_into_the_tails(scale):
    x = np.array([0, 1e-9, 0.3, 4, 40, 200]) * scale
    assert_allclose(ScaleMixture(Exponential(0.5 / scale**2)).pdf(x), stats.laplace.pdf(x, 0, scale), rtol=1e-7)
    for nu in (0.002, 1, 300):
        assert_allclose(
            ScaleMixture(InverseGamma(nu / 2, nu / 2 * scale**2)).pdf(x[:5]),
            stats.t.pdf(x[:5], nu, 0, scale),
            rtol=1e-7,
        )


def test_the_horseshoe_and_its_pole():
    horseshoe, x = ScaleMixture(Power(HalfCauchy(1), 2)), np.array([1e-12, 0.01, 2, 30])
    assert_allclose(horseshoe.pdf(x), np.exp(x**2 / 2) * special.exp1(x**2 / 2) / np.sqrt(2 * np.pi**3), rtol=1e-8)
    assert_allclose(horseshoe.shrinkage_pdf([0.1, 0.7]), stats.beta.pdf([0.1, 0.7], 0.5, 0.5))
    assert horseshoe.pdf(0) == np.inf
    with pytest.raises(ValueError, match="no law given β = 0"):
        horseshoe.variance_pdf_given(1, [1, 0])


@pytest.mark.parametrize("lam", [0.01, 1, 10, 100, 1e4])
def test_the_laplace_takes_a_constant_off_every_large_observation(lam):
    kept = np.array([10, 20, 50, 100, 1e3, 1e4, 1e6])
    assert_allclose(ScaleMixture(Exponential(lam**2 / 2)).posterior_mean(kept + lam), kept, rtol=1e-7)


def test_a_bounded_variance_shrinks_a_far_observation_by_its_bound():
    assert ScaleMixture(Beta(2, 500)).posterior_mean(1e6) == pytest.approx(1e6 / 2, rel=1e-7)


def test_the_reverse_step_is_a_gig():
    v = np.array([0.1, 1, 5])
    truth = stats.geninvgauss(1.5 - 0.5, np.sqrt(2 * (3 + 4)), scale=np.sqrt((3 + 4) / 2))
    assert_allclose(ScaleMixture(GIG(1.5, 2, 3)).variance_pdf_given(v, 2), truth.pdf(v), rtol=1e-9)


@pytest.mark.parametrize(
    "variance", [Exponential(0.7), Gamma(0.3, 2), InverseGamma(2, 3), InverseGaussian(2, 3), GIG(1, 2, 3)], ids=repr
)
def test_the_named_reverse_law_agrees_with_bayes_rule(variance):
    mixture, v = ScaleMixture(variance), np.array([0.1, 1, 5])
    assert_allclose(
        mixture.variance_given([[-1.3], [4]]).pdf(v), mixture.variance_pdf_given(v, [[-1.3], [4]]), rtol=1e-9
    )


def test_draws_have_the_marginal_law():
    v, beta = ScaleMixture(Exponential(0.5)).joint_rvs(50_000, rng=np.random.RandomState(0))
    assert stats.kstest(beta, "laplace").pvalue > 1e-3
    assert stats.kstest(beta / np.sqrt(v), "norm").pvalue > 1e-3

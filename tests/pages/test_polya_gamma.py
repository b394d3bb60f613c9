import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special

from .driver import Tab


def test_more_draws_close_the_gap_on_a_still_axis():
    tab = Tab("page=polya-gamma&draws=100")
    psi, exact = tab.layer("identity", "exact")
    assert_allclose(exact, special.expit(psi))
    axis = tab.card("error").y

    def typical_gap(draws):
        return np.mean(
            [np.abs(tab.set(draws=draws, seed=seed).layer("error", "residual")[1]).max() for seed in range(20)]
        )

    many = typical_gap(10_000)
    assert tab.card("error").y == axis
    assert many < typical_gap(100) / 5


def test_the_identity_holds_within_its_band_for_general_a_and_b():
    tab = Tab("page=polya-gamma&a=2&b=3.5&c=4&draws=50000")
    psi, estimate = tab.layer("identity", "Monte Carlo")
    two_errors = tab.layer("error", "±2 standard errors")[1][: psi.size]
    assert np.all(np.abs(estimate - np.exp(2 * psi) / (1 + np.exp(psi)) ** 3.5) <= 2 * two_errors + 1e-15)
    t, transform, *_ = tab.layer("laplace", "Monte Carlo")
    assert_allclose(transform, (np.cosh(2) / np.cosh(np.sqrt(16 + 2 * t) / 2)) ** 3.5, atol=0.004)


def test_the_gaussians_average_to_the_likelihood():
    tab = Tab("page=polya-gamma")
    psi, bells = (column.reshape(12, -1)[:, :-1] for column in tab.layer("identity", "given ω"))
    central = np.abs(psi[0]) < 3
    assert_allclose(bells.mean(0)[central], special.expit(psi[0])[central], atol=0.01)


@pytest.mark.parametrize(("c", "terms", "bias"), [(0, 1, "18.9%"), (50, 200, "2.53%"), (1000, 200, "42.8%")])
def test_the_cut_sum_reports_its_bias(c, terms, bias):
    assert f"mean is {bias} too low" in Tab(f"page=polya-gamma&cut=yes&c={c}&terms={terms}").frame.sentence


def test_an_estimate_that_fails_is_not_said_to_match():
    tab = Tab("page=polya-gamma&a=0&b=10")
    assert "is a poor guide to the likelihood of 0 in 10" in tab.frame.sentence
    assert tab.card("error").y.high < 2


def test_fewer_trials_leave_the_successes_as_they_were_typed():
    assert Tab("page=polya-gamma&a=15&b=20").set(b=4.5).values["a"] == "15"

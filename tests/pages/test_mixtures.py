import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from .driver import Tab


def test_it_opens_on_the_lasso():
    tab = Tab("page=mixtures")
    beta, density = tab.layer("beta", "exact")
    assert_allclose(density, stats.laplace.pdf(beta), rtol=1e-8)
    assert tab.height("mean", "exact", 6) == pytest.approx(5, abs=1e-4)
    assert "1/v is Inverse Gaussian(0.5, 1)" in str(tab.controls)
    v, reverse = tab.layer("variance", "given β = 2")
    assert_allclose(reverse, v * stats.recipinvgauss.pdf(v, 0.5), rtol=1e-8, atol=1e-300)


@pytest.mark.parametrize(
    ("prior", "mean"), [("student", 5.3039), ("horseshoe", 5.6557), ("nig", 4.6925), ("normal-gamma", 4.8978)]
)
def test_each_prior_shrinks_as_it_should(prior, mean):
    assert Tab("page=mixtures").set(prior=prior).height("mean", "exact", 6) == pytest.approx(mean, abs=1e-4)


def test_selecting_v_highlights_the_beta_that_it_made():
    left, right, _, heights = Tab("page=mixtures&from=0&to=0.1&draws=50000").layer("beta", "selected")
    assert heights @ (right - left) == pytest.approx(1 - np.exp(-0.05), abs=0.004)
    assert not heights[np.abs(left) > 1.6].any()

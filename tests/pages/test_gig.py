import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from .driver import Tab


@pytest.mark.parametrize(
    ("limit", "p", "truth"),
    [
        ("inverse-gaussian", 1.5, stats.invgauss(1.5**0.5 / 3, scale=3)),
        ("gamma", 1.5, stats.gamma(1.5)),
        ("gamma", 0.1, stats.gamma(0.1)),
        ("inverse-gamma", -0.2, stats.invgamma(0.2, scale=1.5)),
        ("inverse-gamma", -2.5, stats.invgamma(2.5, scale=1.5)),
        ("reciprocal", -1, stats.recipinvgauss((2 / 3) ** 0.5 / 2, scale=0.5)),
    ],
)
def test_the_walk_reaches_each_limit_exactly(limit, p, truth):
    tab = Tab(f"page=gig&limit={limit}&p={p}&a=2&b=3")
    assert tab.layer("distance", "now")[1] > 0.1
    assert np.all(np.diff(tab.card("distance").layers[0].data["y"]) < 0)
    axes, (x, density) = tab.visit.picture.axes, tab.set(walk=1).layer("density", "GIG")
    assert tab.visit.picture.axes == axes
    assert_allclose(density, truth.pdf(x) * (x if tab.card("density").x.log else 1), rtol=1e-10, atol=1e-300)
    assert tab.layer("distance", "now")[1] < 1e-14
    assert np.abs(tab.layer("difference", "difference")[1]).max() < 1e-14
    assert "is exactly the" in tab.frame.sentence


@pytest.mark.parametrize(
    ("limit", "p", "needs"), [("gamma", -1, "p > 0"), ("gamma", 0, "p > 0"), ("inverse-gamma", 2, "p < 0")]
)
def test_a_missing_limit_is_said_so(limit, p, needs):
    tab = Tab(f"page=gig&limit={limit}&p={p}&walk=1")
    assert f"limit at p = {p}: it needs {needs}".replace("-", "−") in tab.frame.sentence
    assert "is exactly the" in tab.press("mend").frame.sentence


@pytest.mark.parametrize("query", ["limit=gamma&p=0.1", "limit=inverse-gamma&p=-0.2"])
def test_a_limit_spread_over_many_powers_of_ten_does_not_lie_along_the_axes(query):
    tab = Tab(f"page=gig&{query}&axis.x=0,5")
    chart = tab.card("density")
    x, height = chart.layers[2].data.values()
    assert tab.visit.notice == ""
    assert np.mean(np.interp(chart.x.spaced(100), x, height) > 0.02 * chart.y.high) > 0.3

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from priors import LAWS

from .driver import Tab


@pytest.mark.parametrize("name", [*LAWS, "Dirichlet"])
def test_draws_lie_on_the_exact_curves(name):
    tab = Tab("page=laws&draws=50000").set(law=name)
    assert not tab.errors
    left, right, _, heights = tab.layer("density", "draws")
    cdf = tab.height("cdf", "exact", np.append(left, right[-1]))
    assert_allclose(heights * (right - left), np.diff(cdf), atol=0.006)
    assert_allclose(tab.height("cdf", "draws", right), cdf[1:], atol=0.015)
    x, density = tab.layer("density", "exact")
    assert np.trapezoid(density, x) == pytest.approx(np.ptp(tab.layer("cdf", "exact")[1]), abs=0.003)


def test_the_interval_is_shaded_on_both_plots():
    tab = Tab("page=laws&law=Exponential&rate=1&from=1&to=2&detail=yes")
    mass = np.exp(-1) - np.exp(-2)
    assert "P(1 < x ≤ 2) is 23.3%" in tab.frame.sentence
    x, y = tab.layer("density", "interval")
    assert np.trapezoid(y, x) == pytest.approx(mass, rel=1e-3)
    assert_allclose(np.unique(tab.layer("cdf", "interval")[1]), [0, 1 - np.exp(-1), 1 - np.exp(-2)])


def test_missing_moments_are_named():
    assert Tab("page=laws&law=HalfCauchy&detail=yes").row("moments", "exact") == [
        "infinite",
        "infinite",
        "undefined",
        "undefined",
    ]


def test_bounds_may_be_infinite_or_far_out_but_not_crossed():
    tab = Tab("page=laws&lower=-inf&upper=inf&detail=yes")
    assert tab.row("moments", "exact") == ["0", "1", "0", "0"]
    assert tab.set(lower=1000).row("moments", "exact")[0] == "1000.001"
    assert "The lower bound must be below the upper bound" in tab.set(upper=3).errors["upper"]
    assert tab.values["upper"] == "inf"


def test_axes_and_draws_stay_until_they_must_change():
    tab = Tab("page=laws&law=HalfNormal&detail=yes")
    axis, mean = tab.card("density").x, float(tab.row("moments", "draws")[0])
    assert tab.set(sigma=1.1).card("density").x == axis
    assert float(tab.row("moments", "draws")[0]) == pytest.approx(1.1 * mean, rel=1e-3)
    assert float(tab.press("redraw").row("moments", "draws")[0]) != pytest.approx(1.1 * mean, rel=1e-3)
    assert tab.set(sigma=50).card("density").x.high > 100


def test_on_a_log_axis_areas_are_still_probabilities():
    tab = Tab("page=laws&law=LogNormal&mu=1&sigma=1.5&logx=yes&draws=100000")
    x, density = tab.layer("density", "exact")
    assert_allclose(density, stats.norm.pdf(np.log(x), 1, 1.5))
    left, right, _, heights = tab.layer("density", "draws")
    assert_allclose(heights, stats.norm.pdf(np.log(left * right) / 2, 1, 1.5), atol=0.012)


def test_draws_that_round_onto_a_bound_are_counted():
    tab = Tab("page=laws&law=Dirichlet&alpha1=0.001&from=0&to=0.5&seed=1")
    assert "and 100% of the 2,000 draws" in tab.frame.sentence
    assert (tab.card("cdf").x.high, max(map(len, tab.row("moments", "exact")))) == (1, len("1.783×10⁻⁵"))


def test_log_axes():
    chart = Tab("page=laws&law=GIG&logx=yes&logy=yes").card("density")
    assert_array_equal([chart.x.log, chart.y.log, chart.x.low > 0, chart.y.low > 0], True)
    assert not Tab("page=laws&law=Normal&logx=yes").card("density").x.log


def test_a_pin_keeps_its_ink_when_the_family_changes():
    tab = Tab("page=laws&law=Gamma").press("pin")
    inks = [tab.set(law=family).card("summary").inks[1] for family in ("Gamma", "Normal", "HalfCauchy")]
    assert len(set(inks)) == 1


def test_a_very_narrow_law_can_be_drawn_on_a_log_axis():
    tab = Tab("page=laws&law=LogNormal&mu=1&sigma=1e-6&logx=yes")
    assert (tab.visit.notice, tab.card("density").x.high / tab.card("density").x.low < 1.001) == ("", True)


def test_a_family_gets_its_values_back():
    tab = Tab("page=laws&law=Gamma&shape=3.3&rate=17&truncate=yes&min=0.25")
    assert tab.set(law="Weibull").visit.link == Tab("page=laws").set(law="Weibull").visit.link
    tab.set(law="Dirichlet").set(k=4).set(alpha4=9).set(law="written").set(law="Gamma").set(truncate="yes")
    assert [tab.values[name] for name in ("shape", "rate", "min")] == ["3.3", "17", "0.25"]
    assert tab.set(law="Dirichlet").values["alpha4"] == "9"
    assert tab.set(law="Gamma", shape=5, rate=1).values["shape"] == "5"


def test_a_count_beside_a_positive_law_has_no_negative_values_on_its_axis():
    assert -1 < Tab("page=laws&law=NegativeBinomial&mu=300&r=0.5&pin1=Gamma(2,0.01)").card("density").x.low < 0


def test_the_cdf_of_a_correlation_has_a_short_label():
    assert Tab("page=laws&law=LKJ&eta=0.5&size=12&detail=yes").card("cdf").y.label == "P(X ≤ r)"

"""Beliefs, pins, code and downloads."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from .driver import Tab


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_a_belief_sets_the_sliders_and_the_code(unit):
    tab = Tab("page=laws&law=HalfStudentT&nu=3").set(solve="sigma").set(below1=10 * unit).press("fit")
    assert float(tab.values["sigma"]) == pytest.approx(3.142237 * unit, rel=1e-6, abs=0)
    assert ") is 95% under" in tab.frame.sentence
    assert f'HalfStudentT("x", nu=3.0, sigma={float(tab.values["sigma"])!r})' in tab.card("code").snippets["PyMC"]


def test_a_belief_that_cannot_be_met_changes_nothing():
    tab = Tab("page=laws&law=HalfStudentT").set(solve="sigma,nu").set(below1=1, below2=1.5).press("fit")
    assert "No choice of the scale and the degrees of freedom" in tab.errors["fit"]
    assert (tab.values["sigma"], tab.values["nu"]) == ("1", "3")


@pytest.mark.parametrize("query", ["page=dirichlet", "page=laws&law=Dirichlet"])
def test_a_dirichlet_belief_keeps_the_mean(query):
    tab = Tab(f"{query}&alpha1=1&alpha2=1&alpha3=2&between=0.2&and=0.3&sure=80").press("fit")
    alpha = np.array([float(tab.values[f"alpha{i}"]) for i in (1, 2, 3)])
    assert_allclose(alpha / alpha.sum(), [0.25, 0.25, 0.5], rtol=1e-4)
    assert_allclose(np.diff(stats.beta.cdf([0.2, 0.3], alpha[0], alpha[1:].sum())), 0.8, rtol=1e-4)


def test_the_three_tails_can_be_matched():
    tab = Tab("page=tails&t=50").set(match="quantile")
    assert [row[1:3] for row in tab.card("table").rows] == [
        ["5.102", "1.13×10⁻²²"],
        ["3.142", "0.00054"],
        ["0.787", "0.01"],
    ]
    assert [row[3] for row in tab.set(match="median").set(median=2).card("table").rows] == ["2", "2", "2"]


def test_five_pins_across_families():
    tab = Tab("page=laws&law=Exponential&rate=2&detail=yes").press("pin")
    for name in ("HalfNormal", "GIG", "Normal", "Dirichlet", "Gamma"):
        tab.set(law=name).press("pin")
    assert [name for name in tab.values if name.startswith("pin")] == ["pin1", "pin2", "pin3", "pin4", "pin5"]
    assert tab.height("density", "Exponential(2)", 1) == pytest.approx(2 * np.exp(-2), rel=1e-2)
    labels = [layer.label for layer in tab.press("unpin2").card("cdf").layers[3:]]
    assert labels == ["Exponential(2)", "GIG(1.5, 2, 1)", "Normal(0, 1)", "Beta(2, 7)"]


def test_pins_keep_the_inks_of_the_tails_page():
    laws = Tab("page=laws&law=HalfStudentT&pin1=HalfNormal(1)&pin2=HalfCauchy(1)&pin3=HalfCauchy(2)&detail=yes")
    inks = [layer.style[1:3] for layer in laws.card("cdf").layers[2:]]
    normal, student, cauchy = Tab("page=tails").card("table").inks
    assert inks[:3] == [student, normal, cauchy]
    assert len({color for color, _ in inks}) == 4


def test_downloads_hold_the_numbers_and_the_draws():
    tab = Tab("page=laws&law=Exponential&rate=2&draws=500")
    x, density = np.array([row[1:3] for row in tab.download("density", "csv") if row[0] == "exact"], float).T
    assert_allclose(density, 2 * np.exp(-2 * x))
    head, *draws = tab.download("density", "draws")
    assert (head, len(draws)) == (["x"], 500)
    assert np.array(draws, float).mean() == pytest.approx(float(tab.row("moments", "draws")[0]), rel=1e-3)


def test_the_visitor_gives_the_role_in_brms():
    tab = Tab("page=laws&law=Normal")
    assert "function(class, ...)" in tab.card("code").snippets["brms"]
    assert 'class = "Intercept"' in Tab(tab.set(role="Intercept").visit.link).card("code").snippets["brms"]
    assert tab.set(role="sd").card("code").snippets["brms"].startswith("# Choose another role: this Normal takes")
    assert 'class = "sd"' in tab.set(law="HalfNormal").card("code").snippets["brms"]

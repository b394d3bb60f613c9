import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from .driver import Tab


def page(query=""):
    tab = Tab(f"page=update&{query}")
    assert not tab.visit.notice
    return tab


def test_the_first_picture_of_a_course():
    tab = page("a=45&b=55")
    assert tab.frame.sentence == (
        "With 30 successes in 50 trials, the expected proportion moves from 0.45 to 0.5; the data alone say 0.6. "
        f"The prior is worth 100 trials, and gave 30 or more a chance of {stats.betabinom.sf(29, 50, 45, 55):.2%}."
    )
    curves = {"prior Beta(45, 55)": (45, 55), "likelihood of 30 in 50": (31, 21), "posterior Beta(75, 75)": (75, 75)}
    for label, shapes in curves.items():
        x, y = tab.layer("product", label)
        assert_allclose(y, stats.beta.pdf(x, *shapes), rtol=1e-9)
    k, chances = tab.layer("predictive", "posterior predictive")
    assert_allclose(chances, stats.betabinom.pmf(k, 50, 75, 75), rtol=1e-9)
    k, means = tab.layer("pull", "posterior mean")
    assert_allclose(means, (45 + k) / 150)


def test_pinned_priors_update_side_by_side_and_those_that_cannot_are_named():
    tab = page("law=StudentT&nu=3&sigma=1&estimate=6&pin1=Normal(0,1)&pin2=Cauchy(0,1)")
    cells = [[row[3], row[4], row[6]] for row in tab.card("table").rows]
    assert cells == [["5.3", "1.06", "0.00283"], ["3", "0.707", "3.48×10⁻⁵"], ["5.65", "1.03", "0.00938"]]
    assert len(tab.set(data="poisson").card("table").rows) == 1
    assert any("Left out" in each["label"] and "Cauchy(0, 1)" in each["label"] for each in tab.controls)
    assert len(tab.set(data="normal").card("table").rows) == 3


@pytest.mark.parametrize(
    ("law", "data"), [("LogitNormal", "binomial"), ("HalfCauchy", "poisson"), ("Cauchy", "normal")]
)
def test_a_link_that_names_only_a_law_gets_data_that_suit_it(law, data):
    assert page(f"law={law}").values["data"] == data


def test_a_chosen_prior_outlasts_a_change_of_data():
    assert page().set(data="normal").values["law"] == "Normal"
    assert page("a=3").set(data="normal").values["a"] == "3"
    tab = page("law=Normal&mu=0.3&sigma=0.1").set(data="binomial")
    assert any(each["label"].startswith("Cut to where a proportion lies") for each in tab.controls)
    assert tab.height("product", "prior Truncated Normal(0.3, 0.1, 0, 1)", 0.3) == pytest.approx(
        stats.truncnorm.pdf(0.3, -3, 7, 0.3, 0.1), rel=1e-3
    )
    text = "Mixture([Normal(0,1),Normal(5,1)],[0.5,0.5])"
    tab = page("data=normal").set(law="written").set(text=text).set(data="poisson").set(data="normal")
    assert (tab.values["text"], tab.errors) == (text, {})


def test_data_wait_for_a_prior_that_has_mass_where_they_need_it():
    tab = page("law=Uniform&lower=5&upper=9&data=normal").set(data="binomial")
    assert tab.errors == {"data": "This prior has no mass where a proportion lies"}
    assert (tab.set(law="Beta").values["data"], tab.errors) == ("binomial", {})
    assert (tab.set(law="Uniform").values["lower"], tab.errors) == ("5", {})


def test_a_family_gets_its_values_back():
    tab = page().set(a=3).set(b=17).set(law="LogitNormal").set(mu=-1)
    assert "17" not in tab.visit.link.partition("axis")[0]
    assert [tab.set(law="Beta").values[name] for name in "ab"] == ["3", "17"]
    assert tab.set(law="LogitNormal").values["mu"] == "-1"
    assert tab.set(law="Normal").set(data="binomial").values["b"] == "17"


def test_tossing_a_coin():
    tab = page("a=1&b=1").set(series="yes").set(outcomes="")
    assert tab.frame.sentence.endswith("95% sure that the proportion is from 0.025 to 0.975.")
    tab.press("success").press("success").press("failure")
    assert (tab.values["outcomes"], tab.errors) == ("1 1 0", {})
    assert "Observation 3 is a failure, and the expected proportion moves from 0.75 to 0.6" in tab.frame.sentence
    assert tab.set(seen=1).height("product", "posterior Beta(2, 1)", 0.3) == pytest.approx(0.6)
    assert tab.set(outcomes="0 0 0 1").values["seen"] == "4"


def test_a_series_ends_where_its_sum_does():
    series, once = page("law=HalfCauchy&series=yes&counts=5+2+4&each=2"), page("law=HalfCauchy&events=11&exposure=6")
    assert series.row("table", "This prior")[2:5] == once.row("table", "This prior")[2:5]


def test_more_successes_than_trials_wait_for_the_trials():
    tab = page().set(successes=300)
    assert tab.errors == {"successes": "There cannot be 300 successes in 50 trials"}
    assert "300 successes in 500 trials" in tab.set(trials=500).frame.sentence


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("successes=0&a=1&b=1&trials=9", "gave none a chance of 10%"),
        ("successes=9&a=1&b=1&trials=9", "gave all 9 a chance of 10%"),
        ("law=Cauchy&estimate=0", "the median effect stays near 0;"),
        ("law=Normal&estimate=-100", "gave −100 or less a chance below 1 in 10³⁰⁰"),
        ("law=Uniform&data=binomial", "moves from 0.5 to 0.596"),
    ],
)
def test_the_sentence_at_the_edges(query, words):
    assert words in page(query).frame.sentence


@pytest.mark.parametrize(
    "query",
    ["successes=6e8&trials=1e9", "successes=0&trials=1000&a=1&b=1", "law=InverseGamma&shape=0.001&scale=0.001"],
)
def test_a_vague_prior_does_not_squeeze_the_posterior_into_a_needle(query):
    chart = page(query).card("product")
    x, y = next(layer for layer in chart.layers if layer.label.startswith("posterior")).data.values()
    assert np.trapezoid(y, x) == pytest.approx(1, abs=0.03)
    assert np.ptp(x[y > 0.1 * chart.y.high]) > 0.15 * (chart.x.high - chart.x.low)


def test_a_law_sent_from_another_page_brings_its_data_or_is_cut_with_a_note():
    tab = page().set(law="StudentT", nu=3, mu=0, sigma=1)
    assert (tab.values["data"], tab.errors) == ("normal", {})
    tab = page("data=binomial&law=Normal&mu=0.5&sigma=0.1")
    assert any(each["label"].startswith("Cut to where a proportion lies") for each in tab.controls)
    assert tab.row("table", "This prior")[0] == "0.5"


def test_a_mixture_hands_over_to_its_vague_part():
    tab = page().set(law="written").set(successes=50)
    assert tab.row("table", "This prior")[2] == "0.9808"  # 51/52, as under a flat prior
    assert "continuous" in tab.set(text="Poisson(3)").errors["text"]


def test_an_estimate_starts_in_the_units_of_a_prior_that_is_sent():
    tab = page().set(data="normal", law="written", text="Truncated(Normal(30,4),0,100)")
    assert (tab.values["estimate"], tab.values["se"], tab.errors) == ("42", "4", {})
    assert "moves from 30 to 36" in tab.frame.sentence


@pytest.mark.parametrize(
    ("query", "truth"),
    [
        ("a=1&b=1&successes=0&trials=20&pin1=LogitNormal(0,10)", stats.beta(1, 21)),
        ("a=0.5&b=0.5&successes=0&trials=400&pin1=LogitNormal(0,10)&pin2=Beta(45,55)", stats.beta(1, 401)),
        ("data=poisson&law=Gamma&shape=0.001&rate=0.001&events=0&exposure=5", stats.expon(scale=1 / 5)),
        ("data=poisson&law=Gamma&shape=0.1&rate=0.1&events=0&exposure=5", stats.expon(scale=1 / 5)),
    ],
)
def test_a_pole_leaves_the_likelihood_in_sight(query, truth):
    chart = page(query).card("product")
    assert truth.cdf(chart.x.high) > 0.9
    assert truth.pdf(0) > 0.1 * chart.y.high

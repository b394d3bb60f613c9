"""The laws page as a place to look at a prior: its numbers, scales, cuts, counts and matrices."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats

from dashboard.controls.notation import read_law, write_law
from dashboard.controls.prior import law_texts
from dashboard.pages import PAGES
from dashboard.visitor.events import Press, Set, update
from dashboard.visitor.links import read_link
from dashboard.visitor.opening import link_of, open_link
from priors import FAMILIES, Gamma, Mixture, Normal, Poisson, Power, StudentT, Transformed, Truncated


class Look:
    """The page alone, with no figure rendered."""

    def __init__(self, query=""):
        link = read_link(query)
        self.picture = open_link(PAGES["laws"], link)
        assert not link.faults

    def set(self, **values):
        self.picture = update(self.picture, Set({name.rstrip("_"): str(value) for name, value in values.items()}))
        return self

    def press(self, name):
        self.picture = update(self.picture, Press(name))
        return self

    def __getattr__(self, name):
        picture = self.picture
        return next(getattr(part, name) for part in (picture.form, picture.state, picture.frame) if hasattr(part, name))

    def layer(self, card, label):
        return tuple(next(layer for layer in self.cards[card].layers if layer.label == label).data.values())

    @property
    def rows(self):
        return {row[0]: row[1:] for row in self.cards["summary"].rows}


def test_it_opens_on_the_curve_and_its_numbers_with_the_belief_in_view():
    page = Look("law=Exponential&rate=1")
    assert (list(page.cards), page.rows) == (
        ["density", "summary"],
        {"this prior": ["1", "1", "0.693", "0.0253 to 3.69"]},
    )
    assert not page.controls["#From a belief"]["folded"]
    assert page.set(interval="shortest").rows["this prior"][-1] == "0 to 3"
    assert np.trapezoid(*page.set(mass=50).layer("density", "shortest 50%")[::-1]) == pytest.approx(0.5, rel=1e-3)
    assert {"cdf", "moments", "quantiles"} < page.set(detail="yes").cards.keys()


def test_the_main_laws_are_first_in_the_menu_and_all_are_there():
    keys, _, groups = zip(*Look().controls["law"]["options"], strict=True)
    assert all(FAMILIES[key].category != "companion" for key in keys[:8])
    assert set(keys) > FAMILIES.keys()
    assert [groups[keys.index(key)] for key in ("Cauchy", "Pareto", "Binomial")] == ["Any number", "Positive", "Counts"]


def test_the_sentence_leaves_a_range_when_the_law_does():
    page = Look().set(from_=-0.4, to=1)  # as a drag does
    assert page.sentence.startswith("P(−0.4 < x ≤ 1) is 59% ")
    assert "between 8.003 and 8.44" in page.set(lower=8).sentence
    assert (page.rows["this prior"][-1], page.texts["from"]) == ("0%", "-0.4")


def test_a_belief_follows_the_sliders_until_it_is_typed():
    page = Look("law=Normal")
    assert page.set(mu=100).texts["and"] == "102"
    assert page.set(between=90).set(mu=0).set(law="Gamma").texts["between"] == "90"


def test_a_risk_is_typed_and_shown_as_a_risk():
    page = Look("law=Normal&sigma=10").press("pin").set(view="logodds-probability")
    assert "76.8% lies below 5% or above 95%" in page.sentence
    page.set(between="5%", and_="40 %").press("fit")
    assert [float(page.texts[name]) for name in ("mu", "sigma")] == pytest.approx([-1.674952, 0.647709], abs=1e-6)
    assert page.rows["this prior"][-2:] == ["5% to 40%", "95%"]
    p, density = page.layer("density", "Normal(0, 10)")
    assert_allclose(density[1:-1], (stats.norm.pdf(special.logit(p[1:-1]), 0, 10) / p[1:-1] / (1 - p[1:-1])))
    assert "between 0 and 1, got 40" in page.set(and_=40).press("fit").errors["fit"]


def test_a_falling_scale_turns_a_belief_round():
    page = Look("law=Gamma&view=precision-sd&solve=shape,rate&below1=1&sure1=10&below2=3&sure2=80").press("fit")
    precision = stats.gamma(float(page.texts["shape"]), scale=1 / float(page.texts["rate"]))
    assert precision.sf([1, 1 / 9]) == pytest.approx([0.1, 0.8], rel=1e-5)


def test_a_pin_remembers_what_its_x_was():
    page = Look("law=Exponential&rate=1&view=precision-sd").press("pin").set(law="HalfCauchy").set(view="x")
    assert page.rows["Exponential(1) on the precision, as sd"][2] == f"{np.log(2) ** -0.5:.3g}"
    assert page.set(view="sd-variance").rows["Exponential(1) on the precision, as variance"][2] == "1.44"


def test_a_scale_that_the_law_cannot_have_is_explained():
    page = Look("law=Normal&view=sd-variance")
    assert ("Cut it at 0" in page.controls["unscaled"]["label"], page.cards["density"].x.label) == (True, "x")
    assert page.set(truncate="yes").rows["this prior"][:2] == ["1", "1.41"]  # χ² with one degree of freedom


def test_an_interval_keeps_nu_and_allows_for_a_cut():
    page = Look("law=StudentT&nu=4&truncate=yes&min=0&between=1&and=9&sure=80").press("fit")
    t = stats.t(*(float(page.texts[name]) for name in ("nu", "mu", "sigma")))
    assert (page.texts["nu"], (t.cdf(9) - t.cdf(1)) / t.sf(0)) == ("4", pytest.approx(0.8, rel=1e-5))
    assert page.press("pin").texts["pin1"].startswith("Truncated(StudentT(4,")


@pytest.mark.parametrize("rate", [0.01, 4, 1e6])
def test_a_count_is_drawn_as_bars(rate):
    page = Look(f"law=Poisson&rate={rate}&draws=50000")
    left, right, _, heights = page.layer("density", "exact")
    masses = stats.poisson.cdf(np.floor(right), rate) - stats.poisson.cdf(np.floor(left), rate)
    assert_allclose(heights * np.round(right - left), masses, atol=1e-9)
    assert masses.sum() > 0.99
    x, shares = page.layer("density", "draws")
    assert_allclose(shares, np.interp(x, (left + right) / 2, heights), atol=0.15 * heights.max())
    low, high = stats.poisson.interval(0.95, rate)
    assert page.rows["this prior"][-1] == f"{low:,.0f} to {high:,.0f}"


def test_a_belief_about_a_count_keeps_both_ends():
    page = Look("law=Binomial&n=30&between=5&and=12&sure=80").press("fit")
    assert stats.binom.pmf(range(5, 13), 30, float(page.texts["p"])).sum() == pytest.approx(0.8, rel=1e-5)
    assert page.controls["n"]["stops"][:3] == (1, 2, 3)


def test_lkj_shows_one_correlation_matrices_and_sizes():
    page = Look("law=LKJ&eta=2&size=8")
    sizes, ends = page.layer("sizes", "95% of r")
    assert [ends[sizes == k].max() for k in (2, 8)] == pytest.approx([0.811401, 0.575983], abs=1e-6)
    assert page.rows["this prior"][-1] == "−0.576 to 0.576"
    matrices = np.reshape(page.cards["matrices"].numbers()["r"], (-1, 8, 8))
    assert np.linalg.eigvalsh(matrices).min() > 0
    left, right, *_ = page.layer("matrices", "r < 0")
    assert np.ptp((right - left) ** 2 / matrices[matrices < 0]) < 1e-9
    shape = float(page.set(between=-0.3, and_=0.3).press("fit").texts["eta"]) + 3
    assert np.diff(stats.beta.cdf([0.35, 0.65], shape, shape)) == pytest.approx(0.9, rel=1e-5)
    assert "LKJ(2, 8)" in page.set(eta=2).press("pin").set(size=2).rows


@pytest.mark.parametrize(
    "law",
    [
        Gamma(2, 1e-7),
        Truncated(Poisson(3), 1),
        Mixture([Truncated(Normal(-1, 2), upper=0), StudentT(3, 0, 1)], [1, 3]),
        Power(Transformed(Normal(0, 1), "exp"), -0.5),
    ],
    ids=lambda law: type(law).__name__,
)
def test_any_law_travels_as_text(law):
    assert read_law(write_law(law)) == law
    page = Look().set(**law_texts(law))
    assert (page.errors, page.press("pin").texts["pin1"]) == ({}, write_law(law))
    assert open_link(PAGES["laws"], link_of(page.picture)).frame.sentence == page.sentence


@pytest.mark.parametrize(
    "text", ["Normal(0,1", "print(1)", "Normal(mu,1)", "Power(1,2)", "Truncated(Normal(0,1),[0],1)", "LKJ(1,2)"]
)
def test_text_that_is_no_law_waits_in_its_box(text):
    page = Look("law=written").set(text=text)
    assert (page.pending, "fault" in page.errors["text"]) == ({"text": text}, False)

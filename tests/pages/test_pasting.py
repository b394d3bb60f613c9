"""The box on the laws page that takes a line or a whole model."""

from pathlib import Path

import pytest

from dashboard.kit.cells import Sketch
from priors.reading import read_model

from .driver import Tab
from .test_looking import Look

STAN = """parameters { real<lower=1> k; corr_matrix[4] Omega; simplex[4] w; }
model {
  k ~ gamma(2, 0.1);
  Omega ~ lkj_corr(2);
  w ~ dirichlet([1, 2, 3, 4]');
  theta ~ normal(k, 1);
}"""


def said(page):
    return [row[-1].text for row in page.cards["pasted"].rows]


def test_each_prior_has_a_curve_and_a_sentence_and_the_rest_are_named():
    page = Look().set(paste="b ~ student_t(3, 0, 2.5);\ny ~ normal(b, 1);")
    assert page.cards["pasted"].title.startswith("1 prior found")
    assert isinstance(page.cards["pasted"].rows[0][0], Sketch)
    assert "b: Student t(3, 0, 2.5) puts it between −7.96 and 7.96 with 95%" in said(page)[0]
    assert "Line 2" in said(page)[1]


def test_one_click_puts_a_prior_on_the_sliders_or_pins_it():
    page = Look().set(paste=STAN).press("keep1")
    assert (page.texts["pin1"], page.controls["keep1"]["disabled"]) == ("Truncated(Gamma(2,0.1),1,inf)", True)
    wanted = [{"law": "Gamma", "rate": "0.1", "min": "1"}, {"law": "LKJ", "size": "4"}, {"k": "4", "alpha4": "4"}]
    for i, values in enumerate(wanted, 1):
        assert values.items() <= page.press(f"show{i}").texts.items()
    assert page.texts["paste"] == STAN


def test_the_first_prior_is_shown_at_once_but_never_over_the_visitors_own():
    page = Look().set(paste="student_t(3, 0, 2.5)")
    assert (page.texts["law"], page.texts["sigma"]) == ("StudentT", "2.5")
    assert page.set(paste="b ~ dnorm(0, 0.01)").texts["law"] == "StudentT"
    assert Look().set(paste="b ~ dnorm(0, 0.01)").press("as-JAGS").texts["sigma"] == "10"
    assert Look().set(paste=STAN).set(paste="exponential(2)").texts["law"] == "Exponential"
    assert Look().set(mu=0.7).set(paste=STAN).texts["mu"] == "0.7"


def test_it_asks_for_the_library_only_where_that_is_open():
    page = Look().set(paste="b ~ dnorm(0, 0.01)")
    assert (page.cards["pasted"].rows, "Which library" in page.cards["pasted"].title) == ([], True)
    assert page.press("as-JAGS").press("show1").texts["sigma"] == "10"
    assert page.press("as-rethinking").press("show1").texts["sigma"] == "0.01"
    assert page.set(paste='prior(normal(0, 3), class = "b")').press("show1").texts["role"] == "b"


def test_the_text_is_kept_but_stays_out_of_links():
    tab = Tab("page=laws").set(paste="secret ~ dnorm(0, 0.01)").press("as-JAGS").press("show1").set(law="Gamma")
    assert ("secret" in tab.visit.link, Tab(tab.visit.link).visit.notice) == (False, "")
    again = tab.reloaded()
    assert (again.values["paste"], again.card("pasted").title) == (tab.values["paste"], tab.card("pasted").title)


def test_a_prior_that_cannot_be_drawn_takes_nothing_with_it():
    page = Look().set(paste="a ~ normal(1e300, 1e-300);\nb ~ gamma(1e-300, 1);\nc ~ normal(0, 1);")
    assert (page.errors, len(said(page))) == ({}, 3)
    assert "beyond the sizes" in page.press("show1").errors["show1"]


def test_a_long_model_says_where_its_list_ends():
    page = Look().set(paste="\n".join(f"b{i} ~ normal(0, {i});" for i in range(1, 71)))
    assert (len(said(page)), "line 61" in page.cards["pasted"].notes[0]) == (60, True)


@pytest.mark.parametrize("path", sorted(Path(__file__).parents[1].glob("reading/models/*")), ids=lambda path: path.name)
def test_every_prior_of_the_sample_models_can_be_shown(path):
    text = path.read_text("utf-8")
    page = Look().set(paste=text)
    priors = read_model(text).priors
    assert priors
    for i, prior in enumerate(priors, 1):
        assert not page.press(f"show{i}").errors
        assert any(key[1] == prior.law for key in page.cache if key[0] == "code")

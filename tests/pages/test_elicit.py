"""The page `elicit`, as an expert and a facilitator use it."""

import base64
import json
from urllib.parse import quote, urlencode

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from dashboard.controls.notation import read_law
from priors import elicit

from ..engine.test_exercise import SAMPLES
from .driver import Tab

STAY = "page=elicit&quantity=the+stay&unit=days&lower=0&upper="
#: Of the log of the stay, for each expert.
BELIEFS = {"A": stats.norm(1, 0.3), "B": stats.norm(2, 0.2)}


def words(tab, card):
    return " ".join(row[0].text for row in tab.card(card).rows)


def shared(tab, name):
    return "http://school/dashboard?" + urlencode({"page": "elicit", **tab.visit.picture.form.controls[name]["texts"]})


def returned(name, belief):
    expert = Tab(shared(Tab(STAY), "invite").partition("?")[2])
    values = {f"q{percent}": np.exp(belief.ppf(percent / 100)) for percent in (25, 50, 75)}
    return shared(expert.set(name=name, **values), "answer")


def opened(tab, content):
    tab.send(piece=base64.b64encode(content).decode(), start=0)
    return tab.send(upload="file", size=len(content))


def saved(tab):
    return json.loads(tab.press("save").reply["head"])["file"]["text"]


def weigh(tab, name, weight):
    return tab.send(set={tab.row("experts", name)[0].name: str(weight)})


@pytest.fixture(scope="module")
def links():
    return [returned(*each) for each in BELIEFS.items()]


def test_judgements_are_dots_on_the_fitted_cdf_and_the_tail_is_read_back():
    tab = Tab("page=elicit&family=Gamma")
    truth = stats.gamma(8.0534, scale=1 / 0.248498)  # SHELF's fit
    assert_allclose(tab.layer("cdf", "answers"), [[25, 30, 40], [25, 50, 75]])
    assert tab.height("cdf", "Gamma", 35) == pytest.approx(100 * truth.cdf(35), abs=0.05)
    assert f"5% chance that it is above {truth.isf(0.05):.1f} points. Is that right?" in tab.frame.sentence
    assert "other curves fit as well, but the" in words(tab, "feedback")
    assert tab.row("ranking", "Gamma")[1] == "0.00271"


def test_chips_lie_under_the_density_and_the_ranking_waits_for_a_rest():
    tab = Tab("page=elicit&method=roulette&chips=0,5,10,5", ticking=False)
    assert_allclose(tab.layer("density", "chips")[3][:5], [0, 0.025, 0.05, 0.025, 0])
    tab.set(chips="0,5,10,5,4,1")
    assert (tab.layer("cdf", "answers")[1].tolist(), tab.card("ranking").rows) == ([20, 60, 80, 96], [])
    assert tab.send(tick=True).frame.sentence == Tab(tab.visit.link).frame.sentence
    assert "three columns" in tab.press("clear").frame.sentence


def test_a_contradiction_is_named_and_kept_even_in_a_link():
    tab = Tab("page=elicit").set(q25=35).set(upper=38)
    for each in (tab, Tab(tab.visit.link)):
        assert "25% chance of being below 35 and a 50% chance of being below 30" in words(each, "mend")
        assert "cannot be higher than 38" in words(each, "mend")
        assert (each.boxes["q25"], each.errors, each.visit.notice) == ("35", {}, "")
    assert "density" in tab.set(q25=20, upper=50).frame.cards


def test_tertiles_any_chances_and_a_value_typed_with_its_unit():
    tab = Tab("page=elicit&unit=%25&method=tertiles").set(t1="20 %", q50="30%", t2="45")
    assert_allclose(tab.layer("cdf", "answers"), [[20, 30, 45], [100 / 3, 50, 200 / 3]])
    tab.set(method="quantiles").set(chances="2.5% 90%").send(set={"q2.5": "5", "q90": "70"})
    assert_allclose(tab.layer("cdf", "answers"), [[5, 70], [2.5, 90]])


def test_an_expert_sees_no_answer_but_their_own(links):
    facilitator = Tab("page=elicit").set(answers="expert,25%,50%,75%\nA,11,22,33")
    expert = Tab(shared(facilitator, "invite").partition("?")[2])
    assert [expert.boxes[name] for name in ("q25", "q50", "q75")] == ["", "", ""]
    assert (list(expert.frame.cards), expert.visit.notice) == (["ask"], "")
    assert "22" not in facilitator.visit.link
    assert Tab(links[0].partition("?")[2]).boxes["name"] == "A"


def test_pasted_links_bring_their_question_and_are_pooled_by_weight(links):
    wrapped = f"https://checker.example/?url={quote(links[1], safe='')}&data=1"
    tab = Tab("page=elicit").set(answers=f"Here is mine (<{links[0]}>).\nThanks\n{wrapped}")
    assert (tab.boxes["quantity"], "left-out" in tab.frame.cards) == ("the stay", False)
    expected = (3 * BELIEFS["A"].cdf(np.log(4)) + BELIEFS["B"].cdf(np.log(4))) / 4
    for each in (weigh(tab, "A", 3), tab.reloaded()):
        assert each.height("cdf", "pool", 4) == pytest.approx(100 * expected, abs=0.05)
        assert each.visit.notice == ""
    assert read_law(tab.press("to-laws").values["text"]).cdf(4) == pytest.approx(expected)


def test_links_that_cannot_be_pooled_are_named(links):
    others = [links[0], links[1][:-20], links[1].replace("lower=0", "lower=1"), links[1].replace("q50=", "q50=1")]
    tab = Tab(STAY).set(answers="\n".join([links[0], *others]))
    for reason in ("there twice", "cut short", "another question", "B is left out of the pool. It cannot have both"):
        assert reason in words(tab, "left-out")
    assert "Pooled over 1 expert," in tab.frame.sentence


def test_a_class_of_forty_goes_on_as_one_curve():
    rows = "".join(f"S{i},{20 + i / 2},{27 + i / 2},{40 + i / 2}\n" for i in range(40))
    tab = Tab("page=elicit").set(answers="name,25%,50%,75%\n" + rows)
    assert len(tab.card("experts").rows) == 41
    assert "stand-in" in tab.visit.picture.form.controls
    median = float(tab.row("experts", "Pool")[-1].split()[0])
    assert (tab.press("to-laws").visit.page, tab.errors) == ("laws", {})
    assert float(tab.row("summary", "this prior")[2]) == pytest.approx(median, abs=1)


@pytest.mark.parametrize(
    ("page", "control", "unit"), [("laws", "text", 1), ("update", "text", 0.01), ("model", "Intercept-text", 1)]
)
def test_a_pool_of_three_arrives_whole(page, control, unit):
    tab = Tab("page=elicit").set(unit="%").set(answers="expert,25%,50%,75%\nA,20,30,42\nB,35,45,60\nC,10,15,22.5")
    x, below = tab.layer("cdf", "pool")
    assert_allclose(100 * read_law(tab.press(f"to-{page}").values[control]).cdf(unit * x), below, atol=1e-9)


def test_the_surest_of_a_few_experts_is_drawn_whole():
    tab = Tab("page=elicit").set(answers="expert,25%,50%,75%\nA,20,30,42\nB,35,45,60\nC,12,15,19")
    assert np.nanmax(tab.layer("density", "C")[1]) < tab.card("density").y.high


@pytest.mark.parametrize("path", sorted(SAMPLES.iterdir()), ids=lambda path: path.name)
def test_a_saved_exercise_opens_whole(path):
    tab = opened(Tab("page=elicit&method=tertiles"), path.read_bytes())
    assert "density" in tab.frame.cards
    assert json.loads(saved(tab)) == json.loads(path.read_bytes())


def test_a_table_from_a_file_adds_to_the_links_and_a_damaged_file_changes_nothing(links):
    tab = opened(Tab(STAY).set(answers=links[0]), b"name;10%;90%\nC;1,5;9")
    assert [row[2] for row in tab.card("said").rows][1:] == ["10% below 1.5, 90% below 9"]
    before = saved(tab)
    assert "damaged" in opened(tab, before.encode()[:-9]).errors["file"]
    assert saved(tab) == before


def test_the_record_has_the_question_the_judgements_the_fit_and_the_feedback():
    tab = (
        Tab("page=elicit&family=Gamma").set(quantity="<b>pain").set(answers="name,25%,75%\n<i>A,10,20").set(show="own")
    )
    html, charts = tab.report("record")
    for part in ("&lt;b&gt;pain", "25% below 25", "Gamma(8.05, 0.248)", "above 53.2 points", "&lt;i&gt;A", "gamma("):
        assert part in html
    assert len(charts) == 4


@pytest.mark.parametrize("family", ["Gamma", "MirroredGamma", "Beta"])
@pytest.mark.parametrize(("page", "prefix"), [("laws", ""), ("update", ""), ("model", "Intercept-")])
def test_the_prior_arrives_with_its_shift_and_bounds(page, prefix, family):
    tab = Tab(f"page=elicit&family={family}").set(lower=10)
    curve = tab.layer("cdf", tab.card("cdf").layers[1].label)
    assert (tab.press(f"to-{page}").visit.page, tab.errors) == (page, {})
    law = read_law(tab.values[f"{prefix}text"])
    assert tuple(law.support) == (10, 100)
    assert_allclose(100 * law.cdf(curve[0]), curve[1], atol=1e-9)


def test_a_percentage_is_updated_as_a_proportion():
    tab = Tab("page=elicit&family=Beta").set(unit="%").press("to-update")
    assert (tab.values["data"], tab.values["law"]) == ("binomial", "Beta")
    assert float(tab.values["a"]) == pytest.approx(5.452, abs=1e-3)  # SHELF's


@pytest.mark.parametrize(("scale", "said"), [("unit=%25&upper=100", "20"), ("unit=&upper=1", "0.2")])
def test_percentages_in_a_table_are_on_the_scale_of_the_question(scale, said):
    tab = Tab(f"page=elicit&{scale}").set(answers="expert,25%,50%,75%\nA,20%,30%,40%")
    assert tab.row("said", "A")[1].startswith(f"25% below {said},")


PLACED = "page=elicit&quantity=x&lower=0&upper=100&method=roulette&bins=10&chips=0,2,6,4,2,0,0,0,0,0"


def notes(tab):
    return " ".join(each["label"] for each in tab.controls if each["name"] == "moved")


@pytest.mark.parametrize(
    ("change", "counts"),
    [
        ({"bins": 20}, "0,0,1,1,3,3,2,2,1,1" + ",0" * 10),
        ({"bins": 5}, "2,10,2,0,0"),
        ({"upper": 50}, "0,0,1,1,3,3,2,2,1,1"),
        ({"lower": -100, "bins": 20}, "0," * 10 + "0,2,6,4,2,0,0,0,0,0"),
        ({"from_": 20, "to": 40, "bins": 4}, "5,3,2,4"),
    ],
)
def test_chips_keep_their_values_when_the_grid_changes(change, counts):
    tab = Tab(PLACED).set(**change)
    assert tab.values["chips"] == Tab(tab.visit.link).values["chips"] == counts
    assert "10 columns from 0 to 100" in notes(tab)
    assert ("beyond this grid" in notes(tab)) == ("to" in change)
    assert "placed" not in tab.visit.link


def test_moving_the_grid_to_and_fro_gives_the_chips_back():
    tab = Tab(PLACED)
    before = tab.values["chips"], tab.frame.sentence, ""
    for bins in [*range(9, 2, -1), *range(4, 21), 10]:
        tab.set(bins=bins)
    for upper in ("", 6, 60, 100):
        tab.set(upper=upper)
    assert (tab.values["chips"], tab.frame.sentence, notes(tab)) == before
    assert tab.set(method="quartiles").set(upper=200).set(method="roulette").values["chips"] == "2,10,2" + ",0" * 7
    assert not notes(tab.set(chips="2,10,3,0,0,0,0,0,0,0"))
    assert tab.set(upper=100).set(bins=5).values["chips"] == "2,10,3,0,0"


def test_stacks_that_grow_too_tall_keep_their_shares():
    tab = Tab(PLACED).set(chips="30,30,20,20,10,10").set(bins=5)
    assert tab.values["chips"] == "30,20,10,0,0"
    assert "fewer" in notes(tab)


def test_the_ranking_does_not_hold_up_a_change_of_the_grid():
    assert Tab(PLACED, ticking=False).set(bins=12).card("ranking").rows == []


def test_a_value_near_a_bound_has_the_digits_to_differ_from_it():
    tab = Tab("page=elicit&quantity=x&unit=%25&lower=0&upper=100&q50=95&q25=88&q75=99&family=Beta")
    (fit,) = elicit({0.25: 88, 0.5: 95, 0.75: 99}, 0, 100, ["Beta"])
    gap = 100 * stats.beta(fit.law.base.b, fit.law.base.a).ppf(0.05)
    said = tab.frame.sentence.partition("above ")[2].partition("%")[0]
    assert 100 - float(said) == pytest.approx(gap, rel=0.5)
    assert all("100" not in row[3:7] for row in tab.card("ranking").rows)
    tab.set(answers="expert,25%,50%,75%\nA,88,95,99")
    assert "above 100%" not in tab.frame.sentence
    assert "100)" not in tab.row("experts", "A")[-1]


def test_saving_says_when_links_will_be_missing_from_the_file(links):
    tab = Tab(STAY).set(answers=links[0])
    assert "unsaved" not in [control["name"] for control in tab.controls]
    assert "unsaved" in [control["name"] for control in tab.set(unit="weeks").controls]

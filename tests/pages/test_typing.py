"""What the visitor types is kept."""

import pytest

from .driver import Tab

TABLE = "estimate,se\n1000,200\n3000,400\n5000,600"


@pytest.mark.parametrize(
    ("query", "first", "second"),
    [
        ("page=laws&interval=range", {"from": "2"}, {"to": "3"}),
        ("page=laws&upper=1", {"lower": "2"}, {"upper": "3"}),
        ("page=laws&law=GIG", {"a": "0"}, {"p": "-1"}),
        ("page=dirichlet", {"counts": "8 3 1 4"}, {"k": "4"}),
        ("page=gibbs&data=sparse-8&steps=0", {"across": "1"}, {"up": "0"}),
        ("page=posterior&half-normal=no&half-cauchy=no", {"uniform": "no"}, {"half-t": "yes"}),
    ],
)
def test_a_refused_value_waits_and_applies_once_it_can(query, first, second):
    tab = Tab(query)
    before = tab.frame
    tab.set(**first)
    assert (tab.frame is before, list(tab.errors), first.items() <= tab.boxes.items()) == (True, list(first), True)
    tab.set(**second)
    assert (tab.errors, (first | second).items() <= tab.values.items()) == ({}, True)
    assert tab.frame.sentence == Tab(tab.visit.link).frame.sentence


def test_two_values_that_each_need_the_other():
    tab = Tab("page=laws&law=GIG&p=1&b=0").set(p=-1).set(a=0).set(b=2)
    assert ([tab.values[name] for name in "pab"], tab.errors) == (["-1", "0", "2"], {})


def test_a_refused_value_outlasts_other_moves_another_page_and_a_reload():
    tab = Tab("page=laws").set(sigma="abc").set(mu=1).send(page="gig").reloaded().send(page="laws")
    assert (tab.values["mu"], tab.values["sigma"], tab.boxes["sigma"]) == ("1", "1", "abc")
    assert "not a number" in tab.errors["sigma"]


def test_a_belief_is_not_fitted_while_a_part_of_it_is_refused():
    tab = Tab("page=laws&law=HalfNormal&solve=sigma").set(sure1=950, below1=10).press("fit")
    assert (tab.errors["fit"], tab.values["sigma"], tab.values["below1"]) == ("First mend “% sure”", "1", "10")
    assert tab.set(sure1="95%").press("fit").values["sigma"] == "5.102135"


@pytest.mark.parametrize("order", [(1, 2, 3), (3, 1, 2), (2, 1, 3)])
def test_dirichlet_means_end_as_they_were_typed(order):
    tab = Tab("page=dirichlet").set(by="mean")
    for means in (("0.5", "0.3", "0.2"), ("0.1", "0.15", "0.75")):
        for i in order:
            tab.set(**{f"mean{i}": means[i - 1]})
        assert tuple(tab.values[f"mean{i}"] for i in (1, 2, 3)) == means


def test_a_belief_outlasts_a_change_of_family():
    belief = {"below1": "2", "sure1": "10", "below2": "7", "sure2": "80"}
    tab = Tab("page=laws&law=Gamma").set(solve="shape,rate").set(**belief)
    tab.set(law="Exponential").set(law="Dirichlet").set(law="LogNormal").press("fit")
    assert belief.items() <= tab.values.items()
    assert "10% below 2, 80% below 7" in str(tab.controls)
    assert Tab("page=laws&law=Gamma").set(law="Beta").values["and"] == "0.64"  # one never touched follows the law


def test_a_typed_scale_outlasts_a_new_table():
    tab = Tab("page=posterior").upload(TABLE).press("use")
    assert tab.values["scale"] == "2000"
    assert tab.upload(TABLE.replace("00", "")).press("use").values["scale"] == "20"
    assert tab.set(scale=7).upload(TABLE).press("use").values["scale"] == "7"
    assert Tab("page=posterior").set(scale=3).upload(TABLE).press("use").values["scale"] == "3"


def test_a_control_that_is_out_of_sight_keeps_its_value_but_stays_out_of_links():
    tab = Tab("page=tails").set(sigma=7).set(match="median")
    assert "sigma" not in tab.visit.link
    assert tab.set(match="scale").values["sigma"] == "7"


def test_a_reload_keeps_other_pages_and_the_picture_before_a_lesson():
    tab = Tab("page=gig").set(p=2.5).send(page="tails").set(nu=7).send(lesson="next").send(lesson="next")
    tab = tab.reloaded().reloaded()
    assert (tab.visit.teaching.place, tab.values["nu"] != "7") == (1, True)
    assert tab.send(lesson="close").values["nu"] == "7"
    assert tab.send(page="gig").values["p"] == "2.5"


def test_what_a_tab_stores_tells_nothing_of_a_table():
    tab = Tab("page=posterior").upload(TABLE).press("use").set(scale=4321)
    assert "4321" not in str({key: value for key, value in tab.kept["posterior"].items() if key != "private"})
    again = Tab().send(page="posterior").upload(TABLE).press("use").send(open=tab.visit.link, kept=tab.kept)
    assert (again.values["scale"], again.frame.sentence, again.visit.notice) == ("4321", tab.frame.sentence, "")


@pytest.mark.parametrize("kept", [7, {"tails": None}, {"tails": {"link": 1}}, {"tails": {"link": "", "pending": []}}])
def test_a_keepsake_that_is_not_ours_is_passed_over(kept):
    assert Tab().send(open="page=tails&nu=7", kept=kept).values["nu"] == "7"


def test_locked_axes_come_back_after_a_log_scale():
    tab = Tab("page=laws&law=Gamma&lock=yes&axis.x=0,33").set(logx="yes").set(logx="no")
    assert (tab.card("density").x.low, tab.card("density").x.high) == (0, 33)


def test_a_stray_field_does_not_stop_a_lesson_step():
    tab = Tab("page=tails&lesson=2,answer&utm_source=mail")
    assert tab.values == Tab("page=tails&lesson=2,answer").values != Tab("page=tails").values
    assert "utm_source" in tab.visit.notice

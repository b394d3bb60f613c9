"""A prior travels between pages in one click, and the rest of each page stays."""

import pytest

from .driver import Tab


@pytest.mark.parametrize(
    ("page", "prefix", "kept"),
    [
        ("laws", "", {"pin1": "Gamma(2,1)"}),
        ("update", "", {"pin1": "Gamma(2,1)"}),
        ("model", "sigma-", {"b-sigma": "7"}),
        ("posterior", "prior1-", {"scale": "9"}),
    ],
)
def test_a_half_t_arrives_whole(page, prefix, kept):
    tab = Tab(f"page={page}").send(set=kept).send(page="tails").set(nu=4, sigma=2.5).press(f"to-{page}")
    arrived = {f"{prefix}law": "HalfStudentT", f"{prefix}nu": "4", f"{prefix}sigma": "2.5"}
    assert (tab.visit.page, tab.errors) == (page, {})
    assert (arrived | kept).items() <= tab.values.items()


def test_leaving_a_lesson_by_such_a_button_keeps_what_was_set_before_it():
    tab = Tab("page=update&trials=77").send(lesson="start", name="course").send(lesson="next").send(lesson="next")
    assert (tab.press("to-update").visit.page, tab.values["law"]) == ("update", "Normal")
    assert tab.set(data="binomial").values["trials"] == "77"


def test_it_takes_the_role_that_the_model_there_has():
    def sent(family):
        return Tab(f"page=model&family={family}").send(page="tails").press("to-model").values

    assert (sent("poisson")["sd-law"], sent("bernoulli")["family"]) == ("HalfStudentT", "bernoulli")


def test_a_truncation_makes_the_round_trip():
    tab = Tab("page=laws&law=Logistic&mu=1&scale=2&truncate=yes&min=-1&max=4")
    before = tab.row("summary", "this prior")
    tab.press("to-update").press("to-model").press("look-b")
    assert (tab.visit.page, tab.row("summary", "this prior")) == ("laws", before)


def test_a_models_prior_goes_back_to_where_it_came_from():
    tab = Tab("page=model&family=bernoulli").press("look-Intercept").set(law="Logistic").set(scale=0.7)
    assert (tab.values["role"], "origin" in tab.visit.link) == ("Intercept", False)
    assert {"Intercept-law": "Logistic", "Intercept-scale": "0.7", "b-law": "Normal"}.items() <= tab.press(
        "to-model"
    ).values.items()
    assert tab.send(page="update").press("to-laws").set(law="Laplace").press("to-model").values["b-law"] == "Laplace"


def test_a_page_that_cannot_take_it_says_so_and_nothing_moves():
    tab = Tab("page=laws")
    tab.visit.picture.form.links["to-update"] = "update", lambda _: {"data": "binomial", "law": "Gamma", "shape": "-1"}
    assert tab.press("to-update").errors["to-update"].startswith("Update cannot take it: ")
    assert (tab.visit.page, tab.send(page="update").values["law"], tab.errors) == ("laws", "Beta", {})

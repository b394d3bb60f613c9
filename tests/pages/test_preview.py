"""A pending table on a page: what it shows, its ticks and buttons, and the regressions that it gives."""

import numpy as np
import pytest
from scipy import optimize, special

from dashboard.kit.cells import Interval

from ..engine.test_read_studies import REVMAN_5, sample
from .driver import Tab


def pending(page, table):
    steps = "&steps=0" if page == "gibbs" else ""
    return Tab(f"page={page}{steps}", ticking=False).upload(sample(table).read_bytes() if table.isdigit() else table)


def preview(tab):
    return next(card for card in tab.frame.cards.values() if card.title.startswith("Preview"))


def used(tab):
    assert not tab.press("use").errors
    return tab.state.data.table


def test_every_row_is_shown_in_numbers_and_as_a_forest():
    tab = pending("posterior", "07")
    card = preview(tab)
    assert card.rows[0][1:4] + card.rows[0][5:] == ("2", "A", "0.444 [0.196, 1.01]", "10", "100", "20", "100")
    forest = [cell for row in card.rows for cell in row if isinstance(cell, Interval)]
    assert [each.centre < each.null for each in forest] == [True, True, False]
    assert "The numerator is “group 1”" in card.notes[0]
    studies = used(tab.press("column-swap").set(column_measure="RR", column_row_3="no"))
    assert (studies.labels, studies.numerator) == (["A", "C"], "group 2")
    assert np.exp(studies.y) == pytest.approx([2, 28 / 30])


def test_one_press_leaves_out_incomplete_rows():
    tab = pending("posterior", "12")
    assert "Row 3 (“B”)" in preview(tab).notes[0]
    assert "Row 3 (“B”)" in tab.press("use").errors["use"]
    assert used(tab.press("column-leave-out")).y.tolist() == [0.2, 0.5, -0.1]


def test_a_summary_starts_unticked_and_can_be_ticked_again():
    assert "“Pooled OR”" in preview(pending("posterior", "18")).notes[0]
    assert len(used(pending("posterior", "18")).y) == 4
    assert len(used(pending("posterior", "18").set(column_row_6="yes")).y) == 5


def test_a_queried_row_is_used_only_once_it_is_vouched_for():
    tab = pending("posterior", "22")
    assert "Row 4 (“C”)" in tab.press("use").errors["use"]
    assert len(used(tab.set(column_confirm="yes")).y) == 5


def test_ticks_outlast_a_change_of_page_and_stay_out_of_links():
    rows = "".join(f"S{i},{i},{'NA' if i == 110 else 1}\n" for i in range(120))
    tab = pending("posterior", "study,y,se\n" + rows).set(column_row_2="no").press("column-next")
    assert preview(tab).rows[0][2] == "S100"
    assert "column" not in tab.visit.link
    assert used(tab.press("column-leave-out")).y.tolist() == [i for i in range(1, 120) if i != 110]


def test_an_outcome_is_chosen_and_then_a_measure():
    tab = pending("posterior", REVMAN_5)
    assert "Choose one" in tab.press("use").errors["use"]
    assert used(tab.set(column_outcome=1)).measure == "MD"
    ready = used(pending("posterior", "09").set(column_measure="OR"))
    assert (ready.measure, ready.log_ratio, ready.y[0]) == ("OR", True, 0.2)


def test_guesses_follow_each_choice_and_outlast_a_lost_connection():
    table = "study,a.n,a.sick,a.dead,b.n,b.sick,b.dead\nA,10,5,1,20,4,2\nB,10,6,2,20,8,3\nC,10,7,2,20,8,3"

    def chosen():
        tab = pending("posterior", table).set(column_kind="counts").set(column_events1=2)
        return tab.set(column_events2=5).set(column_row_4="no")

    tab = chosen()
    assert (tab.values["column-n1"], tab.values["column-n2"]) == ("1", "4")
    again = chosen().send(open=tab.visit.link, kept=tab.kept)
    assert np.exp(used(again).y) == pytest.approx([4, 2.25])


def test_a_faulty_second_table_leaves_nothing_to_use():
    tab = pending("posterior", "09").upload("a,y,se\nA,1,5,0,2\nB,2,5,0,3")
    assert "use" not in tab.visit.picture.form.buttons


def test_a_new_table_forgets_the_choices_for_the_last():
    tab = pending("posterior", "09").set(column_row_2="no", column_variance=2, column_standard_error="none")
    assert used(tab.upload(sample("09").read_bytes())).se.tolist() == [0.1, 0.2, 0.15]


def likeliest(design):
    """The maximum-likelihood coefficients, in the columns' own units."""

    def loss(beta):
        eta = design.X @ beta
        return -(design.y @ eta + np.sum(design.trials * special.log_expit(-eta)))

    return design.to_units @ optimize.minimize(loss, np.zeros(design.X.shape[1])).x


def test_any_two_values_are_a_binary_response():
    design = used(pending("gibbs", "03"))
    assert (design.response, design.y.tolist(), design.models[0]) == (
        "status = 2",
        [0, 0, 1, 0, 1, 0, 1, 1],
        "logistic",
    )
    assert used(pending("gibbs", "03").set(column_event=0)).y.tolist() == [1, 1, 0, 1, 0, 1, 0, 0]


@pytest.mark.parametrize(
    ("table", "response"),
    [
        ("04", 2),
        ("05", 1),
        ("dose,lived,all,killed,share\n1,37,40,3,.08\n2,29,38,9,.24\n3,20,42,22,.52\n4,6,39,33,.85", 3),
        ("dose,n,y\n1,40,3\n2,38,9\n3,42,22\n4,39,33\nSumme,159,67", 2),
    ],
)
def test_trials_and_failures_are_no_predictors(table, response):
    design = used(pending("gibbs", table).set(column_response=response))
    assert (design.names, design.trials.tolist()) == (["intercept", "dose"], [40, 38, 42, 39])
    assert likeliest(design) == pytest.approx([-3.985, 1.393], abs=1e-3)


def test_three_categories_give_two_indicators():
    design = used(pending("gibbs", "13"))
    assert design.names[1:] == ["site = north", "site = south", "treated = yes"]
    assert likeliest(design)[3] == pytest.approx(-0.337, abs=1e-3)


def test_numbers_can_stand_for_categories_and_one_that_is_left_out_has_no_column():
    tab = pending("gibbs", "site,y\n1,0\n1,1\n2,0\n2,1\n3,0\n3,1\n4,NA\n1,1").set(column_coded0="yes")
    assert used(tab.press("column-leave-out")).names[1:] == ["site = 2", "site = 3"]


def test_titles_and_a_category_named_total():
    assert used(pending("gibbs", "11")).trials.tolist() == [20] * 4
    assert len(used(pending("gibbs", "26")).y) == 6


def test_a_misspelt_word_is_named_by_its_own_row():
    assert "Row 7, column “outcome”: it has “yse”" in pending("gibbs", "25").press("use").errors["use"]
    table = "smoker,y\nyes,1\nyes,0\nyes,1\nno,0\nyse,1\nno,1"
    assert "Row 6, column “smoker”: “yse” may be a slip for “yes”" in pending("gibbs", table).press("use").errors["use"]

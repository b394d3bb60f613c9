import numpy as np
import pytest
from scipy import stats

from .driver import Tab

OWN = "SE;Study;Effect\n15;=cmd|x;28\n10;<b>B</b>;8\n16;Secret;-3\n"


def test_the_presets_tell_gelmans_stories():
    tab = Tab("page=posterior").press("eight")
    assert [tab.row("table", name)[3] for name in ("Uniform", "IG(ε, ε) on τ²", "IG(1, 1) on τ²")] == [
        "5.24",
        "0.579",
        "1.17",
    ]
    tau, density = tab.set(logx="no").layer("tau", "IG(ε, ε) on τ²")
    assert tau[np.argmax(density)] == pytest.approx(0.045, abs=0.004)
    tab.press("three")
    assert tab.row("table", "Uniform")[-2:] == ["285", "infinite"]
    assert tab.row("table", "Half-Cauchy")[3::2] == ["10.9", "44"]
    assert "mean is infinite" in tab.frame.sentence


def test_a_tighter_prior_shrinks_harder_and_predicts_less_spread():
    tab = Tab("page=posterior&scale=20")
    spread, centre = np.ptp(tab.layer("groups", "Half-Normal")[0]), tab.height("predictive", "Half-Normal", 1)
    assert np.ptp(tab.set(scale=2).layer("groups", "Half-Normal")[0]) < spread / 5
    assert tab.height("predictive", "Half-Normal", 1) > centre


def test_own_data_are_previewed_then_used_and_kept_out_of_the_link():
    tab = Tab("page=posterior").upload(OWN)
    assert tab.card("table").head == ["row", "SE → Standard error", "Study → Label", "Effect → Estimate"]
    assert "8 groups" in tab.frame.sentence
    assert "column" not in tab.visit.link
    assert tab.press("use").row("table", "Uniform")[3] == "23"
    assert not any(word in tab.visit.link for word in ("Secret", "axis", "column"))
    assert "never kept in a link" in Tab(tab.visit.link).visit.notice
    names = [row[0] for row in tab.download("groups", "csv")]
    assert names == ["group", "'=cmd|x", "<b>B</b>", "Secret", "μ, pooled", "new group"]


def test_the_download_has_every_group_on_the_scale_that_is_shown():
    table = "OR,SE(log OR)\n" + "".join(f"{np.exp(i)},1\n" for i in range(21))
    tab = Tab("page=posterior").upload(table).press("use").set(scale=1e-9)
    head, *rows, pooled, _ = tab.download("groups", "csv")
    assert (tab.card("groups").x.label, head[1]) == ("ratio", "log ratio")
    assert [float(row[1]) for row in rows] == pytest.approx(range(21))
    assert np.array(pooled[3:], float) == pytest.approx(10 + np.array([0, -1.959964, 1.959964]) / 21**0.5)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("y,se\n1,2\n3,0", "Row 3, column “se”: it must be positive"),
        ("y,se\n1,2", "at least two rows"),
        ("a,b,c\n1,2,3\n4,5,6", "Choose the column for the estimates"),
    ],
)
def test_a_faulty_table_leaves_the_previous_data(table, message):
    tab = Tab("page=posterior").upload(OWN).press("use").upload(table).press("use")
    assert message in tab.errors["use"]
    assert tab.press("discard").row("table", "Uniform")[3] == "23"


def test_the_scale_starts_in_the_units_of_the_data():
    tab = Tab("page=posterior").upload("y,se\n.31,.1\n.45,.1\n.12,.1").press("use")
    assert (tab.values["scale"], "scale" in tab.visit.link) == ("0.2", False)
    assert tab.set(data="eight").values["scale"] == "5"


def test_the_ranges_of_own_data_do_not_outlive_them_in_the_link():
    table = "y,se\n90,60\n-70,50\n30,40"
    tab = Tab("page=posterior").upload(table).press("use").send(setting="lock", value="yes").set(data="eight")
    assert tab.visit.link == Tab("page=posterior&lock=yes").visit.link
    tab = Tab("page=posterior&lesson=4").upload(table).press("use").send(lesson="next")
    assert tab.visit.link == Tab("page=posterior&lesson=4,answer").visit.link


def test_an_oversized_file_is_refused_from_its_size_alone():
    assert "limit is 10 MB" in Tab("page=posterior").send(upload="table", size=10**9, base64="").errors["table"]


def test_two_groups_make_the_uniform_improper():
    tab = Tab("page=posterior").upload("1 2\n5 2").press("use")
    assert set(tab.row("table", "Uniform")) == {"improper"}
    assert "improper posterior" in tab.set(half_normal="no", half_cauchy="no").frame.sentence
    assert not tab.errors


def test_thousands_of_groups_in_tiny_units():
    y = np.random.default_rng(0).normal(0, 5**0.5, 5000) * 1e-9
    tab = Tab("page=posterior").upload("\n".join(f"{value},1e-9" for value in y)).press("use")
    tau, density = tab.layer("tau", "Uniform")
    assert np.trapezoid(density, tau) == pytest.approx(1, abs=0.01)
    assert tau[np.argmax(density)] == pytest.approx(np.sqrt(y.var() - 1e-18), rel=0.005, abs=0)


def test_a_narrow_posterior_keeps_its_digits():
    y = 1006.77 * stats.zscore(np.random.default_rng(0).normal(size=40_000))
    tab = Tab("page=posterior").upload("estimate,se\n" + "\n".join(f"{value:.4f},1" for value in y)).press("use")
    exact = 1006.77 * np.sqrt(40_000 / stats.chi2.isf([0.05, 0.25, 0.5, 0.75, 0.95], 39_998))
    assert tab.row("table", "Uniform")[1:6] == [f"{value:.5g}" for value in exact]

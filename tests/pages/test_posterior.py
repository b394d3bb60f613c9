import numpy as np
import pytest
from bs4 import BeautifulSoup
from scipy import stats

from dashboard.kit.axes import Axis
from dashboard.kit.words import number
from dashboard.pages.posterior.units import Units
from priors.tables.studies import Studies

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
    spread, centre = np.ptp(tab.layer("groups", "shrunken")[0]), tab.height("predictive", "Half-Normal", 1)
    assert np.ptp(tab.set(scale=2).layer("groups", "shrunken")[0]) < spread / 5
    assert tab.height("predictive", "Half-Normal", 1) > centre


def test_own_data_are_previewed_then_used_and_kept_out_of_the_link():
    tab = Tab("page=posterior").upload(OWN)
    assert tab.card("table").head[:2] == ("use", "row")
    assert list(tab.frame.every_card) == ["table"]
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
    assert (tab.card("groups").x.label, head[1]) == ("odds ratio", "log odds ratio")
    assert [float(row[1]) for row in rows] == pytest.approx(range(21))
    assert np.array(pooled[3:], float) == pytest.approx(10 + np.array([0, -1.959964, 1.959964]) / 21**0.5)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("y,se\n1,2\n3,0", "Row 3, column “se”: it must be positive"),
        ("y,se\n1,2", "at least two rows"),
        ("a,b,c\n1,2,3\n4,5,6", "Choose the column for"),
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


def test_the_crins_trials_as_a_paper_would_give_them():
    tab = Tab("page=posterior").press("crins")
    assert "pooled odds ratio is 0.21 (95% interval 0.11 to 0.39)" in tab.frame.sentence
    assert "μ ~ Normal(0, 4)" in tab.frame.sentence
    assert tab.row("answers", "Half-Normal")[1:4] == ["99.994%", "0.21 [0.06, 0.66]", "0.345 [0.0177, 0.973]"]
    assert tab.row("answers", "Turner prior")[1:4] == ["99.982%", "0.21 [0.06, 0.66]", "0.328 [0.064, 1.08]"]
    assert "odds ratios lie within a factor of 2.98" in str(tab.controls)
    assert tab.set(interval="shortest").row("answers", "Half-Normal")[3] == "0.345 [0, 0.861]"
    assert tab.set(data="eight").frame.sentence.startswith(Tab("page=posterior").frame.sentence[:50])


def test_the_forest_has_names_and_numbers_level_with_their_marks():
    tab = Tab("page=posterior").press("crins")
    forest = tab.card("groups")
    rows = {name: (place, text.strip()) for (place, name), text in zip(forest.y.marks, forest.columns[0], strict=True)}
    x, y = tab.layer("groups", "estimate")[:2]
    assert (x[0], y[0]) == (pytest.approx(np.log(14 / 47 / 3)), rows["Heffron"][0])
    assert (rows["Heffron"][1], rows["Gras"][1]) == ("0.10 [0.03, 0.32]", "0.09 [0.0045, 1.78]")
    diamond, bar = (next(each.data for each in forest.layers if each.style.kind == kind) for kind in ("shape", "bars"))
    assert [*diamond["x"][:3], diamond["y"][0]] == pytest.approx(
        [-2.2379, -1.5735, -0.9335, rows["μ, pooled"][0]], 1e-4
    )
    assert [*bar["left"], *bar["right"]] == pytest.approx([-2.7730, -0.4173], 1e-3)
    assert [np.exp(place) for place, _ in forest.x.marks] == pytest.approx([0.01, 0.1, 1])
    assert tab.set(shrunken="no").card("groups").columns[1][0] == "Weight"


@pytest.mark.parametrize("measure", ["OR", "ZCOR", "PLO"])
def test_any_range_has_a_few_marks_at_their_true_places(measure):
    units = Units(Studies(np.zeros(2), np.ones(2), "ab", measure, measure == "OR"))
    rng = np.random.default_rng(0)
    for centre, width in zip(rng.uniform(-2, 2, 200), 10 ** rng.uniform(-2, 1.3, 200), strict=True):
        marks = units.marks(Axis("", centre - width, centre + width))
        assert 2 <= len(marks) <= 8, (centre, width)
        for place, text in marks:
            assert "10⁻" in text or "×" in text or text == number(units.kind.shown(place), 6)


def test_five_priors_each_with_its_own_law_and_parameters():
    tab = Tab("page=posterior&half-cauchy=no&uniform=no", ticking=False)
    for _ in range(5):
        tab.press("add")
    assert "add" not in tab.visit.picture.form.buttons
    assert len({row[0] for row in tab.card("answers").rows}) == len(set(tab.card("answers").inks)) == 6
    tab = Tab(
        tab.visit.link.split("&prior1")[0] + "&prior1=variance&prior1-law=InverseGamma&prior1-shape=1&prior1-scale=1"
    )
    assert tab.card("table").rows[1][4] == "1.17"
    assert tab.set(prior1="tau", prior1_law="HalfCauchy").set(prior1_scale=25).card("table").rows[1][4] == "4.78"
    assert tab.set(prior1_law="Uniform").card("table").rows[1][:2] == ["Uniform(0, 5)", "2.5"]
    row = tab.set(prior1_law="written").set(prior1_text="Cauchy(0,25)").card("table").rows[1]
    assert (row[0], row[4]) == ("Cauchy(0, 25) from 0 to ∞", "4.78")
    assert len(tab.set(focus="prior1").press("remove-prior1").card("answers").rows) == 1


def test_an_added_prior_follows_the_data_in_all_but_what_was_typed():
    tab = Tab("page=posterior").press("add").set(prior1_sigma=2).set(data="crins")
    assert (tab.values["prior1-mu"], tab.values["prior1-sigma"]) == ("-0.7", "2")


def test_a_published_prior_serves_only_its_own_measure():
    assert "published" not in str(Tab("page=posterior&prior1=tau").controls).replace("a published prior", "")
    tab = Tab("page=posterior&data=crins").press("add-published")
    assert "under the Turner prior" in tab.frame.sentence
    tab.set(data="eight")
    assert ("Turner" in str(tab.card("answers").rows), "Set aside" in str(tab.controls), tab.errors) == (
        False,
        True,
        {},
    )


def test_standardised_differences_are_offered_the_priors_of_rhodes():
    tab = Tab("page=posterior").upload("study,SMD,se\nA,0.3,0.2\nB,0.9,0.25").press("use").press("add-published")
    assert tab.row("table", "Rhodes prior")[0] == f"{np.exp(-4.13 / 2):.3g}"
    assert "Rhodes, Turner and Higgins (2015)" in tab.report("report")[0]


def test_the_sensitivity_plot_marks_the_scale_at_which_the_interval_touches_the_threshold():
    tab = Tab("page=posterior&data=crins&threshold-ratio=0.5")
    (change,) = tab.card("sensitivity").layers[-1].data["x"]
    assert tab.card("sensitivity").title == f"Interval includes 0.5 from scale {change:.3g}"
    tab.ticking = False
    assert tab.set(scale=change).row("answers", "Half-Normal")[1] == "97.5%"
    assert tab.progress is None  # the scale's own slider leaves the curves as they are


def test_what_was_set_for_a_table_of_ones_own_stays_out_of_every_link():
    tab = Tab("page=posterior").upload(OWN).press("use").press("add").set(mu_prior="yes")
    assert "4321" not in tab.set(threshold=4321, mu_mean=4321, mu_sd=4321, prior1_mu=1.4321).visit.link
    assert "4321" not in tab.set(data="eight").set(mu_prior="yes").visit.link


def test_the_reports_code_reproduces_it_and_labels_stay_text(capsys):
    label = "<script>'); print('ran') \\"
    tab = Tab("page=posterior&half-cauchy=no&inverse-gamma=yes&focus=uniform")
    tab.upload(f"study\testimate\tse\n{label}\t28\t15\nB\t8\t10\nC\t-3\t16").press("use")
    page, charts = tab.set(interval="shortest", mass=80, mu_prior="yes").set(mu_mean=2, mu_sd=30).report("report")
    document = BeautifulSoup(page, "html.parser")
    assert (document.script, len(charts), "http" in page) == (None, 3, False)
    methods = document.find("p").text
    assert all(
        words in methods
        for words in (
            "Normal(2, 30)",
            "uniform prior on τ",
            "shortest 80%",
            "spread of the estimates",
            "(0.01, 0.01) on τ²",
        )
    )
    assert label in [cell.text for cell in document.find_all(["th", "td"])]
    names = {}
    exec(document.find("pre").text, names)
    assert (names["labels"][0], "ran" in capsys.readouterr().out.splitlines()) == (label, False)
    assert len(names["priors"]) == 3
    last = names["posterior"].summary(0.8, shortest=True).mu
    assert "{:.1f} [{:.1f}, {:.1f}]".format(*last).replace("-", "−") == tab.row("answers", "IG(ε, ε) on τ²")[0]


def test_long_names_and_numbers_widen_the_forest():
    table = "study,xi,ni\nNorthern Collaborative 2019,3,12000\nLi 2020,0,4500\nWu 2021,14,30211"
    assert Tab("page=posterior&data=crins").frame.grid.columns == "12fr 7fr"
    assert Tab("page=posterior").upload(table).press("use").frame.grid.columns == "14fr 5fr"


def test_many_priors_leave_the_posterior_of_tau_the_height_of_the_forest():
    tab = Tab("page=posterior&prior1=tau&prior2=tau")
    assert "sensitivity" in tab.frame.cards
    assert "sensitivity" in tab.press("add").frame.extras
    assert tab.layer("sensitivity", "median")[0].size

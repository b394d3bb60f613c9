"""The pages `model` and `sparsity`."""

import re

import numpy as np
import pytest
from scipy import stats

from .driver import Tab
from .test_sweep import assert_link_reproduces, assert_sound

TABLE = "Dose (mg),ward,secret,y\n" + "\n".join(f"{90 + i % 20},{'AB'[i % 2]},{i},{500 + i % 7}" for i in range(300))


def outside(tab):
    return float(tab.row("numbers", "Outside")[0].rstrip("%")) / 100


def own_table(text=TABLE):
    return Tab("page=model").upload(text).press("use")


@pytest.mark.parametrize(("sigma", "share"), [(10, "77%"), (1.5, r"(4\.[89]|5\.[012])%")])
def test_a_normal_on_the_log_odds(sigma, share):
    tab = Tab(f"page=model&family=bernoulli&formula=y~1&Intercept-sigma={sigma}")
    assert re.search(f"put {share} of the chances of y outside 0.05 to 0.95", tab.frame.sentence)


def test_the_share_outside_is_that_of_the_closed_form():
    tab = Tab("page=model&formula=y~dose&x.dose=range&x.dose.from=100&x.dose.to=160&sigma-sigma=1e-9&draws=4000")
    sds = np.hypot(10, 3 * np.linspace(-30, 30, 999))
    assert outside(tab) == pytest.approx(
        (stats.norm.cdf(70, 130, sds) + stats.norm.sf(200, 130, sds)).mean(), abs=0.012
    )


@pytest.mark.parametrize(
    ("example", "culprit"), [("linear", "slopes"), ("logistic", "slopes"), ("counts", "sd between")]
)
def test_each_example_names_a_culprit_and_the_offer_meets_the_target(example, culprit):
    tab = Tab("page=model&formula=y~a&b-sigma=77").press(example)
    assert f"The prior on the {culprit}" in tab.frame.sentence
    offered = re.search(r"blame: (.*) would meet", tab.frame.sentence)[1]
    assert 0.04 < outside(tab.press("mend")) <= 0.05
    assert offered in [row[1] for row in tab.card("blame").rows]
    assert_link_reproduces(tab)


def test_priors_in_the_wrong_place_are_not_called_too_wide():
    assert "even at the priors' centres, 100% are outside" in Tab("page=model&Intercept-mu=0").frame.sentence


def test_a_slider_scales_the_same_curves():
    tab = Tab("page=model&Intercept-sigma=1e-9&b-sigma=1")
    before = tab.layer("curves", "40 draws")[1] - 130
    np.testing.assert_allclose(tab.set(b_sigma=2).layer("curves", "40 draws")[1] - 130, 2 * before, atol=1e-6)


def test_overflow_is_a_share_of_draws():
    tab = Tab("page=model&family=poisson&formula=y~1&Intercept-mu=0&Intercept-sigma=1000")
    assert "In 48% of the draws a count overflows" in tab.frame.sentence  # P(Z > 63 log 2 / 1000)
    assert_sound(tab)


def test_a_refused_formula_stays_in_its_box():
    tab = Tab("page=model").set(formula="y ~ s(age)")
    assert ("“s()” is beyond" in tab.errors["formula"], tab.boxes["formula"]) == (True, "y ~ s(age)")


def test_a_described_model_lives_whole_in_its_link():
    tab = Tab("page=model").set(family="binomial-probit").set(formula="y ~ arm * dose + (1 + dose | ward)")
    tab.send(set={"x.arm": "categories", "x.dose": "range", "x.ward.groups": "30"}).press("own-b_armB:dose")
    tab.send(set={"b_armB:dose-law": "written"}).send(set={"b_armB:dose-text": "Truncated(Cauchy(0,1),0,2)"})
    tab.set(b_law="R2D2")
    assert not tab.errors
    assert "sample of 128 of the 300 rows" in tab.frame.sentence
    assert Tab(tab.visit.link).card("code") == tab.card("code")
    assert_link_reproduces(tab)


def test_another_law_keeps_the_centre_and_the_scale_and_another_family_what_was_typed():
    tab = Tab("page=model").send(set={"Intercept-law": "StudentT"})
    assert tab.row("blame", "Intercept")[0] == "Student t(3, 130, 10)"
    tab = Tab("page=model").set(b_sigma=0.25).set(family="bernoulli")
    assert (tab.values["b-sigma"], tab.values["Intercept-mu"]) == ("0.25", "0")


def test_presets_say_where_they_differ_from_the_library():
    tab = Tab("page=model&family=bernoulli").press("brms")
    assert tab.row("blame", "Intercept")[0] == "Student t(3, 0, 2.5)"
    assert "flat, which has no prior predictive" in tab.frame.sentence
    assert "flat" not in tab.set(b_sigma=1).frame.sentence
    assert tab.press("rstanarm").row("blame", "Slope of treated")[0] == "Normal(0, 4.97)"  # 2.5 / sd
    assert [row[1] for row in tab.press("vague").card("blame").rows] == ["Normal(0, 10)"] * 2


def test_pasted_priors_go_to_their_roles_and_into_the_link():
    code = """c(prior(normal(1, 2), class = Intercept), prior(student_t(4, 0, 0.3), class = b, coef = risk),
    prior(exponential(3), class = sd), prior(lkj(4), class = cor), prior(normal(0, 9), class = b, coef = absent))"""
    tab = Tab(Tab("page=model&family=poisson").set(paste=code).press("paste-use").visit.link)
    laws = {row[0]: row[1] for row in tab.card("blame").rows}
    assert laws == {
        "Intercept": "Normal(1, 2)",
        "Slope of risk": "Student t(4, 0, 0.3)",
        "Groups' sd": "Exponential(3)",
    }
    assert tab.values["cor-eta"] == "4"


def test_a_table_stays_out_of_the_link_and_its_response_is_used_only_when_asked():
    formula = "y ~ `Dose (mg)` + (1 | ward)"
    tab, other = (own_table(text).set(formula=formula).press("brms") for text in (TABLE, TABLE.replace(",50", ",9")))
    assert (tab.frame.sentence, tab.values) == (other.frame.sentence, other.values)
    assert tab.set(observed="yes").press("brms").values["Intercept-mu"] == "503"
    assert tab.layer("outcomes", "observed")
    assert not re.search("Dose|ward|secret|503|axis", tab.press("rstanarm").visit.link)
    assert not re.search("Dose|ward|secret|503", tab.set(data="described").visit.link)


def test_a_described_model_carries_over_to_a_table_with_its_variables():
    tab = Tab("page=model&b-sigma=0.4").upload("smoker;age\nyes;31,5\nno;60\nno;44").press("use")
    assert (tab.values["formula"], tab.values["b-sigma"]) == ("pressure ~ age + smoker", "0.4")
    assert tab.card("curves").x.low == 31.5


def test_a_bad_cell_matters_only_in_a_column_that_is_used():
    tab = own_table(
        "x,w,v,u,y\n" + "".join(f"{i},{i % 3},{'NA' if i == 4 else i % 5},{i}{'o' * (i == 7)},1\n" for i in range(20))
    )
    assert "left out for a missing value: 1" in tab.frame.sentence
    assert "Row 9" in tab.set(formula="y ~ u").errors["formula"]


def test_the_default_half_cauchy_is_not_sparse():
    tab = Tab("page=sparsity&rows=200&predictors=1000&guess=5")
    assert "τ₀ = 0.00036" in tab.frame.sentence
    assert float(tab.row("table", "τ ~ C⁺(1)")[1]) == pytest.approx(1000 * 200**0.5 / (1 + 200**0.5), rel=0.01)
    assert float(tab.row("table", "Horseshoe")[1]) == pytest.approx(5, rel=0.15)


@pytest.mark.parametrize("take", ["horseshoe", "regularised", "r2d2", "lasso", "normal"])
def test_a_sparse_prior_goes_on_to_a_model(take):
    tab = Tab(f"page=sparsity&take={take}")
    (prior,) = re.findall(r'set_prior\(.*class = "b"\)', tab.card("code").snippets["brms"])
    assert prior in tab.press("to-model").card("code").snippets["brms"]


def test_a_model_too_large_for_a_shared_server_is_refused():
    link = "page=model&formula=y~a*b&x.a=categories&x.b=categories&x.a.levels=26&x.b.levels=26"
    assert "675 slopes" in Tab(link).visit.notice


MULTILEVEL = "page=model&family=bernoulli&formula=y ~ age %2B (1 %2B age | clinic)"


def priors_in_force(tab):
    return {row[0]: row[1] for row in tab.card("blame").rows}


def test_a_pasted_class_replaces_its_members_priors_and_a_table_adds_none():
    table = """prior class coef group
normal(0,1) b
normal(0,1) b age
exponential(2) sd
exponential(2) sd age clinic"""
    table = "\n".join("".join(f"{cell:>15}" for cell in line.split()) for line in table.splitlines())
    laws = priors_in_force(Tab(MULTILEVEL).press("rstanarm").set(paste=table).press("paste-use"))
    assert laws == {"Slopes": "Normal(0, 1)", "Groups' sd": "Exponential(2)", "Intercept": "Normal(0, 2.5)"}


def test_the_narrower_of_two_pasted_names_wins():
    code = "prior(exponential(2), class=sd, group=clinic)\nprior(exponential(9), class=sd, group=clinic, coef=age)"
    values = Tab(MULTILEVEL).set(paste=code).press("paste-use").values
    assert (values["sd_clinic__Intercept-rate"], values["sd_clinic__age-rate"]) == ("2", "9")


def test_a_long_law_is_described_and_never_cut_short():
    tab = Tab("page=model&b-law=written&b-text=Mixture([Normal(0,3.25),Laplace(0,4.25),Normal(0,5.25)],[1,1,1])")
    assert "most to blame: narrowing it would meet" in tab.frame.sentence
    assert priors_in_force(tab)["Slopes"] == "mixture with median 0"


def test_chances_that_are_all_0_or_1_keep_a_readable_axis_of_gaps():
    chart = Tab(MULTILEVEL).press("brms").card("groups")
    assert (chart.title, chart.x.high >= 0.05) == ("Groups differ by under 0.1 points", True)


def test_it_says_when_a_slope_by_group_is_on_a_predictor_far_from_zero():
    assert "centre it" in Tab(MULTILEVEL).frame.sentence  # an age in years
    assert "centre it" not in Tab("page=model&family=poisson").frame.sentence  # a standardised risk


def test_overflow_and_r2_see_the_few_extreme_rows_of_a_long_table():
    x = stats.lognorm(2).ppf((np.arange(5000) + 0.5) / 5000)
    tab = Tab("page=model&family=poisson&b-sigma=0.05").upload("x,y\n" + ",0\n".join(map(str, x)) + ",0").press("use")
    share = stats.norm(1.5, np.hypot(0.8, 0.05 * (x.max() - x.mean()))).sf(63 * np.log(2))
    assert float(tab.row("numbers", "Draws that overflow")[0].removesuffix("% or more")) / 100 == pytest.approx(
        share, abs=0.01
    )


@pytest.mark.parametrize("button", ["paste-use", "rstanarm", "mend"])
def test_priors_set_by_a_button_outlast_a_change_of_family(button):
    tab = Tab("page=model").set(paste="prior(normal(0,0.5),class=b)+prior(normal(100,5),class=Intercept)").press(button)
    before = priors_in_force(tab)
    assert priors_in_force(tab.set(family="poisson").set(family="gaussian")) == before


def test_the_described_model_and_the_tables_each_keep_their_values():
    tab = Tab("page=model").set(formula="bp~dose+(1|site)").set(b_sigma=0.7, to=180)
    described = dict(tab.values)
    tab.upload(TABLE).press("use").set(formula="y ~ secret").set(family="poisson").press("own-b_secret")
    own = dict(tab.send(set={"b_secret-sigma": "0.123"}).values)
    for _ in range(2):
        assert tab.set(data="described").values == described
        assert not re.search("secret|0.123", tab.visit.link)
        assert tab.set(data="own").values == own
    assert tab.press("logistic").press("linear").set(data="own").values == own
    assert tab.set(family="gaussian").values["b_secret-sigma"] == "0.123"


def test_a_long_tail_does_not_collapse_the_harmless_priors():
    tab = Tab("page=model&sigma-law=LogNormal&sigma-mu=0&sigma-sigma=10").press("mend")
    assert 0.04 < outside(tab) <= 0.05
    assert (tab.values["Intercept-sigma"], float(tab.values["b-sigma"]) > 0.5) == ("10", True)


def test_it_says_when_no_sensible_scale_makes_up_for_the_tails():
    tab = Tab("page=model&family=student&nu-law=Exponential&nu-rate=0.5")
    assert "no sensible scale would meet your target of 5%: the tails need a larger ν" in tab.frame.sentence
    assert "mend" not in tab.visit.picture.form.buttons


@pytest.mark.parametrize(
    ("code", "place"),
    [
        ("model{\ntau ~ dgamma(.001,.001)\nfor(i in 1:N){y[i] ~ dnorm(0,tau)} }", "none"),
        ("tau ~ dgamma(.001,.001)", "none"),
        ("tau ~ normal(0, 1);", "sd"),
    ],
)
def test_tau_is_not_taken_for_an_sd_where_it_may_be_a_precision(code, place):
    assert Tab(MULTILEVEL).set(paste=code).values["paste-to0"] == place


def test_it_says_that_a_prior_sent_on_from_a_table_goes_into_the_address():
    assert "in the address" in own_table().visit.picture.form.controls["look"]["label"]
    assert "look" not in Tab("page=model").visit.picture.form.controls


def test_a_reload_does_not_make_the_defaults_the_visitors_own():
    assert Tab("page=model").set(family="poisson").reloaded().set(family="gaussian").values["Intercept-mu"] == "130"


def test_the_choices_for_pasted_code_outlast_a_reload():
    tab = Tab("page=model").set(paste="k ~ dnorm(0, 0.01)").set(paste_library="JAGS").set(paste_to0="b")
    assert tab.reloaded().press("paste-use").values["b-sigma"] == "10"


@pytest.mark.parametrize("other", ["Normal", "RegularisedHorseshoe"])
def test_a_sparse_prior_comes_back_as_it_was_left(other):
    tab = Tab("page=model").set(b_law="Horseshoe").set(b_scale=0.0123).set(b_law=other)
    assert "0.0123" not in tab.visit.link
    assert tab.set(b_law="Horseshoe").values["b-scale"] == "0.0123"


def test_a_copied_link_changes_family_as_it_does_for_its_sender():
    tab = Tab("page=model").set(b_sigma=0.25)
    copied = Tab(tab.visit.link).set(family="bernoulli")
    assert (copied.values["b-sigma"], copied.values["Intercept-mu"]) == ("0.25", "0")
    assert copied.values == tab.set(family="bernoulli").values


def test_pasted_code_outlasts_a_lesson_in_which_a_table_is_loaded():
    tab = Tab("page=model").set(paste="b ~ normal(0, 1);").send(lesson="start", name="model")
    assert tab.upload(TABLE).press("use").send(lesson="close").values["paste"] == "b ~ normal(0, 1);"

"""Pages, laws and fits as HoloViews and Panel objects."""

import holoviews as hv
import numpy as np
import panel as pn
import pytest
from bokeh.models import HoverTool, Plot
from numpy.testing import assert_allclose
from scipy import stats

import priors
from dashboard.pages import PAGES
from priors import FAMILIES, HalfCauchy, Normal, Poisson, Power, ScaleMixture, scale_posterior

from .driver import Tab

STUDIES = {"name": ["<b>A</b>", "$$B$$", "C"], "effect size": [28, 8, -3], "noise": [15, 10, 16]}


def figures(layout):
    return {figure.title.text: figure for figure in hv.render(layout).select({"type": Plot})}


def curve(layout, chart, label):
    return next(element for element in layout[chart] if element.label == label).array().T


@pytest.mark.parametrize("page", PAGES)
def test_every_page_is_a_layout_and_an_app(page):
    layout, app = priors.plots(page), priors.app(page)
    assert isinstance(layout, hv.Layout)
    assert len(figures(layout)) == len(layout) == len(list(pn.panel(app).get_root().select({"type": Plot})))
    assert app.sentence == Tab(f"page={page}").frame.sentence


def test_an_app_goes_on_through_a_picture_that_has_no_chart():
    app = priors.app("elicit")
    root = pn.panel(app).get_root()
    app.q50 = 10
    assert ("cannot" in app.sentence, list(root.select({"type": Plot}))) == (True, [])
    app.q50 = 30
    assert len(list(root.select({"type": Plot}))) == 2


def test_plots_hold_their_data_with_hover_and_a_legend():
    layout = priors.plots("tails", nu=5, sigma=2, inverse_gamma=True)
    x, y = curve(list(layout), 0, "Half-t")
    assert_allclose(y, 2 * stats.t.pdf(x, 5, scale=2))
    density = figures(layout)["Density"]
    assert [item.label.value for item in density.legend[0].items][1::2] == ["Half-t", "Inverse Gamma on τ²"]
    assert density.select(HoverTool)


def test_only_equal_axes_are_linked():
    density, cdf = figures(priors.plots("laws", from_=0, to=2, detail=True)).values()
    assert (density.x_range is cdf.x_range, density.y_range is cdf.y_range) == (True, False)
    shares = [figure for title, figure in figures(priors.plots("dirichlet", alpha3=30)).items() if "Beta" in title]
    assert [len({id(getattr(figure, name)) for figure in shares}) for name in ("x_range", "y_range")] == [3, 1]


def test_a_link_a_lesson_step_and_a_table(tmp_path):
    link = "http://localhost:5006/dashboard?page=laws&law=Gamma&shape=3&detail=yes"
    x, y = curve(list(priors.plots(link, rate=2)), 0, "exact")
    assert_allclose(y, stats.gamma.pdf(x, 3, scale=0.5))
    assert priors.app("page=tails&lesson=2,answer").nu == 1
    (tmp_path / "a.csv").write_text("y;se\n28;15\n8;10\n-3;16")
    apps = [
        priors.app("posterior", data="three", scale=25),
        priors.app("posterior", data=tmp_path / "a.csv", scale=25),
        priors.app("posterior", data=STUDIES, column_standard_error="noise", scale=25),
    ]
    assert len({app.sentence for app in apps}) == 1
    assert "scale" not in apps[2].link


@pytest.mark.parametrize(
    ("page", "given", "message"),
    [
        ("tales", {}, "must be one of tails, laws"),
        ("tails", {"nu": -1}, "“nu”: ν of the Half-t must be positive"),
        ("tails", {"mu": 1}, "no such control"),
        ("tails", {"data": STUDIES}, "takes no table"),
        ("posterior", {"data": STUDIES}, "Choose the column for the standard errors"),
        ("posterior", {"data": STUDIES, "column_se": "noise"}, "no choice column_se; it has .*column_standard_error"),
    ],
)
def test_bad_input_is_named(page, given, message):
    with pytest.raises(ValueError, match=message):
        priors.plots(page, **given)


def test_widgets_parameters_and_plots_follow_one_another():
    app, seen = priors.app("tails"), []
    root = pn.Column("Mine", app).get_root()
    app.param.watch(lambda event: seen.append((event.new, app.sentence)), "nu")
    app.widgets["nu"].value = 10
    assert seen == [(10, Tab("page=tails&nu=10").frame.sentence)]
    app.nu = 7.25
    assert (app.widgets["nu"].value, "nu=7.25" in app.link, len(seen)) == (7.25, True, 2)
    density = next(figure for figure in root.select({"type": Plot}) if figure.title.text == "Density")
    drawn = density.legend[0].items[1].renderers[0].data_source.data
    assert_allclose(drawn["y"], 2 * stats.t.pdf(drawn["x"], 7.25))
    app.sigma = 50
    assert density.x_range.end > 100
    assert priors.app("tails").nu == 3


def test_an_apps_plots_can_be_read_and_watched():
    app = priors.app("tails", nu=4)
    seen = [app.plots]
    app.param.watch(lambda event: seen.append(event.new), "plots")
    app.nu = 9
    for nu, plots in zip((4, 9), seen, strict=True):
        x, y = curve(list(plots), 0, "Half-t")
        assert_allclose(y, 2 * stats.t.pdf(x, nu))


def test_a_legend_follows_a_slider_in_the_figure_on_show():
    app = priors.app("update", law=priors.Beta(2, 3))
    root = pn.Column(app).get_root()
    product = next(figure for figure in root.select({"type": Plot}) if figure.title.text.startswith("Prior ×"))
    app.successes = 28
    app.successes = 29
    assert product in root.select({"type": Plot})
    entries = {item.label["value"]: item.renderers[0].data_source.data for item in product.legend[0].items}
    assert list(entries) == ["prior Beta(2, 3)", "posterior Beta(31, 24)", "likelihood of 29 in 50"]
    drawn = entries["posterior Beta(31, 24)"]
    assert_allclose(drawn["y"], stats.beta.pdf(drawn["x"], 31, 24), atol=1e-12)


def test_an_app_gains_controls_and_keeps_a_refused_value():
    app = priors.app("laws")
    app.law = "GIG"
    app.a = 0
    assert (app.a, "a = 0 needs p < 0" in app.errors["a"]) == (0, True)
    app.p = -2
    app.widgets["pin"].clicks += 1
    assert (app.errors, "pin1=GIG(-2,0,1)" in app.link) == ({}, True)
    app.param.update(p=-3, b=2)
    assert (app.p, app.b, "p=-3&a=0&b=2" in app.link) == (-3, 2, True)


def test_a_users_text_stays_text_in_an_app():
    app = priors.app("gibbs", data={"<b>$$x$$": [1, 2, 3], "y": [0, 1, 0]})
    panes = pn.panel(app).select(pn.pane.HTML)
    assert "&lt;b&gt;$$x$$" in "".join(pane.object or "" for pane in panes)
    assert all(pane.disable_math for pane in panes)


SUBJECTS = [
    *(
        family(*(parameter.example for parameter in family.parameters))
        for name, family in FAMILIES.items()
        if name != "Dirichlet"
    ),
    priors.Dirichlet([1, 2, 3]),
    Power(HalfCauchy(1), 2),
    ScaleMixture(Power(HalfCauchy(1), 2)),
    scale_posterior([28, 8, -3], [15, 10, 16], None),
    priors.gibbs.logistic([[1, 0], [1, 1]], [0, 1], draws=50, rng=0),
]


@pytest.mark.parametrize("subject", SUBJECTS, ids=lambda subject: type(subject).__name__)
def test_everything_shows_itself(subject):
    html = subject._repr_html_()
    assert ("<polyline" in html, "<table" in html, "nan" in html, " at 0x" in html) == (True, True, False, False)
    assert figures(subject.plot())


def test_a_laws_plot_is_an_element_with_its_density():
    plot = Normal(1006.77, 0.078).plot()
    assert isinstance(plot, hv.Curve)
    assert_allclose(plot["y"], stats.norm.pdf(plot["x"], 1006.77, 0.078))
    assert all(text in Normal(1006.77, 0.078)._repr_html_() for text in ("1006.77", "1006.62", "0.078"))
    left, _, right, top = Poisson(3).plot().array().T
    assert_allclose(top, stats.poisson.pmf(np.round((left + right) / 2), 3))
    assert Normal([0, 1], 1)._repr_html_() is None


def test_a_menu_of_laws_takes_a_law():
    assert "from 0.4 to 0.582" in priors.app("update", law=priors.Beta(2, 3)).sentence  # (2 + 30) / (5 + 50)
    assert priors.app("model", b_law=priors.Laplace(0, 0.3)).b_scale == 0.3


@pytest.mark.parametrize(
    ("page", "controls", "linked"),
    [
        ("sparsity", {"slab_scale": 3}, "&slab_scale=3&"),
        ("model", {"b_law": "RegularisedHorseshoe", "b_slab_df": 7}, "&b-slab_df=7&"),
        ("model", {"b_age_law": "Normal", "b_age_sigma": 2}, "&b_age-sigma=2&"),
        ("model", {"b_age_law": Normal(0, 2)}, "&b_age-sigma=2&"),
        ("model", {"family": "poisson", "sd_clinic__risk_law": HalfCauchy(2)}, "&sd_clinic__risk-scale=2&"),
    ],
)
def test_a_control_with_an_underscore_in_its_name_can_be_given(page, controls, linked):
    assert linked in priors.app(page, **controls).link

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats

from dashboard.kit.words import estimate, from_text
from priors.tables.data_sets import REGRESSIONS

from .driver import Tab


def latents(tab):
    return tab.card("latent").layers[1].data["y"]


def test_a_step_shows_its_two_halves():
    tab = Tab("page=gibbs").press("reset").press("step")
    omega, start, rings = latents(tab), tab.frame.draws, tab.layer("plane", "given ω")
    assert ("first half" in tab.frame.sentence, omega.size, start["β₀"].size) == (True, 23, 0)
    data = REGRESSIONS["challenger"]()
    centre = np.linalg.solve(data.X.T * omega @ data.X + np.eye(2) / 100, data.X.T @ (data.y - 0.5))
    assert_allclose([column[:48].mean() for column in rings], centre)
    assert tab.press("step").frame.draws["β₀"].size == 1
    assert_array_equal(latents(tab), omega)


def test_play_pause_and_leaving_the_page():
    tab = Tab("page=gibbs&steps=10", ticking=False).send(tick=True).press("play").send(tick=True).send(tick=True)
    assert tab.values["steps"] == "12"
    assert tab.press("play").send(tick=True).values["steps"] == "12"
    tab.press("play").send(page="tails").send(page="gibbs")
    assert tab.progress is None


def test_a_long_run_shows_progress_and_can_be_stopped():
    tab = Tab("page=gibbs", ticking=False).set(steps=10_000).send(tick=True)
    assert 0 < tab.progress.share < 0.5
    assert tab.press("play").progress is None
    assert 0 < float(tab.values["steps"]) < 5000


def test_the_chain_finds_the_posterior_and_stalls_on_rare_events():
    tab = Tab("page=gibbs&data=salmonella&steps=2000&metropolis=yes")
    assert_allclose([draws.mean() for draws in tab.frame.draws.values()], [3.3797, 0.12503], atol=0.012)
    assert float(tab.row("table", "Gibbs")[2]) > 2 * float(tab.row("table", "Metropolis")[2])
    tab.press("rare")
    assert float(tab.row("table", "Gibbs")[2]) < float(tab.row("table", "Metropolis")[2]) / 4


def table(columns):
    return "\n".join(
        [",".join(columns), *(",".join(f"{v:.10g}" for v in row) for row in zip(*columns.values(), strict=True))]
    )


def test_own_data_in_their_own_units():
    rng = np.random.default_rng(0)
    age = rng.uniform(2000, 8000, 1500)
    y = rng.random(1500) < special.expit((age - 5000) / 1000)
    tab = (
        Tab("page=gibbs&steps=200").upload(table({"ID": np.arange(1500), "Outcome": y, "Secret age": age})).press("use")
    )
    assert tab.height("fit", "fit", 6000) == pytest.approx(special.expit(1), abs=0.04)
    assert tab.layer("plane", "exact")[0].size
    assert "Secret" not in tab.visit.link


def test_a_straight_line_is_not_shrunk_unasked():
    x = np.arange(1, 9)
    tab = Tab("page=gibbs&steps=500").upload(table({"x": x, "y": 2 * x + 0.15 * (-1) ** x})).press("use")
    assert tab.height("fit", "fit", 8) == pytest.approx(16, abs=0.3)


def loaded(steps=30, **columns):
    tab = Tab(f"page=gibbs&steps={steps}").upload(table(columns)).press("use")
    assert not tab.errors
    return tab


def read(cell):
    """A mean and an sd, as the page prints them."""
    return [from_text(part.replace(",", "")) for part in cell.split(" ± ")]


def answers(tab):
    """The posterior means and sds of all coefficients."""
    return np.transpose([read(row[1]) for row in tab.card("coefficients").rows])


def on_grid(log_likelihood, x, ranges):
    """The posterior's mass at each intercept and slope, for a predictor that the page has standardised."""
    beta = np.stack(np.meshgrid(*(np.linspace(*ends, 301) for ends in ranges)), -1).reshape(-1, 2)
    return beta, special.softmax(log_likelihood(beta[:, :1] + beta[:, 1:] * x).sum(1) - (beta**2).sum(1) / 200)


@pytest.mark.parametrize("rows", [200, 2000, 20_000])
def test_the_shading_is_exact_when_a_group_has_no_events(rows):
    x = np.arange(rows) % 2
    tab = loaded(x=x, y=(np.arange(rows) < 20) & (x == 0))
    beta, mass = on_grid(lambda eta: [10, 0] * eta + rows / 2 * special.log_expit(-eta), [-1, 1], [(-35, 0), (-32, 3)])
    mean = mass @ beta
    assert_allclose(read(tab.row("table", "Posterior")[1]), [mean[1], (mass @ (beta - mean) ** 2)[1] ** 0.5], atol=0.08)
    ordered = np.argsort(-mass)
    held = beta[ordered[mass[ordered].cumsum() < 0.99]]
    outline = np.transpose(tab.layer("plane", "exact"))
    assert_allclose([outline.min(0), outline.max(0)], [held.min(0), held.max(0)], atol=0.7)


def test_a_stalled_chain_is_shown_beside_the_posterior():
    y, x = np.array([30, 45, 70, 110]), np.arange(4.0)
    tab = loaded(x=x, y=y, trials=[1e6] * 4)
    beta, mass = on_grid(
        lambda eta: y * eta + 1e6 * special.log_expit(-eta), (x - x.mean()) / x.std(), [(-10.3, -9.3), (0, 1)]
    )
    own = np.column_stack([beta[:, 0] - beta[:, 1] * x.mean() / x.std(), beta[:, 1] / x.std()])
    assert tab.row("table", "Posterior")[0] == estimate(mass @ beta[:, 0], (mass @ (beta - mass @ beta) ** 2)[0] ** 0.5)
    assert read(tab.row("table", "Gibbs")[0])[1] < 0.01
    assert "stalled" in tab.frame.sentence
    assert_allclose(answers(tab), [mass @ own, np.sqrt(mass @ (own - mass @ own) ** 2)], atol=0.006)


def test_a_stall_in_a_coefficient_that_is_not_on_show_is_reported():
    rng, rare = np.random.default_rng(0), np.arange(4000) < 2000
    a, b = rng.normal(size=(2, 4000))
    tab = loaded(300, a=a, b=b, rare=rare, y=~rare & (rng.random(4000) < 0.5))
    sizes = {row[0]: float(row[3]) for row in tab.card("coefficients").rows}
    assert (list(sizes), sizes["a"] > 100, sizes["rare"] < 30) == (["intercept", "a", "b", "rare"], True, True)
    assert "stalled" in tab.frame.sentence
    beta, mass = on_grid(lambda eta: [1000, 0] * eta + 2000 * special.log_expit(-eta), [-1, 1], [(-35, -2), (-35, -2)])
    slope = 2 * beta[:, 1]
    assert_allclose(answers(tab)[:, 3], [mass @ slope, np.sqrt(mass @ (slope - mass @ slope) ** 2)], rtol=0.1)


@pytest.mark.parametrize(
    ("n", "p", "level", "slope", "noise", "whole"),
    [(200, 1, 170, 5, 1.6, True), (30, 1, 1006.77, 300, 0.02, False), (100, 3, 5e4, 1e4, 5, True)],
    ids=["heights in whole centimetres", "a precise line", "whole dollars"],
)
def test_measurements_get_the_answer_of_least_squares(n, p, level, slope, noise, whole):
    rng = np.random.default_rng(0)
    X = np.column_stack([np.ones(n), rng.uniform(10, 14, (n, p))])
    y = level + slope * (X[:, 1:] - 12).sum(1) / p**0.5 + rng.normal(0, noise, n)
    y = y.round() if whole else y
    tab = loaded(**{f"x{j}": X[:, j] for j in range(1, p + 1)}, y=y)
    beta, squares = np.linalg.lstsq(X, y)[:2]
    sd = np.sqrt(np.diag(np.linalg.inv(X.T @ X)) * squares / (n - p - 3))
    means, sds = answers(tab)
    assert_allclose(sds, sd, rtol=0.25)
    assert np.abs((means - beta) / sd).max() < 0.2
    assert "lam" not in tab.visit.link


def test_many_predictors_do_not_make_the_lasso_overconfident():
    rng = np.random.default_rng(0)
    X, truth = rng.normal(size=(50, 45)), rng.normal(size=45)
    means, sds = answers(loaded(**{f"x{j}": x for j, x in enumerate(X.T)}, y=X @ truth + rng.normal(size=50)))
    assert np.sqrt(np.mean(((means[1:] - truth) / sds[1:]) ** 2)) < 1.5


@pytest.mark.parametrize(("mean", "r"), [(30, 0.7), (4, 5), (200, 1e9), (0.2, 1e9)])
def test_counts_get_their_own_dispersion(mean, r):
    x = np.linspace(-1, 1, 600)
    m = mean * np.exp(0.5 * x)
    tab = loaded(2, x=x, y=stats.nbinom.rvs(r, r / (r + m), random_state=0))
    X = np.column_stack([np.ones(600), x])
    assert tab.values["model"] == "negative-binomial"
    assert_allclose(answers(tab)[1], np.diag(np.linalg.inv(X.T * (m * r / (m + r)) @ X)) ** 0.5, rtol=0.15)
    assert "&r=" not in tab.visit.link
    assert tab.set(data="salmonella").values["r"] == "10"


def test_thinning_keeps_cases_and_controls():
    tab = loaded(x=np.random.default_rng(0).normal(size=1200), y=np.arange(1200) % 2).set(model="probit")
    assert tab.card("fit").layers[-1].data["y"].mean() == pytest.approx(0.5, abs=0.01)
    assert (latents(tab) > 0).mean() == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize(
    ("mean", "sd", "text"),
    [
        (1006.77, 0.078, "1,006.770 ± 0.078"),
        (-0.0004, 1.26, "0.0 ± 1.3"),
        (123456, 996, "123,500 ± 1,000"),
        (-1.23456e-12, 4.56e-15, "−1.2346×10⁻¹² ± 4.6×10⁻¹⁵"),
        (3e3, 2.5e9, "0 ± 2.5×10⁹"),
    ],
)
def test_digits_follow_the_uncertainty(mean, sd, text):
    assert estimate(mean, sd) == text


@pytest.mark.parametrize(("p", "accepted"), [(50, True), (51, False)])
def test_up_to_fifty_predictors(p, accepted):
    X = np.random.default_rng(1).standard_normal((p, 200))
    tab = (
        Tab("page=gibbs")
        .upload(table({f"x{j}": x for j, x in enumerate(X)} | {"y": 1000 + 3 * X[0] + X[1] / 10}))
        .press("use")
    )
    if accepted:
        assert tab.values["model"] == "lasso"
        assert_allclose([tab.frame.draws[name][5:].mean() for name in ("β₀", "β₁")], [1000, 3], atol=0.4)
    else:
        assert "1 to 50 predictors; with their categories, 51 are ticked" in tab.errors["use"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y,trials\n1,2,5\n2,6,5", "Row 3, column “y”: successes must be a whole number from 0 to the trials"),
        ("x,y\n1,0\n1,1", "“x” never varies"),
        ("x,y\n1,0\n?,1\n3,1", "Row 3: it is incomplete, with no “x”"),
        ("x,y\n1,0\n2x,1\n3,1", "Row 3, column “x”: “2x” is not a number"),
    ],
)
def test_faulty_tables_are_named(text, message):
    tab = Tab("page=gibbs").upload(text).press("use")
    assert message in tab.errors["use"]
    assert tab.values["data"] == "challenger"

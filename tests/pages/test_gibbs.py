import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special

from dashboard.tables.regressions import DATA_SETS

from .driver import Tab


def latents(tab):
    return tab.card("latent").layers[1].data["y"]


def test_a_step_shows_its_two_halves():
    tab = Tab("page=gibbs").press("reset").press("step")
    omega, start, rings = latents(tab), tab.frame.draws, tab.layer("plane", "given ω")
    assert ("first half" in tab.frame.sentence, omega.size, start["β₀"].size) == (True, 23, 0)
    data = DATA_SETS["challenger"][1]()
    centre = np.linalg.solve(data.X.T * omega @ data.X + np.eye(2) / 100, data.X.T @ (data.y - 0.5))
    assert_allclose([column[:48].mean() for column in rings], centre)
    assert tab.press("step").frame.draws["β₀"].size == 1
    assert_array_equal(latents(tab), omega)


def test_play_pause_and_leaving_the_page():
    tab = Tab("page=gibbs&steps=10", ticking=False).send(tick=True).press("play").send(tick=True).send(tick=True)
    assert tab.values["steps"] == "12"
    assert tab.press("play").send(tick=True).values["steps"] == "12"
    tab.press("play").send(page="tails").send(page="gibbs")
    assert tab.frame.progress is None


def test_a_long_run_shows_progress_and_can_be_stopped():
    tab = Tab("page=gibbs", ticking=False).set(steps=10_000).send(tick=True)
    assert 0 < tab.frame.progress < 0.5
    assert tab.press("play").frame.progress is None
    assert 0 < float(tab.values["steps"]) < 5000


def test_the_chain_finds_the_posterior_and_stalls_on_rare_events():
    tab = Tab("page=gibbs&data=salmonella&steps=2000&metropolis=yes")
    assert_allclose([draws.mean() for draws in tab.frame.draws.values()], [3.3797, 0.12503], atol=0.012)
    assert float(tab.row("table", "Gibbs")[2]) > 2 * float(tab.row("table", "Metropolis")[2])
    tab.press("rare")
    assert float(tab.row("table", "Gibbs")[2]) < float(tab.row("table", "Metropolis")[2]) / 4


def table(columns):
    return "\n".join(
        [",".join(columns), *(",".join(f"{v:.6g}" for v in row) for row in zip(*columns.values(), strict=True))]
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
        assert "1 to 50 predictors; 51 are ticked" in tab.errors["use"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y,trials\n1,2,5\n2,6,5", "Row 3, column “y”: successes must be a whole number from 0 to the trials"),
        ("x,y\n1,0\n1,1", "“x” never varies"),
        ("x,y\n1,0\n?,1\n3,1", "Row 3, column “x”: “?” is not a number"),
    ],
)
def test_faulty_tables_are_named(text, message):
    tab = Tab("page=gibbs").upload(text).press("use")
    assert message in tab.errors["use"]
    assert tab.values["data"] == "challenger"

import itertools

from priors import HalfNormal

from .driver import Tab


def test_nothing_is_claimed_until_the_button_is_pressed():
    tab = Tab("page=checks")
    assert "✓" not in str(tab.card("laws"))
    assert "…" not in str(tab.frame.cards)
    assert tab.row("laws", "Half-t")[0] == "σ = 1, ν = 3"
    tab.press("start")
    assert (str(tab.card("laws")) + str(tab.card("identities"))).count("✓") == 33
    assert len(tab.layer("speed", "priors")[0]) == 8


def test_a_broken_law_shows_as_failed(monkeypatch):
    monkeypatch.setattr(HalfNormal, "_draw", lambda law, n, rng: rng.random(n))
    tab = Tab("page=checks").press("start")
    assert "Failed: Draws, std errors: Half-Normal" in tab.frame.sentence
    assert tab.row("laws", "Half-Normal")[3].endswith("> 5 ✗")


def test_a_run_shows_progress_and_stops(monkeypatch):
    monkeypatch.setattr("time.perf_counter", itertools.count(step=0.02).__next__)  # so a slice holds one step
    tab = Tab("page=checks", ticking=False).press("start").send(tick=True).send(tick=True)
    assert tab.progress.share == 2 / 41
    assert tab.press("start").frame.sentence == "2 of 33 checks passed. The rest were not run."

import itertools

from priors import HalfNormal

from .driver import Tab


def test_the_checks_run_once_the_page_has_opened_and_not_before():
    assert Tab("page=checks", ticking=False).progress.share == 0
    assert Tab("page=checks").frame.sentence == "33 of 33 checks passed."


def test_stopped_checks_claim_nothing_until_the_button_is_pressed():
    tab = Tab("page=checks&run=no")
    assert (tab.visit.notice, "press" in tab.frame.sentence) == ("", False)  # an embed or a file has no button
    assert "✓" not in str(tab.card("laws"))
    assert "…" not in str(tab.frame.cards)
    assert tab.row("laws", "Half-t")[0] == "σ = 1, ν = 3"
    tab.press("start")
    assert (str(tab.card("laws")) + str(tab.card("identities"))).count("✓") == 33
    assert len(tab.layer("speed", "priors")[0]) == 8


def test_a_broken_law_shows_as_failed(monkeypatch):
    monkeypatch.setattr(HalfNormal, "_draw", lambda law, n, rng: rng.random(n))
    tab = Tab("page=checks")
    assert "Failed: Draws, std errors: Half-Normal" in tab.frame.sentence
    assert tab.row("laws", "Half-Normal")[3].endswith("> 5 ✗")


def test_a_run_shows_progress_and_stops(monkeypatch):
    monkeypatch.setattr("time.perf_counter", itertools.count(step=0.02).__next__)  # so a slice holds one step
    tab = Tab("page=checks", ticking=False).send(tick=True).send(tick=True)
    assert tab.progress.share == 2 / 41
    assert tab.press("start").frame.sentence == "2 of 33 checks passed. The rest were not run."

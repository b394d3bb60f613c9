"""Every control of every page, to its ends and in seeded random combinations, by callback and by link."""

import json
import os
import re
from functools import cache

import numpy as np
import pytest

from dashboard.kit.cards import Chart, Table
from dashboard.kit.cells import Prose
from dashboard.kit.words import to_text
from dashboard.pages import PAGES

from .driver import Tab

#: PRIORS_THOROUGH=1 tries every control in every view, which takes some ten minutes.
SHARE_AGAIN, STEPS = (1, 600) if os.environ.get("PRIORS_THOROUGH") else (0.1, 120)
#: The refusals that sliders and buttons alone may meet, by control: rules between controls, and unmet beliefs.
CLASHES = {
    "(.*-)?(lower|upper)": "lower bound must be below the upper|negative values|has no mass",
    "from|to": "must not end before",
    "(.*-)?(p|a|b)": "needs p [<>] 0",
    "half-.*|exponential|uniform|inverse-gamma.*|remove-prior.|data": "at least one prior",
    "guess|predictors": "guess must be below",
    "across|up": "two different",
    "fit": "no choice of|undetermined|larger value|must lie between|with mean|First mend|interval must",
    "min|max|truncate": "must be below",
    ".*": "This law has no mass between",  # a count's n can fall below its cut
}


def unexpected(errors):
    return {
        name: error
        for name, error in errors.items()
        if not any(re.fullmatch(names, name) and re.search(words, error, re.I) for names, words in CLASHES.items())
    }


@pytest.fixture(autouse=True)
def nothing_logged(caplog):
    yield
    assert not caplog.get_records("call")


def moves(control):
    match control["kind"]:
        case "number":
            return [{"set": {control["name"]: to_text(stop)}} for stop in control["stops"]]
        case "choice":
            return [{"set": {control["name"]: option[0]}} for option in control["options"]]
        case "toggle":
            return [{"set": {control["name"]: text}} for text in ("yes", "no")]
        case "button":
            return [{"press": control["name"]}]
    return []


def assert_sound(tab):
    where, words = tab.visit.link, [tab.frame.sentence]
    json.loads(tab.reply["head"], parse_constant=lambda constant: pytest.fail(f"{constant} sent for {where}"))
    for name, card in tab.frame.cards.items():
        if isinstance(card, Table):
            words += [getattr(cell, "text", cell) for row in card.rows for cell in row if isinstance(cell, str | Prose)]
        elif isinstance(card, Chart):
            assert any(
                shows(card, layer.data) for layer in card.layers if layer.label or layer.style.kind != "strokes"
            ), (name, where)
    typed = {tab.values[each["name"]] for each in tab.controls if each["kind"] == "text"}  # a unit may be any word
    assert set(re.findall(r"\b(?:nan|inf)\b", " ".join(words))) <= {text.lstrip("-") for text in typed}, where


def shows(chart, data):
    x, y = data.get("x", data.get("left")), data.get("y", data.get("top"))
    return np.any((x >= chart.x.low) & (x <= chart.x.high) & (y >= chart.y.low) & (y <= chart.y.high))


def assert_link_reproduces(tab):
    again = Tab(tab.visit.link)
    assert (again.visit.notice, again.visit.link) == ("", tab.visit.link)
    # Timings are measured afresh, so they alone may differ.
    pictures = [
        {key: value for key, value in t.wire.sent.items() if re.match("sentence|data/(?!speed)", key)}
        for t in (tab, again)
    ]
    assert pictures[0] == pictures[1], tab.visit.link


@cache
def views(page):
    """The page as it opens, and with each option of each choice and toggle. With each, the controls to try there."""
    start = Tab(f"page={page}")
    switches = [control for control in start.controls if control["kind"] in ("choice", "toggle")]
    tabs = [start, *(start.copy().send(**move) for control in switches for move in moves(control))]
    rng, tried, found = np.random.default_rng(0), [], []
    for tab in {tab.visit.link: tab for tab in tabs}.values():
        # A control that an earlier view had too is tried again in a share of the views.
        fresh = [each for each in tab.controls if each not in tried or rng.random() < SHARE_AGAIN]
        found.append((tab, fresh))
        tried += fresh
    return found


@pytest.mark.parametrize("page", PAGES)
def test_every_control_at_its_ends(page):
    for view, controls in views(page):
        assert not unexpected(view.errors), view.visit.link
        assert_sound(view)
        for control in controls:
            for move in moves(control)[:1] + moves(control)[1:][-1:] if control["kind"] in ("number", "button") else ():
                tab = view.copy().send(**move)
                assert not unexpected(tab.errors), (view.visit.link, move)
                assert_sound(tab)


@pytest.mark.parametrize("page", [name for name in PAGES if name != "checks"])  # whose results are not in links
def test_random_combinations(page):
    rng, tab = np.random.default_rng(0), Tab(f"page={page}")
    for step in range(STEPS // 3 if page == "gibbs" else STEPS):
        choices = [options for control in tab.controls if (options := moves(control))]
        options = choices[rng.integers(len(choices))]
        move, before = options[rng.choice([0, -1, rng.integers(len(options))])], tab.visit.link
        if float(move.get("set", {}).get("steps", 0)) > 500:  # the longest run is tried once, among the ends
            continue
        tab.send(**move)
        assert not unexpected(tab.errors), (before, move)
        assert_sound(tab)
        if step % 10 == 0 and tab.progress is None:
            assert_link_reproduces(tab)


@pytest.mark.parametrize("page", PAGES)
def test_any_typed_text_is_drawn_or_refused_beside_its_control(page):
    texts = ["", "abc", "nan", "inf", "-inf", "0", "-1", "1e-9", "1e9", "1e-30", "1e30", "1e400", "1,500", "9" * 500]
    rng = np.random.default_rng(1)
    for view, controls in views(page):
        for control in controls:
            for text in rng.choice(texts, 3, replace=False) if control["kind"] in ("number", "text") else ():
                tab = view.copy()
                before = tab.frame
                tab.send(set={control["name"]: str(text)})
                assert not tab.errors or (tab.frame is before and list(tab.errors) == [control["name"]]), (
                    view.visit.link,
                    text,
                )
                assert_sound(tab)

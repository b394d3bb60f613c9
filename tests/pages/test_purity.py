"""A page is a function of the state, and every failure is a message."""

import copy
import math
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from numpy.testing import assert_equal

from dashboard.kit.cards import Chart, Page
from dashboard.kit.state import State
from dashboard.pages import PAGES
from dashboard.render.text import as_text
from dashboard.visitor.picture import draw
from priors.errors import InputError

from .driver import Tab


def plotted(frame):
    return [[layer.data for layer in card.layers] for card in frame.cards.values() if isinstance(card, Chart)]


@pytest.mark.parametrize("page", PAGES)
def test_a_state_gives_the_same_picture_without_a_clock_or_a_cache_and_is_left_as_it_was(page, monkeypatch):
    picture = Tab(f"page={page}").visit.picture
    state = picture.state
    before = copy.deepcopy((state.texts, state.axes, [work.job.done for work in state.jobs.values()]))
    for clock in ("perf_counter", "monotonic"):
        monkeypatch.setattr(f"time.{clock}", None)
    again = draw(picture.page, state)
    monkeypatch.undo()
    assert (again.frame.sentence, again.state) == (picture.frame.sentence, state)
    assert_equal(plotted(again.frame), plotted(picture.frame))
    assert (state.texts, state.axes, [work.job.done for work in state.jobs.values()]) == before


def test_a_repeated_control_name_is_an_error():
    def show(form, axes):
        form.number("a", "One", 1)
        form.toggle("a", "Another")

    with pytest.raises(InputError) as caught:
        draw(Page("twice", "", "", show), State())
    assert "declares the control 'a' twice" in str(caught.value.__cause__)


@pytest.mark.parametrize("fail", [lambda: math.sqrt(-1), lambda: 1 / 0, lambda: np.empty(0).max()])
def test_no_raw_message_is_shown(fail):
    with pytest.raises(InputError, match=r"^These values are too extreme to compute with$"):
        draw(Page("failing", "", "", lambda form, axes: fail()), State())
    assert "domain" not in Tab("page=mixtures&prior=gig&p=1e30").visit.notice


def test_a_job_that_fails_stops_and_says_so(monkeypatch):
    monkeypatch.setattr("priors.gibbs.replay.Replay.step", lambda _: 1 / 0)
    tab = Tab("page=gibbs")
    assert (tab.progress, "too extreme" in tab.wire.sent["notice"]) == (None, True)


@pytest.mark.parametrize("heading", [r"$$\frac{a}{b}$$", r"\[x\]", r"a \(x\)", "$$$$x", "bell\a\x1b"])
def test_a_heading_is_neither_typeset_nor_invalid_in_a_figure(heading):
    tab = Tab("page=gibbs&steps=0").upload(f"{heading},y\n1,0\n2,1\n3,0").press("use")
    label = tab.wire.sent["card/fit"]["x"]["label"]
    assert not any(mark in label for mark in ("$$", r"\[", r"\("))
    assert ET.fromstring(f"<text>{label}</text>").text == as_text(heading)
    assert label.replace("\u2060", "") == heading.replace("\a\x1b", "\ufffd\ufffd")

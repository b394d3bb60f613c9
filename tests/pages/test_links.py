"""Links are stored data: each of the samples here must open whole in every later release."""

from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pytest

from dashboard.pages import PAGES

from .driver import Tab
from .test_sweep import assert_sound

#: Lines of: a link, a tab, and text that its sentence holds. Add lines; never change one.
SAMPLES = [line.split("\t") for line in Path(__file__).with_name("sample_links.tsv").read_text("utf-8").splitlines()]


@pytest.mark.parametrize(("link", "said"), SAMPLES, ids=[link[:30] for link, _ in SAMPLES])
def test_a_stored_link_opens_whole(link, said):
    tab = Tab(link)
    assert tab.visit.notice == ""
    assert set(parse_qsl(link[1:])) <= set(parse_qsl(tab.visit.link[1:]))
    assert said in tab.frame.sentence


def test_every_page_has_a_sample():
    assert {dict(parse_qsl(link[1:]))["page"] for link, _ in SAMPLES} == set(PAGES)


@pytest.mark.parametrize(
    ("field", "reason"),
    [
        ("sigma=-1", "must be positive"),
        ("sigma=<script>", "“<script>” is not a number"),
        ("draws=1000000000", "from 10 to 100,000"),
        ("colour=red", "no such control"),
        ("theme=blue", "light or dark"),
        ("axis.x=5,1", "rising order"),
        ("axis.z=0,1", "no such axis"),
        ("pin1=exec(1)", "a pin is a law"),
        ("pin1=GIG(1,0,1)", "a = 0 needs p < 0"),
        ("upper=-5", "The lower bound must be below the upper bound"),
        ("lesson=9", "has 6 steps"),
    ],
)
def test_a_bad_field_is_named_while_the_rest_apply(field, reason):
    tab = Tab(f"page=laws&mu=2&{field}&seed=7")
    assert tab.visit.notice.startswith(f"“{field.partition('=')[0]}” was ignored")
    assert reason in tab.visit.notice
    assert (tab.values["mu"], tab.values["seed"]) == ("2", "7")


def test_values_that_only_work_together_survive_a_clash_elsewhere():
    tab = Tab("page=laws&law=GIG&a=0&b=0&p=-2&pin1=HalfNormal(1)")
    assert tab.visit.notice.startswith("“b” was ignored")
    assert (tab.values["a"], tab.values["p"], tab.values["pin1"]) == ("0", "-2", "HalfNormal(1)")


def test_oversized_links_and_unknown_pages_open_the_first_page():
    assert "over 8,000 characters" in Tab("page=laws&x=" + "1" * 10**6).visit.notice
    assert (Tab("page=nowhere&nu=2").values["nu"], Tab("page=nowhere").visit.page) == ("2", "tails")


def test_locked_axes_stay_whatever_the_sliders_do():
    tab = Tab("page=tails").send(setting="lock", value="yes")
    axes = dict(tab.visit.picture.axes)
    assert Tab(tab.set(sigma=90).visit.link).visit.picture.axes == axes
    assert tab.send(setting="lock", value="no").card("density").x.high > 200


def test_mangled_links_always_open_a_picture():
    rng = np.random.default_rng(0)
    junk = [
        "",
        "0",
        "-1",
        "inf",
        "-inf",
        "nan",
        "1e-300",
        "1e30",
        "1e-30",
        "%00",
        "%ff",
        "yes",
        "0,1e300",
        "1e-320,1e-319",
        "1,1.0000000000000002",
        "٣",
    ]
    for _ in range(400):
        fields = SAMPLES[rng.integers(len(SAMPLES))][0][1:].replace("run=yes", "run=no").split("&")
        for i in rng.integers(len(fields), size=2):
            fields[i] = f"{fields[i].partition('=')[0]}={rng.choice(junk)}"
        tab = Tab("&".join(rng.permutation(fields)), ticking=False)
        assert tab.frame.sentence
        if tab.visit.pages.settings.get("lock") != "yes" and tab.progress is None:
            assert_sound(tab)

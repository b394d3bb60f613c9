import re

import pytest

from dashboard.hosts.server.start import prepare
from dashboard.pages import PAGES
from dashboard.visitor import lessons

from .driver import Tab
from .test_sweep import assert_link_reproduces, assert_sound

GOOD = '[[step]]\npredict = "Guess <b>"\nset = { nu = 2 }\nnotice = "It is {Half-t | median} at ν = {nu}."\n'


@pytest.mark.parametrize("page", PAGES)
def test_every_step_runs_and_quotes_only_the_engine(page):
    tab, links = Tab(f"page={page}"), []
    assert 3 <= len(tab.visit.lesson) // 2 <= 6
    for beat in tab.visit.lesson:
        words = tab.send(lesson="next").wire.sent["lesson"]["words"]
        assert not re.search(r"\d", lessons.PLACEHOLDER.sub("", beat.words))
        assert not re.search("[{}…]", words)
        assert "changed" not in tab.wire.sent["lesson"]["heading"]
        assert beat.texts.items() <= tab.values.items()
        assert_sound(tab)
        assert_link_reproduces(tab)
        links.append(tab.values)
    assert tab.send(lesson="next").values == links[-1]
    assert [tab.send(lesson="previous").values for _ in links[1:]] == links[-2::-1]


@pytest.mark.parametrize("leave", [{"lesson": "close"}, {"lesson": "previous"}, {"page": "gig"}], ids=str)
def test_leaving_a_lesson_returns_to_the_prepared_picture(leave):
    tab = Tab("page=laws&law=GIG&p=2&pin1=HalfCauchy(1)&axis.x=0,11")
    prepared = tab.visit.link
    assert tab.send(lesson="next").values["law"] == "TruncatedNormal"
    assert tab.send(**leave).send(page="laws").visit.link == prepared


def test_a_step_says_when_its_controls_have_been_changed():
    tab = Tab("page=tails&lesson=4,answer")
    assert tab.set(match="scale").wire.sent["lesson"]["heading"] == "4 of 5 · Notice (controls since changed): "
    assert tab.set(match="quantile").wire.sent["lesson"]["heading"] == "4 of 5 · Notice: "


def test_axes_stay_between_steps_when_nothing_changes_or_they_are_locked():
    tab = Tab("page=laws&lesson=1").send(lesson="next")
    axis = tab.card("density").x
    assert tab.send(lesson="next").card("density").x == axis
    assert tab.send(setting="lock", value="yes").send(lesson="next").card("density").x == axis


def test_a_teachers_folder_replaces_only_its_own_pages(tmp_path, monkeypatch, request):
    (tmp_path / "Tails.toml").write_text(GOOD.replace("\n", "\r\n"), "utf-8-sig", newline="")
    monkeypatch.setenv("PRIORS_LESSONS", str(tmp_path))
    lessons.lessons.cache_clear()
    request.addfinalizer(lessons.lessons.cache_clear)
    assert Tab("page=tails&lesson=1,answer").wire.sent["lesson"]["words"] == "It is 0.816 at ν = 2."  # √(2/3)
    assert len(Tab("page=gig").visit.lesson) == 8


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("tails", GOOD.replace('"Guess <b>"', "Guess"), r"tails.toml: .*line 2"),
        ("tails", GOOD.replace("predict", "perdict"), "tails.toml, step 1: “perdict” is not one of"),
        ("tails", GOOD + "[[step]]\npredict = 'x'", "step 2: notice is missing"),
        ("tails", GOOD.replace("{ nu = 2 }", "2"), "step 1, set: it must be like"),
        ("tails", GOOD.replace("nu = 2", "nu = -2"), "step 1, set: “nu”: ν of the Half-t must be positive"),
        ("tails", GOOD.replace("nu = 2", "mu = 2"), "step 1, set: “mu”: .* no such control"),
        ("tails", GOOD.replace("median", "mode"), r"step 1, notice: \{Half-t \| mode\} is no control"),
        ("tails", GOOD.replace("[[step]]", "[step]"), "each under a line"),
        (
            "tails",
            GOOD.replace("Guess", "é").replace("ν", "nu").encode("cp1252"),
            "line 2: the file must be saved as UTF-8",
        ),
        ("tales", GOOD, "tales.toml: the file must be named for a page"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_faulty_file_stops_the_command_with_its_line_or_field(tmp_path, monkeypatch, name, text, message):
    monkeypatch.setenv("PRIORS_LESSONS", str(tmp_path))
    (tmp_path / f"{name}.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    with pytest.raises(SystemExit, match=message):
        prepare()

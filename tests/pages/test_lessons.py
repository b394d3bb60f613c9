import re
import tomllib
from urllib.parse import urlencode

import pytest

from dashboard.hosts.server.start import prepare
from dashboard.kit.cells import Slot
from dashboard.pages import PAGES
from dashboard.visitor.lesson_files import lesson_paths
from dashboard.visitor.lesson_text import BRACES
from dashboard.visitor.lessons import read_lesson

from ..browser.harness import ROOT
from .driver import Tab
from .test_sweep import assert_link_reproduces, assert_sound

GOOD = '[[step]]\npredict = "Guess <b>"\nset = { nu = 2 }\nnotice = "It is {Half-t | median} at ν = {nu}."\n'


@pytest.fixture
def own(tmp_path, monkeypatch):
    """Saves a lesson in the teacher's folder."""
    monkeypatch.setenv("PRIORS_LESSONS", str(tmp_path))
    return lambda name, text: (tmp_path / f"{name}.toml").write_text(text, "utf-8")


def words(tab):
    return tab.wire.sent["lesson"]["words"]


@pytest.mark.parametrize("name", lesson_paths())
def test_every_step_runs_and_quotes_only_the_engine(name):
    tab, links = Tab(f"lesson={name}"), []
    steps = tab.visit.teaching.lesson.steps
    assert 3 <= len(steps) // 2 <= (6 if name in PAGES else 20)
    for step in steps:
        assert not re.search(r"\d", BRACES.sub("", "".join(step.words[::2])))
        assert not re.search("[{}…]", "".join(words(tab)[::2]))
        assert "changed" not in tab.wire.sent["lesson"]["heading"]
        assert step.texts.items() <= tab.values.items()
        assert_sound(tab)
        assert_link_reproduces(tab)
        links.append(tab.values)
        tab.send(lesson="next")
    assert tab.values == links[-1]
    assert [tab.send(lesson="previous").values for _ in links[1:]] == links[-2::-1]


@pytest.mark.parametrize("path", sorted((ROOT / "tests/samples/lessons-1").iterdir()), ids=lambda path: path.stem)
def test_files_of_format_1_still_open_whole(path):
    written = tomllib.loads(path.read_text("utf-8"))["step"]
    steps = read_lesson(path).steps
    assert [step.words for step in steps] == [[each[half]] for each in written for half in ("predict", "notice")]
    for each, answer in zip(written, steps[1::2], strict=True):
        assert {*each.get("before", ()), *each.get("set", ())} <= answer.texts.keys()


@pytest.mark.parametrize("name", lesson_paths())
def test_every_step_keeps_a_slider_that_can_be_seen(name):
    tab = Tab(f"lesson={name}")
    for step in tab.visit.teaching.lesson.steps:
        cells = [cell for card in tab.frame.cards.values() for row in getattr(card, "rows", ()) for cell in row]
        assert not tab.visit.picture.form.controls[step.slider]["in_table"] or Slot(step.slider) in cells
        tab.send(lesson="next")


def test_every_page_has_a_lesson():
    assert PAGES.keys() <= lesson_paths().keys()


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


def test_a_teachers_folder_replaces_only_its_own_pages(own):
    own("Tails", "\ufeff" + GOOD.replace("\n", "\r\n"))
    assert words(Tab("page=tails&lesson=1,answer")) == ["It is 0.816 at ν = 2."]  # √(2/3)
    assert len(Tab("page=gig&lesson=1").visit.teaching.lesson.steps) == 8


def test_a_reload_shows_an_edit_or_its_fault(own):
    own("tails", GOOD)
    tab = Tab("page=tails&lesson=1")
    own("tails", GOOD.replace("Guess", "Say"))
    assert words(tab.reloaded()) == ["Say <b>"]
    own("tails", GOOD.replace("predict", "perdict"))
    assert "tails.toml, step 1: “perdict”" in tab.reloaded().visit.notice
    assert "tails.toml, step 1: “perdict”" in Tab().send(lesson="next").visit.notice


WEEK = """
title = "Scales"
[[step]]
page = "laws"
before = { law = "HalfNormal", sigma = 2 }
predict = "a"
set = { law = "HalfCauchy", scale = 2 }
press = ["pin"]
notice = "b"
[[step]]
page = "tails"
predict = "c"
set = { nu = 9 }
plot = "survival"
notice = "d"
[[step]]
page = "laws"
predict = "e"
set = { scale = 3 }
notice = "f"
"""


@pytest.mark.parametrize(
    ("page", "before", "changes"),
    [
        ("dirichlet", {"by": "mean"}, [{"mean1": 0.8}, {"mean1": 0.4}, {"mean2": 0.5}, {"by": "component"}]),
        ("dirichlet", {"counts": "1 2 3"}, [{"by": "mean", "mean1": 0.8}, {"k": 5}]),
        ("elicit", {}, [{"q75": 60}, {"q25": 20}]),
        ("laws", {"lower": 0, "upper": 2}, [{"lower": 3, "upper": 5}, {"law": "Normal"}, {"from": 0, "to": 2}]),
        ("update", {}, [{"law": "Gamma"}, {"series": "yes"}]),
    ],
)
def test_a_step_does_what_a_visitor_would(own, page, before, changes):
    def table(values):
        return "{" + ", ".join(f"{name} = {value!r}" for name, value in values.items()) + "}"

    steps = [f"[[step]]\npredict = 'a'\nnotice = 'b'\nset = {table(change)}\n" for change in changes]
    own("week", steps[0] + f"page = '{page}'\nbefore = {table(before)}\n" + "".join(steps[1:]))
    visitor = Tab(urlencode({"page": page, **before}))
    for number, change in enumerate(changes, start=1):
        for name, value in change.items():
            visitor.set(**{name: value})
        taught = Tab(f"lesson=week:{number},answer")
        assert (taught.values, taught.frame.sentence) == (visitor.values, visitor.frame.sentence)


def test_in_format_1_a_change_still_keeps_what_the_lesson_set_before(own):
    own(
        "laws",
        "[[step]]\nbefore = {law = 'Normal', sigma = 7}\nset = {law = 'HalfNormal'}\npredict = 'a'\nnotice = 'b'",
    )
    assert Tab("page=laws&lesson=1,answer").values["sigma"] == "7"


def test_a_file_for_a_page_that_format_1_never_had_is_not_in_it(own):
    own("elicit", "[[step]]\npredict = 'a'\nset = { q75 = 60 }\nnotice = '{q25}, {q50} and {q75}'")
    assert words(Tab("page=elicit&lesson=1,answer")) == ["25, 30 and 60"]


def test_format_1_keeps_its_line_breaks(own):
    own("tails", GOOD.replace("<b>", r"it\nnow"))
    assert words(Tab("lesson=1")) == ["Guess it\nnow"]


def test_a_visitors_text_in_a_formula_is_not_latex(own):
    own("week", "[[step]]\npage = 'elicit'\npredict = '$u = {unit}$'\nnotice = 'b'")
    tab = Tab("lesson=week").set(unit=r"}\x%")
    assert words(tab)[1] == r"u = {\text{}\unicode{125}\text{}\unicode{92}\text{x}\unicode{37}\text{}}"


def test_a_page_is_named_in_any_letter_case(own):
    own("week3", GOOD + 'page = "Tails"')
    assert Tab("page=gig&lesson=week3").visit.picture.page.name == "tails"


def test_a_named_lesson_crosses_pages_and_puts_them_all_back(own):
    own("week3", WEEK)
    tab = Tab("page=tails&nu=7").send(page="gig").set(p=2).send(lesson="next")
    assert tab.wire.sent["lesson"]["titles"].count(("week3", "Scales")) == 1
    tab.send(lesson="start", name="week3").send(lesson="next")
    assert (tab.values["law"], tab.values["pin1"], "sigma" in tab.values) == ("HalfCauchy", "HalfCauchy(2)", False)
    tab = tab.send(lesson="next").send(lesson="next").reloaded()
    assert (tab.visit.page, tab.values["nu"], tab.wire.sent["lesson"]["plot"]) == ("tails", "9", "survival")
    assert "lesson=week3:2,answer" in tab.visit.link
    assert tab.send(lesson="next").values["pin1"] == "HalfCauchy(2)"
    assert (tab.send(lesson="close").visit.page, tab.values["p"]) == ("gig", "2")
    assert tab.send(page="tails").values["nu"] == "7"
    assert Tab("lesson=week3:3,answer").values["scale"] == "3"


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (r'"As \nu grows, \tau and \beta"', ["As ν grows, τ and β"]),
        (r"'\sigma, \Lambda and C:\data'", ["σ, Λ and C:\\data"]),
        (r'"So $\frac{\nu}{2}$ at {nu}"', ["So ", r"\frac{\nu}{2}", " at 3"]),
        (
            r'"$\tau_0$, \nu_0, $\tan x^\top \notin \beta1$"',
            ["", r"\tau_0", ", ν_0, ", r"\tan x^\top \notin \beta1", ""],
        ),
        (r'"One.\nTwo, \\nu and \tanh"', ["One.\nTwo, ν and \\tanh"]),
        ('"""Or\nnot\tto $a\ne$"""', ["Or\nnot\tto ", "a\ne", ""]),
        (r"'So $$ \nu^2 $$.'", ["So ", r"\nu^2", "."]),
        (r"'$\nu = {nu}, t \approx {t}$'", ["", r"\nu = {3}, t \approx {4}", ""]),
        (
            r"'$\frac{t}{nu} \frac {t} {nu} x^{t} \hat{t} + {x}$'",
            ["", r"\frac{t}{nu} \frac {t} {nu} x^{t} \hat{t} + {x}", ""],
        ),
        (r"'$\frac{{nu}}{2} > {Half-t | median}$'", ["", r"\frac{{3}}{2} > {0.765}", ""]),
        ('"The set {{1, 2}}, or {{{nu}}}"', ["The set {1, 2}, or {3}"]),
        (r"'From $5 to $10, ${nu}–${t}, or \$x\$'", ["From $5 to $10, $3–$4, or $x$"]),
        ('"""Two\nunusual lines"""', ["Two\nunusual lines"]),
    ],
)
def test_words_can_hold_braces_and_mathematics(own, typed, shown):
    own("tails", GOOD.replace('"Guess <b>"', typed))
    assert words(Tab("lesson=1")) == shown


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
        ("tales", GOOD, "tales.toml, step 1: give it a page"),
        ("tails", GOOD.replace("<b>", "{nu"), "step 1, predict: a { has no partner"),
        ("tails", GOOD.replace("<b>", "$x^{2$"), "step 1, predict: the braces in"),
        ("tails", GOOD.replace("Guess <b>", " "), "step 1: predict is empty"),
        ("tails", GOOD.replace("<b>", r"\sigma"), "line 2.*'single quotes'"),
        ("tails", "format = 3\n" + GOOD, "reads format 1 and 2, and not 3"),
        ("tails", GOOD + 'plot = "pie"', "step 1, plot: it must be one of density, survival"),
        ("tails", GOOD + 'page = "tales"', "step 1, page: it must be one of tails"),
        ("tails", "format = 2\n" + GOOD.replace("<b>", r"x \notin A"), "predict: .notin would be .*'single quotes'"),
        ("tails", "format = 2\n" + GOOD.replace("<b>", "$x = {mu}$"), "predict: {mu} is no control"),
        ("week", "[[step]]\npage = 'dirichlet'\npredict = '{counts}'\nnotice = 'b'", "predict: {counts} is blank"),
        ("laws", WEEK.replace('"pin"', '"pun"'), "step 1, press: each must be one of .*pin"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_faulty_file_stops_the_command_with_its_line_or_field(tmp_path, monkeypatch, name, text, message):
    monkeypatch.setenv("PRIORS_LESSONS", str(tmp_path))
    (tmp_path / f"{name}.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    with pytest.raises(SystemExit, match=message):
        prepare()

"""Exported pages, the static site and embeds, from disk and with no network."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy import stats

from dashboard.kit.words import from_text, to_text
from dashboard.web import standalone
from priors.cli import main
from priors.errors import InputError

from .harness import settled, watch
from .test_pages import PLOTTED, type_in

CURVE = """(i) => {
    const {x, y} = Bokeh.documents.find(d => d.roots()[0].renderers).roots()[0].renderers[i].data_source.data
    return [Array.from(x), Array.from(y)] }"""
PLOT_SIZE = "() => Bokeh.index.roots.filter(v => v.frame).map(v => [v.frame.bbox.width, v.frame.bbox.height])"
WEEK = r"""
title = "Week <3>"
[[step]]
page = "tails"
predict = 'What if $\nu = 1$? $\href{javascript:alert(1)}{x}$'
set = { nu = 1 }
plot = "survival"
notice = "Its median is {Half-t | median}."
[[step]]
page = "gig"
predict = "And here?"
notice = "So."
"""


@pytest.fixture
def from_disk(browser):
    page = browser.new_page(viewport={"width": 1280, "height": 720}, offline=True)
    faults = watch(page)

    def open_file(path, query=""):
        page.goto(path.as_uri() + query)
        return page

    yield open_file
    page.close()
    assert faults == []


def test_the_button_writes_a_file_in_which_everything_works(visit, from_disk, tmp_path):
    served = visit("page=tails&sigma=2")
    served.click("#export")
    with served.expect_download(timeout=60_000) as download:
        served.click("[name=write]")
    expect(served.locator("#exporting [role=status]")).to_contain_text("“ν of the Half-t” at all")
    download.value.save_as(path := tmp_path / "tails.html")

    page = from_disk(path)
    settled(page)
    type_in(page, "nu", "5")
    x, y = np.array(page.evaluate(CURVE, 2))
    assert y == pytest.approx(2 * stats.t.pdf(x, 5, scale=2), rel=1e-4)
    expect(page.locator("#sentence")).to_contain_text(f"1 in {0.5 / stats.t.sf(2, 5):.1f} under the Half-t")
    expect(page.locator("[data-card=table] tr", has_text="Half-t")).to_contain_text(f"{2 * stats.t.ppf(0.75, 5):.2f}")
    type_in(page, "nu", "5.01")
    expect(page.locator("#message-nu")).to_contain_text("no picture for 5.01")
    expect(page.locator("#control-nu")).to_have_value("5")
    page.hover("[data-card=density] .canvas")
    expect(page.get_by_role("tooltip")).to_contain_text("Half-Cauchy")
    expect(page.locator("#formulas svg").first).to_be_attached()
    page.click("#theme")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")

    # In a slide, the plot fills the frame, and a clicker's keys go to the deck.
    deck = tmp_path / "deck.html"
    deck.write_text("""<iframe src="tails.html?embed=survival" width=760 height=460></iframe>
        <script>heard = []
        onmessage = ({data}) => heard.push(data); onkeydown = ({key}) => heard.push(key)</script>""")
    frame = from_disk(deck).frames[1]
    settled(frame)
    ((width, height),) = frame.evaluate(PLOT_SIZE)
    assert (width > 620, height > 270) == (True, True)
    frame.press("[type=range]", "PageDown")
    expect(frame.locator("#control-nu")).to_have_value("3")
    frame.click("[type=range]")
    page.wait_for_function("document.activeElement === document.body")
    page.keyboard.press("ArrowRight")
    assert page.evaluate("heard") == ['{"method":"next"}', "ArrowRight"]


def test_a_folder_of_lessons_becomes_a_site_that_prints_as_worksheets(from_disk, tmp_path):
    (tmp_path / "week 3.toml").write_text(WEEK)
    main(["site", "-o", str(tmp_path / "site"), "--lessons", str(tmp_path)])
    page = from_disk(tmp_path / "site" / "index.html")
    page.click("text=Week <3>")
    settled(page)
    expect(page.locator("#lesson .formula svg")).to_have_count(2)
    expect(page.locator("#lesson a")).to_have_count(0)
    page.keyboard.press("PageDown")
    expect(page.locator("#lesson")).to_contain_text("Its median is 1.")
    type_in(page, "nu", "2")
    expect(page.locator("#lesson")).to_contain_text("Its median is 0.816.")  # √(2/3)
    page.keyboard.press("PageDown")
    expect(page.locator("#question")).to_contain_text("GIG")
    settled(page)
    before = page.evaluate(PLOTTED)
    page.press("[type=range]", "ArrowRight")
    settled(page)
    assert page.evaluate(PLOTTED) != before

    # A key that is held down turns to a page while the last one's figures are still being built.
    page.evaluate("""["PageUp", "PageDown", "PageUp", "PageDown"].forEach((key) =>
        document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true})))""")
    settled(page)
    expect(page.locator("#question")).to_contain_text("GIG")

    page.wait_for_selector("#worksheet[data-ready]", state="attached")
    page.emulate_media(media="print")
    questions, answers = page.locator("#worksheet section").all()
    expect(page.locator("main")).to_be_hidden()
    assert ("median" in questions.inner_text(), "median is 1." in answers.inner_text()) == (False, True)
    assert "Survival" in questions.locator("img").first.get_attribute("src")


def test_a_served_embed_shows_what_it_names(visit):
    page = visit("page=tails&embed=density,survival,t,pie", viewport={"width": 760, "height": 460})
    expect(page.locator("#notice")).to_contain_text("“pie” was ignored")
    expect(page.locator(".control:visible")).to_have_text([re.compile("threshold")])
    assert np.min(page.evaluate(PLOT_SIZE), 0).tolist() > [270, 230]
    assert page.evaluate("document.documentElement.scrollHeight") == 460


def test_a_report_holds_its_pictures(visit, from_disk, tmp_path):
    served = visit("page=posterior&data=crins")
    with served.expect_download(timeout=60_000) as download:
        served.click("text=Download the report")
    download.value.save_as(path := tmp_path / "report.html")
    images = from_disk(path).evaluate(
        "[...document.images].map(each => [each.naturalWidth, decodeURIComponent(each.src)])"
    )
    assert min(width for width, _ in images) > 500
    assert any("Heffron" in source for _, source in images)
    assert "<script" not in path.read_text("utf-8")


def test_a_file_refuses_what_the_served_page_does_and_keeps_its_picture(from_disk, tmp_path, monkeypatch):
    monkeypatch.setattr(standalone, "_cost_of_a_frame", lambda *_: (yield 0) or standalone.SECONDS / 60)
    main(["export", "page=laws&lower=0&upper=2", "--slide=lower,upper", "-o", str(path := tmp_path / "cut.html")])
    page = from_disk(path)
    settled(page)
    before = page.evaluate(PLOTTED)
    type_in(page, "upper", "0")
    type_in(page, "lower", "3.2")
    lower, upper = (page.input_value(f"#control-{name}") for name in ("lower", "upper"))
    expect(page.locator("#message-lower")).to_contain_text(f"got lower bound = {lower}, upper bound = {upper}")
    assert page.evaluate(PLOTTED) == before
    type_in(page, "upper", "inf")
    expect(page.locator("#message-lower")).to_be_empty()
    assert page.evaluate(PLOTTED) != before

    for text in ("1,000", "", "0x1", "1,2,3"):
        with pytest.raises(InputError) as refusal:
            from_text(text)
        type_in(page, "lower", text)
        expect(page.locator("#message-lower")).to_have_text(str(refusal.value))
        expect(page.locator("#control-lower")).to_have_value(text)
    for text in ("−∞", "0,0", "0 %"):
        type_in(page, "lower", text)
        expect(page.locator("#control-lower")).to_have_value(to_text(from_text(text)))
        expect(page.locator("#message-lower")).to_be_empty()


def test_on_a_phone_a_steps_square_plot_stays_inside_its_card(visit):
    page = visit("page=dirichlet&lesson=3,answer", viewport={"width": 390, "height": 800})
    card, plot = (page.locator(each).bounding_box() for each in (".subject", ".subject .canvas"))
    assert plot["y"] + plot["height"] <= card["y"] + card["height"]
    assert plot["height"] > 200


def test_the_checks_run_in_an_embed_and_show_every_column(visit):
    page = visit("page=checks&embed=yes", viewport={"width": 760, "height": 460})
    expect(page.locator("#sentence")).to_have_text(re.compile(r"(\d+) of \1 checks passed\.$"), timeout=60_000)
    assert page.locator(".rows").evaluate("(rows) => rows.scrollWidth <= rows.clientWidth")

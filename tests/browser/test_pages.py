"""Each page in a real browser."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from dashboard.pages import PAGES

from .harness import settled, turn_to

PLOTTED = """() => Bokeh.documents.flatMap(d => d.roots()).flatMap(plot => plot.renderers ?? [])
    .map(r => Object.values(r.data_source.data).map(column => Array.from(column).join()).join(';'))"""
#: Elements of the first screen whose content is cut off or pushed below it.
CLIPPED = """() => [...document.querySelectorAll('#cards h2, #cards .card, #cards .rows, nav, #controls')]
    .filter(e => e.scrollWidth > e.clientWidth + 1 || e.getBoundingClientRect().bottom > innerHeight + 1)
    .map(e => e.textContent.slice(0, 40))"""


def type_in(page, name, text):
    page.fill(f"#control-{name}", text)
    page.press(f"#control-{name}", "Enter")
    settled(page)


def painted(page):
    settled(page)
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done, 50))))")


def tour(page):
    """Opens each page in turn, the landing page last, and yields its name."""
    for name in reversed(PAGES):
        turn_to(page, name)
        expect(page.locator("h1")).to_have_text(PAGES[name].question)
        painted(page)
        yield name


def test_every_page_fits_follows_its_slider_is_accessible_and_leaves_nothing_behind(visit):
    page, faults = visit(), {}
    expect(page.locator("nav [aria-current]")).to_contain_text("Tails")
    type_in(page, "t", "7")
    for name in tour(page):
        faults[name] = page.evaluate(CLIPPED)
        before = page.evaluate(PLOTTED)
        if name == "checks":  # which runs by itself
            expect(page.locator("#sentence")).to_have_text(re.compile(r"(\d+) of \1 checks passed\.$"), timeout=60_000)
            faults[name] += page.evaluate(CLIPPED)
            page.click("text=How fast")  # a chart catches up when it comes into view
            page.wait_for_function(f"String(({PLOTTED})()).includes('as fast as')")
            page.evaluate("scrollTo(0, 0)")
        else:
            page.locator("input[type=range]:visible").first.press("ArrowRight")
        settled(page)
        assert page.evaluate(PLOTTED) != before, name
        expect(page.locator("#key svg")).to_be_in_viewport(timeout=20_000)
        faults[name] += [(each["id"], each["nodes"][0]["html"]) for each in Axe().run(page).response["violations"]]
        page.click("#theme")  # so that half are checked in the dark
    assert {name: each for name, each in faults.items() if each} == {}
    expect(page.locator("#control-t")).to_have_value("7")
    assert page.evaluate("Bokeh.documents.length") == 2


def test_the_keyboard_saves_nothing_by_accident_and_keeps_its_place(visit):
    page, saved = visit("page=laws"), []
    page.on("download", lambda file: saved.append(file))
    page.press("[data-card=density] .save", "ArrowDown")
    page.keyboard.press("Escape")
    page.press("[name=pin]", "Enter")
    expect(page.locator("[name=unpin1]")).to_be_focused()
    page.press("text=Code for this", "Enter")
    expect(page.locator("[data-card=code]")).to_be_focused()
    assert saved == []


def test_a_bad_value_gets_a_message_and_leaves_the_plot(visit):
    page = visit("page=tails")
    before = page.evaluate(PLOTTED)
    type_in(page, "sigma", "-2")
    expect(page.locator("#message-sigma")).to_have_text("σ must be positive and finite, got -2")
    assert page.evaluate(PLOTTED) == before
    type_in(page, "sigma", "2500,5")
    expect(page.locator("#message-sigma")).to_be_empty()
    expect(page.locator("#control-sigma")).to_have_value("2500.5")


def test_the_pointer_reads_out_linked_charts_and_a_drag_sets_the_interval(visit):
    page = visit("page=laws&law=Exponential&rate=1&detail=yes&axis.x=0,4")
    box = page.locator("[data-card=density] .canvas").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    expect(page.get_by_role("tooltip")).to_have_count(2)
    density, cdf = (float(text.split("exact: ")[1]) for text in page.get_by_role("tooltip").all_inner_texts())
    assert density + cdf == pytest.approx(1, abs=2e-3)  # as holds for Exponential(1)
    page.mouse.down()
    page.mouse.move(x + 100, y, steps=5)
    page.mouse.up()
    page.wait_for_function("Number(document.querySelector('#control-to')?.value) > 2.3")
    assert 1.5 < float(page.input_value("#control-from")) < 2


def test_the_theme_follows_the_system_and_the_button(visit):
    page = visit(color_scheme="dark")
    axis_colour = "Bokeh.documents.find(d => d.roots()[0].renderers).roots()[0].left[0].axis_label_text_color"
    assert page.evaluate(axis_colour) == "#e9edf2"
    page.click("#theme")
    settled(page)
    assert page.evaluate(axis_colour) == "#1b2129"

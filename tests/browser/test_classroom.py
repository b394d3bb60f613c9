"""Lessons, links, the projector, phones and keyboards."""

import os
import re

import pytest
from playwright.sync_api import expect

from dashboard.pages import PAGES

from .harness import panel_serve, server, settled, turn_to, watch
from .test_pages import CLIPPED, PLOTTED, type_in

UNNAMED = """() => [...document.querySelectorAll('input, select, textarea, button')]
    .filter(e => !(e.ariaLabel || e.labels[0]?.textContent || (e.tagName === 'BUTTON' && e.textContent))
        || e.tabIndex < 0)
    .map(e => e.outerHTML)"""
SMALLEST_PLOT = """() => Math.min(...Bokeh.index.roots.filter(view => view.frame)
    .flatMap(view => [view.frame.bbox.width, view.frame.bbox.height]))"""


def test_a_clicker_moves_through_a_lesson(visit):
    page = visit("page=tails&present=yes")
    page.locator("input[type=range]").first.focus()
    for _ in range(4):
        page.keyboard.press("PageDown")
    expect(page.locator("#lesson strong")).to_have_text("2 of 5 · Notice: ")
    expect(page.locator("#control-nu")).to_have_value("1")
    page.keyboard.press("PageUp")
    expect(page.locator("#control-nu")).to_have_value("3")


def test_the_address_reproduces_the_picture_without_filling_the_history(visit):
    page = visit("page=laws&detail=yes&bogus=<img src=x>&<b>=1")
    expect(page.locator("#notice")).to_contain_text("“<b>” was ignored")
    entries = page.evaluate("history.length")
    page.click("text=Pin this curve")
    page.click("text=Draw again")
    type_in(page, "sigma", "1.1")
    page.wait_for_url(re.compile("sigma=1.1"))
    assert page.evaluate("history.length") == entries
    assert visit(page.url.partition("?")[2]).evaluate(PLOTTED) == page.evaluate(PLOTTED)


def test_a_fast_drag_builds_no_backlog_and_ends_on_its_last_value(visit):
    page, sent = visit(), []
    page.on(
        "websocket",
        lambda socket: socket.on("framesent", lambda frame: sent.append(frame) if "ping" not in frame else None),
    )
    page.reload()
    settled(page)
    page.evaluate("""() => {
        const slider = document.querySelectorAll('input[type=range]')[2]
        for (let i = 0; i <= 48; i++) { slider.value = i; slider.dispatchEvent(new Event('input')) }
    }""")
    expect(page.locator("#sentence")).to_contain_text("P(τ > 10)")
    expect(page.locator("#control-t")).to_have_value("10")
    assert len(sent) == 3  # the opening, the first move, and all the rest as one


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this platform serves from one process")
def test_several_processes_still_ask_for_nothing_outside(browser):
    with server((*panel_serve("dashboard"), "--num-procs=3", "--warm")) as (address, _):
        for _ in range(3):
            page = browser.new_page()
            faults = watch(page)
            page.goto(f"{address}/dashboard")
            settled(page)
            assert faults == []
            page.close()


@pytest.mark.parametrize("width", [820, 1024])
def test_tablets_and_small_laptops(visit, width):
    page = visit(viewport={"width": width, "height": 768})
    for name in PAGES:
        turn_to(page, name)
        expect(page.locator("h1")).to_have_text(PAGES[name].question)
        settled(page)
        page.wait_for_function(f"({SMALLEST_PLOT})() > 90")
        assert page.evaluate("document.documentElement.scrollWidth") == width


def test_a_drag_on_a_phone_is_left_to_scroll_the_page(visit):
    phone = visit("page=laws&interval=range", viewport={"width": 390, "height": 700}, has_touch=True, is_mobile=True)
    box, touch = phone.locator("[data-card=density]").bounding_box(), phone.context.new_cdp_session(phone)
    assert box["y"] + box["height"] <= phone.locator("#controls").bounding_box()["y"]
    for kind, rise in (("touchStart", 0), *(("touchMove", rise) for rise in range(20, 120, 20))):
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": 200, "y": box["y"] + 170 - rise}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    phone.wait_for_function("scrollY > 40")
    expect(phone.locator("#control-from")).to_have_value("-0.4")


@pytest.mark.parametrize("name", PAGES)
def test_projector_and_phone_layouts(visit, name):
    page = visit(f"page={name}&present=yes&lesson=1")
    assert (page.evaluate(CLIPPED), page.evaluate(UNNAMED)) == ([], [])
    assert page.evaluate(SMALLEST_PLOT) > 90
    phone = visit(f"page={name}", viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    assert phone.evaluate("document.documentElement.scrollWidth") == 390
    assert phone.evaluate(SMALLEST_PLOT) > 180
    before = phone.inner_text("#sentence")
    control = phone.locator("#controls").locator("input[type=range]:visible, [name=start]").first
    control.tap(position={"x": 20, "y": 10})
    expect(phone.locator("#sentence")).not_to_have_text(before)

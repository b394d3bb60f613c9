"""Lessons, links, the projector, phones and keyboards."""

import os
import re

import pytest
from playwright.sync_api import expect

from .harness import panel_serve, server, settled, watch
from .test_pages import CLIPPED, PLOTTED, painted, tour, type_in

UNNAMED = """() => [...document.querySelectorAll('input, select, textarea, button')]
    .filter(e => !(e.ariaLabel || e.labels[0]?.textContent || (e.tagName === 'BUTTON' && e.textContent))
        || e.tabIndex < 0)
    .map(e => e.outerHTML)"""
SMALLEST_PLOT = """() => Math.min(1e4, ...Bokeh.index.roots.filter(view => view.frame && view.el.checkVisibility())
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
    found = {name: page.evaluate(f"[({SMALLEST_PLOT})(), document.documentElement.scrollWidth]") for name in tour(page)}
    assert {name: each for name, each in found.items() if each[0] <= 90 or each[1] != width} == {}


def test_a_drag_on_a_phone_is_left_to_scroll_the_page(visit):
    phone = visit("page=laws&interval=range", viewport={"width": 390, "height": 700}, has_touch=True, is_mobile=True)
    box, touch = phone.locator("[data-card=density]").bounding_box(), phone.context.new_cdp_session(phone)
    assert box["y"] + box["height"] <= phone.locator("#controls").bounding_box()["y"]
    for kind, rise in (("touchStart", 0), *(("touchMove", rise) for rise in range(20, 120, 20))):
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": 200, "y": box["y"] + 170 - rise}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    phone.wait_for_function("scrollY > 40")
    expect(phone.locator("#control-from")).to_have_value("-0.4")


def test_every_page_fits_a_projector_during_its_lesson(visit):
    page, found = visit("present=yes"), {}
    for name in tour(page):
        page.click("#teach")
        painted(page)
        found[name] = page.evaluate(CLIPPED) + page.evaluate(UNNAMED), page.evaluate(SMALLEST_PLOT)
    assert {name: each for name, each in found.items() if each[0] or each[1] <= 90} == {}


def test_every_page_fits_a_phone_and_answers_a_finger(visit):
    phone, found = visit(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True), {}
    for name in tour(phone):
        found[name] = phone.evaluate(f"[({SMALLEST_PLOT})(), document.documentElement.scrollWidth]")
        before = phone.inner_text("#sentence")
        phone.locator("main").locator("[type=range]:visible, [name=start]").first.tap(position={"x": 20, "y": 10})
        expect(phone.locator("#sentence")).not_to_have_text(before)
    assert {name: each for name, each in found.items() if each[0] <= 180 or each[1] != 390} == {}


def test_on_a_phone_a_step_and_its_plot_stay_in_view(visit):
    phone = visit("page=mixtures&lesson=3", viewport={"width": 390, "height": 700}, has_touch=True, is_mobile=True)
    phone.evaluate("scrollTo(0, 900)")
    phone.tap("#lesson [value=next]")
    painted(phone)
    words, plot, controls = (
        phone.locator(each).bounding_box() for each in ("#lesson", "[data-card=mean]", "#controls")
    )
    assert 0 <= words["y"] < words["y"] + words["height"] <= plot["y"] < plot["y"] + plot["height"] <= controls["y"]

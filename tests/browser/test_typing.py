"""A box shows the whole of what the plots show."""

import pytest
from playwright.sync_api import expect

from .harness import settled, turn_to
from .test_pages import type_in

CUT_SHORT = (
    "[...document.querySelectorAll('[type=text]')].filter(box => box.scrollWidth > box.clientWidth).map(b => b.name)"
)
PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True}


@pytest.mark.parametrize(
    "query",
    [
        "page=laws&law=HalfNormal&sigma=3.867183e-5&below1=1.2345678e-5&sure1=99.9999&draws=30000&seed=999999999",
        "page=dirichlet&alpha1=3.867183e-5",
        "page=tails&present=yes&sigma=3.867183e-5&t=30000",
    ],
)
def test_no_number_is_cut_short(visit, query):
    page = visit(query)
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate(CUT_SHORT) == []
    assert page.evaluate("controls.scrollWidth <= controls.clientWidth")


def test_a_box_never_disagrees_with_the_plot(visit):
    page = visit("page=tails&present=yes")
    page.fill("#control-nu", "17")
    page.keyboard.press("PageDown")
    expect(page.locator("#control-nu")).to_have_value("3")
    page.keyboard.press("PageUp")
    expect(page.locator("#control-nu")).to_have_value("17")

    type_in(page, "sigma", "-2")
    for name in ("gibbs", "tails"):
        turn_to(page, name)
    expect(page.locator("#message-sigma")).to_contain_text("got -2")
    expect(page.locator("#control-sigma")).to_have_value("-2")

    turn_to(page, "gibbs")
    page.click("[name=play]")
    expect(page.locator("[name=play]")).to_have_text("Pause")
    page.fill("#control-steps", "12")
    expect(page.locator("[name=play]")).to_have_text("Play")
    page.keyboard.press("Enter")
    expect(page.locator("#sentence")).to_contain_text("Step 12,")


def test_a_reload_keeps_every_page(visit):
    page = visit("page=gig")
    type_in(page, "p", "2.5")
    turn_to(page, "tails")
    type_in(page, "nu", "7")
    page.click("#teach")
    settled(page)
    page.reload()
    settled(page)
    page.click("#teach")
    expect(page.locator("#control-nu")).to_have_value("7")
    turn_to(page, "gig")
    expect(page.locator("#control-p")).to_have_value("2.5")


def test_on_a_phone_a_swipe_scrolls_the_panel_and_only_a_sideways_one_slides(visit):
    phone = visit("page=laws", **PHONE)
    touch = phone.context.new_cdp_session(phone)

    def swipe(across, up):
        box = phone.locator("#control-sigma ~ [type=range]").bounding_box()
        x, y = box["x"] + 0.85 * box["width"], box["y"] + box["height"] / 2
        for i in range(6):
            point = {"x": x + across * i, "y": y - up * i}
            touch.send("Input.dispatchTouchEvent", {"type": "touchMove" if i else "touchStart", "touchPoints": [point]})
        phone.wait_for_timeout(200)  # a finger that rests before it lifts leaves no fling
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        settled(phone)

    phone.locator("#control-sigma ~ [type=range]").scroll_into_view_if_needed()
    scrolled = phone.evaluate("controls.scrollTop")
    place = phone.input_value("#control-sigma ~ [type=range]")
    swipe(1, 12)
    phone.wait_for_function(f"controls.scrollTop > {scrolled + 10}")
    assert (phone.input_value("#control-sigma"), phone.input_value("#control-sigma ~ [type=range]")) == ("1", place)
    turn_to(phone, "tails")
    expect(phone.locator("#control-nu")).to_be_visible()
    assert phone.evaluate("controls.scrollTop") == 0
    phone.locator("#control-sigma ~ [type=range]").scroll_into_view_if_needed()
    swipe(-10, 0)
    expect(phone.locator("#control-sigma")).not_to_have_value("1")

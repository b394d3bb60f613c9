from playwright.sync_api import expect

from .harness import settled
from .test_pages import type_in


def test_a_run_plays_and_stops_while_another_visitor_slides(visit):
    page, other = visit("page=gibbs"), visit("page=tails")
    page.click("[name=play]")
    page.wait_for_function("Number(document.querySelector('#control-steps').value) > 40")
    type_in(other, "t", "1")
    expect(other.locator("#sentence")).to_contain_text("P(τ > 1) is 50%")
    page.click("text=Pause")
    expect(page.locator("[name=play]")).to_have_text("Play")
    settled(page)
    page.click("[name=step]")
    expect(page.locator("#sentence")).to_contain_text("first half")

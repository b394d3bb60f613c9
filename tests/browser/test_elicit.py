"""An expert places chips on a phone, and the facilitator pastes the link that comes back."""

from playwright.sync_api import expect


def test_chips_by_touch_keyboard_and_mouse_reach_the_facilitator(visit):
    invitation = "page=elicit&for=expert&method=roulette&quantity=the+dose&upper=50"
    phone = visit(invitation, viewport={"width": 390, "height": 844}, has_touch=True)

    def cell(column, height):
        return phone.get_by_role("slider").nth(column).locator("i").nth(height - 1)

    cell(1, 3).tap()
    cell(1, 3).tap()  # which takes the top chip away
    cell(2, 6).click()
    phone.get_by_role("slider", name="10 to 15").focus()
    for key in ("ArrowRight", "4", "ArrowUp", "ArrowRight", "ArrowUp"):
        phone.keyboard.press(key)
    expect(phone.get_by_role("slider", name="15 to 20")).to_have_attribute("aria-valuenow", "5")
    expect(phone.locator("#sentence")).to_contain_text("Is that right?")
    phone.fill("[name=name]", "A & B")
    phone.get_by_text("Copy my answer").tap()  # before the name has reached the server
    link = phone.get_by_label("The link").input_value()

    desk = visit("page=elicit")
    desk.get_by_text("Several experts", exact=True).click()
    desk.fill("[name=answers]", link)
    expect(desk.locator("[data-card=said]")).to_contain_text("A & B1chips 0 2 6 5 1 0 0 0 0 0, from 0 to 50")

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


def test_six_experts_and_the_last_label_of_a_grid_fit_their_cards(visit):
    query = "page=elicit&quantity=cost&upper=100000&method=roulette&bins=20"
    desk = visit(query, viewport={"width": 1280, "height": 720})
    overflow = "rows => rows.scrollWidth - rows.clientWidth"
    expect(desk.locator(".edges")).to_contain_text("100,000")
    assert desk.locator("[data-card=ask] .rows").evaluate(overflow) == 0
    desk.get_by_text("Several experts", exact=True).click()
    rows = (f"\nAnn Smith {i},20000,30000,40000" for i in range(6))
    desk.fill("[name=answers]", "expert,25%,50%,75%" + "".join(rows))
    expect(desk.locator("#sentence")).to_contain_text("6 experts")
    assert desk.locator("[data-card=experts] .rows").evaluate(overflow) == 0


def test_a_drag_of_the_columns_carries_on_while_the_chips_move(visit):
    desk = visit("page=elicit&method=roulette&chips=0,2,6,5,2")
    box = desk.get_by_role("slider", name="Columns").bounding_box()
    desk.mouse.move(box["x"] + 0.42 * box["width"], box["y"] + box["height"] / 2)
    desk.mouse.down()
    for x, columns in ((box["x"], 3), (box["x"] + box["width"], 20)):
        desk.mouse.move(x, box["y"] + box["height"] / 2, steps=5)
        expect(desk.locator(".stacks > div")).to_have_count(columns)
    desk.mouse.up()
    expect(desk.get_by_role("slider", name="20 to 25")).to_have_attribute("aria-valuenow", "3")

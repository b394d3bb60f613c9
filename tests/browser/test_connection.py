"""A line that never opens, goes dead or is cut, and a server that fails."""

import re
import sys

from playwright.sync_api import expect

from .harness import server, settled, turn_to
from .relay import delayed
from .test_pages import PLOTTED, type_in

TABLE = {"name": "studies.csv", "mimeType": "text/csv", "buffer": b"y,se\n100,20\n300,40\n500,60"}
#: `priors serve`, with a handler that always fails.
FAILING = """
from dashboard.visitor import visit
from priors.cli import main
visit.prepare = None
main()
"""


class Socket:
    """Stands between the page and its WebSocket, and can fall silent."""

    def __init__(self, page, live=True):
        self.live, self.routes = live, []
        page.route_web_socket(re.compile("/ws"), self._join)

    def _join(self, route):
        self.routes.append(route)
        if self.live:
            far = route.connect_to_server()
            route.on_message(lambda message: self.live and far.send(message))


def test_a_dead_line_says_so_then_carries_on_with_the_table_and_every_page(browser, address):
    page = browser.new_page()
    socket = Socket(page)
    page.goto(f"{address}/dashboard")
    settled(page)
    type_in(page, "nu", "7")
    turn_to(page, "posterior")
    page.click("text=Your own data")
    page.set_input_files("[type=file]", TABLE)
    page.click("[name=use]")
    expect(page.locator("#sentence")).to_contain_text("With 3 groups")
    type_in(page, "scale", "77")
    before = page.inner_text("#sentence")

    socket.live = False
    page.check("#control-exponential")
    expect(page.locator("#offline")).to_be_visible(timeout=5000)
    socket.live = True
    expect(page.locator("#offline")).to_be_hidden(timeout=30_000)
    expect(page.locator("[data-card=table]")).to_contain_text("Exponential")
    expect(page.locator("#control-scale")).to_have_value("77")
    assert page.inner_text("#sentence")[:14] == before[:14]

    socket.routes[-1].close()
    turn_to(page, "tails")
    expect(page.locator("#control-nu")).to_have_value("7", timeout=30_000)
    expect(page.locator("#offline")).to_be_hidden()
    page.close()


def test_on_a_slow_network_moves_overlap_and_the_drag_ends_on_its_last_value(visit, address):
    with delayed(address, 0.2) as far:
        page = visit(at=far)
        type_in(page, "t", "2")
        most = page.evaluate("""async () => {
            const [slider, send] = [document.querySelectorAll('[type=range]')[2], WebSocket.prototype.send]
            let owed = 0, most = 0
            WebSocket.prototype.send = function (frame) {
                this.counted ??= !this.addEventListener('message', ({data}) => owed--)
                if (/"set"/.test(frame)) most = Math.max(most, ++owed)
                send.call(this, frame)
            }
            for (let i = 0; i <= 48; i++) {
                slider.value = i
                slider.dispatchEvent(new Event('input'))
                await new Promise(requestAnimationFrame)
            }
            return most
        }""")
        settled(page)
        assert 3 <= most <= 8
        assert (page.input_value("#control-t"), "P(τ > 10)" in page.inner_text("#sentence")) == ("10", True)
        page.close()


def test_a_socket_that_never_opens_says_so(browser, address):
    page = browser.new_page()
    socket = Socket(page, live=False)
    page.goto(f"{address}/dashboard/?page=gig")
    expect(page.locator("#offline")).to_be_visible(timeout=5000)
    socket.live = True
    expect(page.locator("h1")).to_contain_text("GIG", timeout=30_000)
    expect(page.locator("#offline")).to_be_hidden()
    page.close()


def test_slow_work_is_not_taken_for_a_dead_line_and_a_fault_gets_a_reply(browser):
    slow = "import time; visit.Teaching._turn = lambda *_: time.sleep(5)\nmain()"
    with server((sys.executable, "-c", FAILING.replace("main()", slow), "serve")) as (address, _):
        page, other = browser.new_page(), browser.new_page()
        for tab in (page, other):
            tab.goto(f"{address}/dashboard")
            settled(tab)
        page.evaluate("new MutationObserver(() => window.lost = true).observe(offline, {attributes: true})")
        page.click("#teach")
        type_in(other, "nu", "7")
        assert page.evaluate("'busy' in document.documentElement.dataset")  # the other visitor did not wait for it
        settled(page)
        assert not page.evaluate("window.lost")

        page.select_option("[data-card=density] .save", "csv")
        expect(page.locator("#notice")).to_contain_text("A fault in Priors")
        before = page.evaluate(PLOTTED)
        type_in(page, "nu", "9")
        assert page.evaluate(PLOTTED) != before
        page.close()
        other.close()

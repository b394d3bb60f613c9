import os

import pytest
from playwright.sync_api import sync_playwright

from .harness import CHROMIUM, launch, server, settled, watch


@pytest.fixture(scope="session")
def browser():
    if CHROMIUM is None:
        # In CI a missing browser is a failure, never a skip.
        (pytest.fail if os.environ.get("PRIORS_REQUIRE_ALL") else pytest.skip)(
            "no Chromium or Chrome on PATH; install one, or set PRIORS_CHROMIUM to its path"
        )
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def address(browser, tmp_path_factory):
    path = tmp_path_factory.mktemp("server") / "log"
    with path.open("w") as log, server(log=log) as (address, _):
        yield address
    assert not [line for line in path.read_text().splitlines() if "Traceback" in line or "WARNING" in line]


@pytest.fixture
def visit(browser, address):
    """Opens links in fresh tabs. The test fails if a tab logs an error or reaches outside."""
    tabs = []

    def open_tab(query="", at=address, **options):
        page = browser.new_page(**{"viewport": {"width": 1280, "height": 720}} | options)
        page.set_default_timeout(20_000)
        tabs.append((page, watch(page)))
        page.goto(f"{at}/dashboard?{query.removeprefix('?')}")
        settled(page)
        return page

    yield open_tab
    for page, _ in tabs:
        page.close()
    assert [fault for _, faults in tabs for fault in faults] == []

"""An exported plot inside a real Quarto reveal.js deck. It needs `quarto` and Chromium."""

import subprocess

from playwright.sync_api import expect, sync_playwright

from priors.cli import main

from ..browser.harness import launch, settled
from ..browser.test_files import PLOT_SIZE

DECK = """---
format: revealjs
resources: tails.html
---

## Before

## Tails

<iframe src="tails.html" width="760" height="460"></iframe>

## After
"""


def test_the_plot_fills_its_frame_and_a_clicker_still_turns_the_slides(tmp_path):
    main(["export", "page=tails&embed=survival,nu", "-o", str(tmp_path / "tails.html")])
    (tmp_path / "deck.qmd").write_text(DECK)
    subprocess.run(["quarto", "render", "deck.qmd"], cwd=tmp_path, check=True)
    with sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport={"width": 1280, "height": 720})
        page.goto((tmp_path / "deck.html").as_uri())
        heading = page.locator("section.present h2")
        expect(heading).to_have_text("Before")
        page.keyboard.press("PageDown")
        frame = page.wait_for_selector("section.present iframe").content_frame()
        settled(frame)
        frame.wait_for_function(f"({PLOT_SIZE})()[0][0] > 620 && ({PLOT_SIZE})()[0][1] > 270")

        for onwards, back in (("PageDown", "PageUp"), ("ArrowRight", "ArrowLeft")):
            frame.click("[type=range]", position={"x": 600, "y": 8})
            expect(frame.locator("#control-nu")).not_to_have_value("3")
            page.wait_for_function("document.activeElement.tagName !== 'IFRAME'")
            page.keyboard.press(onwards)
            expect(heading).to_have_text("After")
            page.keyboard.press(back)
            expect(heading).to_have_text("Tails")
        frame.press("#control-nu", "PageDown")  # while typing in the frame
        expect(heading).to_have_text("After")

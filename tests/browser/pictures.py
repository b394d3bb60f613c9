"""Remake the docs' pictures: python -m tests.browser.pictures"""

from playwright.sync_api import sync_playwright

from .harness import ROOT, launch, server, settled

PICTURES = {
    "tails": "page=tails",
    "update": "page=update&theme=dark",
    "model": "page=model&family=bernoulli&theme=dark",
    "posterior": "page=posterior&data=crins",
    "lesson": "page=gibbs&present=yes&lesson=3,answer",
}

if __name__ == "__main__":
    with sync_playwright() as playwright, server() as (address, _):
        page = launch(playwright).new_page(viewport={"width": 1280, "height": 720})
        for name, query in PICTURES.items():
            page.goto(f"{address}/dashboard?{query}")
            settled(page)
            page.wait_for_selector("#stage progress", state="hidden")
            page.wait_for_timeout(1500)
            page.screenshot(path=ROOT / "assets" / "pictures" / f"{name}.png")

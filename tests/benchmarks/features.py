"""Whole jobs at two sizes, by the library and by the browser: python -m tests.benchmarks.features [PART ...]"""

import re
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import timeit

import numpy as np
import panel as pn
from playwright.sync_api import sync_playwright

import priors
from dashboard.hosts.files import export, write_site
from dashboard.hosts.notebook.pages import identifier_of
from dashboard.pages import PAGES
from priors import gibbs

from ..browser.harness import launch, server, settled
from ..engine.cases import typical_values
from ..pages.driver import Tab
from .classroom import first_slider
from .latency import SLIDER_PAGES
from .timing import best_seconds, print_head, print_row

rng = np.random.default_rng(0)


def estimates(n):
    return rng.normal(0, 2, n), rng.uniform(0.5, 2, n)


def as_csv(**columns):
    rows = (";".join(f"{value:.4f}".replace(".", ",") for value in row) for row in zip(*columns.values(), strict=True))
    return "\n".join([";".join(columns), *rows]).encode()


def report_fits():
    """Beliefs that a random member of the family meets, with its first parameters left free."""
    print_head("Fit, ms: median (slowest of 50)", "One parameter", "Two", "Three")
    for name, family in priors.LAWS.items():
        if family.category == "companion":
            continue
        cells = []
        for q in ([0.95], [0.05, 0.95], [0.05, 0.5, 0.95])[
            : sum(p.name not in ("lower", "upper") for p in family.parameters)
        ]:
            times, refused = [], 0
            for _ in range(50):
                values = typical_values(family, rng)
                belief, fixed = dict(zip(q, family(**values).ppf(q), strict=True)), dict(list(values.items())[len(q) :])
                try:
                    times += best_seconds(partial(family.from_quantiles, belief, **fixed), budget=0)
                except ValueError:
                    refused += 1
            cells.append(
                f"{np.median(times) * 1e3:.1f} ({max(times) * 1e3:.1f})" + f", {refused} refused" * bool(refused)
            )
        print_row(name, *cells, *[""] * (3 - len(cells)))


def report_library():
    def sampler(n):
        X, y = rng.standard_normal((n, 10)), rng.integers(2, size=n)
        return lambda: gibbs.logistic(X, y, draws=100, warmup=0, rng=0)

    print_head("Library, ms", "500 rows", "5,000", "50,000")
    times = (best_seconds(sampler(n), budget=0)[0] for n in (500, 5000, 50_000))
    print_row("100 logistic steps, 10 predictors", *(round(1e3 * seconds) for seconds in times))


def report_hosts():
    """Every page in a notebook and in a file."""
    print_head("Page", "Notebook: open, ms", "Notebook: a move, ms", "Export two sliders, s", "Pictures", "MB")
    for name in SLIDER_PAGES:
        start = time.perf_counter()
        app = priors.app(name)
        pn.panel(app).get_root()
        opened = time.perf_counter() - start
        slider, stops = first_slider(name)
        moves = [timeit(partial(setattr, app, identifier_of(slider), stop), number=1) for stop in stops[7:10]]
        with TemporaryDirectory() as folder:
            path = Path(folder) / "page.html"
            start = time.perf_counter()
            note = export(name, path, Tab(f"page={name}").visit.picture.sliders[:2], 8)
            pictures = np.prod([int(count) for count in re.findall(r"” at (?:all )?(\d+)", note)])
            written = f"{time.perf_counter() - start:.1f}", pictures, f"{path.stat().st_size / 1e6:.1f}"
        print_row(name, round(1e3 * opened), round(1e3 * np.median(moves)), *written)


def report_site():
    with TemporaryDirectory() as folder:
        start = time.perf_counter()
        *lessons, _ = write_site(Path(folder), None, 8)
        size = sum(path.stat().st_size for path in Path(folder).iterdir())
        print(f"A site of {len(lessons)} lessons: {time.perf_counter() - start:.0f} s, {size / 1e6:.0f} MB")


def report_browser(page, address):
    def ms(*actions):
        start = time.perf_counter()
        for action in actions:
            action()
        page.wait_for_function(
            "document.querySelector('#stage progress').hidden && !('busy' in document.documentElement.dataset)"
        )
        return (time.perf_counter() - start) * 1e3

    def open_page(query):
        page.goto(f"{address}/dashboard?{query}")
        settled(page)
        page.wait_for_timeout(1000)

    def press(selector):
        return lambda: page.locator(selector).dispatch_event("click")

    def load(name, data):
        open_page(f"page={name}")
        file = {"name": "table.csv", "mimeType": "text/csv", "buffer": data}
        return ms(lambda: page.set_input_files("[type=file]", file), press("[name=use]"))

    def type_in(name, value):
        return lambda: page.evaluate(
            "([id, v]) => { const e = document.getElementById(id); e.value = v; e.oninput(); e.onchange() }",
            [f"control-{name}", value],
        )

    def download(kind):
        with page.expect_download():
            page.select_option("[data-card=density] .save", kind)

    print_head("Browser, ms", "Usual", "Ten times the size")
    open_page("")
    switches = [[ms(press(f"nav [data-page={name}]")) for name in reversed(PAGES)] for _ in range(2)]
    print_row(
        "Slowest page switch: the server's first, then later", f"{max(switches[0]):.0f}, {max(switches[1]):.0f}", ""
    )
    loads, slides = [], []
    for n in (5000, 50_000):
        loads.append(load("posterior", as_csv(**dict(zip(("y", "se"), estimates(n), strict=True)))))
        slides.append(ms(type_in("scale", "2")))
    print_row("`posterior`: load 5,000 groups", *map(round, loads))
    print_row("`posterior`: then move a slider", *map(round, slides))
    tables = (
        as_csv(**{f"x{j}": rng.normal(size=n) for j in range(10)}, y=rng.integers(2, size=n)) for n in (5000, 50_000)
    )
    print_row("`gibbs`: load 5,000 rows by 10, and run 30 steps", *(round(load("gibbs", table)) for table in tables))
    print_row(
        "`gibbs`: run 1,000 steps on Challenger",
        *(open_page("page=gibbs") or round(ms(type_in("steps", str(n)))) for n in (1000, 10_000)),
    )
    for kind, label in (("png", "a PNG"), ("svg", "an SVG"), ("draws", "the draws")):
        times = (
            open_page(f"page=laws&law=GIG&draws={n}") or round(ms(partial(download, kind))) for n in (10_000, 100_000)
        )
        print_row(f"`laws`, 10,000 draws: download {label}", *times)


def report_served():
    start = time.perf_counter()
    with server() as (served, _):
        print(f"The server answers after {time.perf_counter() - start:.1f} s")
        with sync_playwright() as playwright:
            report_browser(launch(playwright).new_page(viewport={"width": 1280, "height": 720}), served)


if __name__ == "__main__":
    reports = report_fits, report_library, report_hosts, report_site, report_served
    parts = {report.__name__.removeprefix("report_"): report for report in reports}
    for part in sys.argv[1:] or parts:
        parts[part]()

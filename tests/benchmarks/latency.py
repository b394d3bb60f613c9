"""Each page beside a DynamicMap baseline, back to back: python -m tests.benchmarks.latency [PAGE ...]"""

import statistics
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import panel
import psutil
from playwright.sync_api import sync_playwright

from dashboard.pages import PAGES
from priors.cli import main as priors

from ..browser.harness import launch, panel_serve, server, watch
from ..browser.relay import delayed
from .probe import INSTRUMENT, drag, settle, step
from .timing import print_head, print_row

SLIDER_PAGES = [name for name in PAGES if name != "checks"]
MOVES, VISITS, QUIET_MS = 30, 3, 250


def cpu_ms(process):
    return 1e3 * sum(psutil.Process(process.pid).cpu_times()[:2])


def measure(browser, url, process):
    """Medians of: ms to paint, server ms per move, ms to the first plot, server ms per visit. Then a drag's rate."""
    firsts, openings = [], []
    for visit in range(VISITS + 1):  # the first of them warms the server
        page = browser.new_page(viewport={"width": 1400, "height": 900})
        page.add_init_script(INSTRUMENT)
        faults, start = watch(page), cpu_ms(process)
        page.goto(url)
        settle(page, 1000, 30_000)
        firsts.append(page.evaluate("__probe.first"))
        openings.append(cpu_ms(process) - start)
        if visit < VISITS:
            page.close()
    step(page, 2, QUIET_MS)
    start = cpu_ms(process)
    paints = step(page, MOVES, QUIET_MS)
    spent = (cpu_ms(process) - start) / MOVES
    rate = drag(page, 3) if "baseline" not in url else None
    page.close()
    if None in paints or (faults and "baseline" not in url):
        sys.exit(f"{url}: {paints.count(None)} moves never painted; {faults}")
    return statistics.median(paints), spent, statistics.median(firsts[1:]), statistics.median(openings[1:]), rate


def main():
    print(f"Python {sys.version.split()[0]}, Panel {panel.__version__}")
    baseline = panel_serve(Path(__file__).with_name("baseline.py"))
    with sync_playwright() as playwright, server(baseline) as (other, rival), server() as (address, process):
        browser = launch(playwright)
        columns = "Paint ms", "× baseline", "Server ms a move", "First plot ms", "Server ms a visit"
        print_head("Page", *columns, "Drag: pictures a second")
        base = measure(browser, f"{other}/baseline", rival)
        print_row("baseline", f"{base[0]:.0f}", "1", *(f"{value:.0f}" for value in base[1:4]), "")
        for name in sys.argv[1:] or SLIDER_PAGES:
            paint, spent, *rest = measure(browser, f"{address}/dashboard?page={name}", process)
            print_row(name, f"{paint:.0f}", f"{paint / base[0]:.2f}", f"{spent:.1f}", *map(round, rest))
        with TemporaryDirectory() as folder, delayed(address) as far:
            path = Path(folder) / "tails.html"
            priors(["export", "tails", "--slide=nu,sigma", f"--output={path}"])
            for name, url in (("exported", path.as_uri()), ("100 ms away", f"{far}/dashboard")):
                paint, _, first, _, rate = measure(browser, url, process)
                print_row(f"tails, {name}", f"{paint:.0f}", f"{paint / base[0]:.3f}", "", round(first), "", round(rate))


if __name__ == "__main__":
    main()

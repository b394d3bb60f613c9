"""A hundred simulated students on loopback: python -m tests.benchmarks.classroom [STUDENTS]

Each opens the page as a browser does, then moves a slider twice a second. They are spread over all
the slider-driven pages, and share the machine's cores with the server. Five classes come and go.
"""

import asyncio
import json
import sys
import time

import numpy as np
import panel
import psutil

from ..browser.harness import panel_serve, server
from ..pages.driver import Tab
from .latency import SLIDER_PAGES
from .student import Student
from .timing import print_head, print_row

STUDENTS, MOVES, ROUNDS = 100, 30, 5
#: As `priors serve --classroom` on two cores, but kept on loopback, and quicker to notice a closed tab.
SERVE = (
    *panel_serve("dashboard"),
    "--num-procs=2",
    "--warm",
    "--check-unused-sessions=1000",
    "--unused-session-lifetime=5000",
)


def first_slider(page):
    """Its name, and the stops round its starting value."""
    form = Tab(f"page={page}").visit.picture.form
    control = next(control for control in form.controls.values() if control.get("stops"))
    start = max(int(np.searchsorted(control["stops"], float(form.texts[control["name"]]))) - 10, 0)
    return control["name"], control["stops"][start : start + 20]


async def slide(student, slider, rng):
    (name, stops), waits, errors = slider, [], 0
    job = None
    start = time.perf_counter() + rng.random() / 2
    for i, stop in enumerate(np.cumsum(rng.integers(1, 4, MOVES)) % len(stops)):
        # Timed from when the move was due, so that a slow reply counts against the moves behind it too.
        await asyncio.sleep((due := start + i / 2) - time.perf_counter())
        reply = await student.ask({"set": {name: str(stops[stop])}})
        waits.append(time.perf_counter() - due)
        job = json.loads(reply)["changed"].get("job", job)
        while job and time.perf_counter() + job[1] / 1e3 < due + 0.5:  # as a browser drives a page's long work
            await asyncio.sleep(job[1] / 1e3)
            job = json.loads(await student.ask({"tick": True}))["changed"].get("job", job)
        errors += '"errors"' in reply or '"fault"' in reply
    return waits, errors


async def main(address, process, count):
    def workers():
        return psutil.Process(process.pid).children()

    def megabytes():
        return sum(worker.memory_full_info().uss for worker in workers()) / 1e6

    def cpu_ms():
        return 1e3 * sum(sum(worker.cpu_times()[:2]) for worker in workers())

    pages = [SLIDER_PAGES[i % len(SLIDER_PAGES)] for i in range(count)]
    sliders, rng = {page: first_slider(page) for page in SLIDER_PAGES}, np.random.default_rng(0)
    print(f"Before the first class: {megabytes():.0f} MB")
    print_head("Class", "Median ms", "95% ms", "Errors", "Server ms a move", "MB in class", "MB after")
    for number in range(1, ROUNDS + 1):
        students = []
        for first in range(0, count, 10):
            students += await asyncio.gather(*(Student().join(address, page) for page in pages[first : first + 10]))
        start = cpu_ms()
        waits, errors = zip(
            *await asyncio.gather(*(slide(s, sliders[p], rng) for s, p in zip(students, pages, strict=True))),
            strict=True,
        )
        spent, during = (cpu_ms() - start) / (count * MOVES), megabytes()
        for student in students:
            student.socket.close()
        await asyncio.sleep(12)
        median, slow = np.percentile(waits, [50, 95]) * 1e3
        print_row(
            number, f"{median:.0f}", f"{slow:.0f}", sum(errors), f"{spent:.1f}", f"{during:.0f}", f"{megabytes():.0f}"
        )


if __name__ == "__main__":
    print(f"Python {sys.version.split()[0]}, Panel {panel.__version__}")
    with server(SERVE) as running:
        asyncio.run(main(*running, int(sys.argv[1]) if sys.argv[1:] else STUDENTS))

"""A hundred simulated students on loopback: python -m tests.benchmarks.classroom [STUDENTS]

Each opens the page as a browser does, then moves a slider twice a second. They are spread over all
the slider-driven pages, and share the machine's cores with the server. Five classes come and go.
"""

import asyncio
import json
import re
import sys
import time

import numpy as np
import panel
import psutil
from tornado.httpclient import AsyncHTTPClient
from tornado.websocket import websocket_connect

from ..browser.harness import panel_serve, server
from ..pages.driver import Tab
from .latency import SLIDER_PAGES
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


class Student:
    """Speaks Bokeh's protocol: a message is a header, metadata and content, then two frames for each buffer."""

    async def join(self, address, page):
        html = (await AsyncHTTPClient().fetch(f"{address}/dashboard", request_timeout=60)).body.decode()
        token = re.search(r'"token":\s*"([^"]+)"', html)[1]
        self.socket = await websocket_connect(f"ws{address[4:]}/dashboard/ws", subprotocols=["bokeh", token])
        self.socket.protocol.set_nodelay(True)  # as browsers do
        await self._receive("ACK")
        await self._send("PULL-DOC-REQ", {})
        self.channel = json.loads(await self._receive("PULL-DOC-REPLY"))["doc"]["roots"][0]["id"]
        await self.ask({"open": f"page={page}"})
        return self

    async def ask(self, message):
        def mapping(value):
            return (
                {"type": "map", "entries": [[k, mapping(v)] for k, v in value.items()]}
                if isinstance(value, dict)
                else value
            )

        values = {"type": "map", "entries": [["model", {"id": self.channel}], ["data", mapping(message)]]}
        event = {"type": "event", "name": "data_event", "values": values}
        await self._send(
            "PATCH-DOC", {"events": [{"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event}]}
        )
        while '"head"' not in (reply := await self._receive("PATCH-DOC")):
            continue
        return reply

    async def _send(self, kind, content):
        for part in ({"msgid": str(time.perf_counter_ns()), "msgtype": kind}, {}, content):
            await self.socket.write_message(json.dumps(part))

    async def _receive(self, kind):
        while True:
            header, _, content = [await asyncio.wait_for(self.socket.read_message(), 60) for _ in range(3)]
            header = json.loads(header)
            for _ in range(2 * header.get("num_buffers", 0)):
                await self.socket.read_message()
            if header["msgtype"] == "ERROR":
                raise RuntimeError(content)
            if header["msgtype"] == kind:
                return content


def first_slider(page):
    """Its name, and the stops round its starting value."""
    form = Tab(f"page={page}").visit.picture.form
    control = next(control for control in form.controls.values() if control.get("stops"))
    start = max(int(np.searchsorted(control["stops"], float(form.texts[control["name"]]))) - 10, 0)
    return control["name"], control["stops"][start : start + 20]


async def slide(student, slider, rng):
    (name, stops), waits, errors = slider, [], 0
    start = time.perf_counter() + rng.random() / 2
    for i, stop in enumerate(np.cumsum(rng.integers(1, 4, MOVES)) % len(stops)):
        # Timed from when the move was due, so that a slow reply counts against the moves behind it too.
        await asyncio.sleep((due := start + i / 2) - time.perf_counter())
        reply = await student.ask({"set": {name: str(stops[stop])}})
        waits.append(time.perf_counter() - due)
        errors += '\\"errors\\"' in reply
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

"""How long one visitor's slider waits while others do their worst: python -m tests.benchmarks.neighbours

All share one server process, on loopback. The others are simulated in a process of their own, so that sending their
files does not delay the clock.
"""

import asyncio
import base64
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np

from ..browser.harness import server
from .student import Student
from .timing import print_head, print_row

EXPORT = {"sliders": ["nu", "sigma"], "embed": "", "told": False}
PIECE = 3 * 2**17  # as static/upload.js


def upload(rows, columns):
    rng = np.random.default_rng(0)
    values = np.column_stack([rng.normal(size=(rows, columns)), rng.random(rows) < 0.01])
    lines = [
        ",".join([*(f"x{j}" for j in range(columns)), "y"]),
        *(",".join(f"{v:.3g}" for v in row) for row in values),
    ]
    return pieces("\n".join(lines).encode())


def pieces(content):
    starts = range(0, len(content), PIECE)
    parts = [{"piece": base64.b64encode(content[i : i + PIECE]).decode(), "start": i} for i in starts]
    return [*parts, {"upload": "table", "size": len(content)}]


def burdens():
    """For each: the number of visitors, and the messages that each sends."""
    slow = [{"open": f"page=laws&law=PolyaGamma&b=1e18&c={c}&draws=100000"} for c in (1, 2)]
    wide, long = upload(50_000, 29), upload(50_000, 1)
    run = [{"press": "use"}, {"set": {"steps": "1000"}}, *[{"tick": True}] * 10]
    return {
        "One draws 100,000 Pólya-Gammas at b = 10¹⁸": (1, slow),
        "One loads 10 MB, and runs a chain": (1, [*wide, *run]),
        "One loads 50,000 rare events, and runs a chain": (1, [*long, *run]),
        "Six load 10 MB each": (6, wide),
        "One exports two sliders": (1, [{"open": "page=tails"}, {"export": EXPORT}, *[{"export": "more"}] * 60]),
        "One runs the checks": (1, [{"open": "page=checks&run=yes"}, *[{"tick": True}] * 40]),
        "One opens views not yet rendered": (1, [{"open": f"page=laws&law=GIG&log{k}=yes"} for k in "xy"]),
    }


def burden(address, count, messages):
    async def visit():
        student = await Student().join(address, "gibbs")
        for message in messages:
            await student.ask(message)
        student.socket.close()

    async def together():
        await asyncio.gather(*(visit() for _ in range(count)))

    asyncio.run(together())


async def main(address, others):
    print_head("Meanwhile", "Slider: median ms", "Slider: slowest ms", "Download: slowest ms")
    watcher = await Student().join(address, "posterior")
    for name, (count, messages) in burdens().items():
        busy, waits = asyncio.wrap_future(others.submit(burden, address, count, messages)), []
        while not busy.done():
            for message in ({"set": {"scale": str(1 + len(waits))}}, {"download": "tau", "format": "csv"}):
                await asyncio.sleep(0.02)
                start = time.perf_counter()
                await watcher.ask(message)
                waits.append(1e3 * (time.perf_counter() - start))
        await busy
        print_row(name, *(f"{ms:.0f}" for ms in (np.median(waits[::2]), max(waits[::2]), max(waits[1::2]))))


if __name__ == "__main__":
    with server() as (address, _), ProcessPoolExecutor(1, get_context("spawn")) as others:
        asyncio.run(main(address, others))

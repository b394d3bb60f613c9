"""Visitors' work runs in threads, in such turns that nobody's slow request holds up another's slider.

Threads share the interpreter's lock, so a quick event stays quick only while few slow ones run beside it.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
#: Seconds. A thread that wants the interpreter's lock waits this long for it, after each of NumPy's calls.
SWITCH_INTERVAL = 2e-4
SLOW = 0.3  # seconds of CPU, after which a visitor's next event takes the slow lane
THREADS = ThreadPoolExecutor(64, "priors")


class Lane:
    """One piece of work at a time. The next starts anyway once this one has had `patience` seconds."""

    def __init__(self, patience: float | None, threads: ThreadPoolExecutor = THREADS) -> None:
        self.patience = patience
        self._threads = threads
        self._turn = asyncio.Lock()

    async def run(self, work: Callable[[], T]) -> T:
        async with self._turn:
            running = asyncio.get_running_loop().run_in_executor(self._threads, work)
            await asyncio.wait([running], timeout=self.patience)
        return await running


QUICK_LANE, SLOW_LANE = Lane(0.03), Lane(2.0)
#: In one thread, since malloc keeps what a thread has freed for that thread.
TABLE_LANE = Lane(None, ThreadPoolExecutor(1, "priors-tables"))

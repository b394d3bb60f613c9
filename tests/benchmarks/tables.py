"""Reading tables beside pandas: CPU time, and peak memory over the size of the file.

python -m tests.benchmarks.tables
"""

import asyncio
import io
import time
import tracemalloc

import numpy as np
import pandas as pd
import psutil

from priors.tables.files import read_studies, read_table
from priors.tables.reader import read_sheet
from priors.tables.regression import Terms, read_regression

from ..browser.harness import server
from .neighbours import pieces
from .student import Student
from .timing import print_head, print_row


def table(rows, others, cell="{:.4f}", label="Study {}"):
    """Studies with some other columns of numbers."""
    rng = np.random.default_rng(0)
    numbers = np.column_stack([rng.normal(size=rows), rng.uniform(0.1, 1, rows), rng.uniform(0, 9, (rows, others))])
    line = ",".join([label, "{:.4f}", "{:.4f}", *[cell] * others])
    head = ",".join(["study", "y", "se", *(f"other{j}" for j in range(others))])
    return "\n".join([head, *(line.format(i, *row) for i, row in enumerate(numbers.tolist()))]).encode()


def milliseconds(job, data):
    times = []
    for _ in range(5):
        start = time.process_time()
        job(data)
        times.append(time.process_time() - start)
    return f"{1e3 * min(times):.1f}"


def peak(job, data):
    """With the file itself."""
    tracemalloc.start()
    job(data)
    size = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{1 + size / len(data):.1f}"


def with_pandas(data):
    return pd.read_csv(io.BytesIO(data))


def as_regression(data):
    return read_regression(read_sheet(data), Terms()).design(left_out=())


async def resident(address, process, data):
    """The server's peak above idle, over the size of the file: five uploads in one visit, then one in each of five."""
    served = psutil.Process(process.pid)

    async def visit(content, uploads):
        student = await Student().join(address, "posterior")
        for message in [*pieces(content), {"press": "use"}] * uploads:
            reply = await student.ask(message)
        student.socket.close()
        assert "pooled" in reply, "the table was not used"

    async def highest(visits):
        most = 0
        while not visits.done():
            most = max(most, served.memory_info().rss)
            await asyncio.sleep(0.002)
        await visits
        return f"{(most - idle) / len(data):.1f}"

    async def in_turn(count, uploads):
        for _ in range(count):
            await visit(data, uploads)

    await visit(table(20, 0), 1)  # the first visit imports the libraries
    idle = served.memory_info().rss
    return [await highest(asyncio.create_task(in_turn(*counts))) for counts in ((1, 5), (5, 1))]


def main():
    wide = table(50_000, 24)
    files = [table(500, 0), table(5000, 0), table(50_000, 0), wide]
    print_head("CPU, ms", "500 × 3", "5,000 × 3", "50,000 × 3", "50,000 × 27")
    for name, job in (("read_studies", read_studies), ("read_table", read_table), ("pandas.read_csv", with_pandas)):
        print_row(name, *(milliseconds(job, data) for data in files))
    files = [wide, table(50_000, 84, "{:.0f}"), table(50_000, 23, label="😀 {}")]
    print_head("Peak memory over file size, at 50,000 rows", "Decimals", "Single digits", "Emoji in labels")
    for name, job in (("read_studies", read_studies), ("read_table", read_table)):
        print_row(name, *(peak(job, data) for data in files))
    print_row(
        "A regression's design",
        peak(as_regression, wide),
        peak(as_regression, table(50_000, 48, "{:.0f}")),
        peak(as_regression, files[2]),
    )
    print_head("The server's peak resident memory above idle, over file size", "Five uploads in a visit", "Five visits")
    with server() as (address, process):
        print_row("50,000 × 27", *asyncio.run(resident(address, process, wide)))


if __name__ == "__main__":
    main()

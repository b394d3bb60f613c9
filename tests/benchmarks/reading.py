"""CPU time to read a model, and to write a law for every library: python -m tests.benchmarks.reading"""

import time
import timeit
from functools import partial
from pathlib import Path

from priors import Gamma, Mixture, Normal, StudentT, Truncated, snippet
from priors.reading import read_model
from priors.snippets import LIBRARIES

MODELS = Path(__file__).parents[1] / "reading" / "models"


def report(label, work):
    best = min(timeit.repeat(work, timer=time.process_time, number=10, repeat=7)) / 10
    print(f"{label:<40}{best * 1000:6.2f} ms")


def every_snippet(law):
    return [snippet(law, library) for library in LIBRARIES]


if __name__ == "__main__":
    report("Read one line", partial(read_model, "student_t(3, 0, 2.5)"))
    for path in sorted(MODELS.iterdir()):
        report(f"Read {path.name}", partial(read_model, path.read_text("utf-8")))
    for law in (Gamma(2, 3), Truncated(Gamma(2, 3), 1, 4), Mixture([Normal(0, 1), StudentT(3, 0, 9)], [0.8, 0.2])):
        report(f"Write a {type(law).__name__} for every library", partial(every_snippet, law))

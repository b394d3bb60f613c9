"""Time rivals in turn, so that a busy machine slows them alike."""

import time


def best_seconds(*works, budget=0.4):
    """The fastest of several runs of each piece of work."""
    best, deadline, rounds = [float("inf")] * len(works), time.perf_counter() + budget, 0
    while rounds < 3 or time.perf_counter() < deadline:
        rounds += 1
        for i, work in enumerate(works):
            start = time.perf_counter()
            work()
            best[i] = min(best[i], time.perf_counter() - start)
    return best


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_head(*cells):
    print()
    print_row(*cells)
    print("|" + "---|" * len(cells))

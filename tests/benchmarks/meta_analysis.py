"""CPU time of a meta-analysis, in the library and on the page: python -m tests.benchmarks.meta_analysis"""

import time

import numpy as np

from priors import HalfNormal, scale_posterior

from ..pages.driver import Tab


def studies(n):
    rng = np.random.default_rng(0)
    se = rng.uniform(0.2, 0.8, n)
    return rng.normal(0.3, np.hypot(0.4, se)), se


def least_ms(work, repeats):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return 1e3 * min(times)


def whole_answer(y, se):
    posterior = scale_posterior(y, se, HalfNormal(0.5), mu_sd=4)
    for law in (posterior, posterior.mu, posterior.prediction):
        law.ppf([0.025, 0.5, 0.975])
    posterior.mu.cdf(0)
    return posterior


def drag_ms(tab, control, values):
    """Jobs wait while a slider moves."""
    tab.ticking = False
    moves = iter(values)
    return least_ms(lambda: tab.send(set={control: str(next(moves))}), len(values))


def main():
    for n in (20, 500, 5000, 50_000):
        data = studies(n)
        repeats = 20 if n < 1000 else 2
        pooled = least_ms(lambda data=data: whole_answer(*data), repeats)
        shrunken = least_ms(whole_answer(*data).shrunken, repeats)
        print(f"{n:,} studies: τ, μ and the prediction {pooled:.1f} ms; every shrunken effect {shrunken:.1f} ms")
    fresh = np.random.default_rng(0).uniform(4, 6, 30)
    print(f"Eight schools, new scales: {drag_ms(Tab('page=posterior'), 'scale', fresh):.1f} ms")
    print(f"Eight schools, another visitor's scales: {drag_ms(Tab('page=posterior'), 'scale', fresh):.1f} ms")
    for n in (20, 50_000):
        table = "estimate,se\n" + "\n".join(f"{y:.4f},{se:.4f}" for y, se in zip(*studies(n), strict=True))
        tab = Tab("page=posterior").upload(table).press("use")
        print(f"A table of {n:,} studies: {drag_ms(tab, 'scale', fresh / 10):.1f} ms")


if __name__ == "__main__":
    main()

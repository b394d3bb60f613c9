"""Draws, cdf and ppf of the everyday laws, as multiples of SciPy's speed.

Usage: python -m tests.benchmarks.everyday [POINTS ...]

Both sides reuse a law that is already built. With --fresh both build it in each call.
"""

import argparse
from functools import partial
from time import process_time
from timeit import Timer

import numpy as np
from scipy import stats

import priors

from .timing import print_head, print_row

#: Our family and its arguments, then SciPy's.
PAIRS = [
    (priors.StudentT, (3, 0, 2.5), stats.t, (3, 0, 2.5)),
    (priors.StudentT, (7.5, 0, 2.5), stats.t, (7.5, 0, 2.5)),
    (priors.Cauchy, (0, 2.5), stats.cauchy, (0, 2.5)),
    (priors.Uniform, (-1, 2), stats.uniform, (-1, 3)),
    (priors.Logistic, (0, 2), stats.logistic, (0, 2)),
    (priors.SkewNormal, (0, 2, 3), stats.skewnorm, (3, 0, 2)),
    (priors.Weibull, (1.5, 2), stats.weibull_min, (1.5, 0, 2)),
    (priors.Pareto, (3, 2), stats.pareto, (3, 0, 2)),
    (priors.LogitNormal, (1, 2), stats.johnsonsb, (-0.5, 0.5)),
    (priors.Poisson, (4,), stats.poisson, (4,)),
    (priors.Poisson, (1e4,), stats.poisson, (1e4,)),
    (priors.Binomial, (20, 0.3), stats.binom, (20, 0.3)),
    (priors.Binomial, (10**5, 0.3), stats.binom, (10**5, 0.3)),
    (priors.NegativeBinomial, (4, 3), stats.nbinom, (3, 3 / 7)),
    (priors.BetaBinomial, (20, 2, 5), stats.betabinom, (20, 2, 5)),
]
#: SciPy is slow at these. It is timed on so many, and scaled up.
SLOW = {
    (stats.betabinom, "cdf"): 2000,
    (stats.betabinom, "ppf"): 200,
    (stats.skewnorm, "ppf"): 50_000,
    (stats.poisson, "ppf"): 50_000,
}
rng = np.random.default_rng(0)


def call(build, method, *arguments, **keywords):
    return getattr(build(), method)(*arguments, **keywords)


def best_cpu_seconds(works, calls):
    """Of several rounds, with the works taken in turn."""
    timers = [Timer(work, timer=process_time) for work in works]
    return np.min([[timer.timeit(calls) for timer in timers] for _ in range(3 if calls == 1 else 7)], 0)


def ratios(family, values, peer, peer_values, n, fresh):
    law, frozen = family(*values), peer(*peer_values)
    for method, argument in (("rvs", n), ("cdf", law.rvs(n, rng)), ("ppf", rng.random(n))):
        part = min(n, SLOW.get((peer, method), n))
        if method == "rvs":
            arguments, keywords = (n, rng), {"size": n, "random_state": rng}
        else:
            arguments, keywords = (argument,), {}
        first = () if method == "rvs" else (argument[:part],)
        calls = 1 if n > 1000 or (peer is stats.betabinom and method != "rvs") else 50
        if fresh:
            ours = partial(call, partial(family, *values), method, *arguments)
            theirs = partial(getattr(peer, method), *first, *peer_values, **keywords)
        else:
            ours = partial(getattr(law, method), *arguments)
            theirs = partial(getattr(frozen, method), *first, **keywords)
        our_time, their_time = best_cpu_seconds([ours, theirs], calls)
        yield f"{their_time * n / part / our_time:.1f}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("points", nargs="*", type=int, default=[100, 10**6])
    parser.add_argument("--fresh", action="store_true")
    options = parser.parse_args()
    print_head("Law", *(f"{name}, {n:,}" for n in options.points for name in ("draws", "cdf", "ppf")))
    for pair in PAIRS:
        cells = [cell for n in options.points for cell in ratios(*pair, n, options.fresh)]
        print_row(f"{pair[0].__name__}({', '.join(f'{value:g}' for value in pair[1])})", *cells)

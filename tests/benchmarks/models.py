"""A change of prior, beside Bambi, and an event on the pages: python -m tests.benchmarks.models"""

import logging
import time
from functools import partial
from importlib.util import find_spec
from itertools import cycle

import numpy as np
import pandas as pd

from priors import LKJ, HalfNormal, Normal, Regression

from ..pages.driver import Tab
from .timing import print_head, print_row

FORMULA = "y ~ x1 + x2 + (1 + x1 | clinic)"
rng = np.random.default_rng(0)


def table(rows, groups):
    x1, x2 = rng.normal(size=(2, rows))
    return pd.DataFrame({"x1": x1, "x2": x2, "clinic": np.arange(rows) % groups, "y": rng.integers(2, size=rows)})


def cpu_seconds(work, runs):
    times = []
    for _ in range(runs):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return times


def ours(data, family, scale):
    priors = {"Intercept": Normal(0, 1.5), "b": Normal(0, scale), "sd": HalfNormal(1), "cor": LKJ(2, 2)}
    if family == "gaussian":
        priors["sigma"] = HalfNormal(1)
    draws = Regression(FORMULA, data, family, priors).simulate(1000, 1)
    return draws.y, draws.r2, draws.parameters


def bambi(data, family, scale):
    """With independent group effects, which is less work for it."""
    import bambi as bmb

    effects = bmb.Prior("Normal", mu=0, sigma=bmb.Prior("HalfNormal", sigma=1))
    priors = {
        "Intercept": bmb.Prior("Normal", mu=0, sigma=1.5),
        "common": bmb.Prior("Normal", mu=0, sigma=scale),
        "group_specific": effects,
    }
    model = bmb.Model(FORMULA, data, family=family, priors=priors)
    model.build()
    return model.prior_predictive(1000)


def report_change_of_prior():
    """PyTensor keeps compiled code on disk, so a scale is new only if no earlier run has had it."""
    data = table(500, 20)
    new_scale = partial(np.random.default_rng().uniform, 0.3, 0.9)

    def best(simulate, family, scale, runs):
        return min(cpu_seconds(lambda: simulate(data, family, scale()), runs))

    print_head("1,000 draws of 500 rows", "Priors, ms", "Bambi, ms", "Times as fast", "Bambi, a prior seen before, ms")
    for family in ("bernoulli", "gaussian", "poisson"):
        own = best(ours, family, new_scale, 10)
        if not find_spec("bambi"):
            print_row(family, f"{own * 1e3:.0f}", "not installed", "", "")
            continue
        peer = best(bambi, family, new_scale, 3)
        again = best(bambi, family, lambda: 0.5, 3)
        print_row(family, f"{own * 1e3:.0f}", f"{peer * 1e3:,.0f}", f"{peer / own:.0f}", f"{again * 1e3:,.0f}")


def report_events():
    long = table(50_000, 500).round(3).to_csv(index=False)
    loaded = Tab("page=model&family=bernoulli").upload(long).press("use").set(formula=FORMULA)
    print_head("Page", "Slider", "Median CPU an event, ms")
    for label, tab, name, values in (
        ("model, linear", Tab("page=model"), "b-sigma", (1, 2, 3)),
        ("model, logistic", Tab("page=model&family=bernoulli"), "b-sigma", (1, 2, 3)),
        ("model, multilevel counts", Tab("page=model&family=poisson"), "sd-sigma", (1, 2, 3)),
        ("model, a table of 50,000 rows", loaded, "b-sigma", (1, 2, 3)),
        ("sparsity", Tab("page=sparsity"), "guess", (3, 5, 8)),
        ("sparsity, 10,000 predictors", Tab("page=sparsity&predictors=10000"), "guess", (3, 5, 8)),
        ("sparsity, up to 10,000 predictors", Tab("page=sparsity"), "predictors", (5000, 7000, 10_000)),
    ):
        moves = cycle(
            [
                {name: str(value * (1 + step / 10) if "sigma" in name else value)}
                for step in range(20)
                for value in values
            ]
        )
        times = cpu_seconds(lambda tab=tab, moves=moves: tab.send(set=next(moves)), 60)
        assert not tab.errors, tab.errors
        print_row(label, name, f"{np.median(times) * 1e3:.1f}")


if __name__ == "__main__":
    logging.disable(logging.INFO)
    report_change_of_prior()
    report_events()

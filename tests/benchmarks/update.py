"""Updating a prior, beside SciPy's quadrature, and its page's CPU time: python -m tests.benchmarks.update"""

import time
from functools import partial

import numpy as np
from scipy import integrate, special
from scipy.optimize import brentq

from priors import LogitNormal, LogNormal, StudentT, update

from ..pages.driver import Tab
from .timing import best_seconds, print_head, print_row

#: A prior, its data, and for SciPy their product in plain NumPy, with its range.
CASES = [
    (StudentT(3, 0, 1), {"normal": (6, 1)}, lambda x: (1 + x * x / 3) ** -2 * np.exp(-((x - 6) ** 2) / 2), -np.inf),
    (LogNormal(0, 1), {"poisson": (12, 3)}, lambda x: np.exp(-(np.log(x) ** 2) / 2 - 3 * x) * x**11, 0),
    (
        LogitNormal(0, 1.5),
        {"binomial": (30, 50)},
        lambda x: np.exp(-(special.logit(x) ** 2) / 4.5) * x**29 * (1 - x) ** 19,
        0,
    ),
]
#: A link, and the sliders to move on it, with the range of each.
PAGES = {
    "Beta, 30 of 50": ("", {"successes": (25, 35), "a": (15, 25)}),
    "Logit-Normal, 30 of 50": ("law=LogitNormal", {"successes": (25, 35), "sigma": (1, 2)}),
    "Logit-Normal, a billion trials": (
        "law=LogitNormal&trials=1e9&successes=3e8",
        {"successes": (3e8, 4e8), "sigma": (1, 2)},
    ),
    "Log-Normal, 12 events": ("law=LogNormal", {"events": (5, 15), "sigma": (0.5, 1)}),
    "Student t, an estimate": ("law=StudentT", {"estimate": (2, 4), "nu": (2, 12)}),
    "Student t, one at a time": ("law=StudentT&series=yes", {"seen": (3, 8), "nu": (2, 12)}),
    "A mixture of two Betas": (
        "law=written&text=Mixture([Beta(20,30),Beta(1,1)],[0.9,0.1])",
        {"successes": (25, 35), "trials": (50, 60)},
    ),
    "Student t, and two pins": (
        "law=StudentT&pin1=Normal(0,1)&pin2=Cauchy(0,1)",
        {"estimate": (2, 4), "nu": (2, 12)},
    ),
}


def ours(prior, data):
    posterior = update(prior, **data)
    return posterior.mean(), posterior.std(), *posterior.ppf([0.025, 0.5, 0.975])


def by_scipy(density, low, high):
    def integral(function, end=high):
        return integrate.quad(function, low, end, epsabs=0, epsrel=1e-6)[0]

    total = integral(density)
    mean = integral(lambda x: x * density(x)) / total
    sd = (integral(lambda x: (x - mean) ** 2 * density(x)) / total) ** 0.5
    bracket = max(mean - 4 * sd, low + 1e-9), mean + 4 * sd
    found = (brentq(lambda x, q=q: integral(density, x) / total - q, *bracket, xtol=1e-7) for q in (0.025, 0.5, 0.975))
    return mean, sd, *found


def event_ms(query, name, low, high):
    """The median over a drag there and back, each value at its best of three."""
    tab = Tab(f"page=update&{query}")
    values = np.linspace(low, high, 6)
    times = []
    for value in np.tile(values, 3):
        start = time.process_time()
        tab.set(**{name: f"{value:.10g}"})
        times.append(time.process_time() - start)
    assert not tab.errors, tab.errors
    return np.median(np.reshape(times, (3, -1)).min(0)) * 1e3


if __name__ == "__main__":
    print_head("Mean, sd and three quantiles, ms", "Priors", "`quad` and `brentq`")
    for prior, data, density, low in CASES:
        works = partial(ours, prior, data), partial(by_scipy, density, low, prior.support[1])
        np.testing.assert_allclose(*(work() for work in works), rtol=1e-5)
        print_row(prior.title, *(f"{seconds * 1e3:.1f}" for seconds in best_seconds(*works)))
    print_head("CPU for an event on `update`, ms", "The data move", "The prior or the size moves")
    for label, (query, sliders) in PAGES.items():
        print_row(label, *(f"{event_ms(query, name, *ends):.1f}" for name, ends in sliders.items()))

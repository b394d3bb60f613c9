"""Write reference values for the everyday laws, in the format and by the rules of `generate`.

Usage: python -m tests.reference.generate_everyday OUT.jsonl
"""

import sys

from mpmath import mp, mpf

import priors

from . import everyday
from .generate import MOMENTS, QUANTILES, TOL, scalar_cases, write_rows

DEEP = [*QUANTILES[:4], ("ppf", 1e-299, True), *QUANTILES[4:], ("isf", 1e-299, True)]
SCORES = (-36, -12, -1, 0, 2, 12, 36, 150, 600)  # standard deviations from the mean, at which counts are taken
SETS = {
    "StudentT": [
        (0.01, 0, 1), (0.4, -2e-30, 1e-30), (2, 1, 3), (3, 0, 2.5), (4, 0, 1),
        (7.3, 5, 0.1), (1e4, 0, 1e9), (1e15, 0, 1),
    ],
    "Cauchy": [(0, 2.5), (-3e-40, 1e-40)],
    "Logistic": [(0, 1), (4e8, 3e7)],
    "SkewNormal": [(0, 1, 0.02), (1, 2, -0.9), (-1, 0.5, 3), (0, 1, -40), (0, 1e3, 1e6)],
    "Weibull": [(0.02, 1e-60), (0.7, 2), (7.9, 1), (8.1, 30), (1e4, 1)],
    "Pareto": [(0.05, 1e-80), (1, 2), (2.5, 0.3), (6, 1), (1e4, 5)],
    "LogitNormal": [(0, 1.5), (-1.674952, 0.647709), (3, 1e-3), (0, 10), (-100, 5)],
    "Binomial": [(1, 0.5), (20, 0.3), (300, 0.97), (150, 1e-9), (20_000, 0.4)],
    "NegativeBinomial": [(4, 3), (4, 30), (0.01, 1e-3), (12, 0.7), (900, 1e5), (30, 1e30)],
    "BetaBinomial": [(20, 2, 5), (50, 45, 55), (100, 1e-9, 1e-3), (400, 1e13, 3e13), (12_000, 0.3, 90.5)],
}  # fmt: skip


def count_cases(cls, params):
    mp.dps = cls.dps
    law = cls(**params)
    moments = law.moments()
    for name, value, other, atol in zip(MOMENTS, moments, law.check_moments(), (0.0, 0.0, TOL, TOL), strict=True):
        yield name, None, value, other, TOL, atol
    last = len(law.probabilities) - 1
    counts = {0, last - 1, *(int(moments[0] + z * mp.sqrt(moments[1])) for z in SCORES)}
    for k in sorted(k for k in counts if 0 <= k < last):
        values, checks = law.values(mpf(k)), law.check_values(k)
        if min(values[1:]) < 1e-300:
            continue
        yield "logpmf", k, values[0], checks[0], TOL, 1e-12
        yield "cdf", k, values[1], checks[1], TOL, 0.0
        yield "sf", k, values[2], checks[2], TOL, 0.0
        # Half way up the step at k.
        half = mp.exp(values[0]) / 2
        method, q = ("ppf", values[1] - half) if values[1] < values[2] else ("isf", values[2] + half)
        if half > TOL * q:
            yield method, float(q), k, k, 0.0, 0.0


def sets():
    for name, settings in SETS.items():
        cls = getattr(everyday, name)
        names = [parameter.name for parameter in priors.FAMILIES[name].parameters]
        for values in settings:
            params = dict(zip(names, map(float, values), strict=True))
            counts = issubclass(cls, everyday.Counts)
            yield name, params, count_cases(cls, params) if counts else scalar_cases(cls, params, DEEP)


if __name__ == "__main__":
    write_rows(sys.argv[1], sets())

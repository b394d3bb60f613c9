"""The engine beside its peers, for speed and accuracy: python -m tests.benchmarks.engine

Every timing builds its law afresh, so set-up is included. A ratio is the peer's time over ours.
"""

import argparse
import subprocess
import sys
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from polyagamma import polyagamma_cdf, random_polyagamma
from scipy import stats

import priors
from priors import GIG, Dirichlet, HalfCauchy, HalfNormal, HalfStudentT, InverseGaussian, PolyaGamma, TruncatedNormal

from ..engine.cases import typical_values
from ..reference.rows import TABLES, engine_value, meets, read_rows
from .peers import polyagamma_value, scipy_value
from .timing import best_seconds, print_head, print_row

rng = np.random.default_rng(0)
SIZES = (10**2, 10**4, 10**6)


def samplers(n):
    """Rows of: the work, the peer, the target at a million, our call, the peer's call."""
    c, drawn = rng.normal(0, 2, n), {"size": n, "random_state": rng}
    pg = partial(random_polyagamma, **drawn)

    def ours(law, *parameters):
        return lambda: law(*parameters).rvs(n, rng)

    return [
        ("PG(1, 1.5)", "polyagamma", 3, ours(PolyaGamma, 1, 1.5), lambda: pg(1, 1.5)),
        ("PG(1, c), c by element", "polyagamma", 2, ours(PolyaGamma, 1, c), lambda: pg(1, c)),
        ("PG(2.5, 1)", "polyagamma", 5, ours(PolyaGamma, 2.5, 1), lambda: pg(2.5, 1)),
        ("PG(10, c), c by element", "polyagamma", 2, ours(PolyaGamma, 10, c), lambda: pg(10, c)),
        ("TruncatedNormal(0, 1, -1, 2)", "SciPy", 10, ours(TruncatedNormal, 0, 1, -1, 2),
         lambda: stats.truncnorm.rvs(-1, 2, **drawn)),
        ("TruncatedNormal, mean by element", "SciPy", 8, ours(TruncatedNormal, c, 1, 0, np.inf),
         lambda: stats.truncnorm.rvs(-c, np.inf, loc=c, **drawn)),
        ("GIG(1.5, 2, 2)", "SciPy", 3, ours(GIG, 1.5, 2, 2), lambda: stats.geninvgauss.rvs(1.5, 2, **drawn)),
        ("InverseGaussian(1, 2)", "NumPy", 2, ours(InverseGaussian, 1, 2), lambda: rng.wald(1, 2, n)),
        ("HalfStudentT(1, 3)", "NumPy", 2, ours(HalfStudentT, 1, 3), lambda: np.abs(rng.standard_t(3, n))),
        ("HalfNormal(1)", "NumPy", 1, ours(HalfNormal, 1), lambda: np.abs(rng.standard_normal(n))),
        ("HalfCauchy(1)", "NumPy", 1, ours(HalfCauchy, 1), lambda: np.abs(rng.standard_cauchy(n))),
        ("HalfCauchy(1)", "SciPy", 1, ours(HalfCauchy, 1), lambda: stats.halfcauchy.rvs(**drawn)),
        ("Dirichlet(1, 2, 3)", "NumPy", 1, ours(Dirichlet, [1, 2, 3]), lambda: rng.dirichlet([1, 2, 3], n)),
        ("Dirichlet(0.3 × 10)", "NumPy", 1, ours(Dirichlet, [0.3] * 10), lambda: rng.dirichlet([0.3] * 10, n)),
    ]  # fmt: skip


def report_samplers():
    print_head("Draws", "Peer", "10²", "10⁴", "10⁶", "Target at 10⁶", "Our ns a draw")
    for rows in zip(*map(samplers, SIZES), strict=True):
        times = [best_seconds(*row[3:]) for row in rows]
        name, peer, target = rows[0][:3]
        ratios = (f"{theirs / ours:.2g}×" for ours, theirs in times)
        print_row(name, peer, *ratios, f"{target}×", f"{times[-1][0] * 1e3:.1f}")


def report_other_work():
    p, omega = rng.uniform(-2, 2, 5000), rng.uniform(0.1, 5, 5000)
    x, q = np.linspace(0.01, 3, 400), np.linspace(0.01, 0.99, 50)
    print_head("Work", "Peer", "Ratio", "Target", "Our ms")
    for name, peer, target, *works in [
        ("GIG, 5,000 draws by element", "SciPy", 100, lambda: GIG(p, omega, omega).rvs(rng=rng),
         lambda: stats.geninvgauss.rvs(p, omega, random_state=rng)),
        ("GIG cdf, 400 points", "SciPy", 5, lambda: GIG(1.5, 2, 2).cdf(x), lambda: stats.geninvgauss.cdf(x, 1.5, 2)),
        ("GIG ppf, 50 points", "SciPy", 10, lambda: GIG(1.5, 2, 2).ppf(q), lambda: stats.geninvgauss.ppf(q, 1.5, 2)),
        ("PG(2.5, 1) cdf, 400 points", "polyagamma", 2, lambda: PolyaGamma(2.5, 1).cdf(x),
         lambda: polyagamma_cdf(x, 2.5, 1)),
    ]:  # fmt: skip
        ours, theirs = best_seconds(*works)
        print_row(name, peer, f"{theirs / ours:.3g}×", f"{target}×", f"{ours * 1e3:.2f}")


def report_small_calls():
    print_head("Law", "Build and draw, 100 varying: µs", "Slowest method at 400 points: ms")
    q = np.linspace(0.001, 0.999, 400)
    for name, law in priors.LAWS.items():
        if law.category == "companion":
            continue
        varying = typical_values(law, rng, 100) | ({"b": 1.0} if law is PolyaGamma else {})
        (draw,) = best_seconds(lambda law=law, values=varying: law(**values).rvs(rng=rng), budget=0.1)
        slowest = 0
        for _ in range(40):
            values = typical_values(law, rng)
            x = law(**values).ppf(q)
            calls = [(law.logpdf, x), (law.cdf, x), (law.sf, x), (law.ppf, q), (law.isf, q)]
            works = [lambda f=f, at=at, law=law, values=values: f(law(**values), at) for f, at in calls]
            slowest = max(slowest, *best_seconds(*works, budget=0))
        print_row(name, f"{draw * 1e6:.0f}", f"{slowest * 1e3:.2f}")
    bare, loaded = best_seconds(
        *(partial(subprocess.run, [sys.executable, "-c", code], check=True) for code in ("", "import priors"))
    )
    print(f"\nimport priors: {loaded - bare:.2f} s")


def report_accuracy(tables):
    print_head("Library", "Rows offered", "Rows met", "Share")
    rows = read_rows(tables)
    for name, answer in (("priors", engine_value), ("SciPy", scipy_value), ("polyagamma", polyagamma_value)):
        verdicts = []
        for row in rows:
            try:
                got = answer(row)
            except (ArithmeticError, RuntimeError, ValueError):
                verdicts.append(False)
            else:
                verdicts += [] if got is None else [meets(row, got)]
        print_row(name, len(verdicts), sum(verdicts), f"{np.mean(verdicts):.1%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", type=Path, default=TABLES, help="reference tables to judge against")
    tables = parser.parse_args().tables
    report_samplers()
    report_other_work()
    report_small_calls()
    warnings.simplefilter("ignore")  # the peers warn often; the tests hold the engine to silence
    report_accuracy(tables)

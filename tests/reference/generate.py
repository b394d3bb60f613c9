"""Write high-precision reference values for the prior laws as JSON Lines.

Usage: python -m tests.reference.generate --seed N [--companions] OUT.jsonl

A result passes when |got - value| <= atol + rtol * |value|, elementwise for lists;
"inf", "-inf" and "nan" must match exactly. Tolerances are 1e-10, widened to 50 eps
times the condition number in the inputs, but never past 1e-6 (worse conditioning only
arises between nearby doubles, whose difference is exact). Each value is computed by
two routes and dropped unless they agree to a ten-thousandth of its tolerance.
"""

from __future__ import annotations

import argparse
import json
import math
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from mpmath import inf, mp, mpf

from . import companions
from .laws import (
    GIG,
    HalfCauchy,
    HalfNormal,
    HalfStudentT,
    InverseGaussian,
    Law,
    PolyaGamma,
    TruncatedNormal,
    Values,
    standardise,
)

Params = dict[str, Any]
Case = tuple[str, Any, Any, Any, float, float]  # method, x, value, second route, rtol, atol

TOL, CAP, SLACK = 1e-10, 1e-6, 50 * 2.0**-52
MOMENTS = ("mean", "var", "skew", "exkurt")
# (method, probability, whether the quantile itself becomes a row)
QUANTILES = [
    ("ppf", 0.5, True),
    ("ppf", 0.1, False),
    ("ppf", 1e-8, True),
    ("ppf", 1e-30, True),
    ("isf", 0.1, True),
    ("isf", 1e-8, False),
    ("isf", 1e-30, True),
]


def r6(x: float | mpf) -> float:
    return float(f"{float(x):.6g}")


def widen(sensitivity: mpf, floor: float = TOL) -> float:
    return float(f"{float(min(max(floor, SLACK * sensitivity), CAP)):.2g}")


def scalar_cases(
    cls: type[Law], params: Params, quantiles: Sequence[tuple[str, float, bool]] = QUANTILES
) -> Iterator[Case]:
    mp.dps = max(60, cls.dps)
    law, delta = cls(**params), mpf(10) ** -(cls.dps // 3)
    nudged = [cls(**{**params, k: v * (1 + delta)}) for k, v in law.params.items() if 0 < abs(v) < inf]

    def sensitivity(base: Values, others: Sequence[Values]) -> list[mpf]:
        """Sum over the inputs of |input * d value / d input|."""
        return [sum(abs(o[i] - v) for o in others) / delta if mp.isfinite(v) else 0 for i, v in enumerate(base)]

    moments = law.moments()
    sens, signed = (
        sensitivity(moments, [n.moments() for n in nudged]),
        issubclass(cls, TruncatedNormal | companions.Located),
    )
    with mp.workdps(40):
        checks = law.check_moments()
    atols = (signed * widen(sens[0], 1e-12 * moments[1] ** 0.5), 0.0, widen(sens[2]), widen(sens[3]))
    for i, name in enumerate(MOMENTS):
        rtol = widen(sens[1] / moments[1]) if name == "var" else TOL
        yield name, None, moments[i], checks[i], rtol, atols[i]

    mp.dps = cls.dps
    root = median = law.start()
    for method, q, keep in quantiles:
        side = 1 if method == "ppf" else 2
        try:
            root = law.quantile((3 - 2 * side) * mp.log(q / (1 - mpf(q))), median if q == 0.1 else root)
        except ArithmeticError:  # it lies far beyond the range of floats
            continue
        median = root if q == 0.5 else median
        edge = min(law.lower, law.upper, key=lambda e: abs(root - e))
        x = float(edge + r6(root - edge)) if abs(root - edge) < abs(root) / 10 else r6(root)
        if not (law.lower < x < law.upper and (signed or 1e-300 < x < 1e300)):
            continue
        if abs(x) < 1e-60 and law.lower < 0 < law.upper:  # a median at zero
            x, root = 0.0, mpf(0)
        values = law.values(mpf(x))
        sens = sensitivity(values, [n.values(mpf(x)) for n in nudged] + [law.values(x * (1 + delta))])
        with mp.workdps(36):
            checks = law.check_values(mpf(x))
        yield "logpdf", x, values[0], checks[0], TOL, widen(sens[0])
        yield "cdf", x, values[1], checks[1], widen(sens[1] / values[1]), 0.0
        yield "sf", x, values[2], checks[2], widen(sens[2] / values[2]), 0.0
        if keep:
            with mp.workdps(36):
                checks = law.check_values(root)
            other = root + (3 - 2 * side) * (q - checks[side]) / mp.exp(checks[0])
            yield method, q, root, other, TOL, signed * widen((q + sens[side]) / mp.exp(values[0]), 0)


def dirichlet_cases(params: Params, rng: random.Random) -> Iterator[Case]:
    mp.dps = 120
    alpha = [mpf(a) for a in params["alpha"]]
    total = sum(alpha)
    for weights in (
        params["alpha"],
        *(
            [rng.gammavariate(a, 1) + 1e-99 for a in shapes]
            for shapes in (params["alpha"], params["alpha"], [1] * len(alpha), [0.1] * len(alpha))
        ),
    ):
        counts = [max(1, round(w / sum(weights) * 2**40)) for w in weights]
        counts[counts.index(max(counts))] += 2**40 - sum(counts)
        x = [n / 2**40 for n in counts]
        value = mp.loggamma(total) + sum((a - 1) * mp.log(v) - mp.loggamma(a) for a, v in zip(alpha, x, strict=False))
        other, stick, rest = mpf(0), mpf(1), total
        for a, v in zip(alpha[:-1], x, strict=False):  # stick breaking: a product of Beta densities
            rest -= a
            other += mp.log((v / stick) ** (a - 1) * (1 - v / stick) ** (rest - 1) / mp.beta(a, rest) / stick)
            stick -= v
        sens = sum(
            abs(a - 1) + abs(a * (mp.log(v) - mp.digamma(a) + mp.digamma(total)))
            for a, v in zip(alpha, x, strict=False)
        )
        yield "logpdf", x, value, other, TOL, widen(sens)

    def beta(a: mpf, b: mpf) -> Values:
        return (
            a / total,
            a * b / (total**2 * (total + 1)),
            2 * (b - a) * mp.sqrt((total + 1) / (a * b)) / (total + 2),
            6 * ((a - b) ** 2 * (total + 1) / (a * b * (total + 2)) - 1) / (total + 3),
        )

    closed = zip(*(beta(a, total - a) for a in alpha), strict=False)
    from_raw = zip(*(standardise([mp.rf(a, k) / mp.rf(total, k) for k in (1, 2, 3, 4)]) for a in alpha), strict=False)
    for name, value, other, atol in zip(MOMENTS, closed, from_raw, (0.0, 0.0, TOL, TOL), strict=False):
        yield name, None, value, other, TOL, atol


def parameter_sets(rng: random.Random) -> Iterator[tuple[type[Law] | None, Params]]:
    """Each law's ordinary sets, then its hard ones; None stands for the Dirichlet."""

    def u(lo: float, hi: float) -> float:
        return r6(rng.uniform(lo, hi))

    def lu(lo: float, hi: float) -> float:
        return r6(lo * (hi / lo) ** rng.random())

    def pm() -> int:
        return rng.choice((-1, 1))

    far, side = math.inf, pm()
    for lo, hi in ((0.0, far), (-far, u(-1, 2)), (u(-3, -0.5), u(0.5, 3)), (u(0.5, 1.5), u(2, 5))):
        yield TruncatedNormal, {"mu": u(-1, 1), "sigma": lu(0.5, 2), "lower": lo, "upper": hi}
    yield TruncatedNormal, {"mu": -lu(40, 1000), "sigma": 1.0, "lower": 0.0, "upper": far}  # probit
    for z, width in (
        (lu(8, 38), far),
        (lu(500, 1000), far),
        (lu(8, 38), lu(0.1, 2)),
        (lu(40, 500), lu(0.01, 1)),
        (u(0, 3), 1e-6),
        (lu(8, 1000), lu(1e-6, 1e-4)),
        (-lu(1e-5, 1e-4), lu(2e-4, 1e-2)),
    ):
        mu, sigma, side = u(-5, 5), lu(0.1, 10), -side
        near = r6(mu + side * z * sigma)
        lo, hi = sorted((near, near + side * r6(width * sigma)))
        yield TruncatedNormal, {"mu": mu, "sigma": sigma, "lower": lo, "upper": hi}
    for cls, name in ((HalfNormal, "sigma"), (HalfCauchy, "scale")):  # scale families need few sets
        for scale in (1.0, lu(0.2, 25), lu(1e-12, 1e-6), lu(1e-6, 1e-2), lu(1e2, 1e6), lu(1e6, 1e12)):
            yield cls, {name: scale}
    for nu in (1.0, 2.0, 3.0, 4.0, u(5, 30)):
        yield HalfStudentT, {"sigma": lu(0.5, 5), "nu": nu}
    for nu in (0.1, lu(0.15, 0.9), u(1.05, 2.95), u(3.05, 4.5), lu(50, 2e3), lu(5e3, 3e5), 1e6):
        yield HalfStudentT, {"sigma": lu(1e-3, 1e3), "nu": nu}
    for _ in range(4):
        yield InverseGaussian, {"mu": lu(0.3, 5), "lam": lu(0.3, 10)}
    for ratio in (1e-6, lu(1e-6, 1e-4), lu(1e-4, 1e-3), lu(1e-3, 0.05), lu(20, 300), lu(400, 1e4), lu(1e4, 1e6), 1e6):
        mu = lu(1e-3, 1e3)
        yield InverseGaussian, {"mu": mu, "lam": r6(mu * ratio)}
    for p in (0.5, float(rng.randint(-2, 2)), u(0.1, 4), u(-4, -0.1)):
        yield GIG, {"p": p, "a": lu(0.3, 5), "b": lu(0.3, 5)}
    for p, omega in (
        (u(-0.1, 0.1), 1e-8),
        (pm() * u(0.3, 5), lu(1e-8, 1e-4)),
        (u(-5, 5), 1e5),
        (pm() * lu(5, 500), lu(800, 3e4)),
        (side * 500.0, lu(1e-8, 1e-2)),
        (-side * lu(100, 500), lu(1, 300)),
    ):
        scale = lu(1e-3, 1e3)
        yield GIG, {"p": p, "a": r6(omega / scale), "b": r6(omega * scale)}
    for lo, hi in ((0.1, 4), (4.1, 500)):
        yield GIG, {"p": lu(lo, hi), "a": lu(1e-2, 1e2), "b": 0.0}
        yield GIG, {"p": -lu(max(lo, 0.5), hi), "a": 0.0, "b": lu(1e-2, 1e2)}
    for b, c in (
        (1.0, 0.0),
        (1.0, u(0.5, 5)),
        (float(rng.randint(2, 12)), u(-4, -0.2)),
        (u(1.1, 8), u(0, 3)),
        (0.05, u(0, 2)),
        (lu(0.05, 0.9), pm() * lu(20, 1000)),
        (lu(0.2, 4), 1e-7),
        (1.0, pm() * 1000.0),
        (lu(20, 170), -lu(1e-3, 10)),
        (float(round(lu(200, 3000))), u(0, 5)),
        (lu(500, 1e4), pm() * lu(30, 1000)),
        (1e4, u(0, 1)),
    ):
        yield PolyaGamma, {"b": b, "c": c}
    for k, lo, hi in (
        (3, 1, 1),
        (2, 0.5, 5),
        (4, 0.5, 10),
        (rng.randint(5, 10), 0.5, 10),
        (2, 1e-3, 1e-2),
        (5, 1e-3, 1e-3),
        (50, 1e-3, 0.1),
        (2, 1e4, 1e5),
        (50, 1e3, 1e5),
        (rng.randint(3, 9), 1e-3, 1e5),
        (rng.randint(10, 50), 1e-3, 1e5),
    ):
        yield None, {"alpha": [lu(lo, hi) for _ in range(k)]}
    yield None, {"alpha": [lu(1e-3, 2e-3), lu(5e4, 1e5)]}


def companion_sets(rng: random.Random) -> Iterator[tuple[type[Law] | None, Params]]:
    def lu(lo: float, hi: float) -> float:
        return r6(lo * (hi / lo) ** rng.random())

    shapes = ((1e-3, 1e-2), (0.05, 0.9), (1.05, 4), (4.5, 100), (1e3, 1e5), (1e6, 1e9), (1e11, 1e12))
    for cls, name in ((companions.Gamma, "rate"), (companions.InverseGamma, "scale")):
        for ends in shapes:
            yield cls, {"shape": lu(*ends), name: lu(1e-3, 1e3)}
        yield cls, {"shape": lu(0.07, 0.09), name: lu(1e-100, 1e-90)}
    for i, j in ((0, 0), (1, 1), (1, 3), (2, 2), (3, 0), (0, 6), (2, 5), (6, 3), (4, 4), (5, 6), (6, 6)):
        yield companions.Beta, {"a": lu(*shapes[i]), "b": lu(*shapes[j])}
    for mu, sigma in ((1, 0.5), (-3, 2), (5, 10), (0.01, 1e-7), (-1000, 30), (400, 1e-3), (-360, 19)):
        yield companions.LogNormal, {"mu": r6(mu * lu(0.9, 1.1)), "sigma": r6(sigma * lu(0.9, 1.1))}
    for ends in ((0.2, 25), (1e-100, 1e-6), (1e6, 1e100)):
        yield companions.Exponential, {"rate": lu(*ends)}
        for cls, name in ((companions.Normal, "sigma"), (companions.Laplace, "scale")):
            scale = lu(*ends)
            yield cls, {"mu": r6(rng.choice((-1, 1)) * scale * lu(0.1, 1e4)), name: scale}


def agree(a: Any, b: Any, rtol: float, atol: float) -> bool:
    if isinstance(a, tuple):
        return all(agree(i, j, rtol, atol) for i, j in zip(a, b, strict=False))
    return abs(a - b) <= 1e-4 * (atol + rtol * abs(a)) if mp.isfinite(a) else str(a) == str(b)


def encode(v: Any) -> Any:
    if isinstance(v, dict):
        return {k: encode(i) for k, i in v.items()}
    if isinstance(v, (list, tuple)):
        return [encode(i) for i in v]
    if v is None or isinstance(v, str):
        return v
    return float(v) if math.isfinite(float(v)) else str(float(v))


def write_rows(path: str, sets: Iterable[tuple[str, Params, Iterator[Case]]]) -> None:
    kept, dropped = Counter[str](), 0
    with open(path, "w", encoding="utf-8", buffering=1) as out:
        for name, params, cases in sets:
            for method, x, value, other, rtol, atol in cases:
                row = encode(
                    {
                        "law": name,
                        "params": params,
                        "method": method,
                        "x": x,
                        "value": value,
                        "rtol": rtol,
                        "atol": atol,
                    }
                )
                if agree(value, other, rtol, atol):
                    kept[name] += 1
                    print(json.dumps(row), file=out)
                else:
                    dropped += 1
                    print("unconfirmed:", row, "against", other, flush=True)
    print(f"kept {sum(kept.values())} {dict(kept)}, dropped {dropped}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--companions", action="store_true", help="their rows, in place of the main laws'")
    parser.add_argument("out")
    args = parser.parse_args()
    rng = random.Random(args.seed)
    sets = [
        (cls.__name__, params, scalar_cases(cls, params))
        if cls
        else ("Dirichlet", params, dirichlet_cases(params, rng))
        for cls, params in (companion_sets if args.companions else parameter_sets)(rng)
    ]
    write_rows(args.out, sets)


if __name__ == "__main__":
    main()

"""The data that ship with Priors. Each file in `data` opens with its source."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from .choices import Choices
from .design import Design, with_intercept
from .reader import built_in
from .reading import read_rows
from .studies import Studies


@cache
def schools(count: int) -> Studies:
    return read_rows(built_in("schools").rows_at(range(count)), Choices()).studies(left_out=())


@cache
def crins() -> Studies:
    return read_rows(built_in("crins"), Choices()).studies(left_out=())


@cache
def _challenger() -> Design:
    sheet = built_in("challenger")
    X = with_intercept((sheet.numbers(0) - 70) / 10)
    return Design(X, sheet.numbers(1), ["intercept", "°F"], "P(damage)", ("logistic", "probit"), units=(70.0, 10.0))


@cache
def _bioassay() -> Design:
    x, y, trials = map(built_in("bioassay").numbers, range(3))
    return Design(with_intercept(x), y, ["intercept", "log dose"], "P(death)", ("logistic", "probit"), trials)


@cache
def _salmonella() -> Design:
    dose, y = map(built_in("salmonella").numbers, range(2))
    X = with_intercept(np.log((dose + 10) / 100))
    return Design(X, y, ["intercept", "log dose"], "colonies", ("negative-binomial",))


@cache
def _sparse(p: int) -> Design:
    """Only the first predictor matters."""
    rng = np.random.default_rng(4)
    X = rng.standard_normal((20, p))
    names = [f"x{index}" for index in "₁₂₃₄₅₆₇₈"[:p]]
    return Design(X, 1.5 * X[:, 0] + rng.standard_normal(20), names, "y", ("lasso",), intercept=False)


@cache
def _rare() -> Design:
    X = with_intercept(np.array([-1.0, 0.0, 1.0]))
    y = np.array([1.0, 1.0, 2.0])
    return Design(X, y, ["intercept", "x"], "P(event)", ("logistic",), 1000.0)


REGRESSIONS: dict[str, Callable[[], Design]] = {
    "challenger": _challenger,
    "bioassay": _bioassay,
    "salmonella": _salmonella,
    "sparse": partial(_sparse, 2),
    "sparse-8": partial(_sparse, 8),
    "rare": _rare,
}

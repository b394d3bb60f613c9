"""The data of the gibbs page: the built-in sets, and a visitor's own table."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np

from priors.arrays import Array
from priors.gibbs.data import COUNT, MODERATE

from ..words import number, subscript
from .picker import Picker
from .reader import built_in

MOST_PREDICTORS = 50
MOST_PROBIT_TRIALS = 50_000


@dataclass(frozen=True, eq=False)
class Regression:
    X: Array
    y: Array
    #: Of each column of X, and of the response.
    names: list[str]
    response: str
    #: The keys of the models that suit the response, the most natural first.
    models: tuple[str, ...]
    trials: Array | float = 1.0
    intercept: bool = True
    #: For each column, the centre and the scale that give back its original units.
    units: tuple[Array | float, Array | float] = (0.0, 1.0)

    def units_of(self, j: int) -> tuple[float, float]:
        centre, scale = (np.broadcast_to(unit, len(self.names))[j] for unit in self.units)
        return centre, scale

    def meaning(self, j: int) -> str:
        """What coefficient j measures."""
        name, scale = self.names[j][:12], self.units_of(j)[1]
        return name if scale == 1 or (self.intercept and j == 0) else f"per {number(scale, 3)} {name}"


def _with_intercept(x: Array) -> Array:
    return np.column_stack([np.ones(len(x)), x])


@cache
def _challenger() -> Regression:
    sheet = built_in("challenger")
    X = _with_intercept((sheet.numbers(0) - 70) / 10)
    return Regression(X, sheet.numbers(1), ["intercept", "°F"], "P(damage)", ("logistic", "probit"), units=(70.0, 10.0))


@cache
def _bioassay() -> Regression:
    x, y, trials = map(built_in("bioassay").numbers, range(3))
    return Regression(_with_intercept(x), y, ["intercept", "log dose"], "P(death)", ("logistic", "probit"), trials)


@cache
def _salmonella() -> Regression:
    dose, y = map(built_in("salmonella").numbers, range(2))
    X = _with_intercept(np.log((dose + 10) / 100))
    return Regression(X, y, ["intercept", "log dose"], "colonies", ("negative-binomial",))


@cache
def _sparse(p: int) -> Regression:
    """Only the first predictor matters."""
    rng = np.random.default_rng(4)
    X = rng.standard_normal((20, p))
    names = [f"x{subscript(j + 1)}" for j in range(p)]
    return Regression(X, 1.5 * X[:, 0] + rng.standard_normal(20), names, "y", ("lasso",), intercept=False)


@cache
def _rare() -> Regression:
    X, y = _with_intercept(np.array([-1.0, 0.0, 1.0])), np.array([1.0, 1.0, 2.0])
    return Regression(X, y, ["intercept", "x"], "P(event)", ("logistic",), 1000.0)


DATA_SETS: dict[str, tuple[str, Callable[[], Regression]]] = {
    "challenger": ("Challenger O-rings", _challenger),
    "bioassay": ("Bioassay", _bioassay),
    "salmonella": ("Salmonella counts", _salmonella),
    "sparse": ("Simulated: 2 slopes", lambda: _sparse(2)),
    "sparse-8": ("Simulated: 8 slopes", lambda: _sparse(8)),
    "rare": ("Rare events (invented)", _rare),
}


def pick_regression(picker: Picker, forget: Iterable[str]) -> None:
    """`forget` names the page's controls whose choices depend on the data."""
    sheet, form = picker.sheet, picker.form
    named = picker.named("y|outcome|response|success(es)?|events?|deaths?|counts?")
    totals = picker.named("trials|n|total|size")
    response = picker.column("Response", [*named, *(i for i in sheet.numeric[::-1] if i not in totals)])
    trials = picker.column("Trials", picker.named("trials"), optional=True)
    with form.private():
        free = [i for i in sheet.numeric if i not in picker.roles]
        identifiers = picker.named("id|index|row")
        chosen = [i for i in free if form.toggle(f"column-x{i}", sheet.names[i][:24], i not in identifiers)]
    picker.roles |= dict.fromkeys(chosen, "Predictor")
    if not picker.accepted():
        return
    if not 0 < len(chosen) <= MOST_PREDICTORS:
        raise ValueError(f"Tick from 1 to {MOST_PREDICTORS} predictors; {len(chosen)} are ticked")
    y = picker.numbers(response, "the response", MODERATE)
    X = np.column_stack([picker.numbers(i, "a predictor", MODERATE) for i in chosen])
    if (constant := np.flatnonzero(np.ptp(X, axis=0) == 0)).size:
        raise ValueError(
            f"“{sheet.names[chosen[constant[0]]][:40]}” never varies, and an intercept is added anyway. Untick it"
        )

    counts = (y >= 0) & (y <= COUNT.high) & (y % 1 == 0)
    each: Array | float = 1.0
    if trials is not None and response is not None:
        each = picker.numbers(trials, "the trials", COUNT)
        if (bad := np.flatnonzero((each % 1 > 0) | (each < 1))).size:
            raise sheet.fault(bad[0], trials, "trials must be a whole number, at least 1")
        if (bad := np.flatnonzero(~counts | (y > each))).size:
            raise sheet.fault(bad[0], response, "successes must be a whole number from 0 to the trials")
    models: tuple[str, ...] = ("negative-binomial", "lasso") if counts.all() else ("lasso",)
    if np.all(counts & (y <= each)):
        models = ("logistic", "probit") if np.sum(each) <= MOST_PROBIT_TRIALS else ("logistic",)
    # One prior can suit every column only once they share a scale.
    centre, scale = X.mean(0), X.std(0)
    names = ["intercept", *(sheet.names[i][:24] for i in chosen)]
    units = np.append(0, centre), np.append(1, scale)
    picker.finish(
        Regression(
            _with_intercept((X - centre) / scale), y, names, sheet.names[response or 0][:24], models, each, units=units
        ),
        forget,
    )

"""The data of the gibbs page: the built-in sets, and a visitor's own table."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from dashboard.controls.picker import Picker
from dashboard.kit.words import number, rounded, subscript
from priors.arrays import Array
from priors.errors import InputError
from priors.gibbs.data import COUNT, MODERATE
from priors.gibbs.defaults import fit_dispersion, rounded_normal_log_likelihood, weak_lam
from priors.tables import headings
from priors.tables.reader import built_in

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
    #: Where the negative binomial's r and the LASSO's λ start. The simulated data are there to show shrinkage.
    r: float = 10
    lam: float = 4

    @cached_property
    def to_units(self) -> Array:
        """The matrix that turns β into the coefficients of the original columns."""
        centres, scales = np.transpose([self.units_of(j) for j in range(len(self.names))])
        matrix = np.diag(1 / scales)
        if self.intercept:
            matrix[0] = np.append(1, -centres[1:] / scales[1:])
        return matrix

    def units_of(self, j: int) -> tuple[float, float]:
        centre, scale = (np.broadcast_to(unit, len(self.names))[j] for unit in self.units)
        return centre, scale

    def meaning(self, j: int) -> str:
        """What coefficient j measures."""
        name, scale = self.names[j][:18], self.units_of(j)[1]
        if self.intercept and j == 0:
            return "at the means" if np.ndim(self.units[0]) else name
        return name if scale == 1 else f"per {number(scale, 3)} {name}"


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
    sheet = picker.sheet
    response = picker.column(
        "Response", picker.named(headings.RESPONSE) if sheet.has_header else [len(sheet.names) - 1]
    )
    # Beside an outcome of 0 or 1, a column called n is as likely to be a predictor.
    grouped = response is not None and not set(sheet.texts(response)) <= {"0", "1"} and response in sheet.numeric
    failures = picker.named(headings.FAILURES) if response in picker.named("success(es)?") else []
    sizes = picker.named(headings.TRIALS) or (picker.named(headings.GROUP_SIZE) if grouped else [])
    trials = picker.column("Failures" if failures and not sizes else "Trials", sizes or failures, optional=True)
    chosen = _predictors(picker, skipped=[*failures, *picker.named(headings.IDENTIFIER)])
    if not picker.accepted():
        return

    name, y = _variable(picker, response, "the response")
    if not 0 < len(chosen) <= MOST_PREDICTORS:
        raise InputError(f"Tick from 1 to {MOST_PREDICTORS} predictors; {len(chosen)} are ticked")
    names, columns = zip(*(_variable(picker, i, "a predictor") for i in chosen), strict=True)
    X = np.column_stack(columns)
    if (constant := np.flatnonzero(np.ptp(X, axis=0) == 0)).size:
        raise InputError(
            f"“{names[constant[0]]}” never varies, and an intercept is added anyway. Untick it, or choose it as Trials"
        )
    counts = (y >= 0) & (y <= COUNT.high) & (y % 1 == 0)
    each: Array | float = 1.0
    if trials is not None:
        each = picker.numbers(trials, "the trials", COUNT) + (y if picker.roles[trials] == "Failures" else 0)
        picker.require(counts & (y <= each), response, "successes must be a whole number from 0 to the trials")
        picker.require((each % 1 == 0) & (each >= 1), trials, "trials must be a whole number, at least 1")
    # One prior can suit every column only once they share a scale.
    centre, scale = X.mean(0), X.std(0)
    design, units = _with_intercept((X - centre) / scale), (np.append(0, centre), np.append(1, scale))
    data = Regression(design, y, ["intercept", *names], name, (), each, units=units)
    picker.finish(_with_models(data, bool(counts.all())), forget)


def _with_models(data: Regression, whole: bool) -> Regression:
    """With the models that suit the response, and their settings."""
    X, y = data.X, data.y
    if whole and np.all(y <= data.trials):
        few = np.sum(data.trials) <= MOST_PROBIT_TRIALS
        return replace(data, models=("logistic", "probit") if few else ("logistic",))
    data = replace(data, models=("lasso",), lam=max(rounded(weak_lam(X, y), 1), 1e-12))
    if not whole:
        return data
    r, as_counts = fit_dispersion(X, y)
    models = ("negative-binomial", "lasso")
    measured = rounded_normal_log_likelihood(X, y) > as_counts  # as heights in whole centimetres are
    return replace(data, models=models[::-1] if measured else models, r=rounded(r, 2))


def _predictors(picker: Picker, skipped: list[int]) -> list[int]:
    """The columns that are ticked. Those `skipped` start unticked."""
    sheet = picker.sheet
    free = [i for i in range(len(sheet.names)) if i not in picker.roles]
    usable = [i for i in free if i in sheet.numeric or sheet.levels[i]]
    chosen = [i for i in usable if picker.toggle(f"x{i}", sheet.names[i][:24], i not in skipped)]
    if words := [sheet.names[i][:24] for i in free if i not in usable]:
        picker.form.note("words", f"Left out, as neither numbers nor two categories: {', '.join(words[:8])}.")
    picker.roles |= dict.fromkeys(chosen, "Predictor")
    return chosen


def _variable(picker: Picker, column: int | None, role: str) -> tuple[str, Array]:
    """A name and values. Two categories become 0 and 1, and the name says which is 1."""
    sheet = picker.sheet
    if column is None or not (levels := sheet.levels[column]):
        values = picker.numbers(column, role, MODERATE)
        return sheet.names[column or 0][:24], values
    coding = {level: code for code, level in enumerate(levels)}
    values = np.array([coding.get(text.casefold(), np.nan) for text in sheet.texts(column)], float)
    picker.require(~np.isnan(values), column, f"it must be “{levels[0][:24]}” or “{levels[1][:24]}”")
    return f"{sheet.names[column][:14]} = {levels[1][:10]}", values

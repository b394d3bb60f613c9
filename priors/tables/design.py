"""A regression's data, with the models that suit them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..gibbs.data import COUNT
from ..gibbs.defaults import fit_dispersion, lam_with_free_intercept, rounded_normal_log_likelihood, weak_lam
from ..gibbs.lasso_model import Lasso
from ..gibbs.logistic_model import Logistic, NegativeBinomial
from ..gibbs.model import Model
from ..gibbs.probit_model import Probit

MOST_PROBIT_TRIALS = 50_000
SMALLEST_LAM = 1e-12


@dataclass(frozen=True, eq=False)
class Design:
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

    def model(self, kind: str, setting: float) -> Model:
        """One of `models`. `setting` is r or λ, for those that have one."""
        if kind == "lasso":
            return Lasso(
                self.X, self.y, lam_with_free_intercept(setting, self.X, self.y) if self.intercept else setting
            )
        if kind == "negative-binomial":
            return NegativeBinomial(self.X, self.y, setting)
        return (Logistic if kind == "logistic" else Probit)(self.X, self.y, self.trials)


def with_intercept(x: Array) -> Array:
    return np.column_stack([np.ones(len(x)), x])


def are_counts(y: Array) -> Array:
    return (y >= 0) & (y <= COUNT.high) & (y % 1 == 0)


def standardised(X: Array, y: Array, trials: Array | float, names: list[str], response: str) -> Design:
    """X has a column of ones and then `names`, and is changed in place. One prior suits columns only on one scale."""
    columns = X[:, 1:]
    if (constant := np.flatnonzero(np.ptp(columns, axis=0) == 0)).size:
        raise InputError(
            f"“{names[constant[0]]}” never varies, and an intercept is added anyway. Untick it, or choose it as Trials"
        )
    centre = columns.mean(0)
    scale = np.array([column.std() for column in columns.T])  # one at a time, to spare a copy of them all
    columns -= centre
    columns /= scale
    data = Design(X, y, ["intercept", *names], response, (), trials, units=(np.append(0, centre), np.append(1, scale)))
    whole = are_counts(y).all()
    if whole and np.all(y <= trials):
        return replace(data, models=("logistic", "probit") if np.sum(trials) <= MOST_PROBIT_TRIALS else ("logistic",))
    data = replace(data, models=("lasso",), lam=max(weak_lam(X, y), SMALLEST_LAM))
    if not whole:
        return data
    r, as_counts = fit_dispersion(X, y)
    models = ("negative-binomial", "lasso")
    measured = rounded_normal_log_likelihood(X, y) > as_counts  # as heights in whole centimetres are
    return replace(data, models=models[::-1] if measured else models, r=r)

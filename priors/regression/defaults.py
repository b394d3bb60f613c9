"""The priors that a model would have had, if nobody had chosen any."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array
from ..derived.truncated import Truncated
from ..errors import InputError
from ..laws.exponential import Exponential
from ..laws.gamma import Gamma
from ..laws.half_normal import HalfNormal
from ..laws.half_student_t import HalfStudentT
from ..laws.lkj import LKJ
from ..laws.normal import Normal
from ..laws.student_t import StudentT
from ..parameters import REAL
from .families import Family
from .model import Regression
from .roles import DEFAULTS, Prior, class_of
from .variables import Columns, read_variable

#: A flat prior has no prior predictive. A Normal this many times the outcome's scale stands in for it.
FLAT = 1000
MAD_TO_SD = 1.4826  # as in R
PROBIT_WIDENING = 4 / np.sqrt(2 * np.pi)  # rstanarm's dnorm(0) / dlogis(0)


class Defaults(NamedTuple):
    priors: dict[str, Prior]
    #: Where they differ from the library's own, and why.
    notes: list[str]


def default_priors(model: Regression, source: str, y: ArrayLike | None = None) -> Defaults:
    """Of brms 2.23 or rstanarm 2.32, or the "vague" Normal(0, 10).

    Both libraries centre and scale their priors by the response `y`. Without it, that has mean 0 and sd 1.
    """
    if source not in SOURCES:
        raise InputError(f"default_priors: source must be one of {', '.join(SOURCES)}, got {source!r}")
    priors, notes = SOURCES[source](model, None if y is None else REAL.check("default_priors", "y", y))
    shared = DEFAULTS | {"cor": LKJ(1, min(model.roles.sizes, default=2))}
    return Defaults({key: law for key, law in (shared | priors).items() if class_of(key) in model.roles.members}, notes)


def observed_response(model: Regression, data: Columns) -> Array:
    """Without missing values. For a binomial it is the share of successes. Of two categories, the second is 1."""
    formula = model.design.formula
    y, levels = read_variable(formula.response, data[formula.response])
    if levels and (model.family.name != "bernoulli" or len(levels) > 2):
        raise InputError(f"“{formula.response}” holds categories, which does not suit a {model.family.name} model")
    if formula.trials is not None:
        trials = (
            read_variable(formula.trials, data[formula.trials]).values
            if isinstance(formula.trials, str)
            else formula.trials
        )
        y = y / np.where(trials == 0, np.nan, trials)
    if not (y := y[~np.isnan(y)]).size:
        raise InputError(f"“{formula.response}” is empty")
    if (model.family.link != "identity" and y.min() < 0) or (model.family.of_chances and y.max() > 1):
        raise InputError(f"“{formula.response}” has values that a {model.family.name} model cannot give")
    return y


def typical_response(family: Family, low: float, high: float) -> Array | None:
    """Stands in for a response that is not to be looked at: 95% of it lies in this range. None if it is open."""
    if family.link == "log":
        low = max(low, 0.5)
    ends = family.linked(np.array([low, high]))
    if family.of_chances or not (np.isfinite(ends).all() and low < high):
        return None
    z = special.ndtri((np.arange(1001) + 0.5) / 1001) / special.ndtri(0.975)
    return family.inverse(ends.mean() + z * np.ptp(ends) / 2)


def _brms(model: Regression, y: Array | None) -> Defaults:
    location = 0.0
    scale = 2.5
    if y is not None and not model.family.of_chances:
        if model.family.link == "log" and y.min() < 0:
            raise InputError("The response of a model of counts cannot be negative")
        linked = np.log(np.where(y == 0, 0.1, y)) if model.family.link == "log" else y
        median = float(np.median(linked))
        scale = max(scale, round(MAD_TO_SD * float(np.median(np.abs(linked - median))), 1))
        location = round(median, 1) - float(model.design.average(model.design.offset))
    wide = Normal(0, float(f"{FLAT * scale / 2.5:.1g}"))
    half = HalfStudentT(scale, 3)
    priors: dict[str, Prior] = {"Intercept": StudentT(3, location, scale), "b": wide, "sd": half, "sigma": half}
    priors["nu"] = Truncated(Gamma(2, 0.1), 1)
    note = f"brms leaves the slopes flat, which has no prior predictive, so Normal(0, {wide.sigma:g}) stands in."
    return Defaults(priors, [note] if model.design.columns else [])


def _rstanarm(model: Regression, y: Array | None) -> Defaults:
    mean = 0.0
    sd = 1.0
    if y is not None and model.family.link == "identity":
        if not np.ptp(y):
            raise InputError("rstanarm scales its priors by the sd of the response, which here does not vary")
        mean = y.mean()
        sd = y.std(ddof=1)
    scale = 2.5 * sd * (PROBIT_WIDENING if model.family.link == "probit" else 1)
    priors: dict[str, Prior] = {"Intercept": Normal(mean, scale)}
    rows = model.design.weights.sum()
    sds = model.design.sd(model.design.x.T) * np.sqrt(rows / max(rows - 1, 1))
    for name, constant, spread in zip(model.roles.members.get("b", ()), model.design.constant, sds, strict=True):
        priors[name] = Normal(0, scale if constant else scale / spread)
    priors |= {"sd": Exponential(1 / sd), "sigma": Exponential(1 / sd), "shape": Exponential(1)}
    notes = []
    if model.roles.sizes or (model.design.groups and model.family.link == "identity"):
        notes.append(
            "rstanarm ties the groups' sds to one another and to any σ; here each is an Exponential of its own."
        )
    if model.family.name == "student":
        notes.append("rstanarm has no Student-t family, so these are its priors for a Gaussian.")
    return Defaults(priors, notes)


def _vague(model: Regression, y: Array | None) -> Defaults:
    half = HalfNormal(10)
    return Defaults({"Intercept": Normal(0, 10), "b": Normal(0, 10), "sd": half, "sigma": half}, [])


SOURCES = {"brms": _brms, "rstanarm": _rstanarm, "vague": _vague}

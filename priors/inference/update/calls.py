"""The public functions. Each takes its data by one of three keywords, and checks them and the prior."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Array
from ...errors import InputError
from ...numerics.adaptive import refused_by
from ...scalar import Scalar
from .exposure import Exposure
from .measurement import Measurement
from .model import Data, Model
from .posterior import posterior_of
from .predictive import Conflict, conflict_of, predictive_of
from .response import response
from .trials import Trials

MODELS: tuple[type[Model], ...] = (Trials, Exposure, Measurement)
Pair: TypeAlias = tuple[ArrayLike, float] | None


def update(prior: Scalar, *, binomial: Pair = None, poisson: Pair = None, normal: Pair = None) -> Scalar:
    """The posterior, given `binomial=(successes, trials)`, `poisson=(count, exposure)` or `normal=(estimate, se)`.

    It is of a named family if the prior is conjugate, and else a law that is known by quadrature to 1e-6.
    """
    with refused_by("update"):
        return posterior_of(prior, _data("update", prior, binomial, poisson, normal))


def predictive(
    law: Scalar, *, binomial: float | None = None, poisson: float | None = None, normal: float | None = None
) -> Scalar:
    """The law of the successes in `binomial` trials, the count in `poisson` exposure, or an estimate of se `normal`.

    Given a prior it is the prior predictive, and given a posterior the posterior predictive.
    """
    kind, size = _chosen("predictive", binomial, poisson, normal)
    return predictive_of(law, _not_empty("predictive", _model("predictive", law, kind, size)))


def prior_conflict(prior: Scalar, *, binomial: Pair = None, poisson: Pair = None, normal: Pair = None) -> Conflict:
    """How likely the prior made these data, and how extreme they are for it."""
    with refused_by("prior_conflict"):
        data = _data("prior_conflict", prior, binomial, poisson, normal)
        _not_empty("prior_conflict", data.model)
        return conflict_of(prior, data)


def prior_worth(
    prior: Scalar, *, binomial: float | None = None, poisson: float | None = None, normal: float | None = None
) -> float:
    """How many observations the prior is worth, if one is `binomial` trials, `poisson` exposure or of se `normal`.

    A Beta is worth a + b trials, a Gamma its rate in exposure, and a Normal (se / σ)² estimates. Any other prior is
    worth as much as the one of those with its spread: its mean and variance for a proportion, and else its quartiles.
    """
    kind, size = _chosen("prior_worth", binomial, poisson, normal)
    model = _not_empty("prior_worth", _model("prior_worth", prior, kind, size))
    with refused_by("prior_worth"), np.errstate(all="ignore"):
        return model.worth(prior) / model.unit


def posterior_mean(prior: Scalar, *, binomial: Pair = None, poisson: Pair = None, normal: Pair = None) -> Array:
    """As `update(...).mean()`, for each of an array of successes, counts or estimates."""
    model, y = _observations("posterior_mean", prior, binomial, poisson, normal)
    with refused_by("posterior_mean"):
        means = response(prior, _not_empty("posterior_mean", model), y.ravel()).posterior_mean
    return means.reshape(y.shape)[()]


def _chosen(owner: str, *arguments: Any) -> tuple[type[Model], Any]:
    given = [(kind, value) for kind, value in zip(MODELS, arguments, strict=True) if value is not None]
    if len(given) != 1:
        raise InputError(f"{owner}: give exactly one of binomial=, poisson= and normal=")
    return given[0]


def _model(owner: str, prior: Scalar, kind: type[Model], size: ArrayLike) -> Model:
    model = kind.checked(owner, size)
    model.check_prior(owner, prior)
    return model


def _not_empty(owner: str, model: Model) -> Model:
    if not model.size:
        raise InputError(f"{owner}: there is nothing to observe in no trials, or in an exposure of 0")
    return model


def _observations(owner: str, prior: Scalar, *arguments: Pair) -> tuple[Model, Array]:
    kind, pair = _chosen(owner, *arguments)
    try:
        y, size = pair
    except (TypeError, ValueError):
        raise InputError(f"{owner}: {kind.keyword} must be a pair, {kind.pair}; got {pair!r:.60}") from None
    model = _model(owner, prior, kind, size)
    return model, model.checked_values(owner, y)


def _data(owner: str, prior: Scalar, *arguments: Pair) -> Data:
    model, y = _observations(owner, prior, *arguments)
    if y.ndim:
        raise InputError(f"{owner}: {model.keyword} must be two single numbers, {model.pair}. Update with each in turn")
    return Data(model, float(y))

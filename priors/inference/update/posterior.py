"""The posterior of θ: of a named family where there is one, and else known by quadrature."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import special

from ...arrays import Array, blocks
from ...derived.mixture import Mixture
from ...derived.quadrature import Integrator, Weighted
from ...numerics.adaptive import Panels
from ...numerics.line import EDGE, Line
from ...scalar import Scalar
from .model import SPACING, Data, Model

#: Observations share their panels until they number this many, or would need this many steps of the lattice.
MOST_ROWS, MOST_STEPS = 128, 64


class Posterior(Weighted):
    """Made by `update`. It keeps the first prior and the pooled data, so a chain of updates never grows."""

    def __init__(self, prior: Scalar, data: Data) -> None:
        pooled: dict[type[Model], Data] = {}
        if isinstance(prior, Posterior):
            pooled = {type(each.model): each for each in prior.data}
            prior = prior.prior
        kind = type(data.model)
        pooled[kind] = pooled[kind].pooled(data) if kind in pooled else data
        self.prior: Scalar = prior
        #: One for each kind.
        self.data: tuple[Data, ...] = tuple(pooled.values())
        line = prior.line
        marks = np.concatenate([model.marks(y, line) for model, y in self.data])
        below, above = np.sum([model.decay(y, line) for model, y in self.data], 0)
        super().__init__(prior, partial(_log_likelihood, self.data, line), marks, (below, above))

    def __repr__(self) -> str:
        listed = ", ".join(f"{model.keyword}=({y:.15g}, {model.size:.15g})" for model, y in self.data)
        return f"Posterior({self.prior!r}, {listed})"


def _log_likelihood(data: tuple[Data, ...], line: Line, t: Array) -> Array:
    return sum(model.log_likelihood(y, line, t) for model, y in data)


class Lopsided(Mixture):
    """A mixture with a weight that underflows. It keeps the logs, since later data may bring that part back."""

    log_weights: Array

    def __init__(self, laws: list[Scalar], log_weights: Array) -> None:
        super().__init__(laws, np.exp(log_weights))
        vars(self).update(log_weights=log_weights)


def posterior_of(prior: Scalar, data: Data) -> Scalar:
    """A mixture is updated part by part, and each part's weight by the chance that it gave the data."""
    model, y = data
    if not model.size:
        return prior
    if isinstance(prior, Mixture):
        parts, log_weights = _parts(prior)
        logs = special.log_softmax(log_weights + [response(part, model, np.array([y])).log_chance[0] for part in parts])
        laws = [posterior_of(part, data) for part in parts]
        return Lopsided(laws, logs) if logs.min() < -EDGE else Mixture(laws, np.exp(logs))
    return model.conjugate(prior, y) or Posterior(prior, data)


class Response(NamedTuple):
    """For each of many observations."""

    #: Of its prior predictive probability, or density.
    log_chance: Array
    posterior_mean: Array


def response(prior: Scalar, model: Model, y: Array) -> Response:
    """y has one axis. Both results come from one rule, which all neighbouring y share."""
    if isinstance(prior, Mixture):
        parts, log_weights = _parts(prior)
        log_chances, means = np.swapaxes([response(part, model, y) for part in parts], 0, 1)
        logs = log_weights[:, None] + log_chances
        return Response(special.logsumexp(logs, 0), (special.softmax(logs, 0) * means).sum(0))
    posterior = model.conjugate(prior, y)
    if posterior and (named := model.named_predictive(prior)):
        return Response(named.logpdf(y), posterior.mean())
    integrator = Integrator(prior)
    line = integrator.line

    def integrands(y: Array, t: Array) -> Array:
        """The least and the greatest y also stand for the rest in resolving θ times the posterior."""
        logs = model.log_likelihood(y, line, t)
        return np.vstack([logs, logs[[0, -1]] + line.log_distance(t)])

    def read(panels: Panels) -> Array:
        theta = line.held_value(panels.nodes)
        return np.array([panels.log_totals, np.tensordot(panels.shares(), theta)])[:, :-2]

    return Response(*averaged(integrator, model, y, integrands, read).reshape(2, -1))


def averaged(
    integrator: Integrator,
    model: Model,
    y: Array,
    log_weights: Callable[[Array, Array], Array],
    read: Callable[[Panels], Array],
) -> Array:
    """Integrate `log_weights(column of y, t)` against the prior. What is `read` off has a last axis like y's."""
    if not y.size:
        return np.empty(0)
    values, back = np.unique(y, return_inverse=True)
    with np.errstate(all="ignore"):
        steps = np.minimum(np.diff(model.score(values / model.unit)) / SPACING, 7).cumsum()
        groups = np.split(values, 1 + np.flatnonzero(np.diff(np.append(0, steps) // MOST_STEPS)))
        found = [
            read(integrator.panels(partial(log_weights, group[part, None]), model.marks(group[part], integrator.line)))
            for group in groups
            for part in blocks(group.size, MOST_ROWS)
        ]
    return np.concatenate(found, -1)[..., back]


def _parts(mixture: Mixture) -> tuple[list[Scalar], Array]:
    """Those of any weight, and the logs of their weights."""
    if isinstance(mixture, Lopsided):
        return list(mixture.laws), mixture.log_weights
    parts = [law for law, weight in zip(mixture.laws, mixture.weights, strict=True) if weight]
    return parts, np.log([weight for weight in mixture.weights if weight])

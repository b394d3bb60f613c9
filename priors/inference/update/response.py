"""The chance of each of many observations, and the posterior mean that it would lead to.

Adaptive quadrature can do them all. Two fixed rules are tried first, since they are several times as fast, and
each result of theirs is kept only if its own estimate of error allows.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import special

from ...arrays import Array, blocks
from ...derived.integrator import Integrator
from ...derived.mixture import Mixture
from ...derived.weighted import SHALLOW, Weighted
from ...numerics.adaptive import RULES, TOLERANCE, Panels
from ...numerics.piecewise import panel_nodes
from ...scalar import Scalar
from .mixtures import weighted_parts
from .model import BENDS, SPACING, Model

#: Observations share their panels until they number this many, or would need this many steps of the lattice.
MOST_ROWS, MOST_STEPS = 128, 64
#: The edges of the panels that one observation has to itself, in standard errors.
WINDOW = np.array([-11, -7.5, -5, -2.5, 0, 2.5, 5, 7.5, 11])


class Response(NamedTuple):
    #: Of the prior predictive probability, or density.
    log_chance: Array
    posterior_mean: Array


@np.errstate(all="ignore")
def response(prior: Scalar, model: Model, y: Array) -> Response:
    """y has one axis."""
    if isinstance(prior, Mixture):
        parts, log_weights = weighted_parts(prior)
        log_chances, means = np.swapaxes([response(part, model, y) for part in parts], 0, 1)
        logs = log_weights[:, None] + log_chances
        return Response(special.logsumexp(logs, 0), (special.softmax(logs, 0) * means).sum(0))
    if (named := model.named_predictive(prior)) and (posterior := model.conjugate(prior, y)):
        return Response(named.logpdf(y), posterior.mean())
    out = np.full((2, y.size), np.nan)
    if isinstance(prior, Weighted):
        for part in blocks(y.size, MOST_ROWS):
            out[:, part] = _by_own_rule(prior, model, y[part])
    if not (left := np.flatnonzero(np.isnan(out[0]))).size:
        return Response(*out)
    integrator = Integrator(prior)
    if _groups(model, np.sort(y[left]))[-1]:
        for part in blocks(left.size, MOST_ROWS):
            out[:, left[part]] = _by_windows(integrator, model, y[left[part]])
    if (left := np.flatnonzero(np.isnan(out[0]))).size:
        out[:, left] = _by_adapting(integrator, model, y[left])
    return Response(*out)


@np.errstate(all="ignore")
def averaged(
    integrator: Integrator,
    model: Model,
    y: Array,
    log_weights: Callable[[Array, Array], Array],
    read: Callable[[Panels], Array],
) -> Array:
    """Integrate `log_weights(column of y, t)` against the prior. What is `read` off has a last axis like y's."""
    values, back = np.unique(y, return_inverse=True)
    found = [
        read(integrator.panels(partial(log_weights, group[part, None]), model.marks(group[part], integrator.line)))
        for group in np.split(values, 1 + np.flatnonzero(np.diff(_groups(model, values))))
        for part in blocks(group.size, MOST_ROWS)
    ]
    return np.concatenate(found, -1)[..., back]


def _groups(model: Model, y: Array) -> Array:
    """A number for each of these ascending y, the same for those that gain by sharing panels."""
    steps = np.minimum(np.diff(model.score(y / model.unit)) / SPACING, BENDS.size)
    return np.append(0, steps.cumsum()) // MOST_STEPS


def _by_adapting(integrator: Integrator, model: Model, y: Array) -> Array:
    line = integrator.line

    def log_weights(y: Array, t: Array) -> Array:
        """The least and the greatest y stand for the rest in resolving θ times the posterior too."""
        logs = model.log_likelihood(y, line, t)
        return np.vstack([logs, logs[[0, -1]] + line.log_distance(t)])

    def read(panels: Panels) -> Array:
        return np.array([panels.log_totals, np.tensordot(panels.shares(), line.held_value(panels.nodes))])[:, :-2]

    return averaged(integrator, model, y, log_weights, read)


def _by_own_rule(prior: Weighted, model: Model, y: Array) -> Array:
    """A posterior's nodes serve for data that it would not be surprised by, and that are no sharper than it is."""
    t, log_density, widths = prior.tabulated()
    log_missed = np.log(SHALLOW * TOLERANCE)
    held = log_density.max(1) + np.log(widths * widths.size) > log_missed
    logs = log_density[held] + model.log_likelihood(y[:, None, None], prior.line, t[held])
    return _checked(logs, prior.line.held_value(t[held]), widths[held], log_missed + model.log_ceiling)


def _by_windows(integrator: Integrator, model: Model, y: Array) -> Array:
    """Likelihoods that lie far apart each get a few panels of their own."""
    line = integrator.line
    edges = line.position(model.about(y[:, None] / model.unit, WINDOW))
    # Two of the prior's marks in one window may have a spike between them.
    spanned = np.diff(np.sort(integrator.marks).searchsorted(edges[:, [0, -1]]))[:, 0]
    plain = np.isfinite(edges).all(1) & (spanned < 2)
    out = np.full((2, y.size), np.nan)
    if plain.any():
        edges = edges[plain]
        t = panel_nodes(edges[:, :-1].ravel(), edges[:, 1:].ravel()).reshape(len(edges), WINDOW.size - 1, -1)
        likelihood = model.log_likelihood(y[plain, None, None], line, t)
        logs = likelihood + integrator.law.unconstrained_logpdf(t.ravel()).reshape(t.shape)
        outside = np.maximum(likelihood[:, 0, 0], likelihood[:, -1, -1])  # since a likelihood has one peak
        out[:, plain] = _checked(logs, line.held_value(t), np.diff(edges), outside)
    return out


def _checked(logs: Array, theta: Array, widths: Array, log_missed: Array | float) -> Array:
    """Rows of log integrals and of means of θ, from logs by observation, panel and node. NaN where in doubt."""
    top = logs.max((1, 2))
    values = np.exp(logs - top[:, None, None])
    sums = np.array([values, values * theta]) @ RULES * (widths / 2)[..., None]
    total, moment = sums[..., 0].sum(2)
    errors = np.abs(sums[..., 1:]).sum((2, 3))
    log_total = top + np.log(total)
    sure = (errors < 10 * TOLERANCE * np.abs(sums[..., 0]).sum(2)).all(0) & (log_missed < log_total + np.log(TOLERANCE))
    return np.where(sure, [log_total, moment / total], np.nan)

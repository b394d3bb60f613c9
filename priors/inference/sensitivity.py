"""How μ's interval moves as a prior on τ is stretched, and where that changes the conclusion."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, blocks
from ..derived.arguments import check_law_of_a_scale
from ..derived.integrator import Integrator
from ..errors import InputError
from ..law import Law
from ..numerics.adaptive import refused_by
from ..scalar import Scalar
from .groups import ESTIMATE, STANDARD_ERROR, Groups
from .intervals import estimates
from .normal_mixtures import NormalMixtures
from .tau_rules import LARGEST_LOG, PANEL

AT_ONCE = 32  # factors that share their panels
NEGLIGIBLE = 1e-12  # a node's probability under every factor


class Sensitivity(NamedTuple):
    """μ's median and interval, when the prior is that of τ times each factor."""

    factors: Array
    median: Array
    low: Array
    high: Array
    #: The factors at which an end of the interval crosses the threshold, in rising order.
    changes: list[float]


def sensitivity(
    groups: Groups,
    prior: Scalar,
    factors: ArrayLike,
    mass: float = 0.95,
    shortest: bool = False,
    threshold: float = 0.0,
) -> Sensitivity:
    """With a prior of scale 1, such as `HalfNormal(1)`, the factors are its scales.

    A change is looked for between each pair of neighbouring factors, and is then solved for.
    """
    check_law_of_a_scale("sensitivity", "prior", prior)
    factors = np.unique(STANDARD_ERROR.check("sensitivity", "factors", factors))
    threshold = float(ESTIMATE.check_one("sensitivity", "threshold", threshold))
    if not factors.size:
        raise InputError("sensitivity: factors must not be empty")
    logs = np.log(factors)
    at = partial(_estimates, groups, Integrator(prior), mass, shortest)
    rows = np.hstack([at(logs[part]) for part in blocks(logs.size, AT_ONCE)])

    def change(end: int, place: np.intp) -> float:
        from scipy.optimize import brentq  # slow to import, and needed only here

        known = {logs[each]: rows[end, each] for each in (place, place + 1)}

        def gap(log: float) -> float:
            return float(known[log] if log in known else at(np.array([log]))[end, 0]) - threshold

        return float(np.exp(brentq(gap, logs[place], logs[place + 1], xtol=1e-6)))

    changes = [change(end, place) for end in (1, 2) for place in np.flatnonzero(np.diff(rows[end] > threshold))]
    median, low, high = rows
    return Sensitivity(factors, median, low, high, sorted(changes))


def at_unit_scale(prior: Scalar) -> tuple[Scalar, float] | None:
    """The law of its family that has scale 1, and its own scale. None unless just one parameter bears the units."""
    if not isinstance(prior, Law):
        return None
    match [parameter for parameter in prior.parameters if parameter.unit]:
        case [only]:
            return type(prior)(**prior.values | {only.name: 1}), float(prior.values[only.name] ** (1 / only.unit))
    return None


def _estimates(groups: Groups, integrator: Integrator, mass: float, shortest: bool, log_factors: Array) -> Array:
    """The rule is for τ before it is stretched, so the prior is evaluated once for all the factors."""
    line = integrator.line

    def log_taus(t: Array) -> Array:
        return np.add.outer(log_factors, line.log_distance(t))

    with np.errstate(all="ignore"):
        marks = line.position_of_log(np.arange(groups.low - log_factors[-1], groups.high - log_factors[0], PANEL))
        with refused_by("sensitivity"):
            panels = integrator.panels(lambda t: groups.log_likelihood(log_taus(t)), marks)
        weights = panels.shares().reshape(log_factors.size, -1)
        kept = weights.max(0) > NEGLIGIBLE
        given = groups.mu_given(log_taus(panels.nodes.ravel()[kept]).clip(max=LARGEST_LOG))
    return estimates(NormalMixtures(weights[:, kept], *given), mass, shortest)

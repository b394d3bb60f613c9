"""Integrals of exp(f) over the whole line, for several f at once, on Chebyshev panels that they share.

A panel's error is judged by its last Chebyshev coefficients, and is unbounded while its nodes straddle a peak
that they do not resolve. Panels that matter are split, and more are added at an end while the mass beyond it
matters. No result is given unless the errors add up to less than PROMISE. SciPy's rules do not work in logs on
shared nodes with a CDF to read off afterwards.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..errors import InputError
from .piecewise import DEGREE, TO_COEFFICIENTS, WEIGHTS, panel_nodes

TOLERANCE, PROMISE = 2e-8, 1e-6  # of each panel's interpolant; of the integral
ROUNDING = 1e-15  # of a log, relative to its size
ROUNDS = 60
MOST_PANELS = 4000
MOST_PIECES = 12
GENTLE = 5.0  # e-folds that one panel follows to within the tolerance
OUTWARDS = np.array([1.5, 4, 10, 24, 50])  # edges beyond the outermost marks
RULES = np.column_stack([WEIGHTS, TO_COEFFICIENTS[:, -2:]])
LOWEST = -1e300  # stands for the log of 0, so that differences are never NaN


class Unresolved(InputError):
    """Floating point cannot give the integral to the accuracy promised."""


@contextmanager
def refused_by(owner: str) -> Iterator[None]:
    """Say which of the user's calls was `Unresolved`."""
    try:
        yield
    except Unresolved as error:
        raise InputError(f"{owner}: {error}") from None


class Panels(NamedTuple):
    edges: Array
    #: f at the nodes, of shape (integrands, panels, nodes).
    logs: Array
    log_totals: Array

    @property
    def nodes(self) -> Array:
        return panel_nodes(self.edges[:-1], self.edges[1:])

    def shares(self) -> Array:
        """Each node's share of each integral."""
        masses = np.exp(self.logs - self.logs.max((1, 2), keepdims=True)) * np.outer(np.diff(self.edges), WEIGHTS)
        return masses / masses.sum((1, 2), keepdims=True)


def integrate(log_integrands: Callable[[Array], Array], marks: Array, depth: Array | float = 1.0) -> Panels:
    """`log_integrands(t)` gives a row for each f. Beyond the `marks`, each must be concave or nearly straight.

    Every tail that holds over `depth` (a column, or one number) of its integral is also found to the tolerance.
    """
    with np.errstate(all="ignore"):
        marks = np.unique(marks[np.isfinite(marks)])
        edges = np.concatenate([marks[0] - OUTWARDS[::-1], marks, marks[-1] + OUTWARDS])
        logs, facts = _survey(log_integrands, edges[:-1], edges[1:])
        for rounds_left in range(ROUNDS, -1, -1):
            log_totals, masses, errors = _weigh(edges, logs, facts)
            noise = ROUNDING * np.abs(log_totals)[:, None]
            tails = np.maximum(_smaller_tail(masses), depth) if np.min(depth) < 1 else 1
            coarse = errors > np.maximum(TOLERANCE, noise) * tails
            if not coarse.any():
                break
            finer = _finer(edges, coarse, facts[-1])
            if finer.size == edges.size or finer.size > MOST_PANELS or not rounds_left:
                break
            logs, facts = _resurvey(log_integrands, edges, finer, logs, facts)
            edges = finer
        if not np.all(errors.sum(1) <= np.maximum(PROMISE, edges.size * noise[:, 0] * (noise[:, 0] > PROMISE))):
            raise Unresolved("the density is too narrow or too steep for floating point to integrate")
    return Panels(edges, logs, log_totals)


def _survey(log_integrands: Callable[[Array], Array], left: Array, right: Array) -> tuple[Array, Array]:
    """The logs at the nodes, and by integrand and panel: the logs of mass and error, the top node, and the fall."""
    nodes = panel_nodes(left, right)
    logs = np.maximum(log_integrands(nodes.ravel()), LOWEST).reshape(-1, *nodes.shape)
    top = logs.argmax(2)
    peak = np.take_along_axis(logs, top[..., None], 2)
    below = logs - peak
    sums = np.exp(np.maximum(below, -200)) @ RULES
    scale = peak[..., 0] + np.log((right - left) / 2)
    fall = -np.minimum(below[..., 0], below[..., -1])
    error = np.abs(sums[..., 1]) + np.abs(sums[..., 2])
    return logs, np.array([scale + np.log(sums[..., 0]), scale + np.log(error), top, fall])


def _resurvey(
    log_integrands: Callable[[Array], Array], edges: Array, finer: Array, logs: Array, facts: Array
) -> tuple[Array, Array]:
    """The same for the panels of `finer`, of which only the new ones are evaluated."""
    place = np.searchsorted(edges, finer[:-1]).clip(max=edges.size - 2)
    new = (edges[place] != finer[:-1]) | (edges[place + 1] != finer[1:])
    logs = logs[:, place]
    facts = facts[..., place]
    logs[:, new], facts[..., new] = _survey(log_integrands, finer[:-1][new], finer[1:][new])
    return logs, facts


def _weigh(edges: Array, logs: Array, facts: Array) -> tuple[Array, Array, Array]:
    """The log of each integral. As shares of it: each panel's mass, and its error between those of the two ends."""
    log_masses, log_errors, top = facts[:3]
    highest = log_masses.max(1, keepdims=True)
    masses = np.exp(log_masses - highest)
    total = masses.sum(1, keepdims=True)
    log_totals = highest + np.log(total)
    log_errors = np.maximum(log_errors, _hidden_peaks(edges, logs, top.astype(int)))

    # Beyond an end, a concave f lies under its last chord.
    ends = logs[:, [0, -1], [0, -1]]
    inner = logs[:, [0, -1], [DEGREE // 2] * 2]
    slopes = np.maximum(inner - ends + ROUNDING * np.abs(ends), 0) / (np.diff(edges)[[0, -1]] / 2)
    beyond = np.where(ends > LOWEST, np.exp(ends - np.log(slopes) - log_totals), 0)
    errors = np.hstack([beyond[:, :1], np.exp(log_errors - log_totals), beyond[:, 1:]])
    return log_totals[:, 0], masses / total, np.where(highest > LOWEST, errors, 0)


def _smaller_tail(masses: Array) -> Array:
    """For each panel and both ends, the lesser of the masses that lie wholly below it and wholly above it."""
    tails = np.zeros((len(masses), masses.shape[1] + 2))
    tails[:, 2:-2] = np.minimum(masses[:, :-2].cumsum(1), masses[:, :1:-1].cumsum(1)[:, ::-1])
    return tails


def _hidden_peaks(edges: Array, logs: Array, top: Array) -> Array:
    """The log of the mass that could hide beside a top node from which f falls steeply on both sides."""
    crest = (top > 0) & (top < DEGREE)
    on_edge = (top[:, :-1] == DEGREE) & (top[:, 1:] == 0)
    crest[:, :-1] |= on_edge
    crest[:, 1:] |= on_edge
    row, panel = crest.nonzero()
    near = logs[row, panel, (top[crest] + np.array([[-1], [0], [1]])).clip(0, DEGREE)]
    fall = near[1] - near.min(0)
    steep = fall > 1 + 1000 * ROUNDING * np.abs(near[1])  # the rounding of t, as large as 700, also counts
    steep &= near.min(0) > LOWEST  # the edge of a gap in the support hides nothing
    hidden = np.full(top.shape, -np.inf)
    hidden[crest] = np.where(steep, near[1] + fall + np.log(np.diff(edges))[panel], -np.inf)
    return hidden


def _finer(edges: Array, coarse: Array, falls: Array) -> Array:
    """More edges. `coarse` has a column for each panel, between one for each end."""
    split = np.flatnonzero(coarse[:, 1:-1].any(0))
    pieces = np.ceil((falls * coarse[:, 1:-1])[:, split].max(0) / GENTLE).clip(2, MOST_PIECES)
    fractions = np.arange(1, MOST_PIECES) / pieces[:, None]
    widths = np.diff(edges)
    added = [(edges[split, None] + widths[split, None] * fractions)[fractions < 1]]
    if coarse[:, 0].any():
        added.append(edges[0] - (edges[-1] - edges[0]) * OUTWARDS[:3])
    if coarse[:, -1].any():
        added.append(edges[-1] + (edges[-1] - edges[0]) * OUTWARDS[:3])
    return np.unique(np.concatenate([edges, *added]))

"""Least squares on one family's CDF, by SciPy's Levenberg-Marquardt method.

Steps are measured in spreads of the start, so the search is the same in any units.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from .families import Family

#: The loss has several minima only where the fit is poor. Above this mean square, further starts are tried.
POOR, TRIES = 0.025**2, 4
MOST_PIVOTS = 7  # judgements through which starts are drawn
SLANTS = (-2.0, -0.7, 0.7, 2.0)
#: MINPACK sizes its steps by the coordinates, so they are kept well away from 0.
ORIGIN = 100.0
#: A cut law keeps about this share of its mass at least. With less, its parameters run off and mean nothing.
LEAST_KEPT = 0.02
FARTHEST = 12.0  # e-folds by which a spread or a slant may leave its start


class Found(NamedTuple):
    #: The centre, then any spread, then any slant.
    parameters: tuple[float, ...]
    loss: float


class Search:
    """For P(T ≤ t) = p at each of some rising t."""

    def __init__(self, family: Family, t: Array, p: Array) -> None:
        self.family = family
        self.t = t
        self.p = p

    def whole(self) -> Found:
        """The best fit of the family as it is."""
        starts = self._starts()
        losses = ((self.family.cdf(self.t, *starts[..., None]) - self.p) ** 2).sum(-1)
        order = np.argsort(losses)
        if self.family.size == 3:  # a slant may have a minimum on either side, however good the fit
            firsts = [order[starts[2, order] == slant][0] for slant in SLANTS]
            return min((self._descend(self._gaps, starts[:, i].tolist()) for i in firsts), key=lambda end: end.loss)
        ends: list[Found] = []
        for index in order[:TRIES]:
            ends.append(self._descend(self._gaps, starts[:, index].tolist()))
            if ends[-1].loss < POOR * self.p.size:
                break
        return min(ends, key=lambda end: end.loss)

    def cut(self, low: float, high: float, start: Found) -> Found:
        """The best fit near `start`, given that T lies from `low` to `high`."""
        points = np.array([low, *self.t, high])

        def gaps(*parameters: float) -> Array:
            cdf = self.family.cdf(points, *parameters)
            kept = cdf[-1] - cdf[0]
            residuals = (cdf[1:] - cdf[0]) / kept
            residuals[:-1] -= self.p
            residuals[-1] = max(1 - kept / LEAST_KEPT, 0) ** 2
            return residuals

        found = self._descend(gaps, list(start.parameters))
        misses = gaps(*found.parameters)[:-1]
        return found._replace(loss=float(misses @ misses))

    def _gaps(self, *parameters: float) -> Array:
        return self.family.cdf(self.t, *parameters) - self.p

    def _starts(self) -> Array:
        """A column for each: curves that pass through two of the judgements."""
        step = math.ceil(self.t.size / MOST_PIVOTS)
        pivots = [*range(0, self.t.size - 1, step), self.t.size - 1]
        t = self.t[pivots].tolist()
        z = self.family.score(self.p[pivots]).tolist()
        if self.family.size == 1:
            return np.subtract([t], z)
        spreads = ((i, (t[j] - t[i]) / (z[j] - z[i])) for j in range(len(t)) for i in range(j) if z[j] > z[i])
        starts = [(t[i] - spread * z[i], spread) for i, spread in spreads]
        if self.family.size == 3:
            return np.array([(*start, slant) for start in starts for slant in SLANTS]).T
        return np.array(starts).T

    def _descend(self, gaps: Callable[..., Array], start: list[float]) -> Found:
        from scipy.optimize import leastsq  # slow to import. It has less overhead than `least_squares`

        unit = start[1] if start[1:] else 1.0

        def parameters(theta: Array) -> list[float]:
            moves = [move - ORIGIN for move in theta.tolist()]
            found = [start[0] + unit * moves[0]]
            if moves[1:]:
                found.append(unit * math.exp(_held(moves[1])))
            if moves[2:]:
                found.append(_held(start[2] + moves[2]))
            return found

        def residuals(theta: Array) -> Array:
            return gaps(*parameters(theta))

        theta, _, report, *_ = leastsq(
            residuals,
            [ORIGIN] * len(start),
            full_output=True,
            ftol=1e-11,
            xtol=1e-13,
            maxfev=400,
            factor=1 / ORIGIN,
            diag=[1.0] * len(start),
        )
        loss = float(report["fvec"] @ report["fvec"])
        return Found(tuple(parameters(theta)), loss if math.isfinite(loss) else math.inf)


def _held(move: float) -> float:
    return min(max(move, -FARTHEST), FARTHEST)

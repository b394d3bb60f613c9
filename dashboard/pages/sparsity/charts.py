"""For each prior: the effective number of non-zeros, R², one draw of the slopes, and one slope's shrinkage."""

from typing import NamedTuple, Self

import numpy as np

from dashboard.kit.axes import Axis
from dashboard.kit.cards import Chart
from dashboard.kit.layers import Layer, bars, curve, strokes, upright
from dashboard.kit.palette import Ink
from dashboard.kit.words import number
from priors.arrays import Array
from priors.regression import Sparsity
from priors.regression.sparsity import SparseDraws

BINS, STEMS, KAPPA_BINS = 36, 150, 20
TALLEST = 10  # standard errors
LEVELS = np.array([0.1, 0.5, 0.9])


class Row(NamedTuple):
    """What is kept of one prior's draws."""

    name: str
    ink: Ink
    #: For each draw.
    effective: Array
    r2: Array
    #: Of the effective number: the ends of its central 80%, and the median between them.
    quantiles: Array
    #: The chance that one slope's κ lies in each bin, and the mean number of slopes with κ below a half.
    kappa: Array
    escaping: float
    #: One draw: the lowest and the highest slope in each run of neighbours.
    lowest: Array
    highest: Array

    @classmethod
    def of(cls, name: str, ink: Ink, draws: SparseDraws) -> Self:
        kappa = draws.shrinkage(KAPPA_BINS)
        slopes = draws.slopes()
        starts = np.unique(np.linspace(0, slopes.size, STEMS, endpoint=False).astype(int))
        lowest = np.minimum(np.minimum.reduceat(slopes, starts), 0)
        highest = np.maximum(np.maximum.reduceat(slopes, starts), 0)
        escaping = kappa[: KAPPA_BINS // 2].sum() * slopes.size
        quantiles = np.sort(draws.effective)[(LEVELS * draws.noise.draws).astype(int)]
        return cls(name, ink, draws.effective, draws.r2, quantiles, kappa, escaping, lowest, highest)


def effective_chart(rows: list[Row], problem: Sparsity) -> Chart:
    powers = 10.0 ** np.arange(np.floor(np.log10(min(problem.guess, 1) / 100)), np.log10(problem.predictors) + 1e-9)
    marks = tuple((float(power), number(power)) for power in powers)
    x = Axis("effective number of non-zeros", marks[0][0], problem.predictors, log=True, marks=marks)
    y = _rows_axis(rows)
    layers = [_ridge(row.effective, x, -i, row.ink) for i, row in enumerate(rows)]
    return Chart("How many slopes matter, beside your guess", x, y, [*layers, upright(problem.guess, y)])


def r2_chart(rows: list[Row]) -> Chart:
    x = Axis("R²", 0, 1)
    return Chart(
        "How much they explain", x, _rows_axis(rows), [_ridge(row.r2, x, -i, row.ink) for i, row in enumerate(rows)]
    )


def slopes_chart(rows: list[Row], problem: Sparsity) -> Chart:
    """Heights are in standard errors, on a scale that is logarithmic beyond one."""
    layers = []
    for i, row in enumerate(rows):
        x = (np.arange(row.lowest.size) + 0.5) * problem.predictors / row.lowest.size + 0.5
        errors = np.column_stack([0 * x, row.lowest, row.highest, 0 * x]).ravel() * problem.rows**0.5
        y = 0.46 * np.arcsinh(errors.clip(-TALLEST, TALLEST)) / np.arcsinh(TALLEST) - i
        layers.append(strokes([(x.repeat(4), y)], row.ink, row.name))
    largest = [f"up to {number(max(row.highest.max(), -row.lowest.min()), 2)}" for row in rows]
    x_axis = Axis("predictor", 0, problem.predictors + 1)
    return Chart(
        "One draw of the slopes, on a compressed scale",
        x_axis,
        _rows_axis(rows),
        layers,
        legend=False,
        columns=[largest],
    )


def shrinkage_chart(rows: list[Row]) -> Chart:
    x = Axis("κ: 0 leaves it alone, 1 shrinks it to zero", 0, 1)
    y = Axis("density", 1e-4, 40, log=True)
    edges = x.spaced(KAPPA_BINS + 1).repeat(2)[1:-1]
    layers = [curve(edges, (row.kappa * KAPPA_BINS).repeat(2), row.ink, row.name, 2) for row in rows]
    return Chart("The shrinkage of one slope", x, y, layers, legend=False)


def _rows_axis(rows: list[Row]) -> Axis:
    return Axis("", 0.45 - len(rows), 0.55, marks=tuple((float(-i), row.name) for i, row in enumerate(rows)))


def _ridge(values: Array, x: Axis, place: int, ink: Ink) -> Layer:
    """A histogram as high as its row. The end bars also hold what lies beyond the axis."""
    edges = x.spaced(BINS + 1)
    counts = np.diff(np.sort(values).searchsorted(edges[1:-1]), prepend=0, append=values.size)
    return bars(edges[:-1], edges[1:], place - 0.42, place - 0.42 + 0.85 * counts / counts.max(), ink, alpha=0.7)

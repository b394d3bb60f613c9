"""The density, or the bars of a count, and the CDF. Each can lie over draws."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dashboard.controls.pins import Pin
from dashboard.kit.axes import Axis
from dashboard.kit.cards import Chart
from dashboard.kit.layers import Layer, band, bars, curve, dots, histogram, shape, strokes
from dashboard.kit.palette import TEXT, Ink
from priors.arrays import Array

from .facts import Facts

BRUSH = ("from", "to")


class Scene(NamedTuple):
    facts: Facts
    ink: Ink
    name: str
    pins: Sequence[Pin]
    x: Axis
    #: Sorted.
    draws: Array | None

    @property
    def shaded(self) -> tuple[float, float]:
        return self.facts.shading.chosen or self.facts.held

    @property
    def shade_label(self) -> str:
        return "interval" if self.facts.shading.chosen else self.facts.shading.name

    @property
    def label(self) -> str:
        return self.name if self.draws is None else "exact"

    @property
    def grid(self) -> Array:
        return np.union1d(self.facts.summary.grid(self.x), np.clip(self.shaded, self.x.low, self.x.high))


def density_chart(scene: Scene, y: Axis) -> Chart:
    discrete = scene.facts.law.discrete
    layers = _masses(scene) if discrete else _density(scene)
    for pin in scene.pins:
        points = pin.summary.grid(scene.x)
        layers.append(curve(points, pin.summary.height(points, scene.x.log), pin.ink, pin.label, 2))
    title = "Probability of each count" if discrete else "Density"
    if scene.draws is not None:
        title = f"{scene.name}, over its draws"
    return Chart(title, scene.x, y, layers, brush=BRUSH)


def cdf_chart(scene: Scene, draws: Array) -> Chart:
    x, law = scene.x, scene.facts.law
    low, high = scene.shaded
    below, above = law.cdf(scene.shaded)
    grid = scene.grid
    layers = [
        shape([x.low, low, low, high, high, x.low], [below, below, 0, 0, above, above], scene.ink, scene.shade_label),
        curve(*_steps(draws, x), TEXT, "draws", 1.2),
        curve(grid, law.cdf(grid), scene.ink, scene.label),
    ]
    for pin in scene.pins:
        points = pin.summary.grid(x)
        layers.append(curve(points, pin.summary.law.cdf(points), pin.ink, pin.label, 2))
    symbol = x.label.partition(", ")[0]
    return Chart("CDF over the empirical CDF", x, Axis(f"P(X ≤ {symbol})", 0, 1.02), layers, brush=BRUSH)


def _density(scene: Scene) -> list[Layer]:
    summary, x, ink = scene.facts.summary, scene.x, scene.ink
    low, high = scene.shaded
    grid = scene.grid
    density = summary.height(grid, x.log)
    inside = (grid >= low) & (grid <= high)
    layers = [band(grid[inside], 0, density[inside], ink, scene.shade_label), curve(grid, density, ink, scene.label)]
    if scene.draws is not None:
        return [histogram(scene.draws, x, TEXT, alpha=0.16, support=summary.law.support), *layers]
    median = summary.median, [0, np.interp(summary.median, grid, density)]
    return [*layers, strokes([median], ink, "median")]


def _masses(scene: Scene) -> list[Layer]:
    """Where a bar holds several counts, its height is their mean probability."""
    summary, ink = scene.facts.summary, scene.ink
    cells = summary.cells(scene.x)
    step = cells[1] - cells[0]
    gap = 0.1 if step == 1 else 0
    left, right = cells[:-1] + 0.5 + gap, cells[1:] + 0.5 - gap
    heights = summary.law.pdf(cells[1:]) if step == 1 else summary.law.probability(cells[:-1], cells[1:]) / step
    low, high = np.floor(scene.shaded) + 0.5
    inside = (right > low) & (left < high)
    shaded = np.maximum(left, low)[inside], np.minimum(right, high)[inside]
    layers = [
        bars(left, right, 0, heights, ink, scene.label, 0.3),
        bars(*shaded, 0, heights[inside], ink, scene.shade_label, 0.7),
    ]
    if scene.draws is not None:
        shares = np.diff(np.searchsorted(scene.draws, cells, "right")) / scene.draws.size / step
        layers.append(dots(((left + right) / 2)[shares > 0], shares[shares > 0], TEXT, "draws", 5))
    return layers


def _steps(draws: Array, x: Axis) -> tuple[Array, Array]:
    """The empirical CDF of sorted draws, in at most 250 steps."""
    ranks = np.unique(np.linspace(0, draws.size - 1, 250).astype(int))
    return np.array([x.low, *draws[ranks].repeat(2), x.high]), np.append(0, (ranks + 1) / draws.size).repeat(2)

"""The pictures of a run."""

import math
from typing import NamedTuple

import numpy as np

from dashboard.kit.axes import Axes, Axis
from dashboard.kit.cards import Chart
from dashboard.kit.contours import shaded_levels
from dashboard.kit.layers import band, curve, dots, labels, strokes
from dashboard.kit.palette import BLUE, GOLD, GREY, ORANGE, PURPLE, TEAL, TEXT, Ink
from dashboard.kit.words import number, subscript
from priors.arrays import Array
from priors.gibbs import Lasso
from priors.gibbs.answer import Answer
from priors.gibbs.replay import Replay
from priors.gibbs.sampler import Step
from priors.tables.design import Design

GIBBS, METROPOLIS, GAUSSIAN = Ink(BLUE), Ink(ORANGE), Ink(GOLD)
LATENT_INKS = {"ω": Ink(PURPLE), "z": Ink(TEAL), "1/v": Ink(GOLD)}
MOST_DOTS, TRACE_WINDOW, PATH_STEPS = 600, 200, 6


class RunSnapshot(NamedTuple):
    """A run as it stands after some whole steps, and perhaps the first half of the next."""

    run: Replay
    answer: Answer
    data: Design
    gibbs: Array
    metropolis: Array | None
    step: Step | None
    #: The two coefficients on show.
    pair: tuple[int, int]

    @property
    def steps(self) -> int:
        return len(self.gibbs) - 1

    @property
    def chains(self) -> list[Array]:
        """The draws of each sampler on show, without its start."""
        return [chain[1:] for chain in (self.gibbs, self.metropolis) if chain is not None]

    def meaning(self, j: int) -> str:
        """What coefficient j measures."""
        name = self.data.names[j][:18]
        scale = self.data.units_of(j)[1]
        if self.data.intercept and j == 0:
            return "at the means" if np.ndim(self.data.units[0]) else name
        return name if scale == 1 else f"per {number(scale, 3)} {name}"

    def symbol(self, j: int) -> str:
        return f"β{subscript(j + (not self.data.intercept))}"


def _some(rows: Array, most: int = MOST_DOTS) -> Array:
    """At most so many steps of a chain, evenly spaced."""
    return rows[:: math.ceil(len(rows) / most) or 1]


def _representative(values: Array, most: int) -> Array:
    """At most so many indices, evenly spaced in the order of `values`. A stride could meet a table's own pattern."""
    shuffled = np.random.default_rng(0).permutation(values.size)
    ranked = shuffled[np.argsort(values[shuffled], kind="stable")]
    return np.sort(ranked[np.linspace(0, values.size - 1, min(values.size, most)).round().astype(int)])


def latent_chart(axes: Axes, now: RunSnapshot) -> Chart:
    symbol, typical = now.run.model.latent, now.run.typical_latent
    log = symbol == "1/v"
    ink = LATENT_INKS[symbol]
    places = 1 + _representative(typical, 300) if now.step else np.empty(0, int)
    values = now.step.latent[0, places - 1] if now.step else np.empty(0)
    # The axis is set once for the run: one that chased each step's extremes would never rest.
    reach = 1.3 * np.abs(typical).max()
    ends = (typical.min() / 10, 10 * reach) if log else (-reach if symbol == "z" else 0, reach)
    x = Axis("coefficient" if log else "observation", 0, typical.size + 1, ticks=typical.size > 2)
    y = axes.fit("latent", symbol, *ends, log)
    layers = [
        strokes([(place, [y.low if log else 0, value]) for place, value in zip(places, values, strict=True)], ink),
        dots(places, values, ink, size=6, tips={x.label: places, symbol: values}),
        labels(x.high / 2, y.spaced(3)[1], ["" if now.step else "Press Step"], TEXT),
    ]
    return Chart(f"1. Draw {symbol} given β", x, y, layers, legend=False)


def plane_chart(axes: Axes, now: RunSnapshot) -> Chart:
    model = now.run.model
    plane = now.answer.plane
    pair = list(now.pair)
    layers = []
    draws = now.gibbs[:, pair]
    if plane:
        across, up = np.moveaxis(plane.beta[..., pair], -1, 0)
        levels = plane.levels([0.99, 0.9, 0.7, 0.4])
        layers += shaded_levels(across, up, plane.log_density, levels, Ink(GREY), "exact", 0.2)
        extent = np.vstack([plane.beta[plane.log_density >= levels[0]][:, pair], draws[:1]])
    else:
        centre, spread = model.approximation
        sd = np.linalg.norm(model.basis.to_beta @ spread, axis=1)
        extent = (model.beta(centre.gamma) + np.array([[-3.5], [3.5]]) * sd)[:, pair]
        extent = np.vstack([extent, draws.min(0), draws.max(0)])  # a skewed posterior outgrows its approximation
    x, y = (
        axes.fit(name, now.symbol(j), min(ends), max(ends), room=0.08)
        for name, j, ends in zip(("across", "up"), pair, extent.T, strict=True)
    )

    rings = []
    if now.step is not None:
        mean, covariance = model.conditional(now.step)
        angles = np.linspace(0, 2 * np.pi, 49)
        variances, turn = np.linalg.eigh(covariance[np.ix_(pair, pair)])
        circle = turn * np.sqrt(np.maximum(variances, 0)) @ [np.cos(angles), np.sin(angles)]
        rings = [(mean[pair[0]] + k * circle[0], mean[pair[1]] + k * circle[1]) for k in (1, 2)]
    walked = np.empty((0, 2)) if now.metropolis is None else _some(now.metropolis[1:, pair])
    cloud = _some(draws[1:])
    path = draws[-PATH_STEPS:]
    layers += [
        dots(walked[:, 0], walked[:, 1], METROPOLIS, "Metropolis", 4, 0.55),
        dots(cloud[:, 0], cloud[:, 1], GIBBS, "Gibbs", 4, 0.65),
        strokes(rings, GAUSSIAN, f"given {model.latent}", 2.5),
        strokes([(path[:, 0], path[:, 1])], GIBBS, width=1.5),
        dots(draws[-1, 0], draws[-1, 1], TEXT, size=11, tips={x.label: draws[-1, 0], y.label: draws[-1, 1]}),
    ]
    return Chart(f"2. Draw β given {model.latent}", x, y, layers)


def trace_chart(now: RunSnapshot, j: int, y: Axis) -> Chart:
    """The latest steps. The window turns a page at a time, rather than sliding."""
    last = 50 * max(math.ceil(now.steps / 50), 1)
    first = max(last - TRACE_WINDOW, 0)
    shown = np.arange(first, now.steps + 1)
    walked = shown[:0] if now.metropolis is None else shown
    layers = [
        curve(walked, [] if now.metropolis is None else now.metropolis[walked, j], METROPOLIS, "Metropolis", 1.2),
        curve(shown, now.gibbs[shown, j], GIBBS, "Gibbs", 1.2),
        dots(now.steps, now.gibbs[-1, j], TEXT, size=6),
    ]
    return Chart(
        f"Trace of {now.symbol(j)}",
        Axis("step", first - 0.01 * (last - first), last + 0.04 * (last - first)),
        y,
        layers,
        legend=False,
    )


def fit_chart(axes: Axes, now: RunSnapshot) -> Chart:
    """Along one predictor, with the others held at their means."""
    data = now.data
    j = max(now.pair) if data.intercept and 0 in now.pair else now.pair[0]
    centre, scale = data.units_of(j)
    column = data.X[:, j] * scale + centre
    observed = data.y / data.trials
    x = axes.fit("predictor", data.names[j], column.min(), column.max(), room=0.02)
    grid = x.spaced(40)
    rows = np.tile(data.X.mean(0), (40, 1))
    rows[:, j] = (grid - centre) / scale
    curves = np.sort(now.run.model.response(_some(now.gibbs[min(now.steps, 1) :], 400) @ rows.T), axis=0)
    low, middle, high = curves[(np.array([0.05, 0.5, 0.95]) * len(curves)).astype(int)]
    measured = isinstance(now.run.model, Lasso) and np.ptp(observed) > 0  # and so need not start from 0
    bottom = observed.min() if measured else min(observed.min(), 0)
    top = observed.max() if measured else max(observed.max() or 1.0, 0)
    binary = data.models[0] == "logistic" and top > 0.2
    y = Axis(data.response, -0.05, 1.05) if binary else axes.fit("response", data.response, bottom, top)
    shown = _representative(observed, MOST_DOTS)
    layers = [
        band(grid, low, high, GIBBS, "90% band"),
        curve(grid, middle, GIBBS, "fit"),
        dots(column[shown], observed[shown], TEXT, size=6, alpha=0.6),
    ]
    title = "Fit over the data" if shown.size == observed.size else f"Fit over {shown.size} of {observed.size:,} rows"
    return Chart(title, x, y, layers)

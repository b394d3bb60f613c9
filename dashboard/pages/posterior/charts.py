"""The posterior of τ under each prior."""

import numpy as np

from dashboard.kit.axes import Axes, Axis
from dashboard.kit.cards import Chart
from dashboard.kit.layers import curve
from dashboard.kit.palette import TEXT
from dashboard.kit.summaries import QuantileSummary, density_axis, value_axis
from priors.arrays import Array
from priors.scalar import Scalar

from .analysis import Analysis


def tau_chart(axes: Axes, analysis: Analysis, log: bool) -> Chart:
    if not (summaries := [answer.tau for answer in analysis.answers.values()]):
        return _likelihood(axes, analysis)
    x = value_axis(axes, "tau", "τ", summaries, log, room=0.1)
    layers = [
        curve(*analysis.keep(_density, answer.tau, x), prior.ink, prior.label)
        for prior in analysis.priors
        if (answer := analysis.answers.get(prior.key))
    ]
    if log:
        y = axes.fit("mass", "p(log τ | y)", 0, max(layer.data["y"].max() for layer in layers))
    else:
        y = density_axis(axes, "density", "p(τ | y)", summaries)
    return Chart("Posterior of τ, the effects' sd", x, y, layers)


def _density(summary: QuantileSummary[Scalar], x: Axis) -> tuple[Array, Array]:
    grid = summary.grid(x)
    return grid, summary.height(grid, x.log)


def _likelihood(axes: Axes, analysis: Analysis) -> Chart:
    """All that can be shown when no posterior is proper."""
    groups = analysis.groups
    x = axes.fit("tau", "τ", 0, 5 * np.hypot(np.ptp(groups.y), groups.se.max()))
    log = groups.log_likelihood(np.log(x.spaced(200)))
    layers = [curve(x.spaced(200), np.exp(log - log.max()), TEXT, "likelihood")]
    return Chart("No posterior: the area is infinite", x, Axis("relative height", 0, 1.05), layers)

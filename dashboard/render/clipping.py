"""Points that a plotting library cannot place."""

from collections.abc import Iterator

import numpy as np

from dashboard.kit.axes import Axis
from dashboard.kit.cards import Chart
from dashboard.kit.layers import Layer
from priors.arrays import Array

HORIZONTAL, VERTICAL = ("x", "left", "right"), ("y", "bottom", "top")


def columns_near(chart: Chart, layer: Layer) -> Iterator[tuple[str, Array]]:
    """With far points pulled in to just off the plot: infinities and log 0 would vanish, and long dashes crawl."""
    for name, values in layer.data.items():
        axis = chart.x if name in HORIZONTAL else chart.y if name in VERTICAL else None
        yield name, _near(axis, values) if axis else values


def _near(axis: Axis, values: Array) -> Array:
    if axis.log:
        reach = min(axis.high / axis.low, 1e8)
        return np.minimum(np.maximum(values, axis.low / reach), axis.high * reach)
    return np.minimum(np.maximum(values, 2 * axis.low - axis.high), 2 * axis.high - axis.low)

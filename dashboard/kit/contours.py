"""Shade a density of two variables by stacking translucent regions, one above each level."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from contourpy import contour_generator

from dashboard.kit.layers import Layer, shape
from dashboard.kit.palette import Ink
from priors.arrays import Array


def shaded_levels(
    x: Array, y: Array, z: Array, levels: Sequence[float] | Array, ink: Ink, label: str, alpha: float
) -> list[Layer]:
    generator = contour_generator(x, y, np.maximum(z, -1e9), fill_type="ChunkCombinedOffset")
    layers = []
    for i, level in enumerate(levels):
        rings: Any = generator.filled(level, np.inf)
        (points,), (offsets,) = rings
        # Returning to one point after each ring joins them into one polygon; holes wind the other way.
        outline = np.empty((0, 2)) if points is None else np.insert(points, offsets[1:].astype(int), points[0], axis=0)
        layers.append(shape(outline[:, 0], outline[:, 1], ink, "" if i else label, alpha))
    return layers

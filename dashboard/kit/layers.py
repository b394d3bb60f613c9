"""The marks that a chart is made of. A layer with no points draws nothing, and has no legend entry."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from dashboard.kit.axes import Axis
from dashboard.kit.palette import GUIDE, Ink
from priors.arrays import Array


class Style(NamedTuple):
    """What is fixed when a figure is rendered. Everything else changes by replacing data."""

    kind: str
    color: str
    dash: str = "solid"
    size: float = 0.0
    alpha: float = 1.0
    tips: tuple[str, ...] = ()
    align: str = "center"


@dataclass(frozen=True)
class Layer:
    style: Style
    #: Under the names that HoloViews gives the columns of this kind of element.
    data: Mapping[str, Array]
    label: str = ""
    text: Sequence[str] = ()


def _columns(**values: ArrayLike) -> dict[str, Array]:
    arrays = [np.asarray(value, dtype=float) for value in values.values()]
    if len({array.shape for array in arrays}) > 1:
        arrays = list(np.broadcast_arrays(*arrays))
    return {name: array.ravel() for name, array in zip(values, arrays, strict=True)}


def curve(x: ArrayLike, y: ArrayLike, ink: Ink, label: str = "", width: float = 2.5, alpha: float = 1.0) -> Layer:
    """If labelled, its value is read out under the pointer."""
    return Layer(Style("curve", ink.color, ink.dash, width, alpha), _columns(x=x, y=y), label)


def strokes(
    pieces: Sequence[tuple[ArrayLike, ArrayLike]], ink: Ink, label: str = "", width: float = 1.2, alpha: float = 1.0
) -> Layer:
    """Separate lines in one style."""
    parts = [np.broadcast_arrays(np.asarray(x, float), np.asarray(y, float)) for x, y in pieces]
    x, y = (np.concatenate([[], *(np.append(part[i], np.nan) for part in parts)]) for i in (0, 1))
    return Layer(Style("strokes", ink.color, ink.dash, width, alpha), {"x": x, "y": y}, label)


def shape(x: ArrayLike, y: ArrayLike, ink: Ink, label: str = "", alpha: float = 0.22) -> Layer:
    """A filled polygon."""
    return Layer(Style("shape", ink.color, alpha=alpha), _columns(x=x, y=y), label)


def band(x: ArrayLike, low: ArrayLike, high: ArrayLike, ink: Ink, label: str = "", alpha: float = 0.22) -> Layer:
    x, low, high = _columns(x=x, low=low, high=high).values()
    return shape(np.append(x, x[::-1]), np.append(high, low[::-1]), ink, label, alpha)


def bars(
    left: ArrayLike, right: ArrayLike, bottom: ArrayLike, top: ArrayLike, ink: Ink, label: str = "", alpha: float = 0.3
) -> Layer:
    return Layer(Style("bars", ink.color, alpha=alpha), _columns(left=left, right=right, bottom=bottom, top=top), label)


def dots(
    x: ArrayLike,
    y: ArrayLike,
    ink: Ink,
    label: str = "",
    size: float = 7,
    alpha: float = 1.0,
    tips: Mapping[str, ArrayLike] | None = None,
) -> Layer:
    """`tips` are the named values to show when the pointer is on a dot."""
    tips = tips or {}
    extra = {f"tip{i}": values for i, values in enumerate(tips.values())}
    return Layer(Style("dots", ink.color, size=size, alpha=alpha, tips=tuple(tips)), _columns(x=x, y=y, **extra), label)


def squares(
    x: ArrayLike, y: ArrayLike, sides: ArrayLike, ink: Ink, label: str = "", tips: Mapping[str, ArrayLike] | None = None
) -> Layer:
    """Each has its own side, in pixels."""
    points = dots(x, y, ink, label, tips=tips)
    data = {**points.data, "size": _columns(x=x, y=y, size=sides)["size"]}
    return replace(points, style=points.style._replace(kind="squares"), data=data)


def labels(x: ArrayLike, y: ArrayLike, text: Sequence[str], ink: Ink, align: str = "center") -> Layer:
    return Layer(Style("labels", ink.color, align=align), _columns(x=x, y=y), text=list(text))


def histogram(
    draws: Array,
    x: Axis,
    ink: Ink,
    label: str = "draws",
    alpha: float = 0.3,
    support: tuple[Array | float, Array | float] = (-np.inf, np.inf),
    among: Array | slice = slice(None),
) -> Layer:
    """A density out of all draws, counting those beyond the axis or not `among` these. No bar straddles a bound.

    On a log axis it is the density of log x.
    """
    low, high = max(x.low, support[0]), min(x.high, support[1])
    covered = replace(x, low=float(low), high=float(high)) if low < high else x
    edges = covered.spaced(1 + int(np.clip(1.5 * draws.size**0.42, 16, 60)))
    heights = np.histogram(draws[among], edges)[0] / draws.size / np.diff(np.log(edges) if x.log else edges)
    return bars(edges[:-1], edges[1:], 0, heights, ink, label, alpha)


def upright(x: Array | float, y: Axis) -> Layer:
    return strokes([(x, [y.low, y.high])], GUIDE)


def level(y: float, x: Axis) -> Layer:
    return strokes([([x.low, x.high], y)], GUIDE)

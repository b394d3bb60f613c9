"""For a law on correlation matrices: some that it draws, and what their size does to one entry."""

import numpy as np

from dashboard.kit.axes import Axis
from dashboard.kit.cards import Chart
from dashboard.kit.layers import Layer, band, bars, curve, dots
from dashboard.kit.palette import BLUE, GREY, ORANGE, Ink
from dashboard.kit.words import percent
from priors.arrays import Array
from priors.joint import JointLaw

ACROSS = 3  # matrices in a row, and rows of them
GAP = 0.1  # between matrices, as a share of one
MOST_ROWS = 12  # that are drawn of a matrix
MOST_SIZE = 200  # of a matrix that is drawn at all


def matrices_chart(law: JointLaw, size: int, seed: int) -> Chart:
    """The area of each square is the strength of its correlation."""
    rows = min(size, MOST_ROWS)
    across = ACROSS if rows <= 6 else 2
    drawn = law.rvs((across, across), seed)[..., :rows, :rows]
    down, along, row, column = np.indices(drawn.shape)
    x = along * (1 + GAP) + (column + 0.5) / rows
    y = -down * (1 + GAP) - (row + 0.5) / rows
    half = 0.47 * np.sqrt(np.abs(drawn)) / rows

    def squares(chosen: Array, color: str, label: str, alpha: float) -> Layer:
        sides = (x - half, x + half, y - half, y + half)
        left, right, bottom, top = (side[chosen] for side in sides)
        return bars(left, right, bottom, top, Ink(color), label, alpha)

    corners = np.indices((across, across)) * (1 + GAP)
    layers = [
        bars(corners[0], corners[0] + 1, -corners[1] - 1, -corners[1], Ink(GREY), alpha=0.12),
        squares(row == column, GREY, "area 1", 0.45),
        squares((row != column) & (drawn > 0), BLUE, "r > 0", 1),
        squares(drawn < 0, ORANGE, "r < 0", 1),
    ]

    def numbers() -> dict[str, list[object]]:
        columns = {"matrix": down * across + along + 1, "row": row + 1, "column": column + 1, "r": drawn}
        return {name: values.ravel().tolist() for name, values in columns.items()}

    side = across * (1 + GAP) - GAP
    title = "Drawn matrices" if rows == size else f"Drawn matrices, first {rows} rows"
    return Chart(title, Axis("", 0, side, ticks=False), Axis("", -side, 0, ticks=False), layers, 1, numbers=numbers)


def sizes_chart(law: JointLaw, size: int, mass: float, ink: Ink) -> Chart:
    sizes = np.union1d(
        np.round(np.geomspace(2, max(20, 1.5 * size), 12)).clip(max=law.parameters[-1].domain.high), size
    )
    marginals = [type(law)(**{**law.values, "size": each}).marginal(0) for each in sizes]
    reach = np.array([marginal.isf((1 - mass) / 2) for marginal in marginals])
    here = reach[sizes == size][0]
    layers = [
        band(sizes, -reach, reach, ink, f"{percent(mass)} of r"),
        curve(sizes, reach, ink, width=1.5),
        curve(sizes, -reach, ink, width=1.5),
        dots(size, [-here, here], ink, f"K = {size}", 9),
    ]
    return Chart("What the size does", Axis("K, number of variables", 1, sizes[-1]), Axis("r", -1, 1), layers)

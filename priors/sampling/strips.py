"""Many exact draws from one unimodal law, at little more than the cost of a uniform each.

A grid that includes the mode cuts the density into cells where it is monotone. Under each cell go
as many strips of one common area as fit. A single uniform picks a strip and a point in it, with no
test, since the strip lies wholly under the density. The other 2% or so of the area is the caps,
from the top of the strips to the cell's highest density, and the two tails beyond the grid.
A point in a cap is tested against the true density, a tail is inverted, and a rejected point
starts afresh. The grid therefore decides only the speed, never the law of the draws.
"""

from __future__ import annotations

import numpy as np
from scipy import special

from ..arrays import Array, blocks
from ..numerics.protocol import Univariate

STRIPS = 32_768
BATCH = 2**20  # draws whose rare cases are settled together


class Strips:
    """A table for one law with scalar parameters."""

    def __init__(self, law: Univariate, grid: Array, density: Array) -> None:
        self.law = law
        self.left = grid[:-1]
        self.width = np.diff(grid)
        self.floor = np.minimum(density[:-1], density[1:])
        self.roof = np.maximum(density[:-1], density[1:])
        counts = (self.floor * self.width * STRIPS).astype(np.intp)
        self.base = counts / (self.width * STRIPS)
        self.tails = np.array([law.cdf(grid[0]), law.sf(grid[-1])])
        self.rare = np.cumsum(np.concatenate([self.tails, (self.roof - self.base) * self.width]))
        self.count = int(counts.sum())
        self.total = self.count + self.rare[-1] * STRIPS
        # Strips of a cell stand side by side, so one line maps the uniform to x across all of them.
        slope = self.width / np.maximum(counts, 1)
        self.slope = np.repeat(slope, counts)
        self.offset = np.repeat(self.left - slope * (np.cumsum(counts) - counts), counts)

    @classmethod
    def under(cls, law: Univariate, n: int) -> Strips | None:
        """A table for n draws, or None where floats cannot resolve the law well enough for one to pay."""
        coarse = law.ppf(special.expit(np.arange(-16.0, 17.0)))
        if not np.all(np.diff(coarse) > 1e-9 * np.abs(coarse[1:])):
            return None
        density = law.pdf(coarse)
        # Caps are smallest when cells are shared out by the square root of their area.
        need = np.sqrt(np.diff(coarse) * (np.abs(np.diff(density)) + 0.05 * density[1:]))
        if not np.isfinite(need).all():
            return None
        cells = min(n**0.5, 1500)  # balances densities computed now against those computed in caps
        marks = np.append(0, np.cumsum(np.ceil(cells * need / need.sum())))
        grid = np.interp(np.arange(marks[-1] + 1), marks, coarse)
        strips = cls(law, *_with_mode(law, grid, law.pdf(grid)))
        return strips if strips.count > 0.8 * strips.total else None

    def draw(self, n: int, rng: np.random.Generator) -> Array:
        out = np.empty(n)
        for batch in blocks(n, BATCH):
            view = out[batch]
            pending = self._fill(view, rng)
            while pending.size:
                again = np.empty(pending.size)
                rejected = self._fill(again, rng)
                view[pending], pending = again, pending[rejected]
        return out

    def _fill(self, out: Array, rng: np.random.Generator) -> Array:
        """Propose a value for every element, and return the places of those rejected."""
        found = []
        for part in blocks(out.size):
            u = rng.random(out=out[part])
            u *= self.total
            strip = u.astype(np.intp)
            found.append(np.flatnonzero(strip >= self.count) + part.start)
            u *= self.slope.take(strip, mode="clip")
            u += self.offset.take(strip, mode="clip")
        rare = np.concatenate(found)
        out[rare], accepted = self._propose_rare(rare.size, rng)
        return rare[~accepted]

    def _propose_rare(self, n: int, rng: np.random.Generator) -> tuple[Array, Array]:
        choice, across, up = rng.random((3, n))
        cell = np.searchsorted(self.rare, choice * self.rare[-1]) - 2  # -2 and -1 are the tails
        x = self.left[cell] + across * self.width[cell]
        height = self.base[cell] + up * (self.roof - self.base)[cell]
        accepted = (height <= self.floor[cell]) | (cell < 0)
        unsure = np.flatnonzero(~accepted)
        accepted[unsure] = height[unsure] < self.law.pdf(x[unsure])
        for side, invert in ((-2, self.law.ppf), (-1, self.law.isf)):
            if (tail := cell == side).any():
                x[tail] = invert((1 - across[tail]) * self.tails[side])
        return x, accepted


def _with_mode(law: Univariate, grid: Array, density: Array) -> tuple[Array, Array]:
    """Add the mode to the grid, found so closely that the mass above the roof is below rounding."""
    near, values = grid, density
    for _ in range(2):
        top = int(np.argmax(values))
        near = np.linspace(near[max(top - 1, 0)], near[min(top + 1, near.size - 1)], 65)
        values = law.pdf(near)
    top = int(np.argmax(values))
    grid, kept = np.unique(np.append(grid, near[top]), return_index=True)
    return grid, np.append(density, values[top])[kept]

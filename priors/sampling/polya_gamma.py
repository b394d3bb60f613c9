"""Exact Pólya-Gamma draws for any real b > 0, element by element, from the Lévy measure.

PG(b, c) is infinitely divisible, with Lévy density b θ(x) e^(-c²x/2) / x, where
θ(x) = Σ_k exp(-2π²(k - ½)² x). An Inverse Gaussian accounts for its infinitely many small jumps,
and leaves b r(x) e^(-c²x/2), of finite mass, with

    r(x) = [θ(x) - e^(-π²x/2) / (2√(2πx))] / x  ≤  HEIGHT e^(-DECAY x) / √x.

So a draw is an Inverse Gaussian plus the points of a Poisson process. The points are proposed
from the bound, under which each is a scaled χ²₁, and thinned down to r.
"""

import math
from functools import cache

import numpy as np

from ..arrays import BLOCK, Array, blocks, pick
from .gaussian import chi_square
from .inverse_gaussian import draw_inverse_gaussian

HEIGHT, DECAY = math.pi**2 / (4 * math.sqrt(2 * math.pi)), 2.3
CROSSOVER = 1 / (2 * math.pi)  # where θ's two series converge equally fast
BINS_PER_UNIT, LAST_BIN = 256, 2048


def proposed_jumps(b: Array, c: Array) -> Array:
    """The mean number of jumps proposed for a draw, which is its cost."""
    return b * (HEIGHT * math.sqrt(2 * math.pi)) / np.sqrt(c * c + 2 * DECAY)


def draw_polya_gamma(b: Array, c: Array, rate: Array, n: int, rng: np.random.Generator) -> Array:
    """`rate` is `proposed_jumps(b, c)`."""
    square = c * c
    inverse = 1 / np.sqrt(square + np.pi**2)
    out = draw_inverse_gaussian(0.5 * b * inverse, 2 / b * inverse, n, rng)
    spread, top = 1 / (square + 2 * DECAY), float(rate.max())
    for part in blocks(n, int(BLOCK / max(top, 1.0)) + 1):
        size, local = part.stop - part.start, pick(rate, part)
        if top < 2 and size > 500:
            # One Poisson count, dealt out evenly and thinned, is cheaper than a count for each.
            owner = rng.integers(size, size=rng.poisson(top * size))
            chance = rng.random(owner.size) * pick(top / local, owner)
        else:
            owner = np.arange(size).repeat(rng.poisson(local, None if local.ndim else size))
            chance = rng.random(owner.size)
        jump = chi_square(owner.size, rng) * pick(pick(spread, part), owner)
        out[part] += np.bincount(owner, jump * _kept(jump, chance), size)
    return out


def _kept(x: Array, chance: Array) -> Array:
    """chance < keep_probability(x). That function only falls, so a table settles nearly every case."""
    bounds, cell = _bounds(), np.minimum(x * BINS_PER_UNIT, LAST_BIN).astype(np.intp)
    kept = chance < bounds[1:].take(cell)
    unsure = ((chance < bounds.take(cell)) ^ kept).nonzero()[0]
    if unsure.size:
        kept[unsure] = chance[unsure] < keep_probability(x[unsure])
    return kept


@cache
def _bounds() -> Array:
    return np.concatenate([[1.0], keep_probability(np.arange(1, LAST_BIN + 1) / BINS_PER_UNIT), [0.0]])


def keep_probability(x: Array) -> Array:
    """r(x) over its bound. Three terms of either series for θ are exact to rounding."""
    v = x * (-(np.pi**2) / 2)
    power = np.exp(-0.5 / x)
    cube = power * power * power
    near = np.expm1(v) + 2 * power * (1 - cube * (1 - cube * power * power))
    first, eighth = np.exp(v), np.exp(8 * v)
    far = first * (1 - np.sqrt(8 * np.pi * x) * (1 + eighth * (1 + eighth * eighth)))
    return np.where(x < CROSSOVER, near, far) * np.exp(DECAY * x) / v

"""Exact Pólya-Gamma draws for any real b > 0, element by element, from the Lévy measure.

PG(b, c) is infinitely divisible, with Lévy density b θ(x) e^(-c²x/2) / x, where
θ(x) = Σ_k exp(-2π²(k - ½)² x). An Inverse Gaussian accounts for its infinitely many small jumps,
and leaves b r(x) e^(-c²x/2), of finite mass, with

    r(x) = [θ(x) - e^(-π²x/2) / (2√(2πx))] / x  ≤  HEIGHT e^(-DECAY x) / √x.

So a draw is an Inverse Gaussian plus the points of a Poisson process. The points are proposed
from the bound, under which each is a scaled χ²₁, and thinned down to r.
"""

import math
from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np

from ..arrays import BLOCK, Array, blocks, pick
from .inverse_gaussian import draw_inverse_gaussian, pick_root

HEIGHT = math.pi**2 / (4 * math.sqrt(2 * math.pi))
DECAY = 2.3
CROSSOVER = 1 / (2 * math.pi)  # where θ's two series converge equally fast
BINS_PER_UNIT = 1024
LAST_BIN = 8192


def proposed_jumps(b: Array, c: Array) -> Array:
    """The mean number of jumps proposed for a draw, which is its cost."""
    return b * (HEIGHT * math.sqrt(2 * math.pi)) / np.sqrt(c * c + 2 * DECAY)


def draw_polya_gamma(b: Array, c: Array, rate: Array, n: int, rng: np.random.Generator) -> Array:
    """`rate` is `proposed_jumps(b, c)`."""
    square = c * c
    inverse = 1 / np.sqrt(square + np.pi**2)
    out = draw_inverse_gaussian(0.5 * b * inverse, 2 / b * inverse, n, rng)
    spread = 1 / (square + 2 * DECAY)
    top = float(rate.max())
    for part in blocks(n, int(2 * BLOCK / max(top, 2.0)) + 1):
        size = part.stop - part.start
        out[part] += np.bincount(*_jumps(pick(rate, part), top, pick(spread, part), size, rng), size)
    return out


def lost_to_tilt(x: Array, c: Array, rng: np.random.Generator) -> Array:
    """Keep each draw of PG(b, 0) with chance e^(-c²x/2), which makes it one of PG(b, c). The places of the rest."""
    lost = []
    for part in blocks(x.size):
        fall = 0.5 * np.square(c[part]) * x[part]
        lost.append(part.start + np.flatnonzero(fall > rng.standard_exponential(fall.size)))
    return np.concatenate(lost)


def drawn_ahead(b: Array, rng: np.random.Generator) -> Iterator[Callable[[Array], Array]]:
    """For a loop that learns c only a step at a time: functions that each turn a c as long as b into draws.

    All their randomness is drawn in bulk, which spares a small step most of its calls. The jumps are
    those at c = 0, and each outlives the tilt e^(-c²x/2) while c² is below a limit of its own.
    """
    while True:
        yield from _steps_ahead(b, rng)


def _steps_ahead(b: Array, rng: np.random.Generator) -> list[Callable[[Array], Array]]:
    """As many steps as fill a block."""
    n = b.size
    rate = proposed_jumps(b, np.zeros(()))
    half = b / 2
    steps = 1 + int(BLOCK / (n + rate.sum()))
    chi = np.square(rng.standard_normal((steps, n))) / b
    uniform = rng.random((steps, n))
    # With no finite bound on the rate, the jumps come in the order of their owners.
    owner, jump = _jumps(np.tile(rate, steps), math.inf, np.array(0.5 / DECAY), steps * n, rng)
    owner = owner[jump > 0]
    jump = jump[jump > 0]
    place = owner % n
    starts = np.searchsorted(owner, n * np.arange(steps + 1)).tolist()
    limit = 2 * rng.standard_exponential(jump.size) / jump

    def draw(step: int, c: Array) -> Array:
        square = c * c
        mine = slice(starts[step], starts[step + 1])
        inverse = (square + np.pi**2) ** -0.5
        where = place[mine]
        jumps = np.bincount(where, jump[mine] * (square[where] < limit[mine]), n)
        return jumps + pick_root(half * inverse, chi[step] * inverse, uniform[step])

    return [partial(draw, step) for step in range(steps)]


def _jumps(rate: Array, top: float, spread: Array, n: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """The draw that each jump belongs to, and its size, or 0 if it was thinned away. `top` bounds `rate`."""
    if top < 2 and n > 500:
        # One Poisson count, dealt out evenly and thinned, is cheaper than a count for each. It leaves no order.
        owner = rng.integers(n, size=rng.poisson(top * n))
        chance = rng.random(owner.size) * pick(top / rate, owner)
    else:
        owner = np.arange(n).repeat(rng.poisson(rate, None if rate.ndim else n))
        chance = rng.random(owner.size)
    jump = np.square(rng.standard_normal(owner.size)) * pick(spread, owner)
    return owner, jump * _kept(jump, chance)


def _kept(x: Array, chance: Array) -> Array:
    """chance < keep_probability(x). That function only falls, so a table settles nearly every case."""
    bounds = _bounds()
    cell = np.minimum(x * BINS_PER_UNIT, LAST_BIN).astype(np.intp)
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
    first = np.exp(v)
    eighth = np.exp(8 * v)
    far = first * (1 - np.sqrt(8 * np.pi * x) * (1 + eighth * (1 + eighth * eighth)))
    return np.where(x < CROSSOVER, near, far) * np.exp(DECAY * x) / v

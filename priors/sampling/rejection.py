"""The loop of a rejection sampler whose parameters may differ element by element."""

from collections.abc import Callable

import numpy as np

from ..arrays import Array, pick
from ..errors import InputError

ROUNDS = 1000
CHEAP = 400  # proposals that cost about as much as the calls of one more round


def until_accepted(
    propose: Callable[..., tuple[Array, Array]], n: int, rng: np.random.Generator, *setup: Array
) -> Array:
    """One accepted value per element. `propose(n, rng, *setup)` returns values and which to accept."""
    out = np.full(n, np.nan)
    pending = np.arange(n)
    if n > CHEAP:
        values, accepted = propose(n, rng, *setup)
        out = np.where(accepted, values, np.nan)
        pending = np.flatnonzero(~accepted)
    for _ in range(ROUNDS):
        if not pending.size:
            return out
        # Few elements get several tries at once. Which success is kept does not depend on its value.
        index = pending.repeat(1 + CHEAP // pending.size) if pending.size <= CHEAP else pending
        values, accepted = propose(index.size, rng, *[pick(column, index) for column in setup])
        kept = accepted.nonzero()[0]
        out[index[kept]] = values[kept]
        pending = pending[np.isnan(out[pending])]
    raise InputError("the parameters are too extreme for floating point: no proposal was accepted")

"""A table of predictors from a description, before any data exist."""

import math
import zlib
from collections.abc import Mapping, Sequence

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..parameters import Domain
from ..scalar import Scalar

MOST_ROWS = 100_000
COUNT = Domain(1, MOST_ROWS, f"a whole number from 1 to {MOST_ROWS:,}", whole=True)


def describe(
    predictors: Mapping[str, Scalar | Sequence[str]], rows: int, groups: Mapping[str, int] | None = None
) -> dict[str, Array]:
    """A predictor is a law, whose quantiles it takes evenly, or the names of equally common categories.

    `groups` gives how many there are of each kind, and then `rows` is for each group, or for each crossing of groups.
    The predictors are shuffled apart, always in the same way.
    """
    sizes = [int(COUNT.check_one("describe", name, size)) for name, size in (groups or {}).items()]
    total = int(COUNT.check_one("describe", "rows", rows)) * math.prod(sizes)
    if total > MOST_ROWS:
        raise InputError(f"That would be {total:,} rows, and the most is {MOST_ROWS:,}")
    table = dict(zip(groups or {}, np.indices((*sizes, int(rows))).reshape(-1, total) + 1, strict=False))
    shares = (np.arange(total) + 0.5) / total
    for name, kind in predictors.items():
        values = kind.ppf(shares) if isinstance(kind, Scalar) else np.array(kind)[(shares * len(kind)).astype(int)]
        table[name] = np.random.default_rng(zlib.crc32(name.encode(errors="replace"))).permutation(values)
    return table

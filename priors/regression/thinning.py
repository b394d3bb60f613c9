"""A few rows that stand for a long table.

A variance, and an overflow under a log link, can rest on a handful of rows that an even sample would miss. So the rows
are ranked by their distance from the centre and cut into strata, which shrink to single rows far out.
"""

import numpy as np

from ..arrays import Array

#: Of the sample, the most that goes to the rows on the table's rim.
RIM_SHARE = 0.25
DIRECTIONS = 32


def thinned(table: Array, most: int) -> tuple[Array, Array]:
    """`most` of the rows, in their order, and how many rows each stands for."""
    rng = np.random.default_rng(0)
    centred = table - table.mean(0)
    standard = centred / np.maximum(centred.std(0), 1e-100)
    distance = np.vecdot(standard, standard)
    rim = _rim(centred, standard, rng)[: int(RIM_SHARE * most)]
    shuffled = rng.permutation(np.delete(np.arange(len(table)), rim))
    ranked = shuffled[distance[shuffled].argsort(kind="stable")]
    # Half of the strata are spread by the number of rows, and half by their part in the variance.
    counts = _strata(distance[ranked] + (distance[ranked].mean() or 1), most - len(rim))
    rows = np.concatenate([ranked[counts.cumsum() - (counts + 1) // 2], rim])
    order = rows.argsort()
    return rows[order], np.concatenate([counts, np.ones(len(rim))])[order]


def _rim(centred: Array, standard: Array, rng: np.random.Generator) -> Array:
    """The rows at which a linear predictor is most often largest, with slopes alike as given or once standardised."""
    directions = rng.standard_normal((DIRECTIONS, centred.shape[1]))
    ends = []
    for table in (centred, standard):
        along = directions @ table.T
        ends += [along.argmax(1), along.argmin(1)]
    rows, wins = np.unique(ends, return_counts=True)
    return rows[(-wins).argsort(kind="stable")]


def _strata(sizes: Array, count: int) -> Array:
    """The lengths of `count` runs of equal total size. A row that is larger than that is a run by itself."""
    shares = sizes * count / sizes.sum()
    while (shares > 1).any():
        alone = shares >= 1
        shares = np.where(alone, 1, sizes * (count - alone.sum()) / sizes[~alone].sum())
    ends = shares.cumsum().searchsorted(np.arange(1, count + 1) + 1e-6)  # the margin is for the sum's rounding
    return np.diff(ends, prepend=0)

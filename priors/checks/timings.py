"""Each sampler timed beside its nearest rival, here and now. These are measurements, and never pass or fail."""

import timeit
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..identities.logistic import gamma_sum_draws
from ..law import Law
from ..laws.dirichlet import Dirichlet
from ..laws.polya_gamma import PolyaGamma
from .peers import in_scipy, numpy_draws

DRAWS, TERMS = 300_000, 200


class Timing(NamedTuple):
    name: str
    rival: str
    #: Nanoseconds a draw, set-up included.
    ours: float
    theirs: float


def time_sampler(law: Law | Dirichlet) -> Timing:
    rng = np.random.default_rng(0)
    ours = _nanoseconds(lambda: law.rvs(DRAWS, rng), DRAWS)
    if isinstance(law, PolyaGamma):
        cut = _nanoseconds(lambda: gamma_sum_draws(law.b, law.c, TERMS, 2000, rng), 2000)
        return Timing(law.title, f"{TERMS} Gammas", ours, cut)
    if draw := numpy_draws(law, DRAWS, rng):
        return Timing(law.title, "NumPy", ours, _nanoseconds(draw, DRAWS))
    peer = in_scipy(law)
    return Timing(law.title, "SciPy", ours, _nanoseconds(lambda: peer.rvs(DRAWS, random_state=rng), DRAWS))


def _nanoseconds(work: Callable[[], object], draws: int) -> float:
    return min(timeit.repeat(work, number=1, repeat=3)) / draws * 1e9

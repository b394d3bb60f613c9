"""Each sampler timed beside its nearest rival, here and now. These are measurements, and never pass or fail."""

import math
import timeit
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..joint import JointLaw
from ..law import Law
from ..spelling import Rival
from .peers import in_scipy

DRAWS = 300_000


class Timing(NamedTuple):
    name: str
    #: Empty where no other library has a sampler, and `theirs` is then nan.
    rival: str
    #: Nanoseconds a draw, set-up included.
    ours: float
    theirs: float


def time_sampler(law: Law | JointLaw) -> Timing:
    rng = np.random.default_rng(0)
    ours = _nanoseconds(lambda: law.rvs(DRAWS, rng), DRAWS)
    rival = law.rival or _scipys_sampler(law)
    if rival is None:
        return Timing(law.title, "", ours, math.nan)
    draws = rival.draws or DRAWS
    return Timing(law.title, rival.name, ours, _nanoseconds(lambda: rival.draw(draws, rng), draws))


def _scipys_sampler(law: Law | JointLaw) -> Rival | None:
    peer = in_scipy(law)
    if peer is None:
        return None
    return Rival("SciPy", lambda n, rng: peer.rvs(n, random_state=rng))


def _nanoseconds(work: Callable[[], object], draws: int) -> float:
    return min(timeit.repeat(work, number=1, repeat=3)) / draws * 1e9

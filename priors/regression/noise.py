"""Common random numbers: each use has a stream of its own, so a change of one prior leaves the rest as they were."""

import zlib
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

import numpy as np

from ..arrays import Array, Seed
from ..errors import InputError
from ..parameters import Domain

T = TypeVar("T")
DRAWS = Domain(1, 10**8, "a whole number from 1 to 100,000,000", whole=True)
#: Uniforms keep this far from 0 and 1, where quantiles are infinite.
EDGE = 2.0**-53


class Noise:
    """Arrays have a row for each draw.

    With `stratified`, the draws of each parameter cover its quantiles evenly, as in a Latin hypercube.
    They are then no longer independent, but a few hundred give a smooth picture.
    """

    def __init__(self, draws: int, rng: Seed = None, stratified: bool = False) -> None:
        self.draws = int(DRAWS.check_one("simulate", "draws", draws))
        self.stratified = stratified
        try:
            self._seed = int(np.random.default_rng(rng).integers(2**63))
        except (TypeError, ValueError):
            raise InputError(f"simulate: rng must be a seed or a Generator, got {rng!r}") from None
        self._memo: dict[Hashable, tuple[Hashable, Any]] = {}

    def recall(self, slot: Hashable, key: Hashable, make: Callable[[], T]) -> T:
        """`make()`, unless this slot was last asked for with the same key."""
        known = self._memo.get(slot)
        if known is None or known[0] != key:
            known = self._memo[slot] = key, make()
        return cast(T, known[1])

    def stream(self, name: str) -> np.random.Generator:
        return np.random.default_rng([self._seed, zlib.crc32(name.encode(errors="replace"))])

    def uniform(self, name: str, columns: int = 1) -> Array:
        def make() -> Array:
            stream = self.stream(name)
            u = stream.random((columns, self.draws))
            if self.stratified:
                u = stream.permuted((u + np.arange(self.draws)) / self.draws, axis=1)
            return u.T.clip(EDGE, 1 - EDGE)

        return self.recall(("uniform", name), columns, make)

    def through(self, ppf: Callable[[Array], Array], name: str, columns: Array, total: int) -> Array:
        """Draws by inversion, for some of `total` parameters. If stratified, they share one set of quantiles."""
        u = self.uniform(name, total)[:, columns]
        if not self.stratified:
            return ppf(u)
        return ppf((np.arange(self.draws) + 0.5) / self.draws)[(u * self.draws).astype(int)]

    def normal(self, name: str, columns: int) -> Array:
        return self.recall(("normal", name), columns, lambda: self.stream(name).standard_normal((self.draws, columns)))

    def log_gamma(self, name: str, shape: Array | float, columns: int) -> Array:
        """Logs of exact Gamma(shape, 1) draws, nearly all of which glide as the shape changes.

        A Gamma(a) is a Gamma(a + 1) times U^(1/a). Marsaglia and Tsang's first try at that always uses the
        same numbers, and the few that it rejects are drawn afresh.
        """

        def make() -> Array:
            return -self.stream(f"{name} tests").standard_exponential((2, self.draws, columns))

        z = self.normal(name, columns)
        log_test, log_boost = self.recall(("tests", name), columns, make)
        d = shape + 2 / 3
        step = z / np.sqrt(9 * d)
        with np.errstate(all="ignore"):
            log_v = 3 * np.log1p(step)
            rejected = ~(log_test < z * z / 2 + d * (log_v - step * (3 + step * (3 + step))))
            logs = log_v + np.log(d)
            shapes = np.broadcast_to(shape, z.shape)[rejected]
            logs[rejected] = np.log(self.stream(f"{name} again").standard_gamma(shapes + 1))
            return logs + log_boost / shape

"""How much of a prior predictive lies outside a plausible range, which prior is to blame, and what would mend it."""

import math
from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import special

from ..arrays import Array
from ..errors import InputError
from ..parameters import EXTENDED_REAL
from ..scalar import MASS, Scalar
from .draws import Draws
from .families import HUGE
from .roles import POSITIVE_CLASSES, Prior, class_of
from .scaling import centre_of, narrowed, two_figures
from .shrinkage import Shrinkage

#: A share depends far more on the draws than on the rows, so each draw gives only a few, in rotation.
ROWS_A_DRAW = 16
NARROWEST, HALVINGS = 1e-9, 11
#: One prior is narrowed alone only if the others use at most this much of the target. Or it would have to vanish.
ROOM = 0.8
LOGITS = np.linspace(-14, 14, 141)


class Remedy(NamedTuple):
    #: Those that change.
    priors: dict[str, Prior]
    #: About how wide they become, as a share of what they were.
    factor: float


class Plausibility:
    """The range is of one outcome, ends included. For a Bernoulli or binomial it is of the chance of a success."""

    def __init__(self, draws: Draws, low: float, high: float) -> None:
        self.draws = draws
        self.low = float(EXTENDED_REAL.check_one("Plausibility", "low", low))
        self.high = float(EXTENDED_REAL.check_one("Plausibility", "high", high))
        if self.low > self.high:
            raise InputError("The plausible range must not end before it starts")
        count = draws.noise.draws
        rows = draws.design.rows
        # A prime stride keeps a draw's rows apart, since neighbours in a table are often alike.
        self.rows = draws.noise.recall(
            "few", rows, lambda: np.arange(count * ROWS_A_DRAW).reshape(count, -1) * 7919 % rows
        )
        cells = self.rows + rows * np.arange(count)[:, None]
        centre = draws.design.offset
        #: By prior, what it adds about its centre on the link's scale.
        self.spreads: dict[str, Array] = {}
        for part in draws.parts():
            centre = centre + part.centre
            few = part.spread if part.spread.shape[1] == 1 else part.spread.take(cells)
            self.spreads[part.key] = self.spreads.get(part.key, 0) + few
        if (scatter := draws.family.scatter(draws.own, draws.noise, ROWS_A_DRAW)) is not None:
            self.spreads[draws.family.parameters[0]] = scatter
        self.centre = centre[self.rows]
        self.latent = self._without(())

    @cached_property
    def values(self) -> Array:
        """The outcomes that were judged, or the chances."""
        centre = self.draws.family.inverse(self.latent)
        return centre if self.draws.family.of_chances else self.outcomes

    @cached_property
    def outcomes(self) -> Array:
        family = self.draws.family
        return family.outcomes(family.inverse(self.latent), self.draws.design.trials[self.rows], self.draws.noise)

    @property
    def below(self) -> float:
        return float(np.mean(self.latent < self._limits[0]))

    @property
    def above(self) -> float:
        return float(np.mean(self.latent > self._limits[1]))

    @cached_property
    def outside(self) -> float:
        return self._outside(self.latent)

    @cached_property
    def without(self) -> dict[str, float]:
        """For each prior, the share that would be left outside if it had no spread. The most to blame is first."""
        shares = {key: self._outside(self._without([key])) for key in self.spreads}
        sizes = {key: np.abs(spread[:, 0]).sum() for key, spread in self.spreads.items()}
        return dict(sorted(shares.items(), key=lambda item: (item[1], -sizes[item[0]])))

    @cached_property
    def at_centres(self) -> float:
        """The share that would be left outside if no prior had any spread."""
        return self._outside(self.centre)

    def remedy(self, target: float) -> Remedy | None:
        """The least narrowing that leaves at most `target` outside: of the prior most to blame, or else of all."""
        target = float(MASS.check_one("Plausibility", "target", target))
        if self.outside <= target:
            return Remedy({}, 1.0)
        every = [key for key in self.without if self._narrowed([key], 0.5)]
        for keys, room in ((every[:1], ROOM), (every, 1)):
            share = self._share_when_narrowed(keys)
            if keys and share(NARROWEST) <= room * target:
                met, missed = math.log(NARROWEST), 0.0
                for _ in range(HALVINGS):
                    middle = (met + missed) / 2
                    met, missed = (middle, missed) if share(math.exp(middle)) <= target else (met, middle)
                return Remedy(self._narrowed(keys, math.exp(met)), math.exp(met))
        return None

    def _share_when_narrowed(self, keys: Collection[str]) -> Callable[[float], float]:
        if isinstance(self.draws.priors.get("b"), Shrinkage):  # whose slopes are in proportion to no one scale
            return lambda f: Plausibility(self.draws.under(self._narrowed(keys, f)), self.low, self.high).outside
        rest = self._without(keys)
        spread = sum(self.spreads[key] for key in keys)
        return lambda factor: self._outside(rest + factor * spread)

    def _narrowed(self, keys: Collection[str], factor: float) -> dict[str, Prior]:
        """Without those that have no scale. The shape is none: a smaller one spreads the counts more."""
        found: dict[str, Prior | None] = {}
        for key in keys:
            prior = self.draws.priors[key]
            if isinstance(prior, Shrinkage):
                found[key] = _rounded(prior.narrowed(factor), prior.values)
            elif isinstance(prior, Scalar) and key != "shape":
                found[key] = narrowed(prior, factor, 0.0 if class_of(key) in POSITIVE_CLASSES else centre_of(prior))
        return {key: prior for key, prior in found.items() if prior}

    def _without(self, keys: Collection[str]) -> Array:
        """Added up afresh, since taking a vast part away would leave its rounding error."""
        total = self.centre.copy()
        for key in (key for key in self.spreads if key not in keys):
            total += self.spreads[key]
        return total

    def _outside(self, latent: Array) -> float:
        low, high = self._limits
        return int(np.count_nonzero(latent < low) + np.count_nonzero(latent > high)) / latent.size

    @cached_property
    def _limits(self) -> tuple[Array, Array]:
        """The range on the link's scale."""
        family = self.draws.family
        if family.of_chances:
            return family.linked(np.clip(self.low, 0, 1)), family.linked(np.clip(self.high, 0, 1))
        if family.link == "identity":
            return self.low, self.high
        return self._log_mean_beyond(np.ceil(self.low) - 1, "low"), self._log_mean_beyond(np.floor(self.high), "high")

    def _log_mean_beyond(self, count: float, end: str) -> Array:
        """For each outcome, the log mean from which its uniform gives a Poisson above `count`."""
        if not 0 <= count < HUGE:
            return math.copysign(math.inf, count)
        noise = self.draws.noise

        def solve() -> Array:
            logits = special.logit(self.draws.family.uniforms(noise, ROWS_A_DRAW))
            return np.interp(logits, LOGITS, np.log(special.gammainccinv(count + 1, special.expit(LOGITS))))

        return noise.recall(("limit", end), count, solve)


def _rounded(prior: Shrinkage, before: Mapping[str, Array]) -> Shrinkage:
    return type(prior)(**{name: v if v == before[name] else two_figures(v) for name, v in prior.values.items()})

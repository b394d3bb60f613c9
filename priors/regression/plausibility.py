"""How much of a prior predictive lies outside a plausible range, which prior is to blame, and what would mend it."""

import math
from collections.abc import Collection, Mapping
from functools import cached_property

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
NARROWEST, HALVINGS = 1e-15, 12
#: One prior is narrowed alone only if the others use at most this much of the target. Or it would have to vanish.
ROOM = 0.8
#: Tails that reach this many times as far as a Normal's are for ν to mend, and not σ. A Cauchy's reach about 15 times.
HEAVIEST = 100
LOGITS = np.linspace(-14, 14, 141)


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
        self.rows = draws.noise.recall(
            "few", draws.design, lambda: draws.design.typical_rows(count * ROWS_A_DRAW).reshape(count, -1)
        )
        cells = self.rows + rows * np.arange(count)[:, None]
        centre = draws.design.offset
        #: By prior, what it adds about its centre on the link's scale.
        self.spreads: dict[str, Array] = {}
        for part in draws.parts():
            centre = centre + part.centre
            spread = part.spread(slice(None))
            few = spread if spread.shape[1] == 1 else spread.take(cells)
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
        """For each prior, the share that would be left outside if it had no spread. The most to blame is first.

        For ν, that is with Normal tails. It comes before σ if the tails do most of the harm.
        """
        shares = {key: self._outside(self._without([key])) for key in self.spreads}
        ranks = {key: (shares[key], -np.abs(spread[:, 0]).sum()) for key, spread in self.spreads.items()}
        if "nu" in self.draws.own:
            shares["nu"] = self._outside(self._without(["sigma"]) + self._normal_residuals)
            mostly_tails = self.outside - shares["nu"] > ROOM * (self.outside - shares["sigma"]) > 0
            ranks["nu"] = (shares["sigma"], -math.inf) if mostly_tails else (shares["nu"], 0)
        return {key: shares[key] for key in sorted(ranks, key=ranks.__getitem__)}

    @cached_property
    def at_centres(self) -> float:
        """The share that would be left outside if no prior had any spread."""
        return self._outside(self.centre)

    def remedy(self, target: float) -> dict[str, Prior] | None:
        """The narrower priors that leave at most `target` outside: the one most to blame, or else the widest few."""
        target = float(MASS.check_one("Plausibility", "target", target))
        if self.outside <= target:
            return {}
        every = [key for key in self.without if self._narrowed({key: 0.5})]
        found = self._capped(every[:1], target, ROOM) or self._capped(every, target, 1)
        return None if found and "sigma" in found and self.tails_too_heavy(target) else found

    def tails_too_heavy(self, target: float) -> bool:
        """Whether σ would have to all but vanish to make up for a small ν."""
        if "nu" not in self.draws.own:
            return False
        share = target / len(self.spreads)
        return _exceeded_by(share, self.spreads["sigma"]) > HEAVIEST * _exceeded_by(share, self._normal_residuals)

    @cached_property
    def _normal_residuals(self) -> Array:
        return self.draws.family.scatter({"sigma": self.draws.own["sigma"]}, self.draws.noise, ROWS_A_DRAW)

    def _capped(self, keys: Collection[str], target: float, room: float) -> dict[str, Prior] | None:
        """Lowers a ceiling on the size of what each of these priors adds, until the target is met.

        Sizes are taken as far out as the target lies. Typical ones would miss a long tail, and so narrow all the rest.
        """
        sizes = {key: size for key in keys if (size := _exceeded_by(target / len(keys), self.spreads[key]))}
        rest = self._without(sizes)
        # The slopes of a shrinkage prior are in proportion to no one scale, so they are drawn again.
        redrawn = isinstance(self.draws.priors.get("b"), Shrinkage)

        def factors(log_ceiling: float) -> dict[str, float]:
            return {key: min(math.exp(log_ceiling) / size, 1.0) for key, size in sizes.items()}

        def share(log_ceiling: float) -> float:
            if redrawn:
                return Plausibility(self.draws.under(self._narrowed(factors(log_ceiling))), self.low, self.high).outside
            return self._outside(
                sum((factor * self.spreads[key] for key, factor in factors(log_ceiling).items()), rest)
            )

        if not sizes:
            return None
        missed = math.log(max(sizes.values()))
        met = missed + math.log(NARROWEST)
        if share(met) > room * target:
            return None
        for _ in range(HALVINGS):
            middle = (met + missed) / 2
            met, missed = (middle, missed) if share(middle) <= target else (met, middle)
        return self._narrowed(factors(met))

    def _narrowed(self, factors: Mapping[str, float]) -> dict[str, Prior]:
        """Without those that have no scale. Nor is the shape or ν one: the smaller it is, the wider the outcomes."""
        found: dict[str, Prior | None] = {}
        for key, factor in factors.items():
            prior = self.draws.priors[key]
            if factor == 1 or key in ("shape", "nu"):
                continue
            if isinstance(prior, Shrinkage):
                found[key] = _rounded(prior.narrowed(factor), prior.values)
            elif isinstance(prior, Scalar):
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


def _exceeded_by(share: float, spread: Array) -> float:
    """The size that this share of the values exceed. Those that are 0 do not count."""
    sizes = np.abs(spread[spread != 0])
    place = int((1 - share) * (sizes.size - 1))
    return float(np.partition(sizes, place)[place]) if sizes.size else 0.0


def _rounded(prior: Shrinkage, before: Mapping[str, Array]) -> Shrinkage:
    return type(prior)(**{name: v if v == before[name] else two_figures(v) for name, v in prior.values.items()})

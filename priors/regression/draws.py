"""Draws from a regression's prior predictive. Each array is worked out when it is first asked for."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, partial
from typing import NamedTuple, cast

import numpy as np

from ..arrays import BLOCK, Array, blocks
from ..laws.lkj import LKJ
from ..scalar import Scalar
from .design import Design, Group
from .families import HUGE, LARGEST_COUNT, Family
from .noise import Noise
from .roles import Prior, Roles, key_of
from .scaling import centre_of, standard
from .shrinkage import Shrinkage
from .slopes import Slopes, law_slopes, shrunk_slopes


class Part(NamedTuple):
    """What one prior adds to the linear predictor: `centre` in every draw, and `spread` about that."""

    key: str
    centre: Array | float
    #: For a slice of the draws, so that a sum can be taken in pieces that stay in cache.
    spread: Callable[[slice], Array]


class Draws:
    def __init__(self, design: Design, family: Family, roles: Roles, priors: Mapping[str, Prior], noise: Noise) -> None:
        self.design = design
        self.family = family
        self.roles = roles
        self.priors = priors
        self.noise = noise

    def under(self, priors: Mapping[str, Prior]) -> "Draws":
        """With these priors added or replaced, and the same random numbers. Only what they touch is drawn again."""
        return Draws(self.design, self.family, self.roles, self.roles.assign({**self.priors, **priors}), self.noise)

    @cached_property
    def eta(self) -> Array:
        """The linear predictor, offset included: (draws, rows)."""
        return self._summed(self.parts(), self.design.offset)

    @cached_property
    def mean(self) -> Array:
        """The expected outcome. For a binomial, it is the trials times the chance."""
        mean = self.family.inverse(self.eta)
        return mean * self.design.trials if self.family.name == "binomial" else mean

    @cached_property
    def y(self) -> Array:
        """Simulated outcomes, as floats. A count that no float holds is inf."""
        scatter = self.family.scatter(self.own, self.noise, self.design.rows)
        if scatter is None and self.family.name != "binomial":
            return self.family.outcomes(self.mean, self.design.trials, self.noise)
        latent = self.eta if scatter is None else np.add(scatter, self.eta, out=scatter)
        return self.family.outcomes(self.family.inverse(latent), self.design.trials, self.noise)

    @cached_property
    def r2(self) -> Array:
        """For each draw, var(fit) / (var(fit) + residual variance)."""
        r2 = np.empty(self.noise.draws)
        fit = self.eta if self.family.link == "log" else self.mean
        for some in self._blocks(self.design.rows):
            r2[some] = self.family.r2(fit[some], self.design, {name: v[some] for name, v in self.own.items()})
        return r2

    @property
    def overflow(self) -> float:
        """The share of draws in which a log link expects a count beyond any 64-bit integer."""
        return float(np.mean(self.eta.max(1) > np.log(LARGEST_COUNT))) if self.family.link == "log" else 0.0

    @cached_property
    def parameters(self) -> dict[str, Array]:
        """As brms names them. Each has a value for each draw, but r_group__effect is (draws, levels)."""
        b = np.empty((len(self.design.columns), self.noise.draws))
        for slopes in self.slopes:
            b[slopes.columns] = slopes.values.T
        found = {"Intercept": self.scalar("Intercept")[:, 0]} if self.design.intercept else {}
        found |= zip(self.roles.members.get("b", ()), b, strict=True)
        for group in self.design.groups:
            names = [column.name for column in group.columns]
            for name, (_, effects) in zip(names, self.effects(group, group.size), strict=True):
                found[f"sd_{group.name}__{name}"] = self.scalar(f"sd_{group.name}__{name}")[:, 0]
                found[f"r_{group.name}__{name}"] = effects
            for i, j in itertools.combinations(range(len(names)), 2) if group.correlated else ():
                factor = self._cholesky(group)
                found[f"cor_{group.name}__{names[i]}__{names[j]}"] = np.vecdot(factor[:, i], factor[:, j]).clip(-1, 1)
        return found | {name: values[:, 0] for name, values in self.own.items()}

    def curves(self, predictor: str | None) -> tuple[Array, Array]:
        """Values across a predictor, and each draw's mean or chance there, for the average row of a typical group."""
        grid, x = self.noise.recall("along", (self.design, predictor), lambda: self.design.along(predictor))
        offset = np.full(len(grid), self.design.average(self.design.offset))
        return grid, self.family.inverse(self._summed(self._common_parts(x, "curves", predictor), offset))

    def group_gaps(self) -> dict[str, Array]:
        """By grouping, how far apart two groups' means are for the same row: as a ratio under a log link."""
        rows = self.design.typical_rows(self.noise.draws)
        draws = np.arange(self.noise.draws)
        pairs: dict[str, Array] = {}
        for group in self.design.groups:
            for (_, effects), z in zip(self.effects(group, max(group.size, 2)), group.z.T, strict=True):
                own = group.index[rows]
                pair = effects[draws, [own, (own + 1) % effects.shape[1]]] * z[rows]
                pairs[group.name] = pairs.get(group.name, 0) + pair[1] - pair[0]
        if self.family.link == "log":
            return {name: self.family.inverse(np.abs(gap)) for name, gap in pairs.items()}
        if self.family.link == "identity":
            return {name: np.abs(gap) for name, gap in pairs.items()}
        eta = self.eta[draws, rows]
        return {name: np.abs(self.family.inverse(eta + gap) - self.family.inverse(eta)) for name, gap in pairs.items()}

    def parts(self) -> Iterator[Part]:
        yield from self._common_parts(self.design.x, "rows")
        for group in self.design.groups:
            for (key, effects), z, column in zip(
                self.effects(group, group.size), group.z.T, group.columns, strict=True
            ):
                yield Part(key, 0.0, partial(_by_row, effects, group.index, z if column.factors else None))

    @cached_property
    def own(self) -> dict[str, Array]:
        """The family's own parameters, each (draws, 1)."""
        return {name: np.maximum(self.scalar(name), 1 / HUGE) for name in self.family.parameters}

    @cached_property
    def slopes(self) -> list[Slopes]:
        places = self.roles.members.get("b", {})
        columns = {key: np.array([places[key]]) for key in self.priors if key in places}
        if "b" in self.priors:
            columns["b"] = np.delete(np.arange(len(places)), [places[key] for key in columns])
        return [
            shrunk_slopes(prior, columns[key], self.own.get("sigma", 1.0), self.noise)
            if isinstance(prior := self.priors[key], Shrinkage)
            else law_slopes(key, cast(Scalar, prior), columns[key], len(places), self.noise)
            for key in columns
        ]

    def scalar(self, name: str) -> Array:
        """One parameter other than a slope: (draws, 1)."""
        law, location, scale = standard(cast(Scalar, self.priors[key_of(name, self.priors)]))
        unit = self.noise.recall(("unit", name), law, lambda: law.ppf(self.noise.uniform(name)).clip(-HUGE, HUGE))
        return (location + scale * unit).clip(-HUGE, HUGE)

    def effects(self, group: Group, levels: int) -> Iterator[tuple[str, Array]]:
        """For each of its columns, the key of the sd's prior and the effects: (draws, levels)."""
        names = [group.sd_name(column) for column in group.columns]
        z = [self.noise.normal(f"z {name}", levels) for name in names]
        factor = self._cholesky(group) if group.correlated else None
        for i, name in enumerate(names):
            unit = z[i] if factor is None else sum(factor[:, i, j, None] * z[j] for j in range(i + 1))
            yield key_of(name, self.priors), self.scalar(name) * unit

    def _cholesky(self, group: Group) -> Array:
        """By the onion method, as in `LKJ.rvs`, but from numbers that stay put as η moves."""
        eta = float(cast(LKJ, self.priors[key_of(f"cor_{group.name}", self.priors)]).eta)
        size = len(group.columns)
        name = f"cor {group.name} {group.columns[0].name}"

        def draw() -> Array:
            row = np.arange(size)
            factor = np.tril(self.noise.normal(name, size * size).reshape(-1, size, size), -1)
            factor[:, row, row] = np.sqrt(
                2 * np.exp(self.noise.log_gamma(f"{name} χ", eta + (size - 1 - row) / 2, size))
            )
            factor[:, 0, 0] = 1
            return factor / np.linalg.norm(factor, axis=-1, keepdims=True)

        return self.noise.recall(name, eta, draw)

    def _common_parts(self, x: Array, slot: str, along: str | None = None) -> Iterator[Part]:
        if self.design.intercept:
            law = cast(Scalar, self.priors["Intercept"])
            centre = self.noise.recall(("centre", "Intercept"), law, lambda: centre_of(law))
            yield Part("Intercept", centre, (self.scalar("Intercept") - centre).__getitem__)
        for slopes in self.slopes:
            yield Part(slopes.key, *slopes.times(x, self.noise, (self.design, along), slot))

    def _summed(self, parts: Iterable[Part], offset: Array) -> Array:
        parts = list(parts)
        centre = offset + sum(part.centre for part in parts)
        total = np.empty((self.noise.draws, len(offset)))
        for some in self._blocks(len(offset)):
            total[some] = centre
            for part in parts:
                total[some] += part.spread(some)
        return total

    def _blocks(self, rows: int) -> Iterator[slice]:
        return blocks(self.noise.draws, BLOCK // rows + 1)


def _by_row(effects: Array, index: Array, z: Array | None, draws: slice) -> Array:
    spread = effects[draws].take(index, axis=1)
    return spread if z is None else spread * z

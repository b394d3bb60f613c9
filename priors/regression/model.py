"""A regression and its priors, before any fitting."""

import copy
from collections.abc import Mapping
from typing import Self

from ..arrays import Seed
from ..errors import InputError
from .coding import build_design
from .draws import Draws
from .families import Family
from .noise import Noise
from .parser import parse_formula
from .roles import Prior, Roles
from .variables import Columns


class Regression:
    """`data` holds columns by name, and need not have the response, which is never read.

    `priors` are named for a class (Intercept, b, sd, cor, sigma, nu, shape) or for one parameter (x1, sd_clinic__x1).
    `Intercept` is the linear predictor at the predictors' means. Group terms use the predictors as given.
    `most_cells` bounds rows × slopes, and so the memory that a slip such as a column of names can take.
    """

    def __init__(
        self,
        formula: str,
        data: Columns,
        family: str = "gaussian",
        priors: Mapping[str, Prior] | None = None,
        link: str | None = None,
        drop_incomplete: bool = False,
        most_cells: int = 200_000_000,
    ) -> None:
        if not hasattr(data, "keys"):
            raise InputError(f"Regression: data must be columns by name, or a DataFrame; got {type(data).__name__}")
        self.formula = formula
        self.family = Family.named(family, link)
        #: The names of all the table's columns.
        self.headings = [str(key) for key in data.keys()]  # noqa: SIM118
        parsed = parse_formula(formula, self.headings)
        if self.family.name == "binomial" and parsed.trials is None:
            raise InputError("A binomial model needs its trials, as in y | trials(n) ~ x")
        if self.family.name != "binomial" and parsed.trials is not None:
            raise InputError("Only a binomial model has trials()")
        self.design = build_design(parsed, data, drop_incomplete, most_cells)
        self.roles = Roles(self.design, self.family)
        self._priors = None if priors is None else self.roles.assign(priors)

    @property
    def priors(self) -> dict[str, Prior]:
        """Those in force, by class or parameter. A model may be built without them, but then this raises."""
        return dict(self.roles.assign({}) if self._priors is None else self._priors)

    def with_priors(self, priors: Mapping[str, Prior]) -> Self:
        """The same model, with these priors added or replaced. Nothing is read or built again."""
        model = copy.copy(self)
        model._priors = self.roles.assign({**(self._priors or {}), **priors})
        return model

    def with_rows(self, most: int) -> Self:
        """The same model on a weighted sample of at most so many rows. The intercept stays at the table's means."""
        model = copy.copy(self)
        model.design = self.design.sample(most)
        return model

    def simulate(self, draws: int = 1000, rng: Seed = None) -> Draws:
        """Draws from the prior predictive. With one seed, a change of prior keeps the same random numbers."""
        return self.simulate_from(Noise(draws, rng))

    def simulate_from(self, noise: Noise) -> Draws:
        """The same, from random numbers that are kept. Only what a change of prior touches is drawn again."""
        return Draws(self.design, self.family, self.roles, self.priors, noise)

    def __repr__(self) -> str:
        name, link = self.family
        return f"Regression({self.formula!r}, {self.design.rows} rows, {name!r}, {self._priors!r}, link={link!r})"

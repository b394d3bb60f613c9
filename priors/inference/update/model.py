"""How one observation y depends on θ. All that differs between the three kinds of data is declared by their models."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import ArrayLike

from ...arrays import Array
from ...derived.arguments import check_continuous
from ...errors import InputError
from ...law import Law
from ...numerics.line import Line
from ...numerics.protocol import shape_of
from ...scalar import Scalar
from ...supports import Interval, Support

#: The first edges of panels: how many standard errors apart, and how many steps from each observation.
SPACING, BENDS = 2.5, np.arange(-3, 4)


@dataclass(frozen=True)
class Model(ABC):
    """A law of y given θ, from a natural exponential family whose variance is at most quadratic in its mean."""

    #: The number of trials, the exposure, or the standard error.
    size: float

    #: Its argument's name in `update`, and the names of the two numbers in that.
    keyword: ClassVar[str]
    pair: ClassVar[str]
    #: What θ is, where it lives, and how to make a prior that does too.
    subject: ClassVar[str]
    space: ClassVar[Interval]
    advice: ClassVar[str] = ""

    @classmethod
    @abstractmethod
    def checked(cls, owner: str, size: ArrayLike) -> Model: ...

    @abstractmethod
    def checked_values(self, owner: str, y: ArrayLike) -> Array: ...

    @property
    @abstractmethod
    def outcomes(self) -> Support:
        """The values that y can take."""

    @property
    def unit(self) -> float:
        """The mean of y is this times θ."""
        return self.size

    @property
    def log_ceiling(self) -> float:
        """No log likelihood is higher."""
        return 0.0

    @property
    @abstractmethod
    def variance(self) -> Polynomial:
        """Of y, as a function of θ."""

    @abstractmethod
    def score(self, theta: Array | float) -> Array:
        """θ on the scale where the standard error is 1 everywhere."""

    @abstractmethod
    def from_score(self, z: Array) -> Array:
        """Its inverse, held within `space`."""

    @abstractmethod
    def log_likelihood(self, y: Array | float, line: Line, t: Array) -> Array:
        """log p(y | θ) for θ at the positions t on a line. y and t broadcast."""

    @abstractmethod
    def tail(self, y: Array, line: Line, t: Array, upper: bool) -> Array:
        """The mass above y given θ if `upper`, else the mass at or below it."""

    @abstractmethod
    def draw(self, theta: Array, rng: np.random.Generator) -> Array: ...

    @abstractmethod
    def decay(self, y: float, line: Line) -> tuple[float, float]:
        """What the likelihood adds to the tail indices of a prior on this line."""

    @abstractmethod
    def likelihood(self, y: float) -> Law:
        """The likelihood scaled to an area of 1, which is the posterior under a flat prior."""

    @abstractmethod
    def pooled(self, y: float, other: Data) -> Data:
        """One observation with the likelihood of both."""

    @abstractmethod
    def conjugate(self, prior: Scalar, y: Array | float) -> Law | None:
        """The posterior, if it is of a named family."""

    @abstractmethod
    def named_predictive(self, prior: Scalar) -> Scalar | None:
        """The law of y, if it is of a named family."""

    @abstractmethod
    def worth(self, prior: Scalar) -> float:
        """That of the conjugate prior of the same spread."""

    def about(self, theta: Array | float, z: Array | float) -> Array:
        """The value of θ that lies z standard errors from this one."""
        return self.from_score(self.score(theta) + z)

    def marks(self, y: Array | float, line: Line) -> Array:
        """Where the likelihoods of these y bend. They lie on a lattice, so that neighbours share them."""
        steps = np.unique(np.round(self.score(np.ravel(y) / self.unit) / SPACING)[:, None] + BENDS)
        with np.errstate(all="ignore"):
            return line.position(self.from_score(SPACING * steps))

    def check_prior(self, owner: str, prior: Scalar) -> None:
        check_continuous(owner, "the prior", prior)
        if shape_of(prior):
            raise InputError(f"{owner}: the prior must be one law, with no array of parameters, got {prior!r}")
        if not self.suits(prior):
            low, high = prior.support
            raise InputError(
                f"{owner}: {self.subject} lies from {self.space.lower:g} to {self.space.upper:g}, but {prior!r} runs "
                f"from {low:g} to {high:g}. {self.advice}"
            )

    @classmethod
    def suits(cls, prior: Scalar) -> bool:
        low, high = prior.support
        return bool(cls.space.lower <= low and high <= cls.space.upper)


class Data(NamedTuple):
    model: Model
    y: float

    @property
    def estimate(self) -> float:
        """The θ that makes y likeliest."""
        return self.y / self.model.unit

    def likelihood(self) -> Law:
        return self.model.likelihood(self.y)

    def pooled(self, other: Data) -> Data:
        return self.model.pooled(self.y, other)

"""The base of laws of several numbers at once."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, Seed, Size
from .display import Displayed
from .distribution import Distribution, Moments
from .errors import InputError
from .scalar import Scalar


class JointLaw(Distribution, Displayed, ABC):
    """The law of a vector or a matrix, which takes up the last axes of points, draws and moments."""

    @abstractmethod
    def logpdf(self, x: ArrayLike) -> Array: ...

    @abstractmethod
    def rvs(self, size: Size = None, rng: Seed = None) -> Array: ...

    @abstractmethod
    def moments(self) -> Moments:
        """Of each entry, in the shape of a draw."""

    @abstractmethod
    def marginal(self, i: int) -> Scalar:
        """The law of component i, counted from 0."""

    @abstractmethod
    def marginals(self) -> dict[str, Scalar]:
        """The laws of the components, by symbol. Components that always have the same law share one entry."""

    def components(self, x: Array) -> Array:
        """Points or draws with their components along the last axis, in the order of `marginal`."""
        return x

    def pdf(self, x: ArrayLike) -> Array:
        """The density of the components that are free to vary."""
        with np.errstate(all="ignore"):
            return np.exp(self.logpdf(x))

    def mean(self) -> Array:
        """Of each entry."""
        return self.moments().mean

    def var(self) -> Array:
        """Of each entry."""
        return self.moments().var

    def std(self) -> Array:
        """Of each entry."""
        return np.sqrt(self.var())

    def _check_component(self, i: int, count: int) -> None:
        if not (isinstance(i, int | np.integer) and -count <= i < count):
            name = type(self).__name__
            raise InputError(f"{name}: the component must be a whole number from 0 to {count - 1}, got {i}")

"""The base of laws of several numbers at once."""

from abc import abstractmethod

import numpy as np

from .arrays import Array
from .distribution import Distribution, RandomVariable
from .errors import InputError
from .scalar import Scalar


class JointLaw(Distribution, RandomVariable):
    """The law of a vector or a matrix, which takes up the last axes of points, draws and moments.

    Its density is that of the components that are free to vary, and its moments are those of each entry.
    """

    @abstractmethod
    def marginal(self, i: int) -> Scalar:
        """The law of component i, counted from 0."""

    @abstractmethod
    def marginals(self) -> dict[str, Scalar]:
        """The laws of the components, by symbol. Components that always have the same law share one entry."""

    def components(self, x: Array) -> Array:
        """Points or draws with their components along the last axis, in the order of `marginal`."""
        return x

    def _check_component(self, i: int, count: int) -> None:
        if not (isinstance(i, int | np.integer) and -count <= i < count):
            name = type(self).__name__
            raise InputError(f"{name}: the component must be a whole number from 0 to {count - 1}, got {i}")

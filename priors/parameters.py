"""A parameter is declared once; validation, sliders, links and tests all read the declaration."""

from __future__ import annotations

import math
import reprlib
import sys
from dataclasses import dataclass
from numbers import Number
from typing import TYPE_CHECKING, Any, Self, overload

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, floats
from .errors import InputError

LARGEST = sys.float_info.max


@dataclass(frozen=True)
class Domain:
    """The floats from `low` to `high` inclusive, and the words for them."""

    low: float
    high: float
    words: str
    #: Whether only whole numbers will do.
    whole: bool = False

    def check(self, owner: str, name: str, given: ArrayLike) -> Array:
        """`given` as read-only floats, or an InputError that names the first value at fault."""
        if isinstance(given, float | int) and self.low <= given <= self.high and not self.whole:
            return np.float64(given)
        try:
            values: Array = floats(given) if isinstance(given, np.ma.MaskedArray) else np.asarray(given)
            # A Decimal, and a data frame of mixed numbers and booleans, arrive as objects.
            objects = values.dtype == object and (values.ndim or isinstance(given, Number))
            values = values.astype(float, casting="unsafe" if objects else "same_kind")
        except (TypeError, ValueError):
            raise InputError(f"{owner}: {name} must be {self.words}, got {reprlib.repr(given)}") from None
        valid = (values >= self.low) & (values <= self.high)
        if self.whole:
            valid &= values == np.floor(values)
        if np.count_nonzero(valid) < valid.size:
            where = f" at index {', '.join(map(str, np.argwhere(~valid)[0]))}" if values.ndim else ""
            raise InputError(f"{owner}: {name} must be {self.words}, got {values[~valid][0]:g}{where}")
        values.setflags(write=False)
        return values if values.ndim else values[()]

    def check_one(self, owner: str, name: str, given: ArrayLike) -> Array:
        """The same, where an array will not do."""
        if (value := self.check(owner, name, given)).ndim:
            raise InputError(f"{owner}: {name} must be a single number, got {reprlib.repr(given)}")
        return value


REAL = Domain(-LARGEST, LARGEST, "a finite number")
EXTENDED_REAL = Domain(-math.inf, math.inf, "a number, -inf or inf")
POSITIVE = Domain(math.ulp(0.0), LARGEST, "positive and finite")
NON_NEGATIVE = Domain(0.0, LARGEST, "zero or positive, and finite")


@dataclass
class Parameter:
    """A class attribute of a law. On an instance, the same name holds the value."""

    symbol: str
    domain: Domain
    typical: tuple[float, float]
    example: float
    meaning: str
    log: bool = False
    #: The power of x's unit that the parameter is measured in. Fits start from it.
    unit: float = 0
    #: Whether the law is the same at -value as at value.
    even: bool = False
    name: str = ""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @property
    def is_location(self) -> bool:
        """Whether it is in the units of x, and may have either sign."""
        return self.unit == 1 and self.domain.low < 0

    if TYPE_CHECKING:

        @overload
        def __get__(self, law: None, owner: type) -> Self: ...
        @overload
        def __get__(self, law: object, owner: type) -> Array: ...
        def __get__(self, law: object, owner: type) -> Any: ...


def scale_parameter(symbol: str, meaning: str = "scale", example: float = 1.0, unit: float = 1) -> Parameter:
    """The usual declaration of a scale or, with unit = -1, a rate."""
    return Parameter(symbol, POSITIVE, (0.01, 100.0), example, meaning, log=True, unit=unit)


def location_parameter(meaning: str = "location", unit: float = 1) -> Parameter:
    """The usual declaration of μ on the real line."""
    return Parameter("μ", REAL, (-5.0, 5.0), 0.0, meaning, unit=unit)

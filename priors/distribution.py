"""What scalar and joint laws share: declared parameters, checked once and never changed."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Literal, NamedTuple, NoReturn, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, Seed, Size, flatten
from .display import Displayed
from .errors import InputError
from .parameters import Parameter
from .spelling import Rival, Spellings
from .supports import HALF_LINE, Support

Color: TypeAlias = Literal["blue", "orange", "green", "purple", "gold", "teal", "rose", "grey"]
Dash: TypeAlias = Literal["solid", "dashed", "dotted", "dotdash", "dashdot"]


class Moments(NamedTuple):
    """A divergent moment is inf; skewness and kurtosis are nan where the variance diverges."""

    mean: Array
    var: Array
    skew: Array
    exkurt: Array


class Styled:
    """How a law is drawn, the same on every plot. The names are turned into a theme's colours elsewhere."""

    color: Color = "teal"
    dash: Dash = "solid"


class RandomVariable(Styled, Displayed, ABC):
    """What every distribution offers, of one number or of many."""

    @abstractmethod
    def logpdf(self, x: ArrayLike) -> Array: ...

    @abstractmethod
    def rvs(self, size: Size = None, rng: Seed = None) -> Array: ...

    @abstractmethod
    def moments(self) -> Moments: ...

    def pdf(self, x: ArrayLike) -> Array:
        """The density."""
        with np.errstate(all="ignore"):
            return np.exp(self.logpdf(x))

    def mean(self) -> Array:
        """It is infinite where one tail's integral diverges, and nan where both do."""
        return self.moments().mean

    def var(self) -> Array:
        """The variance, which is inf where it diverges."""
        return self.moments().var

    def std(self) -> Array:
        """The standard deviation."""
        return np.sqrt(self.var())


class Distribution(Styled):
    """An immutable set of declared parameters, with the words that introduce it."""

    title: ClassVar[str]
    category: ClassVar[str] = "companion"
    formula: ClassVar[str]  # LaTeX
    story: ClassVar[str]
    parameters: ClassVar[tuple[Parameter, ...]]
    batch_shape: tuple[int, ...]

    def __init_subclass__(cls) -> None:
        declared = tuple(value for value in vars(cls).values() if isinstance(value, Parameter))
        if declared:
            cls.parameters = declared

    def __init__(self, *given: ArrayLike) -> None:
        name = type(self).__name__
        state = vars(self)
        shapes = set()
        for parameter, value in zip(self.parameters, given, strict=True):
            state[parameter.name] = checked = parameter.domain.check(name, parameter.name, value)
            if checked.ndim:
                shapes.add(checked.shape)
        try:
            state["batch_shape"] = shapes.pop() if len(shapes) == 1 else np.broadcast_shapes(*shapes)
        except ValueError:
            listed = ", ".join(f"{key} {value.shape}" for key, value in self.values.items())
            raise InputError(f"{name}: parameter shapes do not broadcast: {listed}") from None

    @classmethod
    def example(cls) -> Self:
        """The law at the values that its parameters declare as examples."""
        return cls(*(parameter.example for parameter in cls.parameters))

    @property
    def support(self) -> Support:
        """Where it lives. It unpacks as the lower and the upper end."""
        return HALF_LINE

    @property
    def spellings(self) -> Spellings:
        """What other libraries call it."""
        return Spellings()

    @property
    def rival(self) -> Rival | None:
        """A sampler to be timed against, if SciPy's is not the fastest to hand."""
        return None

    def named_form(self) -> "Distribution":
        """The same law, in the family under which other libraries know it."""
        return self

    @property
    def values(self) -> dict[str, Array]:
        """The parameters' values, by name."""
        return {parameter.name: vars(self)[parameter.name] for parameter in self.parameters}

    def _require(self, holds: Array, rule: str) -> None:
        """Enforce a rule that ties several parameters together."""
        if np.count_nonzero(holds) < holds.size:
            first = np.argmin(flatten(holds, self.batch_shape))
            got = ", ".join(f"{k} = {flatten(v, self.batch_shape)[first]:g}" for k, v in self.values.items())
            raise InputError(f"{type(self).__name__}: {rule}, got {got}")

    def __setattr__(self, name: str, value: Any) -> NoReturn:
        raise AttributeError(f"{type(self).__name__} is immutable; make a new one to change {name}")

    def __delattr__(self, name: str) -> NoReturn:
        self.__setattr__(name, None)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Distribution) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> tuple[Any, ...]:
        return type(self), *((value.shape, (value + 0.0).tobytes()) for value in self.values.values())

    def __reduce__(self) -> tuple[Any, ...]:
        """Copies are built afresh, so that their arrays are read-only too."""
        return type(self), tuple(self.values.values())

    def __repr__(self) -> str:
        listed = ", ".join(
            f"{k}={np.array2string(v, separator=', ') if v.ndim else v.item()}" for k, v in self.values.items()
        )
        return f"{type(self).__name__}({listed})"

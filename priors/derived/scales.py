"""The scales on which a prior matters: what x is, and what it is to be seen as."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, floats
from ..errors import InputError
from ..scalar import Scalar
from .power import Power
from .transformed import TRANSFORMS, Transformed


@dataclass(frozen=True)
class Scale:
    """From the `given` quantity to the one `shown`, by a power or by a named transform."""

    given: str
    shown: str
    by: float | str

    @property
    def rising(self) -> bool:
        return isinstance(self.by, str) or self.by > 0

    def suits(self, law: Scalar) -> bool:
        """Whether the law could be that of the given quantity."""
        return not law.discrete and (isinstance(self.by, str) or bool(np.all(law.support[0] >= 0)))

    def of(self, law: Scalar) -> Scalar:
        """The law of the quantity shown."""
        if not (isinstance(law, Scalar) and self.suits(law)):
            needs = "continuous law" if isinstance(self.by, str) else "continuous law with no negative values"
            raise InputError(f"The prior of the {self.given} must be a {needs}, got {law!r}")
        return Transformed(law, self.by) if isinstance(self.by, str) else Power(law, self.by)

    def forward(self, x: ArrayLike) -> Array:
        """Values of the given quantity, as shown."""
        with np.errstate(all="ignore"):
            return TRANSFORMS[self.by].forward(floats(x)) if isinstance(self.by, str) else _power(x, self.by)

    def back(self, y: ArrayLike) -> Array:
        """Values as shown, as the given quantity. Those beyond its range go to its ends."""
        with np.errstate(all="ignore"):
            return TRANSFORMS[self.by].back(y) if isinstance(self.by, str) else _power(y, 1 / self.by)

    def belief(self, statements: Mapping[float, float]) -> dict[float, float]:
        """`{probability: value}` on the scale shown, as `from_quantiles` needs it for the given quantity."""
        return {q if self.rising else 1 - q: self._stated(value, ends=False) for q, value in statements.items()}

    def interval(self, low: float, high: float) -> tuple[float, float]:
        """An interval on the scale shown, as `max_entropy` needs it for the given quantity."""
        if not low < high:
            raise InputError(f"The interval must end after it starts, got {low:g} to {high:g}")
        first, last = sorted(self._stated(end, ends=True) for end in (low, high))
        return first, last

    def _stated(self, value: float, ends: bool) -> float:
        low, high = np.sort(self.forward([-np.inf, np.inf]))
        if not (low < value < high or (ends and value in (low, high))):
            raise InputError(f"The {self.shown} must lie between {low:g} and {high:g}, got {value:g}")
        return float(self.back(value))


SCALES = (
    Scale("log odds", "probability", "logistic"),
    Scale("log odds", "odds", "exp"),
    Scale("log ratio", "ratio", "exp"),
    Scale("log sd", "sd", "exp"),
    Scale("sd", "variance", 2),
    Scale("sd", "precision", -2),
    Scale("variance", "sd", 0.5),
    Scale("variance", "precision", -1),
    Scale("precision", "sd", -0.5),
    Scale("precision", "variance", -1),
)


def scale(given: str, shown: str) -> Scale:
    """Such as `scale("log odds", "probability")` or `scale("precision", "sd")`."""
    for each in SCALES:
        if (each.given, each.shown) == (given, shown):
            return each
    known = "; ".join(f"{each.given} to {each.shown}" for each in SCALES)
    raise InputError(f"There is no scale from {given!r} to {shown!r}. There are: {known}")


def _power(x: ArrayLike, exponent: float) -> Array:
    return np.maximum(floats(x), 0.0) ** exponent

"""All that a fit knows of a law and its family."""

from collections.abc import Mapping
from typing import ClassVar, Protocol, Self

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..numerics.protocol import Univariate
from ..parameters import Parameter
from ..supports import Support


class Fittable(Univariate, Protocol):
    parameters: ClassVar[tuple[Parameter, ...]]
    discrete: ClassVar[bool]

    @property
    def values(self) -> dict[str, Array]: ...

    @property
    def support(self) -> Support: ...

    @classmethod
    def _unchecked(cls, values: Mapping[str, Array]) -> Self: ...


def bounds_of(family: type[Fittable]) -> dict[str, str]:
    """The parameters that are themselves an end of the support, whatever their names, and which: "lower" or "upper"."""
    # No constant end is equal to one of these.
    probes = {parameter.name: np.float64(np.pi + i) for i, parameter in enumerate(family.parameters)}
    ends = dict(zip(("lower", "upper"), family._unchecked(probes).support, strict=True))
    return {name: side for name, probe in probes.items() for side, end in ends.items() if end == probe}


def checked_fixed(family: type[Fittable], given: Mapping[str, float]) -> dict[str, Array]:
    """The values of the parameters that a fit is to leave alone."""
    name = family.__name__
    declared = {parameter.name: parameter for parameter in family.parameters}
    if unknown := given.keys() - declared.keys():
        raise InputError(f"{name} has no parameter {min(unknown)}; it has {', '.join(declared)}")
    fixed = {key: declared[key].domain.check_one(name, key, value) for key, value in given.items()}
    for key, parameter in declared.items():
        if parameter.domain.whole and key not in fixed:
            raise InputError(f"{name}: {key} is a whole number, which a belief cannot settle; give it, as {key}=…")
    return fixed

"""Checks of an argument that has to be a law. `owner` is the class or function that a refusal names."""

from ..errors import InputError
from ..numerics.protocol import shape_of
from ..scalar import Scalar


def check_continuous(owner: str, name: str, law: object) -> None:
    if not isinstance(law, Scalar) or law.discrete:
        raise InputError(f"{owner}: {name} must be a continuous law of one number, got {law!r}")


def check_law_of_a_scale(owner: str, name: str, law: object, otherwise: str = "") -> None:
    """It has no array of parameters. `otherwise` names anything else that the owner takes."""
    if not (isinstance(law, Scalar) and not law.discrete and not shape_of(law) and law.support[0] >= 0):
        ending = f", or {otherwise};" if otherwise else ","
        raise InputError(f"{owner}: {name} must be one continuous law with no negative values{ending} got {law!r}")

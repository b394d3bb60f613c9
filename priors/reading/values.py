"""A number or a vector of them, as a text gives it."""

from decimal import Decimal
from typing import TypeAlias

from ..errors import InputError

Value: TypeAlias = Decimal | tuple[Decimal, ...]


def entries_of(value: Value) -> tuple[Decimal, ...]:
    return value if isinstance(value, tuple) else (value,)


def broadcast(values: list[Value]) -> list[tuple[Decimal, ...]]:
    """A row for each element."""
    columns = [entries_of(value) for value in values]
    length = max(map(len, columns))
    if any(len(column) not in (1, length) for column in columns):
        raise InputError("Its vectors differ in length")
    return list(zip(*(column * (length // len(column)) for column in columns), strict=True))

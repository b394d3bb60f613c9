"""Array types and conventions used throughout the engine."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import InputError

#: A float array, or a NumPy scalar where there are no axes. NumPy types most such results as Any.
Array: TypeAlias = NDArray[Any] | Any
Size: TypeAlias = int | Sequence[int] | None
Seed: TypeAlias = int | Sequence[int] | np.random.Generator | np.random.SeedSequence | None

#: Elements handled at a time: temporaries stay in cache, and memory near the size of the output.
BLOCK = 16_384


def floats(given: ArrayLike) -> Array:
    """An argument as an array. A masked entry becomes NaN, where `asarray` would use the value that it hides."""
    return (
        np.ma.filled(given.astype(float), np.nan) if isinstance(given, np.ma.MaskedArray) else np.asarray(given, float)
    )


def blocks(n: int, length: int = BLOCK) -> Iterator[slice]:
    """Consecutive slices that cover range(n)."""
    return (slice(start, min(start + length, n)) for start in range(0, n, length))


def pick(values: Array, index: Array | slice) -> Array:
    """Index per-element values; a scalar stands for every element and stays as it is."""
    return values[index] if values.ndim else values


def flatten(values: Array, shape: tuple[int, ...]) -> Array:
    """Broadcast to `shape` and lay out along one axis."""
    return (values if values.shape == shape else np.broadcast_to(values, shape)).reshape(-1)


def draws_shape(name: str, size: Size, batch_shape: tuple[int, ...]) -> tuple[int, ...]:
    """The shape that `size` asks for, checked against the shape of the parameters."""
    if size is None:
        return batch_shape
    shape = tuple(size) if isinstance(size, Sequence | np.ndarray) else (size,)
    if not all(isinstance(n, int | np.integer) and n >= 0 for n in shape):
        raise InputError(f"{name}: size must be whole numbers, none negative, got {size!r}")
    pairs = zip(batch_shape[::-1], shape[::-1], strict=False)
    if len(batch_shape) > len(shape) or any(have not in (1, want) for have, want in pairs):
        raise InputError(f"{name}: parameters of shape {batch_shape} do not fit size {size!r}")
    return shape

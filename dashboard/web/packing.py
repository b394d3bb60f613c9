"""Keep what frames have in common once, and put curves in a form that compresses. static/player.js undoes it."""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np

from .view import described

MANTISSA = 52
#: Kept of an array's range, and of each number. The pointer reads out four digits, which are fourteen bits.
BITS = 17
SHORT = 16  # numbers. An array of fewer is kept whole, since its range says little of its axis


class Store:
    """Each distinct value of the view: the JSON of a text or a table, or the bytes of an array."""

    def __init__(self) -> None:
        self._places: dict[str | bytes, int] = {}
        self._packed: dict[int, tuple[int, np.ndarray]] = {}

    def place(self, value: Any) -> int:
        kept = value if isinstance(value, bytes) else json.dumps(value, default=described, ensure_ascii=False)
        return self._places.setdefault(kept, len(self._places))

    def pack(self, used: Iterable[int]) -> tuple[dict[int, str | list[int]], bytes]:
        """By place, the JSON or an array's start, length and dropped bits. Then the arrays, in planes of bytes."""
        values = list(self._places)
        entries: dict[int, str | list[int]] = {}
        arrays = [np.empty(0, np.uint64)]
        start = 0
        for place in sorted(set(used)):
            if isinstance(value := values[place], str):
                entries[place] = value
                continue
            if place not in self._packed:
                self._packed[place] = _differences(np.frombuffer(value))
            dropped, array = self._packed[place]
            entries[place] = [start, array.size, dropped]
            arrays.append(array)
            start += array.size
        return entries, np.concatenate(arrays).astype("<u8").view(np.uint8).reshape(-1, 8).T.tobytes()


def _differences(values: np.ndarray) -> tuple[int, np.ndarray]:
    """The low bits that are dropped, and the second differences of the rest, which are small along a smooth curve."""
    finite = values[np.isfinite(values)]
    dropped = 0
    if finite.size >= SHORT and (span := np.ptp(finite)):
        offset = max(np.log2(np.abs(finite).max() / span), 0)
        dropped = max(int(MANTISSA - BITS - offset), 0)
    whole = (values.view(np.int64) + (1 << dropped >> 1)) >> dropped
    second = np.diff(np.concatenate([[0, 0], whole]), 2)
    return dropped, ((second << 1) ^ (second >> 63)).view(np.uint64)  # the sign goes last, so the top bytes are 0

"""A column of cells in about the room that it took in the file. A string for each would take twenty times that."""

from collections.abc import Iterable


def pack(cells: Iterable[str]) -> bytes:
    return "\0".join(cells).encode()


def unpack(packed: bytes) -> list[str]:
    return list(map(str.strip, packed.decode().split("\0")))


def first_cells(packed: bytes, count: int) -> list[str]:
    return [cell.decode().strip() for cell in packed.split(b"\0", count)[:count]]

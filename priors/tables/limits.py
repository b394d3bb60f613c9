"""How large a table may be."""

from ..errors import InputError

MOST_BYTES, MOST_ROWS, MOST_COLUMNS = 10_000_000, 50_000, 200
TOO_LONG = f"The table has more than {MOST_ROWS:,} rows, which is the limit"
TOO_WIDE = f"more than {MOST_COLUMNS} columns, which is the limit"


def check_size(size: int, what: str = "The table is") -> None:
    if size > MOST_BYTES:
        raise InputError(f"{what} {size / 1e6:.1f} MB, and the limit is {MOST_BYTES / 1e6:.0f} MB")

"""From the text of a control to its value, or to a message that names the cause."""

import math
import re
from collections.abc import Collection

from priors.errors import InputError
from priors.parameters import Domain

from .words import from_text, to_text

SMALLEST, LARGEST = 1e-30, 1e30  # sizes that every page can draw
LONGEST_TEXT, LONGEST_AREA = 400, 50_000  # characters in a box of one line, and of many
MOST_CHIPS = 30  # in one column
PER_CENT = Domain(1e-10, 100 - 1e-10, "between 0 and 100")


class FieldError(InputError):
    """A fault in the value of one control."""

    def __init__(self, name: str, message: str) -> None:
        super().__init__(message)
        self.name = name


def between(low: float, high: float) -> Domain:
    return Domain(low, high, f"from {low:,} to {high:,}")


def one_of(text: str, label: str, options: Collection[str]) -> str:
    if text not in options:
        raise InputError(f"{label} must be one of {', '.join(options)}; got “{text[:40]}”")
    return text


def yes_or_no(text: str, label: str) -> bool:
    if text not in ("yes", "no"):
        raise InputError(f"{label} must be yes or no, got “{text[:40]}”")
    return text == "yes"


def checked_number(text: str, label: str, domain: Domain) -> float:
    value = from_text(text.rstrip("% ") if domain is PER_CENT else text)
    subject = label.partition(", ")[0]
    if not domain.low <= value <= domain.high:
        raise InputError(f"{subject} must be {domain.words}, got {to_text(value)}")
    if value and math.isfinite(value) and not SMALLEST <= abs(value) <= LARGEST:
        raise InputError(f"{subject} is beyond the sizes that can be drawn, {SMALLEST:g} to {LARGEST:g}")
    return value


def checked_chips(text: str, columns: int) -> list[int]:
    counts = text.replace(",", " ").split()
    if len(counts) > columns or not all(count.isdecimal() and int(count) <= MOST_CHIPS for count in counts):
        raise InputError(f"Chips are up to {columns} counts from 0 to {MOST_CHIPS}, such as 0,2,5,3")
    return list(map(int, counts))


def checked_numbers(text: str, label: str, domain: Domain) -> list[float]:
    # Where spaces or semicolons part the numbers, a comma inside one belongs to it.
    separator = r",?[\s;]+" if re.search(r"[\s;]", text.strip()) else ","
    return [checked_number(item, label, domain) for item in re.split(separator, text.strip()) if item]

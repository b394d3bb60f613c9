"""What the reader refuses, so that no text can keep it busy. docs/reading-priors.md states these."""

from ..errors import InputError

MOST_CHARACTERS = 100_000
MOST_PRIORS = 500
MOST_UNREAD = 1000
#: Of brackets within brackets.
MOST_DEPTH = 40
#: Operations on numbers, in the whole text.
MOST_STEPS = 20_000
#: These three cost only the line that breaks them.
MOST_TOKENS = 4000
MOST_ENTRIES = 1000
MOST_COMPONENTS = 20


class PastLimit(InputError):
    """The whole text is refused. Any other InputError is the fault of one line."""

"""A file on its way from the browser. It comes in pieces, since each message is held several times over."""

import base64

from priors.errors import InputError
from priors.tables.reader import MOST_BYTES, check_size


class Inbox:
    def __init__(self) -> None:
        self._bytes = bytearray()

    def add(self, start: int, encoded: str) -> None:
        if start == 0:
            self._bytes.clear()
        if start == len(self._bytes) < MOST_BYTES:
            self._bytes += base64.b64decode(encoded)

    def take(self, size: int) -> bytes | InputError:
        """The file, or why there is none. A browser sends only the size of one that is too large."""
        content = bytes(self._bytes)
        self._bytes.clear()
        try:
            check_size(size)
        except InputError as error:
            return InputError(str(error))
        return content if len(content) == size else InputError("The file did not arrive whole. Load it again")

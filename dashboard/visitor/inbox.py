"""A file on its way from the browser. It comes in pieces, since each message is held several times over."""

import base64
import io

from priors.errors import InputError
from priors.tables.reader import MOST_BYTES, check_size


class Inbox:
    def __init__(self) -> None:
        self._file = io.BytesIO()  # which gives up its bytes without a copy

    def add(self, start: int, encoded: str) -> None:
        if start == 0:
            self._file = io.BytesIO()
        if start == self._file.tell() < MOST_BYTES:
            self._file.write(base64.b64decode(encoded))

    def take(self, size: int) -> bytes | InputError:
        """The file, or why there is none. A browser sends only the size of one that is too large."""
        content = self._file.getvalue()
        self._file = io.BytesIO()
        try:
            check_size(size)
        except InputError as error:
            return InputError(str(error))
        return content if len(content) == size else InputError("The file did not arrive whole. Load it again")

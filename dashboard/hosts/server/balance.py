"""Share visitors evenly between a server's processes. Left alone, whichever wakes first takes most of a class."""

import socket
from collections.abc import Callable
from functools import partial
from multiprocessing.sharedctypes import RawArray
from typing import Any

from tornado import netutil, tcpserver
from tornado.ioloop import IOLoop
from tornado.process import task_id

MOST_PROCESSES = 256
LEAD = 2  # visitors more than another process has, at which this one stops taking connections
RECHECK = 0.05  # seconds
ABSENT = 2**30
#: By process. It is made before they fork, so they share it.
_visitors: Any = RawArray("i", [ABSENT] * MOST_PROCESSES)
_doors: list["_Door"] = []


class _Door:
    """A listening socket, which this process attends only while it is not ahead."""

    def __init__(self, listener: socket.socket, accept: Callable[..., None]) -> None:
        self._open = partial(netutil.add_accept_handler, listener, accept)
        self._close: Callable[[], None] | None = self._open()

    def shut(self) -> None:
        if self._close:
            self._close()
            self._close = None
            self._reopen()

    def remove(self) -> None:
        _doors.remove(self)
        if self._close:
            self._close()

    def _reopen(self) -> None:
        if _is_ahead():
            IOLoop.current().call_later(RECHECK, self._reopen)
        elif self in _doors:
            self._close = self._open()


def share_visitors() -> None:
    """Tornado has no hook for this."""

    def attend(listener: socket.socket, accept: Callable[..., None]) -> Callable[[], None]:
        _visitors[_slot()] = 0
        _doors.append(door := _Door(listener, accept))
        return door.remove

    tcpserver.add_accept_handler = attend  # type: ignore[attr-defined, assignment]


def count_visitors(change: int) -> None:
    _visitors[_slot()] += change
    if _is_ahead():
        for door in _doors:
            door.shut()


def _is_ahead() -> bool:
    return bool(_visitors[_slot()] >= min(_visitors[:]) + LEAD)


def _slot() -> int:
    return (task_id() or 0) % MOST_PROCESSES

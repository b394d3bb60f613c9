"""The WebSocket that a tab's scripts speak through. One message in gets exactly one reply, whatever goes wrong."""

import asyncio
import gc
import json
import struct
import time
from collections import deque
from functools import partial
from typing import Any

from bokeh.server.views.ws import WSHandler
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from dashboard.visitor.picture import FAULT, log_fault
from dashboard.web.conversation import Conversation

from .balance import count_visitors
from .lanes import QUICK_LANE, SLOW, SLOW_LANE, TABLE_LANE, Lane

MOST_WAITING = 16  # messages. The scripts keep half as many in flight
#: Before a reply's JSON: the milliseconds that the server had the message, and the JSON's length. Its arrays follow.
PREAMBLE = struct.Struct("<dI4x")
Reply = tuple[str, bytes]


class Line(WSHandler):
    """Bokeh's handler checks the origin, the login and the token. Its protocol, which is for syncing models, took a
    third of each slider move, and a visit has no models.
    """

    max_message_size = 4 * 2**20
    ping_interval = 30  # seconds. It keeps a proxy from closing the line, and frees the visit of a tab that is gone
    _conversation: Conversation | None = None

    async def _async_open(self, token: str) -> None:
        if not self.ws_connection:
            return
        self.set_nodelay(True)  # or in a drag, Nagle's algorithm would hold each reply for 40 ms
        self._conversation = Conversation()
        self._waiting: deque[tuple[dict[str, Any], float]] = deque()
        self._was_slow = False
        count_visitors(1)
        self._send(('{"ready": true}', b""))

    def on_close(self) -> None:
        if self._conversation:
            self._conversation = None
            count_visitors(-1)

    async def on_message(self, fragment: str | bytes) -> None:
        try:
            message = json.loads(fragment)
        except (ValueError, RecursionError):
            message = None
        if not (self._conversation and isinstance(message, dict) and len(self._waiting) < MOST_WAITING):
            return self.close()
        if "ping" in message:  # answered at once, so that a browser can tell slow work from a dead line
            return self._send(('{"pong": true}', b""))
        self._waiting.append((message, time.perf_counter()))
        if len(self._waiting) == 1:
            self._replying = asyncio.create_task(self._reply_to_all())

    async def _reply_to_all(self) -> None:
        while self._waiting and self._conversation:
            message, arrived = self._waiting[0]
            if self._is_overtaken():
                reply = '{"overtaken": true}', b""
            else:
                reply = await self._lane(message).run(partial(self._answer, self._conversation, message))
            self._waiting.popleft()
            # With the time, the browser can tell a slow network from a slow server.
            self._send(reply, 1e3 * (time.perf_counter() - arrived))

    def _is_overtaken(self) -> bool:
        """The next message, by a later move of the same slider. Passing over it is why a drag builds no backlog."""
        match self._waiting:
            case [({"set": dict(moved)}, _), ({"set": dict(later)}, _), *_]:
                return moved.keys() == later.keys()
        return False

    def _lane(self, message: dict[str, Any]) -> Lane:
        if "piece" in message or "upload" in message or message.get("press") == "use":
            return TABLE_LANE
        if "export" in message or (self._was_slow and "download" not in message):
            return SLOW_LANE
        return QUICK_LANE

    def _answer(self, conversation: Conversation, message: dict[str, Any]) -> Reply:
        if message.get("start") == 0 or "upload" in message:  # earlier tables linger in forms, which are cycles
            gc.collect()
        start = time.thread_time()
        try:
            reply = conversation.answer(message)
            return reply["head"], reply["numbers"]
        except Exception as error:
            log_fault(error, "a reply")
            return json.dumps({"fault": f"{FAULT}."}), b""
        finally:
            self._was_slow = time.thread_time() - start > SLOW

    def _send(self, reply: Reply, took: float = 0) -> None:
        head, numbers = reply
        padded = head.encode() + b" " * (-len(head) % 8)  # JSON is ASCII, and arrays must start at a multiple of 8
        try:
            sent = WebSocketHandler.write_message(self, PREAMBLE.pack(took, len(padded)) + padded + numbers, True)
        except WebSocketClosedError:
            return
        sent.add_done_callback(lambda done: done.cancelled() or done.exception())  # a tab may close meanwhile

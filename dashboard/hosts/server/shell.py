"""Join a browser tab to its `Visit`: the HTML shell, and the Panel component that carries messages."""

import asyncio
import os
import time
import zlib
from collections import deque
from functools import partial
from typing import Any

import panel as pn
import segno
from bokeh.io import curdoc
from bokeh.models.ui import UIElement
from panel.custom import JSComponent

from dashboard.pages import GROUPS
from dashboard.visitor.picture import FAULT, log_fault
from dashboard.web.conversation import Conversation
from dashboard.web.shell import SCRIPTS, SHELL

from .lanes import QUICK_LANE, SLOW, SLOW_LANE, TABLE_LANE, Lane

#: Set by `priors serve --classroom`: the address that students open.
JOIN = os.environ.get("PRIORS_JOIN", "")
SERVED = {
    "join": JOIN,
    "qr": JOIN and segno.make(JOIN).svg_data_uri(omitsize=True, light="white"),
    "groups": GROUPS,
    # Each script's address changes with its content, so no browser keeps a stale one after an upgrade.
    "scripts": {
        name: f"./dashboard/static/{name}?v={zlib.crc32(source.encode())}"
        for name, source in SCRIPTS.items()
        if name != "player.js"
    },
}


class Channel(JSComponent):
    """Hands the page's script a line to the server. One message in gets exactly one reply, whatever goes wrong.

    `_esm` and `_send_msg` are what Panel gives a subclass to use, despite their underscores.
    """

    _esm = "export function render({model}) { dispatchEvent(new CustomEvent('priors-ready', {detail: model})) }"

    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._conversation = Conversation()
        self._waiting: deque[tuple[dict[str, Any], float]] = deque()
        self._one_at_a_time = asyncio.Lock()
        self._was_slow = False
        self.on_msg(self._receive)

    def _receive(self, event: Any) -> None:
        message = event.data if isinstance(event.data, dict) else {}
        if "ping" in message:  # answered at once, so that a browser can tell slow work from a dead line
            self._send_msg({"pong": True})
        else:
            self._waiting.append((message, time.perf_counter()))
            pn.state.execute(self._reply)

    async def _reply(self) -> None:
        async with self._one_at_a_time:
            message, arrived = self._waiting.popleft()
            if self._is_overtaken(message):
                reply = {"overtaken": True}
            else:
                reply = await self._lane(message).run(partial(self._answer, message))
            # With this, the browser can tell a slow network from a slow server.
            self._send_msg(reply | {"took": 1e3 * (time.perf_counter() - arrived)})

    def _is_overtaken(self, message: dict[str, Any]) -> bool:
        """By a later move of the same slider. Passing over it is why a drag builds no backlog."""
        match message, self._waiting:
            case {"set": dict(moved)}, [({"set": dict(later)}, _), *_]:
                return moved.keys() == later.keys()
        return False

    def _lane(self, message: dict[str, Any]) -> Lane:
        if "upload" in message or message.get("press") == "use":
            return TABLE_LANE
        if "export" in message or (self._was_slow and "download" not in message):
            return SLOW_LANE
        return QUICK_LANE

    def _answer(self, message: dict[str, Any]) -> dict[str, Any]:
        start = time.thread_time()
        try:
            return self._conversation.answer(message)
        except Exception as error:
            log_fault(error, "a reply")
            return {"fault": f"{FAULT}."}
        finally:
            self._was_slow = time.thread_time() - start > SLOW


def open_visit() -> None:
    document = curdoc()
    document.template_variables.update(SHELL | SERVED)
    # The page's script does both itself, and with a new session, since the server may have forgotten this one.
    document.config.update(reconnect_session=False, notify_connection_status=False)
    Channel().servable(title="Priors")
    # The channel is invisible. Its style sheets would come from Panel's CDN whenever the WebSocket
    # reaches another process than the one that served the page.
    for model in document.select({"type": UIElement}):
        model.update(stylesheets=[])

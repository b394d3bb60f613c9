"""Join a browser tab to its `Visit`: the HTML shell, and the Panel component that carries messages."""

import asyncio
import os
import time
import zlib
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

import panel as pn
import segno
from bokeh.io import curdoc
from bokeh.models.ui import UIElement
from panel.custom import JSComponent

from dashboard.pages import PAGES
from dashboard.visitor.picture import FAULT, log_fault
from dashboard.visitor.visit import Visit

from .lanes import QUICK_LANE, SLOW, SLOW_LANE, TABLE_LANE
from .wire import Wire

APP = Path(__file__).parents[2]
#: Set by `priors serve --classroom`: the address that students open.
JOIN = os.environ.get("PRIORS_JOIN", "")
SHELL = {
    "join": JOIN,
    "qr": JOIN and segno.make(JOIN).svg_data_uri(omitsize=True, light="white"),
    "pages": PAGES.values(),
    "style": (APP / "templates" / "priors.css").read_text("utf-8"),
    "logo": "data:image/svg+xml," + quote((APP / "templates" / "logo.svg").read_text("utf-8")),
    # Each script's address changes with its content, so no browser keeps a stale one after an upgrade.
    "scripts": {path.name: zlib.crc32(path.read_bytes()) for path in (APP / "static").glob("*.js")},
}


class Channel(JSComponent):
    """Hands the page's script a line to the server. One message in gets exactly one reply, whatever goes wrong.

    `_esm` and `_send_msg` are what Panel gives a subclass to use, despite their underscores.
    """

    _esm = "export function render({model}) { dispatchEvent(new CustomEvent('priors-ready', {detail: model})) }"

    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._visit = Visit()
        self._wire = Wire()
        self._one_at_a_time = asyncio.Lock()
        self._was_slow = False
        self.on_msg(self._receive)

    def _receive(self, event: Any) -> None:
        message = event.data if isinstance(event.data, dict) else {}
        if "ping" in message:  # answered at once, so that a browser can tell slow work from a dead line
            self._send_msg({"pong": True})
        else:
            pn.state.execute(partial(self._reply, message))

    async def _reply(self, message: dict[str, Any]) -> None:
        async with self._one_at_a_time:
            reads_table = "upload" in message or "report" in message or message.get("press") == "use"
            slow = self._was_slow and "download" not in message
            lane = TABLE_LANE if reads_table else SLOW_LANE if slow else QUICK_LANE
            self._send_msg(await lane.run(partial(self._answer, message)))

    def _answer(self, message: dict[str, Any]) -> dict[str, Any]:
        start = time.thread_time()
        try:
            self._visit.handle(message)
            return self._wire.encode(self._visit)
        except Exception as error:
            log_fault(error, "a reply")
            return {"fault": f"{FAULT}."}
        finally:
            self._was_slow = time.thread_time() - start > SLOW


def open_visit() -> None:
    document = curdoc()
    document.template_variables.update(SHELL)
    # The page's script does both itself, and with a new session, since the server may have forgotten this one.
    document.config.update(reconnect_session=False, notify_connection_status=False)
    Channel().servable(title="Priors")
    # The channel is invisible. Its style sheets would come from Panel's CDN whenever the WebSocket
    # reaches another process than the one that served the page.
    for model in document.select({"type": UIElement}):
        model.update(stylesheets=[])

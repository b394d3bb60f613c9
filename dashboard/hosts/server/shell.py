"""Join a browser tab to its `Visit`: the HTML shell, and the Panel component that carries messages."""

import asyncio
import gc
import os
import zlib
from functools import partial
from typing import Any
from urllib.parse import quote

import panel as pn
import segno
from bokeh.io import curdoc
from bokeh.models.ui import UIElement
from panel.custom import JSComponent

from dashboard.hosts.server.wire import Wire
from dashboard.pages import PAGES
from dashboard.resources import ASSETS, STATIC
from dashboard.visitor.visit import Visit

#: Set by `priors serve --classroom`: the address that students open.
JOIN = os.environ.get("PRIORS_JOIN", "")
SHELL = {
    "join": JOIN,
    "qr": JOIN and segno.make(JOIN).svg_data_uri(omitsize=True, light="white"),
    "pages": PAGES.values(),
    "style": (ASSETS / "priors.css").read_text("utf-8"),
    "logo": "data:image/svg+xml," + quote((ASSETS / "logo.svg").read_text("utf-8")),
    # Each script's address changes with its content, so no browser keeps a stale one after an upgrade.
    "scripts": {path.name: zlib.crc32(path.read_bytes()) for path in STATIC.glob("*.js")},
}

# What is loaded by now lives as long as the process. Left in view, it would make each full collection,
# which Bokeh runs whenever a tab closes, stall every visitor for a tenth of a second.
gc.freeze()


class Channel(JSComponent):
    """Hands the page's script a line to the server. One message in gets exactly one reply.

    `_esm` and `_send_msg` are what Panel gives a subclass to use, despite their underscores.
    """

    _esm = "export function render({model}) { dispatchEvent(new CustomEvent('priors-ready', {detail: model})) }"

    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._visit, self._wire = Visit(), Wire()
        self.on_msg(self._receive)

    def _receive(self, event: Any) -> None:
        if self._visit.may_be_slow(event.data):
            pn.state.execute(partial(self._reply_from_a_thread, event.data))
        else:
            self._visit.handle(event.data)
            self._send_msg(self._wire.encode(self._visit))

    async def _reply_from_a_thread(self, message: dict[str, Any]) -> None:
        await asyncio.to_thread(self._visit.handle, message)
        self._send_msg(self._wire.encode(self._visit))


def render_every_page() -> None:
    """Fill the cache of figures. Rendered on demand, a page's would hold up every visitor for half a second."""
    visit = Visit()
    for name in PAGES:
        visit.handle({"page": name})
        Wire().encode(visit)


def open_visit() -> None:
    curdoc().template_variables.update(SHELL)
    Channel().servable(title="Priors")
    # The channel is invisible. Its style sheets would come from Panel's CDN whenever the WebSocket
    # reaches another process than the one that served the page.
    for model in curdoc().select({"type": UIElement}):
        model.update(stylesheets=[])

"""Bokeh calls this as each server process starts, before it takes visitors."""

from typing import Any

from bokeh.server.views.ws import WSHandler


def on_server_loaded(server_context: object) -> None:
    # Bokeh loads this file before it runs __init__.py, which finds the engine.
    from dashboard.hosts.server.shell import render_every_page

    _send_without_delay()
    render_every_page()


def _send_without_delay() -> None:
    """Bokeh writes a message in pieces. In a drag, Nagle's algorithm would hold the rest of each for 40 ms.

    Panel 1.9 has no flag for this, and a bare `panel serve` passes none.
    """
    plain = WSHandler.open

    def open_without_delay(handler: WSHandler, *args: Any, **kwargs: Any) -> Any:
        handler.set_nodelay(True)
        return plain(handler, *args, **kwargs)

    WSHandler.open = open_without_delay  # type: ignore[method-assign]

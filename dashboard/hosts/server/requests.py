"""What Bokeh's server has no flag or hook for. A bare `panel serve` would pass no flags anyway."""

from typing import Any
from urllib.parse import urlsplit

from bokeh.server.tornado import BokehTornado
from bokeh.server.util import check_allowlist, create_hosts_allowlist
from bokeh.settings import settings
from tornado.httputil import HTTPServerRequest
from tornado.web import RedirectHandler, RequestHandler

from .line import Line

LOOPBACK = ("localhost", "127.0.0.1", "::1")


class UnknownHost(RequestHandler):
    def prepare(self) -> None:
        self.set_status(403)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(
            "This server does not answer to that name. To admit it, start the server with "
            "`priors serve --allow-host NAME`, or `panel serve dashboard --allow-websocket-origin NAME`."
        )


def route_requests(app: str) -> None:
    """Refuse names that were not admitted, send near misses on with their query, and take the app's socket.

    Any site can point a name of its own at this machine. Its pages are then their own origin, which Tornado trusts.
    """
    plain = BokehTornado.find_handler

    def find_handler(server: BokehTornado, request: HTTPServerRequest, **options: Any) -> Any:
        if not _is_admitted(request.host, server):
            return server.get_handler_delegate(request, UnknownHost)
        path = request.path.removeprefix(server.prefix)
        if path == f"/{app}/ws":
            context = {"application_context": server.applications[f"/{app}"], "bokeh_websocket_path": path}
            return server.get_handler_delegate(request, Line, context)
        # The addresses are relative, so that they hold behind a proxy that adds a prefix.
        if path == f"/{app}/" or (path == "/" and server.app_paths == {f"/{app}"}):
            target = {"url": app if path == "/" else f"../{app}", "permanent": False}
            return server.get_handler_delegate(request, RedirectHandler, target)
        return plain(server, request, **options)

    BokehTornado.find_handler = find_handler  # type: ignore[method-assign, assignment]


def _is_admitted(host: str, server: BokehTornado) -> bool:
    """By name alone, since a proxy or a tunnel changes the port."""
    origins = create_hosts_allowlist(settings.allowed_ws_origin(), None) if settings.allowed_ws_origin() else []
    names = [origin.rpartition(":")[0] or origin for origin in origins or server.websocket_origins]
    try:
        name = urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return False
    return name in LOOPBACK or (":" not in name and check_allowlist(name, [f"{each.lower()}:80" for each in names]))

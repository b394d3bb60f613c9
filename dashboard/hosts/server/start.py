"""What a server does before it takes visitors."""

import gc
import os
import sys
from importlib import import_module
from pathlib import Path

from dashboard.pages import PAGES
from dashboard.visitor.lesson_files import paths_in
from dashboard.visitor.lessons import read_lesson
from dashboard.visitor.visit import Visit
from dashboard.web.wire import Wire
from priors.errors import InputError

from . import shell as shell  # loaded now, and not by the first visitor
from .balance import share_visitors
from .lanes import SWITCH_INTERVAL
from .requests import route_requests


def prepare() -> None:
    """A faulty lesson stops the server. Bokeh would log any other exception, and carry on."""
    try:
        if own := os.environ.get("PRIORS_LESSONS"):
            for path in paths_in(Path(own)).values():
                read_lesson(path)
    except InputError as error:
        sys.exit(f"priors: {error}")
    route_requests("dashboard")
    share_visitors()
    sys.setswitchinterval(SWITCH_INTERVAL)


def on_server_loaded(server_context: object) -> None:
    """Fill the cache of figures, each of which takes a tenth of a second to render."""
    import_module("scipy.optimize")  # which the first fit would otherwise wait for
    visit = Visit()
    for name in PAGES:
        visit.handle({"page": name})
        Wire().encode(visit)
    # What is loaded by now lives as long as the process. Left in view, it would make each full collection,
    # which Bokeh runs whenever a tab closes, stall every visitor for a tenth of a second.
    gc.freeze()

"""The page that Panel serves to each visitor."""

import os
import zlib

import bokeh
import panel as pn
import segno
from bokeh.io import curdoc

from dashboard.pages import GROUPS
from dashboard.web.shell import SCRIPTS, SHELL

#: Set by `priors serve --classroom`: the address that students open.
JOIN = os.environ.get("PRIORS_JOIN", "")
SERVED = {
    "join": JOIN,
    "qr": JOIN and segno.make(JOIN).svg_data_uri(omitsize=True, light="white"),
    "groups": GROUPS,
    # Each script's address changes with its content, so no browser keeps a stale one after an upgrade.
    "bokeh": f"static/js/bokeh.min.js?v={bokeh.__version__}",
    "scripts": {
        name: f"./dashboard/static/{name}?v={zlib.crc32(source.encode())}"
        for name, source in SCRIPTS.items()
        if name != "player.js"
    },
}


def open_visit() -> None:
    curdoc().template_variables.update(SHELL | SERVED)
    pn.Spacer().servable(title="Priors")  # Panel serves no app that has nothing in it

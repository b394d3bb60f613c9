"""Bokeh runs this once, before it starts its processes, and calls `on_server_loaded` in each."""

import sys
from pathlib import Path

# A checkout is served as it is, installed or not. Bokeh restores sys.path afterwards, so import it now.
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from dashboard.hosts.server.start import on_server_loaded as on_server_loaded
from dashboard.hosts.server.start import prepare

prepare()

"""Start `panel serve` on the dashboard, wherever it is installed."""

import runpy
import sys
from pathlib import Path


def dashboard_directory() -> Path:
    """Inside the package when installed from a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return package / "dashboard" if (package / "dashboard").is_dir() else package.parent / "dashboard"


def serve(port: int, show: bool) -> None:
    origins = [f"--allow-websocket-origin={host}:{port}" for host in ("localhost", "127.0.0.1")]
    sys.argv = ["panel", "serve", str(dashboard_directory()), "--address=127.0.0.1", f"--port={port}", *origins]
    sys.argv += ["--show"] if show else []
    runpy.run_module("panel", run_name="__main__")

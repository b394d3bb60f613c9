"""Start `panel serve` on the dashboard."""

import os
import runpy
import socket
import sys
from pathlib import Path

import psutil
import segno

from .errors import InputError

DASHBOARD = Path(__file__).parents[1] / "dashboard"
MOST_PROCESSES = 4


def serve(port: int, show: bool, classroom: bool, lessons: Path | None, hosts: list[str]) -> None:
    """`hosts` are further names to answer to. Raises ValueError for a classroom with no network."""
    if lessons:
        os.environ["PRIORS_LESSONS"] = str(lessons.resolve())
    addresses = network_addresses() if classroom else []
    if classroom:
        if not addresses:
            raise InputError("--classroom needs a network, and this machine has no address on one")
        os.environ["PRIORS_JOIN"] = join = f"http://{addresses[0]}:{port}/dashboard"
        segno.make(join).terminal(compact=True)
        print(f"Students join at {join}")
        print(f"To project that, open http://localhost:{port}/dashboard and press Join.")
        print(
            *(f"On another of this machine's networks: http://{other}:{port}/dashboard\n" for other in addresses[1:]),
            sep="",
            flush=True,
        )
    os.environ.pop("BOKEH_ALLOW_WS_ORIGIN", None)  # which would override the origins below
    sys.argv = ["panel", "serve", *panel_arguments(port, addresses, hosts)]
    if show:
        sys.argv.append("--show")
    runpy.run_module("panel", run_name="__main__")


def panel_arguments(port: int, addresses: list[str], hosts: list[str]) -> list[str]:
    """With no addresses, the server is for this machine alone."""
    names = ["localhost", "127.0.0.1"]
    options = ["--address=127.0.0.1"]
    if addresses:
        host = socket.gethostname().lower()
        names += [*addresses, host, f"{host.partition('.')[0]}.local"]
        processes = min(os.cpu_count() or 1, MOST_PROCESSES) if hasattr(os, "fork") else 1
        options = ["--address=0.0.0.0", f"--num-procs={processes}"]
    # A proxy's name comes with a port of its own, or with none. On a local network it comes with ours.
    admitted = [*hosts, *(f"{name}:{port}" for name in (*names, *hosts) if ":" not in name)]
    origins = [f"--allow-websocket-origin={origin}" for origin in admitted]
    return [str(DASHBOARD), f"--port={port}", "--warm", *options, *origins]


def network_addresses() -> list[str]:
    """This machine's IPv4 addresses on networks that are up, the likeliest for a classroom first."""
    up = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = [
        (
            name.lower().startswith(("docker", "br", "veth", "vir", "vm", "vbox", "tun", "utun", "tailscale", "wg")),
            entry.address,
        )
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET and not entry.address.startswith(("127.", "169.254."))
    ]
    return [address for _, address in sorted(found, key=lambda pair: pair[0])]

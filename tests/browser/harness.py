"""Servers on loopback and an instrumented Chromium, for the browser tests, the benchmarks and the pictures."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import psutil

ROOT = Path(__file__).parents[2]
PRIORS_SERVE = (sys.executable, "-c", "from priors.cli import main; main()", "serve")
CHROMIUM = os.environ.get("PRIORS_CHROMIUM") or next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
#: The path of a Firefox, to run the tests in that instead. Firefox 153 needs Playwright 1.60 for it.
FIREFOX = os.environ.get("PRIORS_FIREFOX")
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-accelerated-2d-canvas",  # without a GPU, emulating one dominates the timings
    "--disable-gpu-compositing",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
]


def panel_serve(app):
    return sys.executable, "-m", "panel", "serve", str(app), "--address=127.0.0.1"


@contextmanager
def server(command=PRIORS_SERVE, log=subprocess.DEVNULL, env=None):
    """Run a server on a free port. Yields its address and its process."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with subprocess.Popen([*command, f"--port={port}"], cwd=ROOT, stdout=log, stderr=log, env=env) as process:
        try:
            _wait_for(f"http://localhost:{port}", process)
            yield f"http://localhost:{port}", process
        finally:
            stop(process)


def stop(process):
    """A server, and then its workers, which it would otherwise start again."""
    workers = psutil.Process(process.pid).children() if process.poll() is None else []
    process.terminate()
    process.wait()
    for worker in workers:
        with suppress(psutil.NoSuchProcess):
            worker.terminate()
    psutil.wait_procs(workers, timeout=5)  # each prints before it ends, so its pipe has to stay open


def _wait_for(address, process):
    for _ in range(600):
        try:
            return build_opener(ProxyHandler({})).open(address, timeout=60).close()
        except OSError:
            if process.poll() is not None:
                break
            time.sleep(0.1)
    raise RuntimeError(f"the server at {address} did not start")


def launch(playwright):
    if FIREFOX:
        return playwright.firefox.launch(channel="moz-firefox", executable_path=FIREFOX)
    return playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


def watch(page):
    """A live list of the page's console errors, and of its requests that leave loopback."""
    faults = []

    def note(url):
        if urlsplit(url).hostname not in ("localhost", "127.0.0.1", None):
            faults.append(f"outside request: {url}")

    page.on("request", lambda request: note(request.url))
    page.on("websocket", lambda connection: note(connection.url))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda message: faults.append(message.text) if message.type == "error" else None)
    return faults


def turn_to(page, name):
    link = page.locator(f"nav [data-page={name}]")
    if not link.is_visible():
        page.click(f"nav .pages:has([data-page={name}]) > button")
    link.click()
    page.wait_for_selector(f"html[data-page={name}]")


def settled(page):
    """Wait until the dashboard has no message on its way."""
    page.wait_for_selector("html[data-page]:not([data-busy])")

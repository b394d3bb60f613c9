"""Who may reach the server. Everything here stays on loopback."""

import gc
import os
import re
import signal
import subprocess
import sys
import weakref
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urljoin

import psutil
import pytest

from priors import serving
from priors.cli import main

from .browser.harness import PRIORS_SERVE, ROOT, panel_serve, server
from .pages.driver import Tab


@contextmanager
def websocket(address, origin, **more):
    """The server's response to a page at `origin` that asks for a WebSocket."""
    headers = {"Origin": origin, "Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    with closing(HTTPConnection(address.removeprefix("http://"))) as connection:
        connection.request("GET", "/dashboard")
        token = re.search(r'data-token="([^"]+)"', connection.getresponse().read().decode())[1]
        headers |= {"Sec-WebSocket-Key": "A" * 22 + "==", "Sec-WebSocket-Protocol": f"bokeh, {token}", **more}
        connection.request("GET", "/dashboard/ws", headers=headers)
        with connection.getresponse() as response:
            yield response


def accepts(address, origin, **more):
    with websocket(address, origin, **more) as response:
        return {101: True, 403: False}[response.status]


def get(address, path, **headers):
    with closing(HTTPConnection(address.removeprefix("http://"))) as connection:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, response.getheader("Location")


@pytest.fixture(scope="module")
def served():
    with server((*PRIORS_SERVE, "--allow-host", "Hub.example")) as running:
        yield running


def test_only_this_machine_and_the_names_admitted_are_served(served):
    address, process = served
    listening = {c.laddr.ip for c in psutil.Process(process.pid).net_connections() if c.status == "LISTEN"}
    assert listening == {"127.0.0.1"}
    assert accepts(address, address)
    assert accepts(address, address.replace("localhost", "127.0.0.1"))
    elsewhere = address.replace("localhost", "elsewhere.example")
    assert not accepts(address, elsewhere)
    # A name that resolves to this machine comes as both the origin and the host.
    assert not accepts(address, elsewhere, Host=elsewhere.removeprefix("http://"))
    assert get(address, "/dashboard", Host=elsewhere.removeprefix("http://"))[0] == 403
    assert accepts(address, "https://hub.example", Host="hub.example")
    assert accepts(address, "https://hub.example")  # from a proxy that rewrites the host


def test_near_misses_lead_to_the_dashboard_with_their_query(served):
    address, _ = served
    for path in ("/?page=gig&p=1", "/dashboard/?page=gig&p=1"):
        status, location = get(address, path)
        assert (status, urljoin(address + path, location)) == (302, f"{address}/dashboard?page=gig&p=1")


@pytest.mark.parametrize("bare", [True, False])
def test_a_faulty_lesson_stops_the_server(tmp_path, bare):
    (tmp_path / "tails.toml").write_text('[[step]]\npredict = "a"\nnotice = "b"\nset = { nu = -1 }')
    command = (*panel_serve("dashboard"), "--port=0") if bare else (*PRIORS_SERVE, "--lessons", tmp_path)
    environment = os.environ | ({"PRIORS_LESSONS": str(tmp_path)} if bare else {})
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, timeout=60, check=False)
    assert (done.returncode, "tails.toml, step 1, set" in done.stderr.decode()) == (1, True)


#: `panel serve`, which on a signal says whether Nagle's algorithm is off on each of its connections.
REPORTING = """
import psutil, runpy, signal, socket
def report(*_):
    for each in psutil.Process().net_connections("tcp"):
        if each.status == "ESTABLISHED":
            with socket.fromfd(each.fd, each.family, each.type) as copy:
                print("nodelay", bool(copy.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)), flush=True)
    raise SystemExit
signal.signal(signal.SIGUSR1, report)
runpy.run_module("panel", run_name="__main__")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="the server is asked by a signal")
def test_replies_are_sent_without_delay(tmp_path):
    command = sys.executable, "-c", REPORTING, "serve", "dashboard", "--address=127.0.0.1"
    path = tmp_path / "log"
    with path.open("w") as log, server(command, log) as (address, process), websocket(address, address) as response:
        response.fp.read(1)  # the server has opened its end once it speaks
        process.send_signal(signal.SIGUSR1)
        process.wait(30)
    assert re.findall("nodelay (.*)", path.read_text()) == ["True"]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this platform serves from one process")
def test_processes_share_a_class_evenly():
    with server((*panel_serve("dashboard"), "--num-procs=2")) as (address, process), ExitStack() as held:
        for _ in range(24):
            held.enter_context(websocket(address, address)).fp.read(1)
        workers = psutil.Process(process.pid).children()
        counts = [sum(each.status == "ESTABLISHED" for each in worker.net_connections()) for worker in workers]
    assert (sum(counts), max(counts) - min(counts) <= 2) == (24, True)


def test_a_classroom_listens_widely_but_accepts_only_its_own_names(monkeypatch, capsys):
    started = []
    monkeypatch.setattr(serving, "network_addresses", lambda: ["192.0.2.7"])
    monkeypatch.setattr(serving.socket, "gethostname", lambda: "Lectern")
    monkeypatch.setattr(serving.os, "cpu_count", lambda: 2)
    monkeypatch.setattr(serving.os, "environ", {})
    monkeypatch.setattr(serving.sys, "argv", [])
    monkeypatch.setattr(serving.runpy, "run_module", lambda *_, **__: started.extend(serving.sys.argv))
    main(["serve", "--classroom", "--port", "8123"])
    origins = {argument.partition("=")[2] for argument in started if "origin" in argument}
    assert origins == {f"{name}:8123" for name in ("localhost", "127.0.0.1", "192.0.2.7", "lectern", "lectern.local")}
    assert {"--address=0.0.0.0", "--num-procs=2"} <= set(started)
    printed = capsys.readouterr().out
    assert ("http://192.0.2.7:8123/dashboard" in printed, "█" in printed) == (True, True)


def test_a_classroom_without_a_network_says_so(monkeypatch):
    monkeypatch.setattr(serving, "network_addresses", list)
    with pytest.raises(SystemExit, match="needs a network"):
        main(["serve", "--classroom"])


def test_visitors_share_no_state_and_their_data_die_with_them():
    first, second = Tab("page=posterior"), Tab("page=posterior")
    first.upload("y,se\n1,2\n3,4\n5,6").press("use").set(scale=2)
    assert (second.set().values["scale"], second.state.data.table) == ("5", None)
    data = weakref.ref(first.state.data.table.groups)
    del first
    gc.collect()
    assert data() is None

"""`--classroom`, as a student's laptop meets it. Each machine is a network namespace that the test makes itself."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from .browser.harness import PRIORS_SERVE, ROOT, stop

LECTERN, LAPTOP = "192.0.2.1", "192.0.2.2"  # which are set aside for examples
STUDENT = """
import asyncio, sys
from tests.benchmarks.student import Student

async def main():
    for _ in range(600):
        try:
            student = await Student().join(sys.argv[1].removesuffix("/dashboard"), "tails")
        except OSError:
            await asyncio.sleep(0.1)
        else:
            return print(await student.ask({"set": {"t": "12"}}))

asyncio.run(main())
"""


def ip(words):
    subprocess.run(["ip", *words.split()], check=True)


@pytest.fixture
def machines():
    names = [f"priors-{os.getpid()}-{role}" for role in ("lectern", "laptop")]
    if not shutil.which("ip") or subprocess.run(["ip", "netns", "add", names[0]], check=False).returncode:
        (pytest.fail if os.environ.get("PRIORS_REQUIRE_ALL") else pytest.skip)("it needs Linux, iproute2 and root")
    try:
        ip(f"netns add {names[1]}")
        ip(f"-n {names[0]} link add wifi type veth peer name wifi netns {names[1]}")
        for name, address in zip(names, (LECTERN, LAPTOP), strict=True):
            ip(f"-n {name} address add {address}/24 dev wifi")
            ip(f"-n {name} link set wifi up")
        yield [("ip", "netns", "exec", name) for name in names]
    finally:
        for name in names:
            subprocess.run(["ip", "netns", "delete", name], check=False)


def test_a_student_on_another_machine_joins_by_the_printed_address(machines):
    lectern, laptop = machines
    output = {"cwd": ROOT, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen([*lectern, *PRIORS_SERVE, "--classroom"], **output) as server:
        try:
            address = next(found[1] for line in server.stdout if (found := re.match("Students join at (.*)", line)))
            reply = subprocess.run([*laptop, sys.executable, "-c", STUDENT, address], timeout=120, check=True, **output)
        finally:
            stop(server)
    assert address == f"http://{LECTERN}:5006/dashboard"
    assert "> 12) is 1 in 19 under the Half-Cauchy" in reply.stdout  # 1 − (2/π) atan 12

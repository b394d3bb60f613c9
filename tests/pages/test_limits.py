"""Input past each stated limit is refused by a process that has little memory and little time."""

import subprocess
import sys

import pytest

from ..browser.harness import ROOT

SCRIPT = r"""
import resource, psutil
from priors import gibbs
from tests.pages.driver import Tab

tab = Tab("page=posterior")
room, spent = psutil.Process().memory_info().vms + 2**30, int(sum(psutil.Process().cpu_times()[:2]))
resource.setrlimit(resource.RLIMIT_AS, (room, room))
resource.setrlimit(resource.RLIMIT_CPU, (spent + 20, spent + 20))

for table in (b"1" * 11_000_000, b"1,2\n" * 2_400_000, b"\n" * 9_900_000, b"1," * 4_900_000, b'"' + b"a\n" * 4_900_000):
    print(tab.upload(table).errors["table"])
for query in ("laws&draws=1e12", "dirichlet&draws=1e9", "dirichlet&k=1000000", "polya-gamma&cut=yes&terms=1e12",
              "gibbs&steps=1e12", "dirichlet&counts=" + "1+" * 3000, "laws" + "&a=1" * 10**6):
    print(Tab("page=" + query).visit.notice)
long_word = "x,y\n" + "w" * 100_000 + ",1\n" + "a,0\na,1\n" * 10_000
print(Tab("page=gibbs&steps=0").upload(long_word).press("use").values["data"])
for call in (lambda: gibbs.logistic([[1]], [1], chains=10**6, draws=10**6),
             lambda: gibbs.probit([[1]], [1], 10**11, method="augmentation")):
    try:
        call()
    except ValueError as error:
        print(error)
"""
EXPECTED = [
    "limit is 10 MB", "50,000 rows", "50,000 rows", "200 columns", "never closed", "to 100,000", "to 3,000",
    "one of 3, 4", "to 1,000", "to 10,000", "400 characters", "8,000 characters", "own",
    "at most 200,000,000", "at most 10,000,000",
]  # fmt: skip


@pytest.mark.skipif(sys.platform != "linux", reason="the caps on memory and time are Linux's")
def test_each_limit_is_refused_within_the_caps():
    lines = subprocess.check_output([sys.executable, "-c", SCRIPT], cwd=ROOT, encoding="utf-8").splitlines()
    assert [(words, line) for words, line in zip(EXPECTED, lines, strict=True) if words not in line] == []

"""The sheets of an Excel or OpenDocument workbook, as tab-separated text."""

import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

from ..errors import InputError
from .limits import MOST_BYTES, check_size

ZIP = b"PK\x03\x04"
SIGNATURES = (ZIP, b"\xd0\xcf\x11\xe0")  # the second is that of .xls
MOST_SECONDS = 30
UNREADABLE = (
    "This workbook cannot be read. It may be damaged, have a password, or have a cell far beyond its table. "
    "Save the table as CSV, or copy its cells and paste them"
)


def workbook_tabs(data: bytes) -> dict[str, str]:
    """In a process of its own: calamine fills a sheet out to its last cell, so a tiny file can ask for gigabytes."""
    try:
        if data.startswith(ZIP):
            members = zipfile.ZipFile(io.BytesIO(data)).infolist()
            check_size(sum(member.file_size for member in members), "The workbook unpacks to")
        command = [sys.executable, "-P", str(Path(__file__).with_name("workbook_process.py")), str(MOST_BYTES)]
        done = subprocess.run(command, input=data, capture_output=True, timeout=MOST_SECONDS, check=True)
    except (zipfile.BadZipFile, NotImplementedError, UnicodeError, subprocess.SubprocessError):
        raise InputError(UNREADABLE) from None
    check_size(len(done.stdout), "The workbook's cells come to at least")
    return dict(map(json.loads, done.stdout.splitlines()))

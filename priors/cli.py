"""The `priors` command."""

import argparse
import re
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path

from .checks.report import print_report
from .serving import serve


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="priors", description="The distributions that make Bayesian computation work."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    serving = commands.add_parser("serve", help="run the dashboard")
    serving.add_argument("--port", type=_whole(1, 65535), default=5006, help="default: %(default)s")
    serving.add_argument("--lessons", type=Path, metavar="DIR", help="a folder of your own lessons")
    serving.add_argument(
        "--allow-host", type=_host, action="append", default=[], metavar="NAME", help="also answer to a proxy's name"
    )
    audience = serving.add_mutually_exclusive_group()
    audience.add_argument("--show", action="store_true", help="open it in a browser")
    audience.add_argument("--classroom", action="store_true", help="open it to the local network, and show a QR code")
    checking = commands.add_parser("check", help="recompute the evidence that the engine is right")
    checking.add_argument("--seed", type=_whole(0, 10**9), default=1, help="for the checks that use draws")
    exporting = commands.add_parser("export", help="write a page as one HTML file that needs no server")
    exporting.add_argument("link", help="an address from the dashboard, or a page's name")
    exporting.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.html")
    exporting.add_argument("--slide", default="", metavar="NAME,NAME", help="up to three sliders; default: the first")
    site = commands.add_parser("site", help="write every lesson as a static site")
    site.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    site.add_argument("--lessons", type=Path, metavar="DIR", help="a folder of your own, instead of the built-in ones")
    for each in (exporting, site):
        each.add_argument("--size", type=_whole(2, 100), default=8, metavar="MB", help="of a file at most; default: 8")
    options = parser.parse_args(arguments)
    if options.command == "check":
        sys.exit(0 if print_report(options.seed) else 1)
    try:
        _run(options)
    except (ValueError, OSError) as error:
        sys.exit(f"priors: {error}")


def _run(options: argparse.Namespace) -> None:
    if options.command == "serve":
        return serve(options.port, options.show, options.classroom, options.lessons, options.allow_host)
    files = import_module("dashboard.hosts.files")  # which loads the plotting libraries
    if options.command == "export":
        return print(files.export(options.link, options.output, options.slide.replace(",", " ").split(), options.size))
    for done in files.write_site(options.output, options.lessons, options.size):
        print(done, flush=True)


def _host(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9]([-A-Za-z0-9.]*)(:\d{1,5})?", text):
        raise argparse.ArgumentTypeError(
            f"must be a name such as hub.example.edu or hub.example.edu:8443, got {text!r}"
        )
    return text.lower()


def _whole(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and low <= int(text) <= high):
            raise argparse.ArgumentTypeError(f"must be a whole number from {low} to {high}, got {text!r}")
        return int(text)

    return parse

"""The `priors` command."""

import argparse
import sys
from collections.abc import Sequence

from .serving import serve


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="priors", description="The distributions that make Bayesian computation work."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    serving = commands.add_parser("serve", help="run the dashboard on this machine")
    serving.add_argument("--port", type=_port, default=5006, help="default: %(default)s")
    serving.add_argument("--show", action="store_true", help="open it in a browser")
    options = parser.parse_args(arguments)
    try:
        serve(options.port, options.show)
    except ValueError as error:
        sys.exit(f"priors: {error}")


def _port(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < 2**16):
        raise argparse.ArgumentTypeError(f"must be a whole number from 1 to 65535, got {text!r}")
    return int(text)

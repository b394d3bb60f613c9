"""Where the app's files are, in a checkout and in a wheel alike."""

from pathlib import Path

STATIC = Path(__file__).parent / "static"
ASSETS = Path(__file__).parent.parent / "assets"

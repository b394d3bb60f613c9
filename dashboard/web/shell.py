"""The page that the scripts fill in."""

from pathlib import Path
from urllib.parse import quote

APP = Path(__file__).parents[1]
TEMPLATES = APP / "templates"
SCRIPTS = {path.name: path.read_text("utf-8") for path in sorted((APP / "static").glob("*.js"))}
#: The variables of index.html that every host gives it.
SHELL = {
    "style": (TEMPLATES / "priors.css").read_text("utf-8"),
    "logo": "data:image/svg+xml," + quote((TEMPLATES / "logo.svg").read_text("utf-8")),
}

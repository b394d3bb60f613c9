"""How laws and fits show themselves. The plotting libraries are loaded only when one is shown."""

from importlib import import_module
from typing import Any


def notebook() -> Any:
    """The module that makes the engine's objects, and the dashboard's pages, into HoloViews and Panel objects."""
    return import_module("dashboard.hosts.notebook")


class Displayed:
    def plot(self) -> Any:
        """A HoloViews object that holds its curves."""
        return notebook().plot(self)

    def _repr_html_(self) -> str | None:
        html: str | None = notebook().summary_html(self)
        return html

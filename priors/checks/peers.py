"""The same law in `scipy.stats`, which is imported only when asked for."""

from typing import Any

from ..distribution import Distribution
from ..snippets import snippet


def in_scipy(law: Distribution) -> Any:
    """None if SciPy lacks it. This runs the very code that `snippet` hands to users, so that gets checked too."""
    scope: dict[str, Any] = {}
    exec(snippet(law, "SciPy", "law"), scope)
    return scope.get("law")

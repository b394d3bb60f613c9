"""Whatever has not moved since the last picture is kept from it."""

from collections.abc import Callable, Hashable
from functools import lru_cache, partial
from typing import Any, TypeVar, cast

from dashboard.kit.form import Form

T = TypeVar("T")


def keep(form: Form, function: Callable[..., T], *arguments: Hashable) -> T:
    """`function(*arguments)`. A class opens the same built-in examples, so those are also shared between visitors."""
    make = partial(function, *arguments) if form.private_axes else partial(shared, function, *arguments)
    return cast(T, form.cached((function, *arguments), make))


@lru_cache(1500)  # one slider's whole run, in about 15 MB
def shared(function: Callable[..., Any], *arguments: Hashable) -> Any:
    """Only for values that a link would hold, since it outlasts the visit."""
    return function(*arguments)

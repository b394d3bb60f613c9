"""What a text assigns to each of its names."""

import ast

from ..errors import InputError
from .syntax import expression, identifier, spelt
from .tokens import Tokens


class Assignments:
    """A name is a constant only if the text never gives it two meanings, in any order."""

    def __init__(self) -> None:
        self._meanings: dict[str, ast.expr | None] = {}

    def assign(self, name: str, node: ast.expr | None) -> None:
        """None makes it a variable."""
        earlier = self._meanings.get(name, node)
        self._meanings[name] = node if earlier is node or _alike(earlier, node) else None

    def assign_tokens(self, target: Tokens, value: Tokens | None) -> None:
        """For `a` or `a[1]`, in Stan, JAGS or R."""
        name = identifier(target[0].text)
        try:
            node = expression(value) if value else None
            self.assign(spelt(expression(target)) if len(target) > 1 else name, node)
        except (InputError, RecursionError):
            self.assign(name, None)
        if len(target) > 1:
            self.assign(name, None)

    def meaning(self, name: str) -> ast.expr | None:
        return self._meanings.get(name)

    def __contains__(self, name: str) -> bool:
        return name in self._meanings


def _alike(first: ast.expr | None, second: ast.expr | None) -> bool:
    try:
        return first is not None and second is not None and ast.dump(first) == ast.dump(second)
    except RecursionError:
        return False

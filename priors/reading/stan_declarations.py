"""Stan's declarations, which hold a parameter's bounds and size."""

import math
from typing import NamedTuple

from .calls import Bounds, bounds_of
from .constants import Scope
from .statements import Statement
from .syntax import expression
from .tokens import Token, Tokens, partition, split

TYPES = set(
    """real int vector row_vector matrix simplex ordered positive_ordered unit_vector sum_to_zero_vector corr_matrix
    cov_matrix cholesky_factor_corr cholesky_factor_cov sum_to_zero_matrix complex""".split()  # noqa: SIM905
)
#: Types whose elements are tied together, so that none has the law that a line gives it.
TIED = {"ordered", "positive_ordered", "unit_vector", "sum_to_zero_vector", "sum_to_zero_matrix"}


class Declaration(NamedTuple):
    token: Token
    type: str
    #: Without spaces. Outside every block, it is taken for a parameter unless it has a value.
    block: str
    #: What is between < and >, by keyword.
    limits: dict[str, Tokens]
    dimensions: Tokens
    value: Tokens
    statement: Tokens

    @property
    def name(self) -> str:
        return self.token.text

    def bounds(self, scope: Scope) -> Bounds:
        if self.type == "positive_ordered":
            return 0.0, math.inf
        lower, upper = (expression(self.limits[end]) if end in self.limits else None for end in ("lower", "upper"))
        return bounds_of(lower, upper, scope)

    def size(self, scope: Scope) -> int | None:
        return scope.size(expression(split(self.dimensions)[0])) if self.dimensions else None

    def notes(self) -> list[str]:
        if self.block != "parameters":
            return ["It is worked out from the parameters, so it has this law only if the model adds the Jacobian."]
        if self.type in TIED:
            return [f"This is the law of each element before the constraint of its type, {self.type}."]
        return []


def declarations(statement: Statement) -> list[Declaration]:
    """There are several in `real a, b;`, and none in any other kind of statement."""
    tokens = statement.tokens
    if tokens[0].text == "array":
        tokens = tokens[2:]
    kind = "real"  # brms prints a prior as `<lower=0> sigma ~ ...`
    if tokens and tokens[0].text in TYPES:
        kind = tokens[0].text
        tokens = tokens[1:]
    elif not tokens or tokens[0].text != "<":
        return []
    limits = {}
    if tokens and tokens[0].text == "<":
        inside, _, tokens = partition(tokens[1:], ">")
        limits = {part[0].text: part[2:] for part in split(inside) if part}
    dimensions: Tokens = ()
    if tokens and tokens[0].opens("["):
        dimensions = tokens[0].inside
        tokens = tokens[1:]
    found = []
    for part in split(tokens):
        if part and part[0].kind == "name":
            value = partition(part, "=", "<-")[2]
            block = statement.heads[0] if statement.heads else "transformeddata" if value else "parameters"
            found.append(Declaration(part[0], kind, block, limits, dimensions, value, statement.tokens))
    return found

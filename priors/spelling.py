"""How a law says what other libraries call it. `snippets` makes programs of these, and `reading` solves them backwards.

Each text is a template, in which `$name` is the variable and `$mu` is the value of the parameter mu. A call gives its
arguments by keyword and in the library's order, so that it can be read either way.
"""

import math
from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np

from .arrays import Array
from .supports import Support


class Program(NamedTuple):
    """All of the code, where one call will not do."""

    text: str


class Kernel(NamedTuple):
    """For NumPyro: the log density up to a constant, and why it has to be written out."""

    log_density: str
    constraint: str = "positive"
    reason: str = ""


class Stan(NamedTuple):
    """What follows the `~`."""

    call: str
    #: The definition of its `_lpdf`, if Stan has none.
    functions: str = ""
    #: Whether the call is of a wider law, which the declared bounds cut down.
    cut: bool = False
    #: What to add to `target`, where no call will do.
    increment: str = ""


class Brms(NamedTuple):
    """The prior's text, where that is not Stan's."""

    call: str
    #: All the Stan functions that it needs, and why it does.
    functions: str = ""
    reason: str = ""


class R(NamedTuple):
    """The bodies of a function of `x` and a function of `n`."""

    log_density: str
    draws: str
    #: The comment that stands in for a log density that R lacks.
    missing: str = ""
    #: The definitions of functions that those use.
    helpers: tuple[str, ...] = ()

    @classmethod
    def named(cls, stem: str, arguments: str, package: str = "") -> Self:
        """R's usual pair, such as dnorm and rnorm."""
        prefix = f"{package}::" if package else ""
        return cls(f"{prefix}d{stem}(x, {arguments}, log = TRUE)", f"{prefix}r{stem}(n, {arguments})")

    def folded(self) -> "R":
        """Of |X|, for an X that is symmetric about 0."""
        return R(f"ifelse(x < 0, -Inf, log(2) + {self.log_density})", f"abs({self.draws})")


class Alias(NamedTuple):
    """Another way in which a library says the law. It is read, and never written."""

    library: str
    #: As Python would define the function: "Gamma(*, mu, sigma)". Names that share it are joined by "|".
    signature: str
    #: The law's parameters in order, as formulas in those arguments: "(mu / sigma) ** 2, mu / sigma**2".
    values: str
    #: The ends of a truncation, in the same way.
    bounds: str = ""


class Spellings(NamedTuple):
    """None where the library lacks the law."""

    #: What follows `stats.`, `pm.` and `dist.`
    scipy: str | Program | None = None
    pymc: str | Program | None = None
    numpyro: str | Kernel | None = None
    stan: Stan | None = None
    #: By default, Stan's.
    brms: Brms | None = None
    r: R | None = None
    #: By default, the law's class and its values.
    priors: Program | None = None
    #: Without one, PyMC cannot truncate the law.
    pymc_has_cdf: bool = True
    aliases: tuple[Alias | Kernel, ...] = ()


class Rival(NamedTuple):
    """Another sampler of the same law, which `priors check` times beside ours."""

    name: str
    draw: Callable[[int, np.random.Generator], Array]
    #: How many draws to time, if it is too slow for the usual number.
    draws: int | None = None


def finite_bounds(support: Support, lower: str, upper: str) -> list[str]:
    """The ends that are finite, as arguments with these names."""
    ends = zip((lower, upper), support, strict=True)
    return [f"{key}={float(end)!r}" for key, end in ends if math.isfinite(end)]


def numpyro_constraint(support: Support) -> str:
    """For an interval with at least one finite end."""
    lower, upper = map(float, support)
    if math.isinf(upper):
        return f"greater_than({lower!r})"
    return f"less_than({upper!r})" if math.isinf(lower) else f"interval({lower!r}, {upper!r})"


class CannotWrite(Exception):
    """A library has no way to say this law or model. The message is the reason."""


def comment(library: str, text: str) -> str:
    return f"{'//' if library.casefold() == 'stan' else '#'} {text}"

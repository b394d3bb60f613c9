"""The pieces of a single law's snippet, from which a whole model is put together."""

import re
import textwrap
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from ..errors import InputError
from ..laws.beta import Beta
from ..laws.half_cauchy import HalfCauchy
from ..laws.inverse_gamma import InverseGamma
from ..laws.normal import Normal
from ..regression.shrinkage import R2D2, Horseshoe, RegularisedHorseshoe, Shrinkage
from ..scalar import Scalar
from ..spelling import CannotWrite

#: From a law, a library and a name to a program.
LawWriter: TypeAlias = Callable[[Any, str, str], str]
OPENINGS = {"PyMC": "with pm.Model() as model:\n", "NumPyro": "def model():\n"}


class Python(NamedTuple):
    imports: list[str]
    definitions: str
    body: str


class Stan(NamedTuple):
    functions: str
    #: Such as <lower=0.0>.
    bounds: str
    statements: str


class Brms(NamedTuple):
    #: In quotes.
    call: str
    #: Such as ", lb = 0.0".
    bounds: str
    stanvar: str


@lru_cache(128)
def in_python(snippet: LawWriter, law: Scalar, library: str, name: str) -> Python:
    preamble, body = _found(rf"(.*){re.escape(OPENINGS[library])}(.*)", snippet, law, library, name)
    imports = r"^(?:import|from) .*$"
    definitions = re.sub(imports, "", preamble, flags=re.M).strip()
    return Python(re.findall(imports, preamble, re.M), definitions, textwrap.dedent(body).strip())


@lru_cache(128)
def in_stan(snippet: LawWriter, law: Scalar, name: str) -> Stan:
    blocks = r"(?:functions \{\n(.*?)\n\}\n)?parameters \{\n  real(<[^>]*>)? .*?\nmodel \{\n(.*)\n\}"
    functions, bounds, statements = _found(blocks, snippet, law, "Stan", name)
    return Stan(functions, bounds, textwrap.dedent(statements))


@lru_cache(128)
def in_brms(snippet: LawWriter, law: Scalar, name: str) -> Brms:
    """A name that is no role gets the form that leaves the class open."""
    pattern = r'set_prior\((".*?"), class = class(.*?), \.\.\.\)(?:.*?<- (stanvar\(.*))?'
    return Brms(*_found(pattern, snippet, law, "brms", f"prior_{name}"))


def _found(pattern: str, snippet: LawWriter, law: Scalar, library: str, name: str) -> tuple[str, ...]:
    try:
        match = re.search(pattern, snippet(law, library, name), re.S)
    except InputError:  # a law with no spelling anywhere, such as a posterior
        match = None
    if not match or (law.discrete and library != "PyMC"):
        raise CannotWrite(f"{library} cannot give a parameter this prior: {law!r}")
    return match.groups("")


def shrinkage_scalars(prior: Shrinkage) -> dict[str, Scalar]:
    """The single numbers that it draws. τ is in units of σ, and c2 is the square of the slab."""
    if isinstance(prior, R2D2):
        return {"R2": Beta(*prior.shapes)}
    assert isinstance(prior, Horseshoe)
    laws: dict[str, Scalar] = {"tau": HalfCauchy(prior.scale)}
    if isinstance(prior, RegularisedHorseshoe):
        laws["c2"] = InverseGamma(prior.slab_df / 2, prior.slab_df / 2 * prior.slab_scale**2)
    return laws


def shrinkage_vectors(prior: Shrinkage) -> dict[str, Scalar]:
    """What it draws for each slope, apart from a Dirichlet."""
    return {"z": Normal(0, 1)} if isinstance(prior, R2D2) else {"lam": HalfCauchy(1), "z": Normal(0, 1)}


def indented(lines: Iterable[str], spaces: int = 4) -> str:
    return textwrap.indent("\n".join(lines), " " * spaces)

"""A law as code for other libraries, each in its own parameterisation."""

from __future__ import annotations

import keyword
import re

from ..law import Distribution
from . import brms, numpyro, pymc, r, scipy, stan
from .spelling import fill


def _own(law: Distribution, name: str) -> str:
    family, arguments = type(law).__name__, ", ".join(f"{key}=${key}" for key in law.values)
    return fill(f"from priors import {family}\n\n$name = {family}({arguments})", law, name)


LIBRARIES = {
    "priors": _own,
    "SciPy": scipy.write,
    "PyMC": pymc.write,
    "NumPyro": numpyro.write,
    "Stan": stan.write,
    "brms": brms.write,
    "R": r.write,
}


def snippet(law: Distribution, library: str, name: str = "tau") -> str:
    """Code that gives `name` this law as its prior, or a comment saying that the library lacks it.

    `library` is priors, SciPy, PyMC, NumPyro, Stan, brms or R, in any letter case.
    """
    writers = {key.casefold(): writer for key, writer in LIBRARIES.items()}
    if library.casefold() not in writers:
        raise ValueError(f"snippet: library must be one of {', '.join(LIBRARIES)}, got {library!r}")
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name) or keyword.iskeyword(name):
        raise ValueError(f"snippet: name must be letters, digits and underscores, and no keyword; got {name!r}")
    if not isinstance(law, Distribution) or law.batch_shape:
        raise ValueError(f"snippet: law must be a single law with its own parameters, got {law!r}")
    comment = "//" if library.casefold() == "stan" else "#"
    return (
        writers[library.casefold()](law, name)
        or f"{comment} {library} has no {law.title} law that Priors can write code for."
    )

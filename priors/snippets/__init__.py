"""A law as code for other libraries, each in its own parameterisation."""

import keyword
import re
from collections.abc import Callable
from functools import partial

from ..derived.affine import Affine
from ..derived.mixture import Mixture
from ..derived.truncated import Truncated
from ..distribution import Distribution
from ..errors import InputError
from ..regression import Regression
from ..regression_code import write_model
from ..scalar import Scalar
from ..spelling import CannotWrite, comment
from . import brms, numpyro, own, pymc, r, scipy, stan
from .composite import Pieced, spelt_whole_or_in_pieces
from .composite.parts import simplest

LIBRARIES: dict[str, Callable[[Distribution, str], str]] = {
    "priors": own.write,
    "SciPy": scipy.write,
    "PyMC": pymc.write,
    "NumPyro": numpyro.write,
    "Stan": stan.write,
    "brms": brms.write,
    "R": r.write,
}
#: Names that the code cannot give its variable. In R and brms the name is only a prefix.
PYTHON_TAKEN = {*keyword.kwlist, "pm", "dist", "jnp", "numpyro"}
TAKEN = {"stan": stan.RESERVED, "r": set(), "brms": set()}


def snippet(law: Distribution | Scalar | Regression, library: str, name: str = "tau", role: str | None = None) -> str:
    """Code that gives `name` this law as its prior, or a comment saying that the library lacks it.

    `library` is priors, SciPy, PyMC, NumPyro, Stan, brms or R, in any letter case. `role` is the class of the
    parameter in brms, such as Intercept or sd. The other libraries need none.
    """
    if isinstance(law, Regression):
        return write_model(law, library, snippet)
    writers = {key.casefold(): writer for key, writer in LIBRARIES.items()}
    if library.casefold() not in writers:
        raise InputError(f"snippet: library must be one of {', '.join(LIBRARIES)}, got {library!r}")
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*(?<!__)", name) or name in TAKEN.get(library.casefold(), PYTHON_TAKEN):
        raise InputError(
            f"snippet: name must be letters, digits and underscores, and no keyword of {library}; got {name!r}"
        )
    if not _is_single(law):
        raise InputError(f"snippet: law must be a single law, with no array of parameters and no Power; got {law!r}")
    writers["brms"] = partial(brms.write, role=role)
    try:
        if library.casefold() == "priors":  # only the others need a law under another name
            return own.write(law, name)
        form = simplest(law)
        spelt = form if isinstance(form, Distribution) else spelt_whole_or_in_pieces(form, library.casefold())
    except CannotWrite as reason:
        return comment(library, f"Priors cannot write this {type(law).__name__} for {library}: {reason}.")
    code = writers[library.casefold()](spelt, name)
    if isinstance(spelt, Pieced):
        return "\n".join([*own.caption(law, name, library), code])
    return code or comment(library, f"{library} has no {spelt.title} law that Priors can write code for.")


def _is_single(law: object) -> bool:
    if isinstance(law, Truncated | Mixture | Affine):
        return len(law.elements()) == 1
    return isinstance(law, Distribution) and not law.batch_shape

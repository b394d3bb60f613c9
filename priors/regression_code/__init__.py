"""A whole regression as code for other libraries, each prior in its role. The table is called `data` there."""

from collections.abc import Callable

from ..errors import InputError
from ..regression import Regression
from ..spelling import CannotWrite, comment
from . import bambi, brms, numpyro, pymc, stan
from .laws import LawWriter
from .layout import Layout
from .stan import stan_data as stan_data

WRITERS: dict[str, Callable[[Layout, LawWriter], str]] = {
    "brms": brms.write,
    "Bambi": bambi.write,
    "PyMC": pymc.write,
    "NumPyro": numpyro.write,
    "Stan": stan.write,
}


def write_model(model: Regression, library: str, snippet: LawWriter) -> str:
    """`snippet` writes the code for a single law. Where the library cannot say the model, a comment says why."""
    writers = {key.casefold(): writer for key, writer in WRITERS.items()}
    if library.casefold() not in writers:
        raise InputError(f"snippet: for a Regression, library must be one of {', '.join(WRITERS)}; got {library!r}")
    try:
        return writers[library.casefold()](Layout(model), snippet)
    except CannotWrite as reason:
        return comment(library, str(reason))

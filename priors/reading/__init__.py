"""The priors of a model that is written for another library. The text is parsed, and never run."""

import warnings
from collections.abc import Callable
from functools import partial

from ..derived.affine import Affine
from ..errors import InputError
from . import brms, jags, python, rethinking, stan
from .captioned import read_captioned
from .findings import Findings
from .findings import Prior as Prior
from .findings import Reading as Reading
from .findings import Unread as Unread
from .limits import MOST_CHARACTERS as MOST_CHARACTERS
from .pasted import cleaned, likely_libraries, unquoted

READERS: dict[str, Callable[[Findings], None]] = {
    "Stan": stan.read,
    "brms": brms.read,
    **{library: partial(python.read, library=library) for library in ("PyMC", "NumPyro", "SciPy")},
    "JAGS": jags.read,
    "rethinking": rethinking.read,
    "R": rethinking.read,
    "priors": partial(python.read, library="priors"),
}
LIBRARIES = tuple(READERS)
BY_ANY_NAME = {library.casefold(): library for library in LIBRARIES} | {
    "bugs": "JAGS",
    "nimble": "JAGS",
    "bambi": "PyMC",
}
MOST_LINES_SHOWN = 10


class AmbiguousLibrary(InputError):
    """The text would mean different things in these `libraries`."""

    def __init__(self, message: str, libraries: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.libraries = libraries


class UnreadWarning(UserWarning):
    """Some lines gave no prior."""


def read_priors(text: str, library: str | None = None) -> Reading:
    """The laws of a line or of a whole model, by name.

    `library` is Stan, brms, PyMC, NumPyro, SciPy, JAGS, rethinking, R or priors, in any letter case. It is needed only
    if the text would mean different things in two of them. Lines that give no law are named in a warning and in the
    result's `unread`, or in an InputError if there is no law at all.
    """
    reading = read_model(text, library)
    lines = [str(line) for line in reading.unread[:MOST_LINES_SHOWN]]
    if len(reading.unread) > len(lines):
        lines.append(f"There are {len(reading.unread) - len(lines)} more.")
    if not reading:
        raise InputError("\n".join(["read_priors: found no prior that can be read.", *lines]))
    if lines:
        warnings.warn("\n".join(["read_priors: these lines give no prior.", *lines]), UnreadWarning, stacklevel=2)
    return reading


def read_model(text: str, library: str | None = None) -> Reading:
    """The same, for a caller who will show `unread`: it never warns, and the result may be empty."""
    if not isinstance(text, str):
        raise InputError(f"read_priors: text must be a string, got {type(text).__name__}")
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"read_priors: the text has {len(text):,} characters, and the limit is {MOST_CHARACTERS:,}")
    if library is not None and str(library).casefold() not in BY_ANY_NAME:
        raise InputError(f"read_priors: library must be one of {', '.join(LIBRARIES)}, got {library!r}")
    text = cleaned(text)
    candidates = [BY_ANY_NAME[library.casefold()]] if library else likely_libraries(text)
    return read_captioned(text) or _agreed(_plausible([_read(text, candidate) for candidate in candidates]))


def _read(text: str, library: str) -> Reading:
    findings = Findings(unquoted(text, keep_script=library == "JAGS") if library in ("Stan", "JAGS") else text)
    READERS[library](findings)
    return findings.reading(library)


def _plausible(readings: list[Reading]) -> list[Reading]:
    """Nobody means a bare gamma(2, 0.1) as SciPy's, which starts at 0.1. So a shifted law yields to a plain one."""
    plain = [reading for reading in readings if not any(isinstance(law, Affine) for law in reading.values())]
    return plain if max(map(len, plain), default=-1) == max(map(len, readings)) else readings


def _agreed(readings: list[Reading]) -> Reading:
    """The fullest reading, if no other finds anything else."""
    best = max(readings, key=lambda reading: (len(reading), sum(bool(line.name) for line in reading.unread)))
    found = {(prior.line, prior.law) for prior in best.priors}
    rivals = [reading for reading in readings if reading]
    disputed = [prior for reading in rivals for prior in reading.priors if (prior.line, prior.law) not in found]
    if disputed:
        raise _question(rivals, min(disputed, key=lambda prior: prior.line))
    if (not best and len(readings) > 1) or sum(len(reading) == len(best) for reading in rivals) > 1:
        best.library = ""
    return best


def _question(readings: list[Reading], disputed: Prior) -> AmbiguousLibrary:
    meanings = []
    for reading in readings:
        laws = [repr(prior.law) for prior in reading.priors if prior.line == disputed.line]
        library = "R and rethinking" if reading.library == "rethinking" else reading.library
        meanings.append(f"{' and '.join(laws[:3]) or 'no prior'} in {library}")
    message = f"Say which library this is. Line {disputed.line}, `{disputed.source}`, is {', but '.join(meanings)}."
    return AmbiguousLibrary(message, tuple(reading.library for reading in readings))

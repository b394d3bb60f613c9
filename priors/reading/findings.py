"""What a text holds: its priors, and the lines that give none."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from ..distribution import Distribution
from ..errors import InputError
from ..scalar import Scalar
from .limits import MOST_PRIORS, MOST_UNREAD, PastLimit
from .tokens import Token

AnyLaw: TypeAlias = Distribution | Scalar
#: The name of a prior that the text gives none.
UNNAMED = "x"
LONGEST_QUOTE = 200
FLAT = "Its prior is flat, which is no distribution"
LIKELIHOOD = "It is about data, so it is the likelihood and not a prior"
OPERAND = "It computes with a law, which may give another law. Write a name such as Half-Normal as HalfNormal"


class Prior(NamedTuple):
    name: str
    law: AnyLaw
    #: Counted from 1.
    line: int
    source: str
    #: Its class in brms.
    role: str = ""
    note: str = ""


class Unread(NamedTuple):
    name: str
    line: int
    source: str
    reason: str

    def __str__(self) -> str:
        return f"Line {self.line}, `{self.source}`: {self.reason}"


class Reading(dict[str, AnyLaw]):
    """Laws by name. `priors` says where each was found, and `unread` names every line that gave none."""

    def __init__(self, priors: Iterable[Prior] = (), unread: Iterable[Unread] = (), library: str = "") -> None:
        self.priors = tuple(priors)
        self.unread = tuple(unread)
        self.library = library
        super().__init__((prior.name, prior.law) for prior in self.priors)

    def __repr__(self) -> str:
        return "\n".join([super().__repr__(), *(f"# Not read. {line}" for line in self.unread)])


@dataclass
class Entry:
    """One statement, while it is being read."""

    line: int
    source: str
    name: str = ""
    role: str = ""
    notes: list[str] = field(default_factory=list)


class Findings:
    """Collects a `Reading`."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.priors: list[Prior] = []
        self.unread: list[Unread] = []

    def entry(self, tokens: Sequence[Token], name: str = "") -> Entry:
        start = tokens[0].start
        return Entry(tokens[0].line, self.text[start : min(tokens[-1].end, start + 10 * LONGEST_QUOTE)], name)

    @contextmanager
    def attempt(self, entry: Entry) -> Iterator[Entry]:
        """A fault inside names this statement, and the reading goes on."""
        try:
            yield entry
        except PastLimit:
            raise
        except InputError as error:
            self.refuse(entry, str(error))
        except RecursionError:
            self.refuse(entry, "It is too long a chain of arithmetic or of definitions")

    def add(self, entry: Entry, laws: Sequence[AnyLaw], first_index: int = 1) -> None:
        """The laws of a vector's elements get a name each."""
        if len(self.priors) + len(laws) > MOST_PRIORS:
            raise PastLimit(f"read_priors: the text has more than {MOST_PRIORS} priors")
        name = _short(entry.name) or UNNAMED
        for i, law in enumerate(laws, first_index):
            element = f"{name}[{i}]" if len(laws) > 1 else name
            self.priors.append(Prior(element, law, entry.line, _short(entry.source), entry.role, " ".join(entry.notes)))

    def refuse(self, entry: Entry, reason: str) -> None:
        if len(self.unread) == MOST_UNREAD:
            raise PastLimit(f"read_priors: the text has more than {MOST_UNREAD:,} lines that give no prior")
        self.unread.append(Unread(_short(entry.name), entry.line, _short(entry.source), f"{_short(reason)}."))

    def reading(self, library: str) -> Reading:
        """In the order of the text. A name that comes again with another law is numbered."""
        named: dict[str, Prior] = {}
        for prior in sorted(self.priors, key=lambda prior: prior.line):
            name = prior.name
            count = 1
            while name in named and (named[name].law != prior.law or prior.name == UNNAMED):
                count += 1
                name = f"{prior.name} ({count})"
            named.setdefault(name, prior._replace(name=name))
        return Reading(named.values(), sorted(dict.fromkeys(self.unread), key=lambda line: line.line), library)


def _short(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= LONGEST_QUOTE else f"{line[: LONGEST_QUOTE - 1]}…"

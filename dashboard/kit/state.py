"""All that decides a page's picture, and the changes that its controls can ask for."""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from priors.regression.variables import Columns
from priors.tables.design import Design
from priors.tables.sheet import Sheet
from priors.tables.studies import Studies

from .axes import Span


class OwnData(NamedTuple):
    """What the visitor brought. It never goes into a link."""

    #: Read, but with its columns still to be confirmed.
    sheet: Sheet | None = None
    table: Studies | Design | Columns | None = None


class Job(Protocol):
    """Long work, in steps. What it has found depends only on how many it has taken."""

    done: int

    def step(self) -> None: ...


class Work(NamedTuple):
    """A job as a page declares it."""

    #: What it is a job for. While that stays the same, so does the job.
    key: Hashable
    job: Job
    #: The steps wanted of it.
    goal: int
    #: Whether it starts within the event that asks for it.
    eager: bool
    #: Whether it waits until the controls rest. If neither, it starts just after the reply.
    rests: bool

    @property
    def unfinished(self) -> bool:
        return self.job.done < self.goal


@dataclass(frozen=True)
class State:
    """Values are text, whether they were typed, slid to or came in a link, so all three pass the same checks."""

    #: The values in force, and those of controls that are out of sight for now.
    texts: Mapping[str, str] = field(default_factory=dict)
    #: Values that were refused. Each stays in its control, and applies once it can.
    pending: Mapping[str, str] = field(default_factory=dict)
    #: The message beside each control.
    errors: Mapping[str, str] = field(default_factory=dict)
    #: The controls that the visitor has set, the latest last.
    edited: tuple[str, ...] = ()
    axes: Mapping[str, Span] = field(default_factory=dict)
    locked: bool = False
    data: OwnData = field(default_factory=OwnData)
    jobs: Mapping[str, Work] = field(default_factory=dict)
    playing: bool = False


@dataclass(frozen=True)
class Change:
    """What a button does, or what follows from a control's new value."""

    values: Mapping[str, float | str] = field(default_factory=dict)
    #: Controls that go back to their defaults.
    forget: Collection[str] = ()
    #: Whether axes that are not locked are fitted afresh.
    refit: bool = False
    data: OwnData | None = None
    playing: bool | None = None
    #: Whether the jobs start again from nothing.
    restart_jobs: bool = False

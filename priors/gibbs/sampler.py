"""What advances the chains of a run."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from ..arrays import Array

REFIT_EVERY = 50  # steps of warm-up, after which a sampler may reshape its moves


class State(NamedTuple):
    """A row per chain: the coefficients in the coordinates of `Basis`, and the noise scale."""

    gamma: Array
    sigma: Array | float = 1.0


class Step(NamedTuple):
    """Both halves of one step: the latent draws, the Gaussian that they imply, and the state drawn from it."""

    latent: Array
    precision: Array
    shift: Array
    state: State


class Sampler(ABC):
    """Every move leaves the posterior exactly as it is, and only warm-up changes which moves are made."""

    @abstractmethod
    def advance(self) -> State:
        """Move every chain."""

    @property
    @abstractmethod
    def moves(self) -> dict[str, float]:
        """How many moves of each kind make one draw."""

    def warm_up(self, step: int, steps: int) -> None:
        """That step of warm-up, counted from 0."""
        self.advance()


class Augmentation(Sampler):
    """The latent variables given β, then β given them."""

    def __init__(self, step: Callable[[State], Step], start: State) -> None:
        self._step = step
        self.state = start

    def advance(self) -> State:
        self.state = self._step(self.state).state
        return self.state

    @property
    def moves(self) -> dict[str, float]:
        return {"augmentation": 1}

"""Split Hamiltonian moves (Shahbaba and others 2014), for a likelihood of walls under a Normal prior.

In coordinates z where the Gaussian approximation is standard, its motion is a rotation, and a quarter turn gives
an independent draw. The rest of the log posterior acts through kicks between shorter rotations, hard walls through
bounces, and a Metropolis test makes the move exact. Near a Gaussian posterior, one rotation is enough.
"""

import math
from collections.abc import Iterator

import numpy as np

from ..arrays import BLOCK, Array, blocks
from .approximation import Gaussian, widen
from .likelihood import Likelihood
from .sampler import REFIT_EVERY, Sampler, State
from .walls import Walls, hard_terms

#: A move turns through a random angle in this range. Rejections pull the draws together, and so it overshoots.
SHORTEST, LONGEST = 0.48 * math.pi, 0.64 * math.pi
ACCEPTANCE = 0.82  # that warm-up aims for
MOST_ROTATIONS = 200


class Hamiltonian(Sampler):
    """Coordinates beyond those of the likelihood are standard Normals, and are drawn afresh."""

    #: Where the chains are, and what `_evaluate` gives there.
    _z: Array
    _height: Array
    _force: Array

    def __init__(
        self, likelihood: Likelihood, prior_precision: Array, gaussian: Gaussian, start: Array, rng: np.random.Generator
    ) -> None:
        self.likelihood = likelihood
        self.prior_precision = prior_precision
        self.rng = rng
        informed = start[:, : prior_precision.size]
        self._uninformed = len(start), start.shape[1] - prior_precision.size
        self._noise = _noise(informed.shape, rng)
        self._recent: list[Array] = []
        self._whiten(gaussian, informed)
        #: In a move, on average. It starts near where tuning ends, since each bounce adds an error of its own.
        self.rotations = 1 + 2 * math.sqrt(min(self.walls.terms.design.shape)) if self.walls else 1.0

    @property
    def moves(self) -> dict[str, float]:
        kind = "hamiltonian with bounces" if self.walls else "hamiltonian"
        return {kind: 1}

    def advance(self) -> State:
        self._move()
        if not self._uninformed[1]:
            return State(self._gamma)
        return State(np.hstack([self._gamma, self.rng.standard_normal(self._uninformed)]))

    def warm_up(self, step: int, steps: int) -> None:
        """Tunes the number of rotations, and now and then refits the Gaussian."""
        acceptance = np.exp(np.fmax(np.minimum(self._move(), 0), -np.inf)).sum() / len(self._z)  # NaN is a refusal
        growth = math.exp(3 * (ACCEPTANCE - acceptance) / (step + 10) ** 0.6)
        self.rotations = min(max(self.rotations * growth, 1.0), MOST_ROTATIONS)
        self._recent.append(self._gamma)
        if len(self._recent) == REFIT_EVERY and step + REFIT_EVERY < steps:
            gaussian = widen(self.likelihood, self.prior_precision, self.gaussian, np.concatenate(self._recent))
            self._recent.clear()
            if gaussian is not self.gaussian:
                self._whiten(gaussian, self._gamma)

    @property
    def _gamma(self) -> Array:
        return self.gaussian.centre + self._z @ self.gaussian.spread.T

    def _move(self) -> Array:
        """One move. Returns the log of each chain's Metropolis ratio."""
        momentum, kinetic, slack, turn, stretch, dither = next(self._noise)
        z, force = self._z, self._force
        faces = self.walls.draw_faces(z, self.rng) if self.walls else None
        rotations = 1 + int((self.rotations - 1) * stretch + dither)
        angle = turn / rotations
        cos, sin = math.cos(angle), math.sin(angle)
        half_kick = math.tan(angle / 2)  # in place of angle / 2, which makes a steady force exact
        for i in range(rotations):
            momentum = momentum + (2 * half_kick if i else half_kick) * force
            if self.walls:
                z, momentum = self.walls.rotate(z, momentum, angle, faces)
            else:
                z, momentum = cos * z + sin * momentum, cos * momentum - sin * z
            height, force = self._evaluate(z)
        momentum += half_kick * force
        gain = height - self._height + kinetic - 0.5 * np.vecdot(momentum, momentum)
        moved = gain > slack
        if all(moved):
            self._z, self._height, self._force = z, height, force
        else:
            self._z[moved], self._height[moved], self._force[moved] = z[moved], height[moved], force[moved]
        return gain

    def _whiten(self, gaussian: Gaussian, gamma: Array) -> None:
        self.gaussian = gaussian
        centre, spread, _ = gaussian
        white = self.likelihood.shifted(centre, spread)
        hard = hard_terms(white)
        self.walls = Walls(white.only(hard)) if hard.any() else None
        soft = np.flatnonzero(~hard)
        self._soft = [white.only(soft[part]) for part in blocks(soft.size, max(BLOCK // len(gamma), 64))]
        # The gradient of the prior and the tilts is slope - z bend.
        self._slope = white.tilt @ white.design - (self.prior_precision * centre) @ spread
        self._bend = spread.T * self.prior_precision @ spread
        self._z = np.linalg.solve(spread, (gamma - centre).T).T
        self._height, self._force = self._evaluate(self._z)

    def _evaluate(self, z: Array) -> tuple[Array, Array]:
        """The log posterior without the hard walls, and its gradient less the standard Normal's."""
        force = self._slope - z @ self._bend
        height = 0.5 * np.vecdot(z, self._slope + force)
        force += z
        for terms in self._soft:
            total, gradient = terms.walls(z)
            height += total
            force += gradient
        return height, force


def _noise(
    shape: tuple[int, ...], rng: np.random.Generator
) -> Iterator[tuple[Array, Array, Array, float, float, float]]:
    """The randomness of each move, drawn in bulk, since a small move is mostly the overhead of NumPy's calls."""
    n = 1 + min(BLOCK // math.prod(shape), 255)
    while True:
        momenta = rng.standard_normal((n, *shape))
        slacks = -rng.standard_exponential((n, shape[0]))
        turns = rng.uniform(SHORTEST, LONGEST, n).tolist()
        # A few moves take far shorter rotations, which free a chain from a sharp corner.
        stretches = (0.6 * (1 - rng.random(n)) ** -0.4).tolist()
        kinetic = 0.5 * np.vecdot(momenta, momenta)
        yield from zip(momenta, kinetic, slacks, turns, stretches, rng.random(n).tolist(), strict=True)

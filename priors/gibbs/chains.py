"""A sampler's output."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..arrays import Array, blocks
from ..display import Displayed
from .diagnostics import Diagnostics, diagnose


@dataclass(frozen=True, eq=False)
class Chains(Displayed):
    #: Of shape (chains, draws, coefficients).
    beta: Array = field(repr=False)
    #: The noise scale, of shape (chains, draws). It is 1 except in the LASSO.
    sigma: Array = field(repr=False)
    #: How many moves of each kind make one draw.
    moves: dict[str, float]
    X: Array = field(repr=False)
    _log_density: Callable[[Array], Array] = field(repr=False)

    @property
    def eta(self) -> Array:
        """The linear predictors Xβ, of shape (chains, draws, rows)."""
        return self.beta @ self.X.T

    @cached_property
    def log_posterior(self) -> Array:
        """Of β, up to a constant, of shape (chains, draws)."""
        return np.array([self._log_density(chain) for chain in self.beta])

    @property
    def ess(self) -> Array:
        """The bulk effective sample size of each coefficient, over all chains."""
        return self._of_beta.ess

    @property
    def rhat(self) -> Array:
        """R-hat of each coefficient. Above about 1.01, the chains have not yet mixed."""
        return self._of_beta.rhat

    @cached_property
    def diagnostics(self) -> dict[str, Diagnostics]:
        """Of `beta`, `eta`, `log_posterior`, and `sigma` if it was sampled.

        With more coefficients than rows, each mixes well where only the prior binds it. A stall then shows in the rest.
        """
        rows, back = np.unique(self.X, axis=0, return_inverse=True)
        eta = np.hstack([diagnose(self.beta @ rows[part].T) for part in blocks(len(rows), 64)])
        found = {
            "beta": self._of_beta,
            "eta": Diagnostics(*eta[:, back]),
            "log_posterior": diagnose(self.log_posterior),
        }
        if np.ptp(self.sigma):
            found["sigma"] = diagnose(self.sigma)
        return found

    @property
    def worst(self) -> Diagnostics:
        """The least ess and the greatest R-hat among the diagnostics. A row of zeros has none to give."""
        found = self.diagnostics | {"eta": np.array(self.diagnostics["eta"])[:, self.X.any(1)]}
        ess, rhat = np.hstack([np.reshape(each, (2, -1)) for each in found.values()])
        return Diagnostics(ess.min(), rhat.max())

    @cached_property
    def _of_beta(self) -> Diagnostics:
        return diagnose(self.beta)

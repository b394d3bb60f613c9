"""A sampler's output."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from typing import Any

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
        if self._sigma_was_sampled:
            found["sigma"] = diagnose(self.sigma)
        return found

    @property
    def worst(self) -> Diagnostics:
        """The least ess and the greatest R-hat among the diagnostics. A row of zeros has none to give."""
        found = self.diagnostics | {"eta": np.array(self.diagnostics["eta"])[:, self.X.any(1)]}
        ess, rhat = np.hstack([np.reshape(each, (2, -1)) for each in found.values()])
        return Diagnostics(ess.min(), rhat.max())

    def to_arviz(self) -> Any:
        """A DataTree under ArviZ 1, and an InferenceData before it.

        `posterior` holds `beta`, and `sigma` if it was sampled. `sample_stats` holds `log_posterior`, as `lp`.
        """
        try:
            arviz = import_module("arviz")
        except ModuleNotFoundError as error:
            if error.name != "arviz":
                raise
            message = "to_arviz needs ArviZ, which Priors does not install: pip install arviz"
            raise ModuleNotFoundError(message, name="arviz") from None
        posterior = {"beta": self.beta}
        if self._sigma_was_sampled:
            posterior["sigma"] = self.sigma
        groups = {"posterior": posterior, "sample_stats": {"lp": self.log_posterior}}
        dims = {"beta": ["coefficient"]}
        if arviz.__version__.startswith("0."):
            return arviz.from_dict(**groups, dims=dims)
        return arviz.from_dict(groups, dims=dims)

    @property
    def _sigma_was_sampled(self) -> bool:
        return bool(np.ptp(self.sigma))

    @cached_property
    def _of_beta(self) -> Diagnostics:
        return diagnose(self.beta)

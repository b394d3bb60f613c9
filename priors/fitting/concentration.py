"""How concentrated a law of several numbers must be for one of them to have a stated mass on an interval."""

from collections.abc import Callable

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..numerics.protocol import Univariate, mass_between
from ..numerics.roots import all_roots

LOG_TOTALS = np.linspace(-20, 30, 151)


def fit_concentration(
    subject: str, marginal_at: Callable[[Array], Univariate], low: float, high: float, mass: float
) -> float:
    """`marginal_at` gives that one's law, for an array of concentrations. `subject` opens any refusal."""
    if not low < high:
        raise InputError(f"{subject}, the interval must end after it starts, got {low:g} to {high:g}")

    def held(log_total: Array) -> Array:
        return mass_between(marginal_at(np.exp(log_total)), low, high)

    totals = np.exp(all_roots(lambda t: (held(t) - mass) / min(mass, 1 - mass), LOG_TOTALS))
    if totals.size == 1:
        return float(totals[0])
    if totals.size:
        found = " and ".join(f"{total:.6g}" for total in totals)
        raise InputError(f"{subject}, the belief is met by more than one concentration: {found}")
    masses = held(LOG_TOTALS)
    raise InputError(
        f"{subject}, the mass between {low:g} and {high:g} can be from {masses.min():.3g} to {masses.max():.3g}, "
        f"but not {mass:g}"
    )

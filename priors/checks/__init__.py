"""Evidence that anyone can recompute: `priors check`, the checks page and the tests all run these."""

from .check import Check as Check
from .check import Result as Result
from .identities import identity_checks
from .laws import law_checks


def all_checks(seed: int = 1) -> list[Check]:
    """Nothing is computed until a check is run. `seed` is for those that use draws."""
    return [*law_checks(seed), *identity_checks(seed)]

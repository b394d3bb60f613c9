"""Estimates with their standard errors, as a table gives them."""

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..laws.normal import Normal

Z_95 = float(Normal(0, 1).ppf(0.975))
MOST_LOPSIDED = 0.15  # the gap between an interval's two arms, over its width, in the median row


def errors_from_intervals(estimates: Array, low: Array, high: Array, logs: bool) -> Array:
    """Of 95% intervals. `logs` says whether all three are the logs of what the table holds."""
    if np.median(np.abs(low + high - 2 * estimates) / (high - low)) > MOST_LOPSIDED:
        raise InputError(
            "The intervals are not centred on the estimates, so they give no standard errors. "
            + ("Are these really ratios?" if logs else "If these are ratios, tick that box")
        )
    return (high - low) / (2 * Z_95)

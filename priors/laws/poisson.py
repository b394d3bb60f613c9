import math

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..discrete import DiscreteLaw
from ..numerics.special import all_between
from ..parameters import Domain, Parameter
from ..spelling import Alias, R, Spellings, Stan
from .gamma import Gamma

#: Not far beyond this, floats no longer hold every whole number.
RATE = Domain(math.ulp(0.0), 1e15, "positive, and at most 1e15")
#: NumPy's sampler subtracts terms of size rate × log(rate), which up to here leaves its test eight digits.
LARGE_RATE = 1e6
#: Standard deviations, beyond which a large Gamma has less mass than the smallest float.
SAFE = 40
#: From this many times the rate (or 1), the upper tail is below the smallest float.
FAR = 1000


class Poisson(DiscreteLaw):
    """The number of events in a unit of time. It is at most k if event k + 1, a Gamma time, comes too late."""

    title = "Poisson"
    formula = r"P(X = k) = \frac{\lambda^k e^{-\lambda}}{k!}, \quad k = 0, 1, 2, \dots"
    story = (
        "The count of events that come independently at a steady rate. Its variance equals its mean, so counts that "
        "vary more than that need another law. A Gamma prior on the rate gives a Gamma posterior."
    )
    rate = Parameter("λ", RATE, (0.1, 100.0), 4.0, "mean count", log=True)
    spellings = Spellings(
        scipy="poisson(mu=$rate)",
        pymc='Poisson("$name", mu=$rate)',
        numpyro="Poisson(rate=$rate)",
        stan=Stan("poisson($rate)"),
        r=R.named("pois", "lambda = $rate"),
        aliases=(
            Alias("Stan", "poisson_log(alpha)", "exp(alpha)"),
            Alias("JAGS", "dpois(lambda_)", "lambda_"),
        ),
    )

    def __init__(self, rate: ArrayLike) -> None:
        super().__init__(rate)

    def _moments(self) -> tuple[Array, ...]:
        return self.rate, self.rate, self.rate**-0.5, 1 / self.rate

    def _logpmf(self, k: Array) -> Array:
        return np.where(k == 0, -self.rate, _arrival(k + 1)._logpdf(np.broadcast_to(self.rate, k.shape)))

    def _tail(self, k: Array, upper: bool) -> Array:
        k = np.minimum(k, FAR * np.maximum(self.rate, 1))
        return _arrival(k + 1)._tail(np.broadcast_to(self.rate, k.shape), not upper)

    def _draw(self, n: int, rng: np.random.Generator) -> Array:
        return draw_poisson(self.rate, n, rng)


def draw_poisson(rate: Array, n: int, rng: np.random.Generator) -> Array:
    """n counts, for one rate or for n."""
    if all_between(rate, -1, LARGE_RATE):
        return rng.poisson(rate, n).astype(float)
    time_left = np.full(n, rate)
    count = np.zeros(n)
    while (large := time_left > LARGE_RATE).any():
        # So many events are sure to come in time that one Gamma draw can skip to the last of them.
        skipped = np.floor(time_left[large] - SAFE * np.sqrt(time_left[large]))
        count[large] += skipped
        time_left[large] -= rng.standard_gamma(skipped)
    return count + rng.poisson(np.fmax(time_left, 0))


def _arrival(event: Array) -> Gamma:
    """The law of that event's time, at unit rate."""
    return Gamma._unchecked({"shape": event, "rate": np.float64(1)})

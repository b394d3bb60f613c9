"""The law of an observation that is yet to be made, with θ averaged over a prior or a posterior."""

import math
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial import Polynomial

from ...arrays import Array
from ...derived.integrator import Integrator
from ...derived.mixture import Mixture
from ...discrete import DiscreteLaw
from ...law import Law, SolvedLaw
from ...numerics.adaptive import Unresolved
from ...numerics.special import normal_score
from ...scalar import Scalar
from ...supports import Integers, Support
from .model import Data, Model
from .posterior import Posterior
from .response import averaged, response

#: Added to a tail given θ, so that its log stays smooth where it underflows. Tails are exact down to about here.
FLOOR = 1e-300
#: A tail above this keeps its digits as 1 less the other.
SMALL_TAIL = 0.02
#: Standard errors, beyond which a likelihood underflows.
OUT_OF_REACH = 60
#: Beyond so many standard errors from 0, noise changes a log density that varies this little within reach by 1e-9.
UNRESOLVED, LEVEL = 1e7, 1e-3


class Conflict(NamedTuple):
    """Where the data fall in the prior predictive."""

    #: Their probability or, for an estimate, its density.
    chance: float
    #: The chances of data at most and at least as large. For a count, both include the count itself.
    below: float
    above: float

    @property
    def p_value(self) -> float:
        """Twice the smaller tail, and at most 1."""
        return min(2 * min(self.below, self.above), 1.0)


def conflict_of(prior: Scalar, data: Data, posterior: Scalar | None = None) -> Conflict:
    """Only a small tail needs an integral of its own. The posterior, if it is to hand, may have the chance already."""
    model, y = data
    law = predictive_of(prior, model)
    if isinstance(posterior, Posterior) and (posterior.prior, posterior.data) == (prior, (data,)):
        chance = math.exp(posterior.log_evidence)
    else:
        chance = float(law.pdf(y))
    shared = chance if law.discrete else 0.0

    def tail(upper: bool) -> float:
        return float(law.sf(y - 1 if law.discrete else y) if upper else law.cdf(y))

    upper = bool(prior.cdf(data.estimate) > 0.5)  # nearly always the side of the smaller tail
    near = tail(upper)
    far = min(1 - near + shared, 1.0) if near < 1 - SMALL_TAIL else tail(not upper)
    return Conflict(chance, far, near) if upper else Conflict(chance, near, far)


def predictive_of(law: Scalar, model: Model) -> Scalar:
    if isinstance(law, Mixture):
        return Mixture([predictive_of(part, model) for part in law.laws], law.weights)
    kind = PredictedCount if isinstance(model.outcomes, Integers) else PredictedEstimate
    return model.named_predictive(law) or kind(law, model)


class Predictive(Law):
    """Known by quadrature. It has no parameters of its own, and borrows the handling of arguments from `Law`."""

    law: Scalar
    model: Model

    def __init__(self, law: Scalar, model: Model) -> None:
        vars(self).update(law=law, model=model, batch_shape=())

    @property
    def support(self) -> Support:
        return self.model.outcomes

    @property
    def tail_indices(self) -> tuple[Array | float, Array | float]:
        """Far out, y goes as θ."""
        ends = zip(self.law.support, self.law.tail_indices, strict=True)
        lower, upper = (index if np.isinf(end) else np.inf for end, index in ends)
        return lower, upper

    def elements(self) -> list[Scalar]:
        return [self]

    def _log_chance(self, y: Array) -> Array:
        """Where the chance underflows by far, even its log may be past resolving. It is then -inf."""
        try:
            return response(self.law, self.model, y).log_chance
        except Unresolved:
            low, high = self.model.about(y / self.model.unit, np.array([[-OUT_OF_REACH], [OUT_OF_REACH]]))
            reached = (self.law.cdf(high) > 0) & (self.law.sf(low) > 0)
            if reached.all():
                raise
        return self._fill(np.full(y.shape, -np.inf), reached, Predictive._log_chance, y)

    def _tail(self, x: Array, upper: bool) -> Array:
        line = self._integrator.line

        def log_weights(y: Array, t: Array) -> Array:
            return np.log(self.model.tail(y, line, t, upper) + FLOOR)

        tail = np.exp(averaged(self._integrator, self.model, x, log_weights, lambda panels: panels.log_totals))
        return np.where(tail > 1.001 * FLOOR, tail - FLOOR, 0.0)

    def _draw(self, n: int, rng: np.random.Generator) -> Array:
        return self.model.draw(self.law.rvs(n, rng), rng)

    def _moments(self) -> tuple[Array | float, ...]:
        """Given θ, each moment of y about its overall mean is a polynomial in θ - E θ."""
        mean, var, skew, exkurt = self.law.moments()
        unit = self.model.unit
        if not np.isfinite(var):
            return unit * mean, np.inf, np.nan, np.nan
        shift = Polynomial([0, unit])
        c2 = self.model.variance(Polynomial([mean, 1]))
        c3 = c2 * c2.deriv() / unit  # each cumulant is the last one's slope in the natural parameter
        c4 = c2 * c3.deriv() / unit
        given = shift**2 + c2, shift**3 + 3 * shift * c2 + c3
        fourth = shift**4 + 6 * shift**2 * c2 + 4 * shift * c3 + 3 * c2**2 + c4
        central = np.array([1, 0, var, skew * var**1.5, (exkurt + 3) * var**2])
        m2, m3, m4 = (each.coef @ central[: each.coef.size] for each in (*given, fourth))
        return unit * mean, m2, m3 / m2**1.5, m4 / m2**2 - 3 if np.isfinite(exkurt) else np.inf

    @cached_property
    def _integrator(self) -> Integrator:
        return Integrator(self.law)

    def _identity(self) -> tuple[Any, ...]:
        return self.law, self.model

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._identity()

    def __repr__(self) -> str:
        return f"Predictive({self.law!r}, {self.model.keyword}={self.model.size:.15g})"


class PredictedCount(Predictive, DiscreteLaw):
    def _logpmf(self, k: Array) -> Array:
        return self._log_chance(k)


class PredictedEstimate(Predictive, SolvedLaw):
    def _logpdf(self, x: Array) -> Array:
        return self._fill(self.law.logpdf(x), self._blurred(x), Predictive._log_chance, x)

    def _tail(self, x: Array, upper: bool) -> Array:
        sharp = self.law.sf(x) if upper else self.law.cdf(x)
        return self._fill(sharp, self._blurred(x), lambda law, x: Predictive._tail(law, x, upper), x)

    def _blurred(self, x: Array) -> Array:
        """False far out in a heavy tail, where the noise is too small for floats to resolve, or to matter."""
        se = self.model.size
        level = np.ptp(self.law.logpdf(x + se * np.array([[-OUT_OF_REACH], [0], [OUT_OF_REACH]])), 0) < LEVEL
        return ~(level & (np.abs(x) > UNRESOLVED * se))

    def _evaluate(self, x: Array) -> tuple[Array, Array, Array]:
        return self._logpdf(x), self._tail(x, upper=False), self._tail(x, upper=True)

    def _guess(self, logit: Array) -> Array:
        """The prior's quantile and the noise's, added as sds are."""
        z = normal_score(logit)
        tail = 1 / (1 + np.exp(np.abs(logit)))
        median = self.law.median()
        gap = np.where(z < 0, self.law.ppf(tail), self.law.isf(tail)) - median
        return median + np.sign(z) * np.hypot(gap, z * self.model.size)

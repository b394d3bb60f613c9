"""Each prior on show, with what the data make of it. Whatever has not moved is kept from the last picture."""

from functools import partial
from typing import NamedTuple

import numpy as np

from dashboard.controls.pins import Pin
from dashboard.kit.form import Form
from dashboard.kit.palette import Ink
from dashboard.kit.summaries import QuantileSummary
from dashboard.kit.words import number
from priors import Moments
from priors.arrays import Array
from priors.inference.update.model import Data
from priors.inference.update.posterior import posterior_of
from priors.inference.update.predictive import Conflict, conflict_of
from priors.scalar import Scalar

from .controls import Evidence

LOW, HIGH = 0.025, 0.975
#: A value this small a share of the spread is what rounding has left of 0.
ROUNDED = 1e-9


class Update(NamedTuple):
    label: str
    ink: Ink
    data: Data
    #: As it was chosen, and after any earlier observations of a series.
    first: QuantileSummary[Scalar]
    prior: QuantileSummary[Scalar]
    prior_mean: float
    worth: float
    posterior: QuantileSummary[Scalar]
    moments: Moments
    conflict: Conflict

    @property
    def tail(self) -> float:
        """The chance of data as extreme, on their side."""
        return min(self.conflict.below, self.conflict.above)

    def spell(self, theta: Array | float) -> str:
        """With digits enough to place it beside the posterior."""
        beside = max(3 * self.posterior.resolution, abs(theta - self.posterior.median))
        return number(_tidy(theta, self.posterior), 3, beside)


def updated(form: Form, chosen: Pin, evidence: Evidence) -> Update:
    data, earlier, _ = evidence
    prior: QuantileSummary[Scalar] = chosen.summary
    law = prior.law
    if earlier:
        prior = form.cached(("posterior", law, earlier), partial(_posterior, law, earlier))
    pooled = earlier.pooled(data) if earlier else data
    posterior = form.cached(("posterior", law, pooled), partial(_posterior, law, pooled))
    mean = form.cached(("mean", prior.law), lambda: _tidy(prior.law.mean(), prior))
    worth = form.cached(("worth", prior.law, data.model), partial(data.model.worth, prior.law))
    moments = form.cached(("moments", posterior.law), posterior.law.moments)
    conflict = form.cached(("conflict", prior.law, data), partial(conflict_of, prior.law, data, posterior.law))
    return Update(chosen.label, chosen.ink, data, chosen.summary, prior, mean, worth, posterior, moments, conflict)


def _posterior(prior: Scalar, data: Data) -> QuantileSummary[Scalar]:
    return QuantileSummary(posterior_of(prior, data), (LOW, HIGH))


def _tidy(theta: Array | float, summary: QuantileSummary[Scalar]) -> float:
    return 0.0 if summary.lower < 0 and np.abs(theta) < ROUNDED * summary.spread else float(theta)

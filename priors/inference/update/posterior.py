"""The posterior of θ: of a named family where there is one, and else known by quadrature."""

from functools import cached_property, partial

import numpy as np
from scipy import special

from ...arrays import Array
from ...derived.mixture import Mixture
from ...derived.weighted import Weighted
from ...distribution import Moments
from ...numerics.adaptive import PROMISE, RULES
from ...numerics.line import Line
from ...numerics.moments import weighted_moments
from ...scalar import Scalar
from .mixtures import mixed, weighted_parts
from .model import Data, Model
from .response import response

#: The first edges of panels, in standard errors from the estimate. They crowd where the tails fall steeply.
STEPS = np.array([-14, -10, -8.5, -7.3, -6, -4.5, -2.5, 0, 2.5, 4.5, 6, 7.3, 8.5, 10, 14])


class Posterior(Weighted):
    """Made by `update`. It keeps the first prior and the pooled data, so a chain of updates never grows."""

    def __init__(self, prior: Scalar, data: Data, rough: bool = False) -> None:
        pooled: dict[type[Model], Data] = {}
        if isinstance(prior, Posterior):
            pooled = {type(each.model): each for each in prior.data}
            prior = prior.prior
        kind = type(data.model)
        pooled[kind] = pooled[kind].pooled(data) if kind in pooled else data
        self.prior: Scalar = prior
        #: One for each kind.
        self.data: tuple[Data, ...] = tuple(pooled.values())
        line = prior.line
        with np.errstate(all="ignore"):
            marks = line.position(np.concatenate([each.model.about(each.estimate, STEPS) for each in self.data]))
        below, above = np.sum([model.decay(y, line) for model, y in self.data], 0)
        super().__init__(prior, partial(_log_likelihood, self.data, line), marks, (below, above), rough)

    def mean(self) -> float:
        return float(self._on_own_nodes.mean) if self._on_own_nodes else super().mean()

    def moments(self) -> Moments:
        """All are finite, since the likelihood outdoes any tail of the prior."""
        return self._on_own_nodes or super().moments()

    @cached_property
    def _on_own_nodes(self) -> Moments | None:
        """Unless its powers need finer panels than the density did."""
        t, log_density, widths = self.tabulated()
        weights = self.rule()[1]
        line = self.line
        with np.errstate(all="ignore"):
            origin, offsets = 0.0, line.value(t)
            centre = offsets.flat[weights.argmax()]
            if min(centre - line.low, line.high - centre) < abs(centre):  # beside a bound, θ itself has few digits
                origin, sign = (line.low, 1) if centre - line.low < line.high - centre else (line.high, -1)
                offsets = sign * np.exp(line.log_distance(t, origin))
            density = np.exp(log_density)
            offsets = np.where(density > 0, offsets, offsets.flat[weights.argmax()])
            mean, var, skew, exkurt = weighted_moments(offsets.ravel(), weights)
            squares = (offsets - mean) ** 2 / var
            errors = np.abs(np.array([squares, squares**2 / (exkurt + 3)]) * density @ RULES[:, 1:]).sum(2) @ widths
        return Moments(origin + mean, var, skew, exkurt) if np.all(errors < PROMISE) else None

    def __repr__(self) -> str:
        listed = ", ".join(f"{model.keyword}=({y:.15g}, {model.size:.15g})" for model, y in self.data)
        return f"Posterior({self.prior!r}, {listed})"


def _log_likelihood(data: tuple[Data, ...], line: Line, t: Array) -> Array:
    return sum(model.log_likelihood(y, line, t) for model, y in data)


def posterior_of(prior: Scalar, data: Data, rough: bool = False) -> Scalar:
    """A mixture is updated part by part, and each part's weight by the chance that it gave the data."""
    model, y = data
    if not model.size:
        return prior
    if isinstance(prior, Mixture):
        parts, log_weights = weighted_parts(prior)
        log_chances = [response(part, model, np.array([y])).log_chance[0] for part in parts]
        logs = special.log_softmax(log_weights + log_chances)
        # However hard the data conflict with a part, that does not matter once it has no weight.
        laws = [posterior_of(part, data, rough or not np.exp(log)) for part, log in zip(parts, logs, strict=True)]
        return mixed(laws, logs)
    return model.conjugate(prior, y) or Posterior(prior, data, rough)

"""Many finite mixtures of Normals at once. A rule for τ turns each mean of the model into one."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array, floats
from ..numerics.quantiles import solve_quantiles
from ..numerics.special import LOG_ROOT_2PI


class NormalMixtures:
    """A row for each mixture, and a column for each component. Arguments have the mixtures along their last axis."""

    def __init__(self, weights: Array, means: Array, log_sds: Array) -> None:
        self._weights, self._means, log_sds = np.broadcast_arrays(np.atleast_2d(weights), means, log_sds)
        self._sharpness = np.exp(-log_sds)
        self.centre = np.vecdot(self._weights, self._means)
        #: A typical standard deviation, which a heavy tail does not inflate.
        self.width = np.exp(np.vecdot(self._weights, log_sds))

    @property
    def drift(self) -> Array:
        """The standard deviation of the components' means, in widths."""
        return np.sqrt(np.vecdot(self._weights, (self._means - self.centre[:, None]) ** 2)) / self.width

    def evaluate(self, x: Array, rows: Array | slice) -> tuple[Array, Array, Array]:
        """logpdf, cdf and sf of those rows. The tail away from the centre is summed, so that it keeps its digits."""
        weights = self._weights[rows]
        sharpness = self._sharpness[rows]
        below = x < self.centre[rows]
        z = (x[..., None] - self._means[rows]) * sharpness
        tail = np.vecdot(weights, special.ndtr(np.where(below, 1.0, -1.0)[..., None] * z)).clip(max=1)
        logpdf = np.log(np.vecdot(weights * sharpness, np.exp(-0.5 * z * z))) - LOG_ROOT_2PI
        return logpdf, np.where(below, tail, 1 - tail), np.where(below, 1 - tail, tail)

    def pdf(self, x: ArrayLike) -> Array:
        return np.exp(self.logpdf(x))

    def logpdf(self, x: ArrayLike) -> Array:
        return self.evaluate(floats(x), slice(None))[0]

    def cdf(self, x: ArrayLike) -> Array:
        return self.evaluate(floats(x), slice(None))[1]

    def sf(self, x: ArrayLike) -> Array:
        return self.evaluate(floats(x), slice(None))[2]

    def ppf(self, q: ArrayLike) -> Array:
        return self.quantiles(special.logit(floats(q)))

    def isf(self, q: ArrayLike) -> Array:
        return self.quantiles(-special.logit(floats(q)))

    def quantiles(self, logit: Array) -> Array:
        """The x with log(cdf / sf) = logit."""
        logit, rows = np.broadcast_arrays(logit, np.arange(self.centre.size))
        out = logit.copy()
        inside = np.isfinite(logit)
        logit, rows = logit[inside], rows[inside]
        start = self.centre[rows] - self.width[rows] * np.sign(logit) * special.ndtri(special.expit(-np.abs(logit)))
        with np.errstate(all="ignore"):
            out[inside] = solve_quantiles(lambda x, index: self.evaluate(x, rows[index]), logit, start, -np.inf, np.inf)
        return out

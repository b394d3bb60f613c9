"""Many finite mixtures of Normals at once. A rule for τ turns each mean of the model into one."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array, floats
from ..numerics.body_quantiles import body_quantiles
from ..numerics.quantiles import solve_quantiles
from ..numerics.special import LOG_ROOT_2PI


class NormalMixtures:
    """A row for each mixture, and a column for each component. Arguments have the mixtures along their last axis."""

    def __init__(self, weights: Array, means: Array, log_sds: Array) -> None:
        self._weights, self._means, log_sds = np.broadcast_arrays(np.atleast_2d(weights), means, log_sds)
        self._sharpness = np.exp(-log_sds)
        self._heights = self._weights * self._sharpness
        self.centre = np.vecdot(self._weights, self._means)
        #: A typical standard deviation, which a heavy tail does not inflate.
        self.width = np.exp(np.vecdot(self._weights, log_sds))

    @property
    def drift(self) -> Array:
        """The standard deviation of the components' means, in widths."""
        return np.sqrt(np.vecdot(self._weights, (self._means - self.centre[:, None]) ** 2)) / self.width

    def evaluate(self, x: Array, rows: Array | slice) -> tuple[Array, Array, Array]:
        """logpdf, cdf and sf of those rows. The tail away from the centre is summed, so that it keeps its digits."""
        below = x < self.centre[rows]
        z = (x[..., None] - self._means[rows]) * self._sharpness[rows]
        tail = np.vecdot(self._weights[rows], special.ndtr(np.where(below, 1.0, -1.0)[..., None] * z)).clip(max=1)
        return _log_density(z, self._heights[rows]), np.where(below, tail, 1 - tail), np.where(below, 1 - tail, tail)

    def pdf(self, x: ArrayLike) -> Array:
        return np.exp(self.logpdf(x))

    def logpdf(self, x: ArrayLike) -> Array:
        return _log_density((floats(x)[..., None] - self._means) * self._sharpness, self._heights)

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
        logit = logit + np.zeros_like(self.centre)
        inside = np.isfinite(logit)
        target = np.where(inside, logit, 0)
        start = self.centre - self.width * np.sign(target) * special.ndtri(special.expit(-np.abs(target)))
        with np.errstate(all="ignore"):
            found = body_quantiles(lambda x: self.evaluate(x, slice(None))[:2], target, start)
            if found is None:
                rows = np.arange(start.size) % self.centre.size
                found = solve_quantiles(
                    lambda x, index: self.evaluate(x, rows[index]), target.ravel(), start.ravel(), -np.inf, np.inf
                ).reshape(start.shape)
        return np.where(inside, found, logit)


def _log_density(z: Array, heights: Array) -> Array:
    return np.log(np.vecdot(heights, np.exp(-0.5 * z * z))) - LOG_ROOT_2PI

"""The Gaussian half of every sampler here: a draw with precision diag(base) + Aᵀ diag(w) A.

It is made in coordinates γ, with β = T γ, that the SVD of the design gives. In them prior and data
are on one scale, so collinear columns and wild units leave the precision well conditioned.
"""

from functools import cached_property

import numpy as np
from scipy.linalg import lapack, svd

from ..arrays import Array

MOST_PRODUCTS = 500_000  # entries of the table of each row's outer product


class Basis:
    """T, for a design X and prior scales. The two precisions below sum to the identity."""

    def __init__(self, X: Array, scales: Array) -> None:
        n, p = X.shape
        # Largest columns first, QR iteration keeps the digits of small singular values beside huge ones.
        sizes = np.linalg.norm(X * scales, axis=0)
        order = np.argsort(-sizes)
        left, singular, right = svd((X * scales)[:, order], full_matrices=p > n, lapack_driver="gesvd")
        right = right[:, np.argsort(order)]
        # A direction in which its own columns cancel to rounding level is collinearity. The data say nothing of it.
        real = singular > 1e-14 * (np.abs(right[: singular.size]) @ sizes)
        #: The data speak of no coordinate beyond the first so many.
        self.rank = 1 + int(np.flatnonzero(real).max(initial=0))
        singular = np.pad(singular * real, (0, p - singular.size))
        shrink = 1 / np.hypot(1, singular)
        self.to_beta = scales[:, None] * right.T * shrink
        self.to_gamma = right / scales / shrink[:, None]
        #: X T, whose columns are orthogonal. Stored by column, it is quicker to weight.
        self.design = np.asfortranarray(np.pad(left, ((0, 0), (0, p - left.shape[1]))) * (singular * shrink))
        #: Of γ: under the prior N(0, scales²), and from data of unit variance.
        self.prior_precision, self.data_precision = shrink**2, (singular * shrink) ** 2


class GaussianUpdate:
    def __init__(self, base: Array, rows: Array) -> None:
        self.base = np.diag(base)
        self.rows = rows

    def precision(self, weights: Array) -> Array:
        """One matrix for each row of `weights`."""
        if self.rows.size * len(self.base) <= MOST_PRODUCTS:
            return self.base + (weights @ self._products).reshape(-1, *self.base.shape)
        scaled = (self.rows * np.sqrt(w)[:, None] for w in weights)
        return self.base + np.array([matrix.T @ matrix for matrix in scaled])

    @cached_property
    def _products(self) -> Array:
        return (self.rows[:, :, None] * self.rows[:, None, :]).reshape(len(self.rows), -1)


def draw_gaussian(precision: Array, shift: Array, rng: np.random.Generator, scale: Array | float = 1.0) -> Array:
    """A row per chain from N(P⁻¹ shift, scale² P⁻¹). With P = L Lᵀ, that is P⁻¹ (shift + scale L z)."""
    noise = scale * rng.standard_normal(shift.shape)
    if len(shift) == 1:  # NumPy's wrappers cost more than a small solve does
        L, failed = lapack.dpotrf(precision[0], lower=1)
        if not failed:
            return lapack.dpotrs(L, shift[0] + L @ noise[0], lower=1)[0][None]
    if len(shift) >= 12 * shift.shape[1] ** 2:
        return _across_chains(precision.T.copy(), shift.T.copy(), noise.T).T
    return np.linalg.solve(precision, shift[..., None] + np.linalg.cholesky(precision) @ noise[..., None])[..., 0]


def _across_chains(L: Array, x: Array, noise: Array) -> Array:
    """The same by elimination in place, with chains on the last axis: LAPACK is slow on many tiny matrices."""
    for j in range(len(x)):
        L[j:, j] /= np.sqrt(L[j, j])
        x[j] /= L[j, j]
        below = L[j + 1 :, j]
        L[j + 1 :, j + 1 :] -= below[:, None] * below
        x[j + 1 :] -= below * x[j]
    x += noise
    for j in reversed(range(len(x))):
        x[j] /= L[j, j]
        x[:j] -= L[j, :j] * x[j]
    return x

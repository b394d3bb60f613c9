"""The law of Lewandowski, Kurowicka and Joe for a correlation matrix, and that of one of its entries."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..arrays import Array, Seed, Size, draws_shape, floats
from ..distribution import Moments
from ..errors import InputError
from ..joint import JointLaw
from ..law import Law
from ..numerics.incomplete_beta import beta_tails
from ..numerics.special import stirling_error
from ..parameters import POSITIVE, Domain, Parameter
from ..scalar import Scalar
from ..spelling import Alias, Brms, Program, R, Spellings, Stan
from ..supports import CorrelationMatrices, Interval
from .beta import Beta

ROWS = Domain(2, 1000, "a whole number from 2 to 1000", whole=True)
SLACK = 1e-9  # how far a matrix may be from symmetry, from a unit diagonal and from having no negative eigenvalue
SLACK_SINGLE = 1e-5  # the same, in single precision

IN_PYMC = """import pymc as pm

with pm.Model() as model:
    # PyMC 6 gives the matrix's Cholesky factor
    ${name}_cholesky = pm.LKJCorr("${name}_cholesky", n=$size, eta=$eta)
    $name = pm.Deterministic("$name", ${name}_cholesky @ ${name}_cholesky.T)"""
R_DENSITY = """{
  k <- seq_len($size - 1)
  roots <- eigen(x, symmetric = TRUE, only.values = TRUE)$$values
  if (min(roots) <= 0) return(-Inf)
  ($eta - 1) * sum(log(roots)) - sum(k * lbeta(0.5, $eta + (k - 1) / 2))
}"""
R_DRAWS = """aperm(replicate(n, {  # by the onion method; draw i is [i, , ]
  root <- diag(sqrt(rchisq($size, 2 * $eta + $size - seq_len($size))))
  root[lower.tri(root)] <- rnorm(choose($size, 2))
  cov2cor(tcrossprod(root))
}))"""


class LKJ(JointLaw):
    """A law on correlation matrices of `size` rows, which take up the last two axes of points and draws."""

    title = "LKJ"
    formula = r"p(R) \propto (\det R)^{\eta - 1}, \quad R \text{ a } K \times K \text{ correlation matrix}"
    story = (
        "A prior for a correlation matrix. At η = 1 every valid matrix is as likely as any other, and a larger η "
        "favours weak correlations. So does a larger matrix, since few valid ones hold many strong correlations."
    )
    eta = Parameter("η", POSITIVE, (0.5, 50.0), 2.0, "pull towards zero", log=True)
    size = Parameter("K", ROWS, (2, 10), 3, "number of variables")
    spellings = Spellings(
        pymc=Program(IN_PYMC),
        numpyro="LKJ(dimension=$size, concentration=$eta)",
        stan=Stan("lkj_corr($eta)"),
        brms=Brms("lkj($eta)"),
        r=R(R_DENSITY, R_DRAWS),
        aliases=(
            Alias("Stan", "lkj|lkj_corr_cholesky(eta)", "eta, size"),
            Alias("PyMC", "LKJCorr(n, eta)", "eta, n"),
            Alias("PyMC", "LKJCholeskyCov(eta, n, sd_dist=0)", "eta, n"),
            Alias("NumPyro", "LKJ|LKJCholesky(dimension, concentration=1)", "concentration, dimension"),
            Alias("R", "dlkjcorr(eta=1)", "eta, size"),
        ),
    )

    def __init__(self, eta: ArrayLike, size: ArrayLike) -> None:
        super().__init__(eta, ROWS.check_one("LKJ", "size", size))
        vars(self)["size"] = np.int64(self.size)

    @property
    def support(self) -> CorrelationMatrices:
        return CorrelationMatrices(int(self.size))

    def marginal(self, i: int = 0) -> "Correlation":
        """The law of correlation i, counted from 0 along the rows above the diagonal. All have the same one."""
        self._check_component(i, math.comb(self.size, 2))
        return Correlation(self.eta + (self.size - 2) / 2)

    def marginals(self) -> dict[str, Scalar]:
        return {"r": self.marginal()}

    def components(self, x: Array) -> Array:
        rows, columns = np.triu_indices(int(self.size), 1)
        return x[..., rows, columns]

    def moments(self) -> Moments:
        """Of each entry. The diagonal is always 1, so it has no skewness or kurtosis."""
        diagonal = np.eye(int(self.size), dtype=np.bool)
        pairs = zip((1.0, 0.0, np.nan, np.nan), self.marginal().moments(), strict=True)
        return Moments(*(np.where(diagonal, on, off[..., None, None]) for on, off in pairs))

    def logpdf(self, x: ArrayLike) -> Array:
        """The log density of the entries above the diagonal; -inf for anything but a correlation matrix."""
        slack = SLACK_SINGLE if np.asarray(x).dtype == np.float32 else SLACK
        x = floats(x)
        size = int(self.size)
        if x.shape[-2:] != (size, size):
            raise InputError(f"LKJ: x must be {size} × {size} on its last two axes, got shape {x.shape}")
        with np.errstate(all="ignore"):
            symmetric = (np.abs(x - x.mT) <= slack).all((-2, -1))
            unit = (np.abs(np.linalg.diagonal(x) - 1) <= slack).all(-1)
            # The eigenvalues less 1, which keep their digits when the correlations are weak.
            shifts = np.linalg.eigvalsh(np.tril(np.nan_to_num(x).clip(-2, 2), -1))
            valid = symmetric & unit & (shifts[..., 0] >= -1 - slack)
            kernel = special.xlog1py(self.eta[..., None] - 1, np.maximum(shifts, -1)).sum(-1)
            k = np.arange(1, size)
            log_volume = _log_area(self.eta[..., None] + (k - 1) / 2) @ k
            logpdf = np.where(valid, kernel - log_volume, -np.inf)
        return np.where(np.isnan(x).any((-2, -1)), np.nan, logpdf)[()]

    def rvs(self, size: Size = None, rng: Seed = None) -> Array:
        """Independent exact draws, of shape (*size, K, K), by the onion method.

        Row i of the Cholesky factor is a unit vector. Its first i entries point in a uniform direction, and their
        squares sum to a Beta(i/2, η + (K - 1 - i)/2). Normalising i Normals and the root of a χ² gives both.
        """
        shape = draws_shape("LKJ", size, self.batch_shape)
        generator = np.random.default_rng(rng)
        K = int(self.size)
        row = np.arange(K)
        factor = np.zeros((*shape, K, K))
        factor[..., *np.tril_indices(K, -1)] = generator.standard_normal((*shape, math.comb(K, 2)))
        gammas = generator.standard_gamma(self.eta[..., None] + (K - 1 - row) / 2, (*shape, K))
        factor[..., row, row] = math.sqrt(2) * np.sqrt(gammas)
        factor[..., 0, 0] = 1
        factor /= np.hypot.reduce(factor, axis=-1, keepdims=True)
        below = np.tril(factor @ factor.mT, -1).clip(-1, 1)
        return below + below.mT + np.eye(K)


class Correlation(Law):
    """Beta(shape, shape), stretched to [-1, 1]. Its square is a Beta(½, shape)."""

    title = "LKJ correlation"
    formula = r"p(r) = \frac{(1 - r^2)^{\alpha - 1}}{B(\frac12, \alpha)}, \quad -1 \le r \le 1"
    story = "One entry of an LKJ matrix, with α = η - 1 + K/2."
    shape = Parameter("α", POSITIVE, (0.5, 50.0), 2.5, "pull towards no correlation", log=True)
    support = Interval(-1.0, 1.0)
    spellings = Spellings(
        scipy="beta(a=$shape, b=$shape, loc=-1, scale=2)",
        priors=Program("from priors import LKJ\n\n$name = LKJ(eta=$shape, size=2).marginal(0)"),
    )

    def __init__(self, shape: ArrayLike) -> None:
        super().__init__(shape)

    @property
    def tail_indices(self) -> tuple[Array | float, Array | float]:
        return self.shape, self.shape

    def _moments(self) -> tuple[Array | float, ...]:
        return 0.0, 1 / (2 * self.shape + 1), 0.0, -6 / (2 * self.shape + 3)

    def _logpdf(self, x: Array) -> Array:
        near_zero = special.xlog1py(self.shape - 1, -x * x)
        near_ends = special.xlogy(self.shape - 1, (1 - x) * (1 + x))
        return np.where(np.abs(x) < 0.5, near_zero, near_ends) - _log_area(self.shape)

    def _tail(self, x: Array, upper: bool) -> Array:
        near_zero = beta_tails(np.float64(0.5), self.shape, x * x)[1]
        near_ends = special.betainc(self.shape, 0.5, (1 - x) * (1 + x))
        beyond = np.where(np.abs(x) < 0.5, near_zero, near_ends) / 2
        return np.where((x > 0) == upper, beyond, 1 - beyond)

    def _quantile(self, q: Array, upper: bool) -> Array:
        square = Beta._unchecked({"a": np.float64(0.5), "b": self.shape})
        distance = np.sqrt(square._quantile_anywhere(2 * np.minimum(q, 1 - q), upper=True))
        return np.where((q < 0.5) == upper, distance, 0 - distance)

    def _draw(self, n: int, rng: np.random.Generator) -> Array:
        normal = rng.standard_normal(n)
        return normal / np.hypot(normal, np.sqrt(2 * rng.standard_gamma(self.shape, n)))


def _log_area(shape: Array) -> Array:
    """log B(½, shape), the area under (1 - r²)^(shape - 1). By Stirling's formula, so that no log Γ cancels."""
    stirling = stirling_error(shape) - stirling_error(shape + 0.5)
    return (np.log(np.pi / shape) + 1) / 2 - shape * np.log1p(0.5 / shape) + stirling

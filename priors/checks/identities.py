"""The identities between the laws, each side by its own route."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy import special

from ..arrays import Array
from ..derived.scale_mixture import ScaleMixture
from ..identities import logistic
from ..identities.gig_limits import LIMITS, Limit, cdf_distance
from ..laws.exponential import Exponential
from ..laws.laplace import Laplace
from ..laws.polya_gamma import PolyaGamma
from ..numerics.quadrature import gauss_legendre
from .check import STANDARD_ERRORS, Check, relative_error

B, C = 2.5, 1.5


def identity_checks(seed: int) -> Iterator[Check]:
    for limit in LIMITS.values():
        routes = f"The GIG's CDF at {limit.parameter} = {limit.target:g}, against the {limit.title}'s own"
        start = dict(zip("pab", _start(limit), strict=True))
        at = ", ".join(f"{name} = {value:g}" for name, value in start.items() if name != limit.parameter)
        yield Check("GIG limits", limit.title, "CDF gap", 1e-13, partial(_gig_limit, limit), routes, at)
    tilted = f"b = {B:g}, c = {C:g}"
    for name, measure, routes, at in (
        ("mean", _mean, "The density's integral, against b tanh(c/2) / 2c", tilted),
        ("series density", _series, "The density and CDF, against the textbook series", tilted),
        ("Laplace transform", _transform, "The density's integral, against the ratio of cosh", tilted),
        ("logistic identity", _logistic, "Gaussians integrated over ω, against the logistic", "ψ from −8 to 8"),
    ):
        yield Check("Pólya-Gamma", name, "relative", 1e-10, measure, routes, at)
    routes = "Gaussians averaged over draws, against the logistic"
    by_draws = partial(_logistic_by_draws, seed)
    yield Check("Pólya-Gamma", "the same by draws", "std errors", STANDARD_ERRORS, by_draws, routes, "ψ from 0.5 to 4")
    routes = "Normals integrated over v, against the Laplace"
    yield Check("Laplace mixture", "density", "relative", 1e-10, _laplace_mixture, routes, "λ = 1.3, |β| to 10")


def _start(limit: Limit) -> tuple[float, float, float]:
    return 1.5 * (limit.sign_of_p or 1), 2.0, 3.0


def _gig_limit(limit: Limit) -> Array:
    start = _start(limit)
    return cdf_distance(limit.walk(*start, 1.0), limit.law(*start))


def _masses(law: PolyaGamma) -> tuple[Array, Array]:
    """Points, and the density's quadrature weight at each."""
    nodes, weights = gauss_legendre(24, panels=12)
    omega = np.exp(9.5 * nodes - 6.5)
    return omega, 9.5 * weights * omega * law.pdf(omega)


def _mean() -> Array:
    omega, mass = _masses(law := PolyaGamma(B, C))
    return relative_error([mass @ omega, law.moments().mean], B * np.tanh(C / 2) / (2 * C))


def _series() -> Array:
    """The textbook series, summed plainly and integrated, against the density and against the inverted CDF."""

    def series(x: Array) -> Array:
        n = np.arange(60)[:, None]
        terms = (-1.0) ** n * special.binom(n + B - 1, n) * (2 * n + B) * np.exp(-((2 * n + B) ** 2) / (8 * x))
        return (2 * np.cosh(C / 2)) ** B / 2 * np.exp(-C * C * x / 2) * terms.sum(0) / np.sqrt(2 * np.pi * x**3)

    law = PolyaGamma(B, C)
    nodes, weights = gauss_legendre(24, panels=4)
    x = 0.1 + 2 * nodes
    return relative_error([*law.pdf(x), law.probability(0.1, 2.1)], [*series(x), 2 * weights @ series(x)])


def _transform() -> Array:
    omega, mass = _masses(PolyaGamma(B, C))
    t = np.array([0.1, 1, 5, 30])
    closed = (np.cosh(C / 2) / np.cosh(np.sqrt(C * C + 2 * t) / 2)) ** B
    return relative_error([np.exp(-np.outer(t, omega)) @ mass, PolyaGamma(B, C).laplace(t)], closed)


def _logistic() -> Array:
    omega, mass = _masses(PolyaGamma(1, 0))
    psi = np.linspace(-8, 8, 17)
    return relative_error(logistic.gaussian_given(1, 1, psi[:, None], omega) @ mass, special.expit(psi))


def _logistic_by_draws(seed: int) -> Array:
    psi = np.array([0.5, 1, 2, 4])
    estimate, error = logistic.likelihood_estimate(1, 1, psi, PolyaGamma(1, 0).rvs(200_000, seed))
    return np.abs((estimate - special.expit(psi)) / error).max()


def _laplace_mixture() -> Array:
    beta = np.linspace(-10, 10, 21)
    return relative_error(ScaleMixture(Exponential(1.3**2 / 2)).pdf(beta), Laplace(0, 1 / 1.3).pdf(beta))

"""Independent log densities in mpmath, for every scalar law."""

from mpmath import mp

from ..reference import laws

COMPANIONS = {
    "Gamma": lambda x, shape, rate: rate**shape * x ** (shape - 1) * mp.exp(-rate * x) / mp.gamma(shape),
    "InverseGamma": lambda x, shape, scale: (scale / x) ** shape / x * mp.exp(-scale / x) / mp.gamma(shape),
    "Exponential": lambda x, rate: rate * mp.exp(-rate * x),
    "LogNormal": lambda x, mu, sigma: mp.npdf(mp.log(x), mu, sigma) / x,
    "Beta": lambda x, a, b: x ** (a - 1) * (1 - x) ** (b - 1) / mp.beta(a, b),
    "Laplace": lambda x, mu, scale: mp.exp(-abs(x - mu) / scale) / (2 * scale),
    "Normal": lambda x, mu, sigma: mp.npdf(x, mu, sigma),
}


def true_values(law, x):
    """logpdf, cdf and sf of one of the main laws."""
    reference = getattr(laws, type(law).__name__)
    with mp.workdps(reference.dps):
        exact = reference(**{name: float(value) for name, value in law.values.items()})
        # For tiny b the contour crawls past the pole, while the series is quick.
        route = exact.check_values if reference is laws.PolyaGamma and law.b < 1e-4 else exact.values
        return [float(value) for value in route(mp.mpf(x))]


def true_logpdf(law, x):
    if (density := COMPANIONS.get(type(law).__name__)) is None:
        return true_values(law, x)[0]
    with mp.workdps(40):
        return float(mp.log(density(mp.mpf(x), **{k: mp.mpf(v) for k, v in law.values.items()})))

"""Independent values in mpmath, for every scalar law."""

from mpmath import mp

from ..reference import companions, everyday, laws

REFERENCES = vars(laws) | vars(companions) | vars(everyday)


def exact_law(law):
    return REFERENCES[type(law).__name__](**{name: float(value) for name, value in law.values.items()})


def true_values(law, x):
    """logpdf, cdf and sf."""
    reference = REFERENCES[type(law).__name__]
    with mp.workdps(reference.dps):
        exact = exact_law(law)
        # For tiny b the contour crawls past the pole, while the series is quick.
        route = exact.check_values if reference is laws.PolyaGamma and law.b < 1e-4 else exact.values
        return [float(value) for value in route(mp.mpf(x))]

"""Truncations and mixtures, for the tests of their code in other libraries."""

import numpy as np

from priors import (
    GIG,
    Cauchy,
    Gamma,
    HalfCauchy,
    HalfNormal,
    Laplace,
    LogNormal,
    Mixture,
    NegativeBinomial,
    Normal,
    Poisson,
    SkewNormal,
    StudentT,
    Truncated,
    snippet,
)

from .cases import points_of

COMPOSITES = [
    Truncated(Gamma(2.3, 0.7), 1, 5),
    Truncated(StudentT(3, -0.7, 2.3), upper=1),
    Truncated(LogNormal(-0.7, 2.3), 1),
    Truncated(SkewNormal(-0.7, 2.3, -1.9), -2),
    Truncated(HalfCauchy(2.3), upper=10),
    Truncated(GIG(0.7, 2.3, 1.9), 0.5, 3),
    Truncated(Normal(0, 2.3), 0),
    Truncated(Poisson(2.3), 1, 6),
    Mixture([Normal(-1, 0.7), StudentT(3, 2, 1.9)], [0.3, 0.7]),
    Mixture([Gamma(2.3, 0.7), LogNormal(2, 0.3)], [1, 2]),
    Mixture([Gamma(2, 3), Laplace(1, 2)], [0.3, 0.7]),
    Mixture([Poisson(2), NegativeBinomial(9, 2)], [1, 2]),
    Mixture([Truncated(Gamma(2, 3), 1, 4), HalfNormal(2)], [0.3, 0.7]),
    Truncated(Mixture([Normal(-1, 0.7), Cauchy(2, 1.9)], [0.3, 0.7]), 0),
]


def written_for(library, laws):
    """Those for which `snippet` gives code in the library's own terms. test_nested.py runs the sums of pieces."""
    return [law for law in laws if "\n" in (code := snippet(law, library)) and "In Priors," not in code]


def points_in(law):
    """`points_of` stops short of an upper bound, which would take a count off the whole numbers."""
    return np.round(points_of(law)) if getattr(law, "discrete", False) else points_of(law)

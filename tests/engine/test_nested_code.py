"""The code for shifted, mirrored, cut and pooled laws. tests/libraries runs it in the other libraries."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import priors
from priors import Beta, Gamma, HalfNormal, LogitNormal, Mixture, SkewNormal, Truncated, snippet
from priors.derived.affine import Affine
from priors.elicitation.fits import elicit
from priors.snippets import LIBRARIES

from .test_draws import assert_follows

FITS = {fit.family: fit.law for fit in elicit({0.25: 25, 0.5: 30, 0.75: 60}, -10, 100)}
NESTED = {
    "stretched": Affine(Beta(2.3, 0.7), -10, 110),
    "shifted": Affine(Gamma(2.3, 0.7), 5),
    "mirrored": Affine(Gamma(2.3, 0.7), 5, -1),
    "half": Affine(HalfNormal(2.3), -5, -3),
    "cut": Truncated(Affine(priors.Weibull(2.3, 7), 5, -1), -2, 5),
    "halves": Mixture([HalfNormal(1), Gamma(2, 1)], [1, 1]),
    "stepped": FITS["InverseGamma"],
    "pooled": Mixture(
        [
            Affine(LogitNormal(-0.7, 0.8), -10, 110),
            Truncated(SkewNormal(20, 30, 2.3), -10, 100),
            *(FITS[family] for family in ("LogNormal", "StudentT", "MirroredLogNormal", "Logistic")),
        ],
        [1, 2, 3, 1, 0.5, 0],
    ),
}
each_law = pytest.mark.parametrize("law", NESTED.values(), ids=list(NESTED))


def points_in(law):
    return law.ppf([0.01, 0.3, 0.6, 0.8, 0.99])


def made_by(code):
    scope = {}
    exec(code, scope)
    return scope["tau"]


@each_law
def test_priors_makes_the_same_law(law):
    assert made_by(snippet(law, "priors")) == law


@each_law
def test_scipy_has_its_shift_and_bounds(law):
    made = made_by(snippet(law, "SciPy"))
    x = np.append(points_in(law), [-1e3, 1e3])
    assert_allclose(made.support(), law.support)
    assert_allclose([made.pdf(x), made.cdf(x)], [law.pdf(x), law.cdf(x)], rtol=1e-9, atol=1e-300)
    assert_follows(law, made.rvs(3000, random_state=1))


@pytest.mark.parametrize("bounds", [(0, 1), (0.1, 0.9), (0, np.inf), (-np.inf, 1), (-np.inf, np.inf)])
def test_every_fit_and_their_pool_has_code_in_every_library(bounds):
    laws = [fit.law for fit in elicit({0.1: 0.2, 0.3: 0.25, 0.6: 0.4, 0.8: 0.7}, *bounds)]
    for law in (*laws, Mixture(laws, np.ones(len(laws)))):
        for library in LIBRARIES:
            assert "tau" in snippet(law, library, role="b"), (law, library)

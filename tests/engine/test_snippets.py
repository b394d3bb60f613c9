"""The snippets that need nothing more installed. tests/libraries runs the rest."""

import pytest
from numpy.testing import assert_allclose

from priors import HalfNormal, snippet
from priors.snippets.scipy import CALLS

from .cases import DISTINCT, points_of


@pytest.mark.parametrize("library", ["priors", "SciPy"])
@pytest.mark.parametrize("law", DISTINCT, ids=repr)
def test_running_the_code_gives_the_same_log_density(law, library):
    code, scope = snippet(law, library, "prior"), {}
    exec(code, scope)
    if library == "SciPy" and type(law).__name__ not in CALLS:
        assert code == f"# SciPy has no {law.title} law that Priors can write code for."
    else:
        assert_allclose([scope["prior"].logpdf(x) for x in points_of(law)], law.logpdf(points_of(law)), rtol=1e-10)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((HalfNormal(1), "jags"), "library must be one of priors, SciPy"),
        ((HalfNormal(1), "stan", 'x"); evil("'), "name must be letters"),
        ((HalfNormal(1), "pymc", "lambda"), "no keyword"),
        ((HalfNormal(1), "Stan", "real"), "no keyword of Stan"),
        ((HalfNormal([1, 2]), "R"), "a single law"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        snippet(*arguments)


def test_a_keyword_of_python_is_a_name_in_stan():
    assert "lambda ~ normal(0, 1.0);" in snippet(HalfNormal(1), "Stan", "lambda")

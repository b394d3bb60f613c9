"""The snippets that need nothing more installed. tests/libraries runs the rest."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from priors import (
    LKJ,
    Beta,
    Dirichlet,
    Gamma,
    HalfNormal,
    HalfStudentT,
    Mixture,
    Normal,
    Poisson,
    PolyaGamma,
    Truncated,
    TruncatedNormal,
    Uniform,
    snippet,
)
from priors.joint import JointLaw

from .cases import AT_ENDS, DISTINCT, points_of
from .composites import COMPOSITES


@pytest.mark.parametrize("library", ["priors", "SciPy"])
@pytest.mark.parametrize("law", [*DISTINCT, LKJ(1.7, 4).marginal(0)], ids=repr)
def test_running_the_code_gives_the_same_log_density(law, library):
    code, scope = snippet(law, library, "prior"), {}
    exec(code, scope)
    if library == "SciPy" and isinstance(law, PolyaGamma | LKJ):
        assert code == f"# SciPy has no {law.title} law that Priors can write code for."
    else:
        density = scope["prior"].logpmf if getattr(law, "discrete", False) else scope["prior"].logpdf
        assert_allclose([density(x) for x in points_of(law)], law.logpdf(points_of(law)), rtol=1e-10)


@pytest.mark.parametrize("law", COMPOSITES, ids=repr)
def test_a_truncation_or_a_mixture_runs_or_says_why_not(law):
    exec(snippet(law, "priors", "prior"), scope := {})
    assert scope["prior"] == law
    exec(code := snippet(law, "SciPy", "prior"), scope := {})
    if law.discrete:
        assert code.startswith(f"# Priors cannot write this {type(law).__name__} for SciPy: ")
    else:
        frozen, x = scope["prior"], points_of(law)
        assert_allclose([frozen.pdf(x), frozen.cdf(x), frozen.ppf(law.cdf(x))], [law.pdf(x), law.cdf(x), x], rtol=1e-6)
        assert_allclose((frozen.rvs((1000, 1), random_state=0) <= x).mean(0), law.cdf(x), atol=0.06)


@pytest.mark.parametrize(
    ("law", "library", "reason"),
    [
        (Mixture([Normal(0, 1), Gamma(2, 1)], [1, 1]), "NumPyro", "different ones"),
        (Truncated(Gamma(2, 1), 50), "R", "by rejection"),
        (Truncated(Gamma(2, 1), 50), "brms", "too small"),
    ],
)
def test_code_that_would_be_wrong_is_not_written(law, library, reason):
    assert reason in (code := snippet(law, library))
    assert "\n" not in code


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((HalfNormal(1), "jags"), "library must be one of priors, SciPy"),
        ((HalfNormal(1), "stan", 'x"); evil("'), "name must be letters"),
        ((HalfNormal(1), "pymc", "lambda"), "no keyword"),
        ((HalfNormal(1), "Stan", "real"), "no keyword of Stan"),
        ((HalfNormal([1, 2]), "R"), "a single law"),
        ((Normal(0, 1), "brms", "sigma"), "impossible for the residual standard deviation"),
        ((Normal(0, 1), "brms", "x", "sd"), "impossible for the standard deviation between groups"),
        ((Dirichlet([1, 2]), "brms", "x", "b"), "impossible for every slope"),
        ((Dirichlet([1, 2]), "brms", "x", "zi"), "impossible for the chance of an extra zero"),
        ((Dirichlet([1, 2]), "brms", "x", "cor"), "impossible for the correlations"),
        ((Uniform(-1, 1), "brms", "x", "cor"), "impossible for the correlations"),
        ((LKJ(2, 3), "brms", "x", "simo"), "impossible for the steps"),
        ((Beta(1, 2), "brms", "b_age"), "cannot bound a single slope"),
        ((Normal(0, 1), "brms", "x", 'b_a"); evil("'), "role must be one of Intercept, b, sd"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        snippet(*arguments)


def test_a_keyword_of_python_is_a_name_in_stan():
    assert "lambda ~ normal(0, 1.0);" in snippet(HalfNormal(1), "Stan", "lambda")


@pytest.mark.filterwarnings("ignore::scipy.integrate.IntegrationWarning")
@pytest.mark.parametrize(
    "law", [law for law in DISTINCT + AT_ENDS if not (isinstance(law, JointLaw | PolyaGamma) or law.discrete)], ids=repr
)
def test_every_scipy_law_has_the_usual_methods(law):
    exec(snippet(law, "SciPy", "prior"), scope := {})
    frozen, q = scope["prior"], np.array([0.05, 0.5, 0.9])
    x = law.ppf(q)
    assert_allclose(frozen.logpdf(x), law.logpdf(x), atol=1e-7)
    assert_allclose([frozen.cdf(x), frozen.sf(x)], [law.cdf(x), law.sf(x)], rtol=1e-5)
    assert_allclose([frozen.ppf(q), frozen.isf(1 - q)], [x, x], rtol=1e-6, atol=1e-9 * np.ptp(x))
    assert_allclose((frozen.rvs((2000, 1), random_state=0) <= x).mean(0), q, atol=0.05)


def test_scipys_half_t_keeps_its_tails_and_its_moments():
    exec(snippet(law := HalfStudentT(2, 2.5), "SciPy", "prior"), scope := {})
    frozen = scope["prior"]
    assert_allclose([frozen.ppf(1e-12), frozen.isf(1e-12)], [law.ppf(1e-12), law.isf(1e-12)], rtol=1e-8)
    assert_allclose([frozen.mean(), frozen.var(), frozen.moment(3)], [*law.moments()[:2], np.inf])


@pytest.mark.parametrize(
    ("law", "given", "place"),
    [
        (Normal(0, 1), {"name": "Intercept"}, 'class = "Intercept")'),
        (HalfNormal(1), {"name": "intercept"}, 'class = "Intercept", lb = 0.0)'),
        (HalfNormal(1), {"name": "sigma"}, 'class = "sigma")'),
        (HalfNormal(1), {}, 'class = "sd")'),
        (Beta(2, 3), {}, 'class = "sd", lb = 0.0, ub = 1.0)'),
        (Beta(2, 3), {"role": "zi"}, 'class = "zi")'),
        (Normal(0, 1), {"name": "b_age"}, 'class = "b", coef = "age")'),
        (TruncatedNormal(0, 1, -1), {"role": "b"}, 'class = "b", lb = -1.0)'),
        (Uniform(0, 5), {}, 'class = "sd", lb = 0.0, ub = 5.0)'),
        (LKJ(2, 3), {}, 'set_prior("lkj(2.0)", class = "cor")'),
        (Poisson(2), {"role": "sd"}, "brms has no Poisson law that Priors can write code for."),
        (Normal(0, 1), {}, "class = class, ...)"),
        (Beta(2, 3), {"name": "p"}, "class = class, lb = 0.0, ub = 1.0, ...)"),
        (HalfNormal(1), {"name": "rate"}, "class = class, lb = 0.0, ...)"),
    ],
)
def test_the_role_in_brms_is_given_or_named_and_never_guessed(law, given, place):
    assert snippet(law, "brms", **given).endswith(place)

"""One suite for every scalar law, on cases drawn from the law's own declarations."""

import copy
import itertools
import pickle
from decimal import Decimal

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import integrate, special

from priors import GIG, LAWS, Beta, HalfNormal, TruncatedNormal

from .cases import example, typical_values
from .truth import true_values

METHODS = ("pdf", "logpdf", "cdf", "sf", "ppf", "isf")
INF, NAN = np.inf, np.nan


@pytest.fixture(params=LAWS.values(), ids=LAWS)
def family(request):
    return request.param


@pytest.fixture
def cases(family):
    rng = np.random.default_rng(1)
    return [example(family), *(family(**typical_values(family, rng)) for _ in range(5))]


def integral(function, edges):
    return integrate.tanhsinh(function, edges[:-1], edges[1:], rtol=1e-12, minlevel=4).integral


def test_density_matches_mpmath(cases):
    for law in cases:
        x = law.ppf([1e-6, 0.2, 0.8])
        assert_allclose(law.logpdf(x), [true_values(law, v)[0] for v in x], rtol=1e-10, atol=1e-10)


def test_cdf_is_the_integral_of_the_density(cases):
    for law in cases:
        x = law.ppf([0.001, 0.1, 0.5, 0.7, 0.8])
        mass = integral(law.pdf, x)
        assert_allclose(np.diff(law.cdf(x)), mass, rtol=1e-8)
        assert_allclose(-np.diff(law.sf(x)), mass, rtol=1e-8)
        assert_allclose(law.probability(x[:-1], x[1:]), mass, rtol=1e-8)


def test_moments_are_integrals_of_the_density(family):
    law = family(**{p.name: {"nu": 9, "shape": 8}.get(p.name, p.example) for p in family.parameters})
    mean, var, skew, exkurt = law.moments()
    if family.__name__ in ("HalfCauchy", "Cauchy"):
        assert_array_equal([mean, var, skew, exkurt], [NAN if law.support[0] else INF, INF, NAN, NAN])
        return
    edges = law.ppf([0, 0.5, 1])
    standard = [integral(lambda x, k=k: ((x - mean) / var**0.5) ** k * law.pdf(x), edges).sum() for k in range(5)]
    assert_allclose(standard, [1, 0, 1, skew, exkurt + 3], rtol=1e-8, atol=1e-8)


def test_quantiles_invert_the_tails_to_the_spacing_of_floats(family):
    rng = np.random.default_rng(2)
    law, q = family(**typical_values(family, rng, 300)), special.expit(rng.uniform(-12, 3, 300) ** 3 / 20)
    for invert, tail in ((law.ppf, law.cdf), (law.isf, law.sf)):
        x = invert(q)
        ends = tail(x - 4 * np.spacing(x)), tail(x + 4 * np.spacing(x))
        assert np.all((np.minimum(*ends) <= q * (1 + 1e-9)) & (np.maximum(*ends) >= q * (1 - 1e-9)))


def test_edges(family):
    law = example(family)
    lower, upper = law.support
    outside = [-INF, lower - 1, upper + 1, INF, NAN]
    assert_array_equal(law.pdf(outside), [0, 0, 0, 0, NAN])
    assert_array_equal(law.logpdf(outside), [-INF, -INF, -INF, -INF, NAN])
    assert_array_equal(law.cdf([*outside, lower, upper]), [0, 0, 1, 1, NAN, 0, 1])
    assert_array_equal(law.sf([*outside, lower, upper]), [1, 1, 0, 0, NAN, 1, 0])
    assert_array_equal(law.ppf([0, 1, -0.1, 1.1, NAN]), [lower, upper, NAN, NAN, NAN])
    assert_array_equal(law.isf([0, 1, -0.1, 1.1, NAN]), [upper, lower, NAN, NAN, NAN])
    if np.isfinite(lower):
        assert law.pdf(lower) == pytest.approx(law.pdf(lower + (1e-14 if lower else 1e-40)), abs=1e-12)


def test_every_float_gives_an_ordered_answer(cases):
    positive = np.concatenate([[5e-324], np.logspace(-308, 308, 1500), [np.finfo(float).max]])
    for law in cases:
        x = np.append(-positive[::-1], positive) if law.support[0] < 0 else positive
        cdf, sf = law.cdf(x), law.sf(x)
        assert not np.isnan(law.logpdf(x)).any()
        assert_allclose(cdf + sf, 1, atol=1e-11)
        assert np.diff(cdf).min() > -1e-12
        assert 0 <= np.min([cdf, sf]) <= np.max([cdf, sf]) <= 1


def test_wild_parameters_give_numbers(family):
    rng, q = np.random.default_rng(3), np.array([[1e-12], [0.01], [0.5], [0.99]])
    values = typical_values(family, rng, 200)
    for parameter in family.parameters:
        if parameter.name not in ("lower", "upper"):
            values[parameter.name] = values[parameter.name] * 10 ** rng.uniform(-6, 6, 200)
    law = family(**values)
    x, draws = law.ppf(q), law.rvs(rng=rng)
    assert np.all(x[1:] >= x[:-1])
    assert not np.isnan([law.logpdf(x), law.cdf(x)]).any()
    mean, var, *_ = law.moments()
    no_mean = (law.support[0] == -INF) & (np.maximum(*law.tail_indices) <= 1) & (law.support[1] == INF)
    assert_array_equal(np.isnan(mean), no_mean)
    assert not np.isnan(var).any()
    assert np.all((law.support[0] <= draws) & (draws <= law.support[1]))


def test_array_parameters_broadcast_like_a_loop(family):
    values = typical_values(family, np.random.default_rng(4), (3, 1))
    law, points = family(**values), np.array([0.05, 0.5, 0.9, 2.0])
    singles = [family(**{name: value[i, 0] for name, value in values.items()}) for i in range(3)]
    for method in METHODS:
        assert_allclose(getattr(law, method)(points), [getattr(one, method)(points) for one in singles], rtol=1e-11)
    assert_allclose(np.squeeze(law.moments()).T, [one.moments() for one in singles], rtol=1e-9, atol=1e-12)
    assert law.rvs(rng=0).shape == (3, 1)
    assert law.rvs((2, 3, 5), rng=0).shape == (2, 3, 5)


def test_any_one_parameter_may_be_the_array(family):
    plain = example(family)
    for name, value in plain.values.items():
        law = family(**plain.values | {name: [value, value]})
        for method in METHODS:
            assert_allclose(getattr(law, method)(0.4), [getattr(plain, method)(0.4)] * 2, rtol=1e-12)
        assert_allclose(np.transpose(law.moments()), [plain.moments()] * 2, rtol=1e-12)
        assert law.rvs((600, 2), rng=0).shape == (600, 2)


def test_scalar_integer_and_empty_input(family):
    law = example(family)
    for method in (getattr(law, name) for name in METHODS):
        assert isinstance(method(1), float)
        assert_array_equal(method(np.arange(3)), method([0.0, 1.0, 2.0]))
        assert method(np.empty((0, 2))).shape == (0, 2)
    assert isinstance(law.rvs(rng=0), float)
    assert law.rvs(0).shape == (0,)
    empty = family(**typical_values(family, np.random.default_rng(0), 0))
    assert empty.rvs().shape == empty.cdf(1).shape == empty.moments().mean.shape == (0,)


def test_invalid_parameters_are_named(family):
    good = example(family).values
    for parameter, bad in itertools.product(family.parameters, (NAN, "one", None, 1j, [1.0, NAN])):
        with pytest.raises(ValueError, match=rf"^{family.__name__}: {parameter.name} must be .+, got"):
            family(**good | {parameter.name: bad})


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: HalfNormal([1, 2, -3]), "sigma must be positive and finite, got -3 at index 2"),
        (lambda: HalfNormal(np.ma.masked_values([1, 9], 9)), "got nan at index 1"),
        (lambda: HalfNormal(INF), "sigma must be positive and finite, got inf"),
        (lambda: GIG(1, 0, 1), "a = 0 needs p < 0, got p = 1, a = 0, b = 1"),
        (lambda: GIG([1, 0], 1, 0), "b = 0 needs p > 0, got p = 0"),
        (lambda: TruncatedNormal(0, 1, 2, 2), "lower must be below upper"),
        (lambda: Beta([1, 2], [1, 2, 3]), r"shapes do not broadcast: a \(2,\), b \(3,\)"),
        (lambda: HalfNormal([1, 2]).rvs(3), r"shape \(2,\) do not fit size 3"),
        (lambda: HalfNormal(1).rvs(-1), "size must be whole numbers"),
        (lambda: HalfNormal(1).rvs(2.5), "size must be whole numbers"),
    ],
)
def test_messages_name_the_cause(build, message):
    with pytest.raises(ValueError, match=message):
        build()


def test_laws_are_immutable_values():
    given = np.array([1.0, 2.0])
    law = HalfNormal(given)
    given[0] = 5
    for same in (law, pickle.loads(pickle.dumps(law)), copy.deepcopy(law)):
        assert (repr(same), same) == ("HalfNormal(sigma=[1., 2.])", HalfNormal([1, 2]))
        with pytest.raises(AttributeError, match="immutable"):
            same.sigma = 3
        with pytest.raises(AttributeError, match="immutable"):
            del same.sigma
        with pytest.raises(ValueError, match="read-only"):
            same.sigma[0] = 3
    assert len({Beta(1, 2), Beta(Decimal(1), 2.0), Beta(2, 1), Beta([1], 2), LAWS["Gamma"](1, 2)}) == 4


def test_a_masked_argument_gives_nan():
    assert_array_equal(HalfNormal(1).cdf(np.ma.masked_values([0, 9], 9)), [0, NAN])

"""Prior times likelihood, against published values, mpmath, and conjugate priors in disguise."""

import pickle

import numpy as np
import pytest
from mpmath import mp
from numpy.testing import assert_allclose
from scipy import special, stats

from priors import (
    GIG,
    Affine,
    Beta,
    BetaBinomial,
    Cauchy,
    Dirichlet,
    Exponential,
    Gamma,
    HalfCauchy,
    HalfNormal,
    InverseGamma,
    Laplace,
    LogitNormal,
    LogNormal,
    Mixture,
    NegativeBinomial,
    Normal,
    Poisson,
    Power,
    StudentT,
    Truncated,
    TruncatedNormal,
    Uniform,
    posterior_mean,
    predictive,
    prior_conflict,
    prior_worth,
    update,
)
from priors.derived.transformed import Transformed
from priors.errors import InputError
from priors.inference.update.posterior import Posterior

INF = np.inf


def disguised(law):
    """The same law, but of no conjugate family."""
    return Power(law, 1) if law.support[0] == 0 else StudentT(1e15, law.mu, law.sigma)


@pytest.mark.parametrize(
    ("prior", "data", "posterior"),
    [
        (Beta(45, 55), {"binomial": (30, 50)}, Beta(75, 75)),
        (Beta(45, 55), {"binomial": (0, 0)}, Beta(45, 55)),
        (Uniform(0, 1), {"binomial": (0, 9)}, Beta(1, 10)),
        (Gamma(2, 0.5), {"poisson": (7, 3)}, Gamma(9, 3.5)),
        (Exponential(2), {"poisson": (0, 3)}, Gamma(1, 5)),
        (InverseGamma(3, 2), {"poisson": (7, 3)}, GIG(4, 6, 4)),
        (Normal(1, 3), {"normal": (26, 4)}, Normal(10, 2.4)),
        (HalfNormal(3), {"normal": (-25, 4)}, TruncatedNormal(-9, 2.4, 0)),
        (TruncatedNormal(1, 3, -1, 2), {"normal": (26, 4)}, TruncatedNormal(10, 2.4, -1, 2)),
        (Uniform(-1, 2), {"normal": (26, 4)}, TruncatedNormal(26, 4, -1, 2)),
    ],
    ids=repr,
)
def test_conjugate_priors_stay_in_a_named_family(prior, data, posterior):
    found = update(prior, **data)
    assert (type(found), found.values) == (type(posterior), pytest.approx(posterior.values, rel=1e-15))


@pytest.mark.parametrize(
    ("prior", "mean", "sd", "density"),
    [
        (Normal(0, 1), 3, 0.707107, 3.48133e-5),
        (StudentT(3, 0, 1), 5.303931, 1.058033, 2.83242e-3),
        (Cauchy(0, 1), 5.645949, 1.032763, 9.37768e-3),
    ],
    ids=repr,
)
def test_an_estimate_of_six(prior, mean, sd, density):
    posterior = update(prior, normal=(6, 1))
    assert (posterior.mean(), posterior.std()) == pytest.approx((mean, sd), abs=5e-7)
    assert prior_conflict(prior, normal=(6, 1)).chance == pytest.approx(density, rel=2e-6)


def test_named_predictives_and_where_the_data_fall_in_them():
    assert predictive(Beta(45, 55), binomial=50) == BetaBinomial(50, 45, 55)
    assert predictive(Gamma(2, 0.5), poisson=3) == NegativeBinomial(12, 2)
    assert predictive(Normal(1, 3), normal=4) == Normal(1, 5)
    conflict, truth = prior_conflict(Beta(45, 55), binomial=(30, 50)), stats.betabinom(50, 45, 55)
    assert conflict.chance == pytest.approx(0.020591, abs=5e-7)
    assert (*conflict[1:], conflict.p_value) == pytest.approx((truth.cdf(30), truth.sf(29), 2 * truth.sf(29)))


def likelihood(kind, y, size):
    if kind == "binomial":
        return lambda p: mp.binomial(size, y) * p**y * (1 - p) ** (size - y)
    if kind == "poisson":
        return lambda rate: mp.exp(-size * rate) * (size * rate) ** y / mp.factorial(y)
    return lambda theta: mp.npdf(y, theta, size)


#: A prior, its density, data, and where mpmath is to split the integral.
CASES = {
    "two modes": (Cauchy(0, 0.01), lambda x: 0.01 / mp.pi / (1e-4 + x * x), "normal", 4, 1, [-9, -0.1, 0, 0.1, 4, 15]),
    "sharp data": (Cauchy(0, 1), lambda x: 1 / mp.pi / (1 + x * x), "normal", 900, 1e-4, [899.999, 900, 900.001]),
    "a kink": (Laplace(1, 0.2), lambda x: mp.exp(-5 * abs(x - 1)) * 2.5, "normal", 6, 1, [-7, 1, 4, 12]),
    "beyond a bound": (HalfCauchy(1), lambda x: 2 / mp.pi / (1 + x * x), "normal", -30, 1, [0, 0.1, 0.4, 2]),
    "no events": (HalfCauchy(1), lambda x: 2 / mp.pi / (1 + x * x), "poisson", 0, 1e-3, [0, 1, 30, 1e3, 1e4, 6e4]),
    "far tail": (
        LogNormal(0, 0.1),
        lambda x: mp.npdf(mp.log(x), 0, 0.1) / x,
        "poisson",
        300,
        1,
        [5, 12, 16, 21, *range(40, 131, 15)],
    ),
    "truncated": (Truncated(Beta(2, 1), 0.1, 0.4), lambda p: 2 * p / 0.15, "binomial", 45, 50, [0.1, 0.3, 0.4]),
    "a power": (Power(Beta(1, 1), 2), lambda p: 0.5 / mp.sqrt(p), "binomial", 1, 20, [0, 0.01, 0.2, 1]),
    "log odds": (
        Transformed(Cauchy(0, 1), "logistic"),
        lambda p: 1 / mp.pi / (1 + mp.log(p / (1 - p)) ** 2) / (p * (1 - p)),
        *("binomial", 3, 40, [0, 0.01, 0.1, 0.4, 0.99]),
    ),
    "a stretched mixture whose part vanishes at a bound": (
        Affine(Mixture([Affine(LogitNormal(-1, 1), 0, 100), Uniform(0, 100)], [1, 1]), 0, 0.01),
        lambda p: (mp.npdf(mp.log(p / (1 - p)), -1, 1) / (p * (1 - p)) + 1) / 2,
        *("binomial", 30, 50, [0.05, 0.4, 0.6, 0.8, 0.99]),
    ),
    "a gap": (
        Mixture([Uniform(0, 1), Uniform(3, 3.01)], [0.99, 0.01]),
        lambda x: 0.99 if x < 1 else 1 if x > 3 else 0,
        *("poisson", 8, 2, [0, 1, 3, 3.01]),
    ),
}


@pytest.mark.parametrize("nu", [1, 3])
def test_no_successes_under_a_cut_prior_with_mass_below_every_float(nu):
    def weight(log_p):
        return (1 + log_p**2 / nu) ** (-(nu + 1) / 2) * (1 - mp.exp(log_p)) ** 10

    edges = [-mp.inf, -50, -5, 0]
    total = mp.quad(weight, edges)
    posterior = update(Truncated(Transformed(StudentT(nu, 0, 1), "exp"), 0, 1), binomial=(0, 10))
    assert posterior.mean() == pytest.approx(float(mp.quad(lambda x: mp.exp(x) * weight(x), edges) / total), 1e-6)
    assert posterior.cdf(np.exp(-50)) == pytest.approx(float(mp.quad(weight, edges[:2]) / total), 1e-6)


@pytest.mark.parametrize("name", CASES)
def test_against_mpmath(name):
    prior, density, kind, y, size, edges = CASES[name]
    given, data = likelihood(kind, y, size), {kind: (y, size)}
    posterior = update(prior, **data)
    x = float(posterior.ppf(0.3))
    scale = density(mp.mpf(x)) * given(mp.mpf(x))  # since mpmath's tolerance is absolute

    def integral(function, edges=edges):
        return mp.quad(lambda theta: function(theta) * density(theta) * given(theta) / scale, edges, maxdegree=5)

    with mp.workdps(15):
        total = integral(lambda _: 1)
        shift = integral(lambda theta: theta - x) / total
        var = integral(lambda theta: (theta - x - shift) ** 2) / total
        below = integral(lambda _: 1, [*(edge for edge in edges if edge < x), x]) / total
        again = integral(given) / total
    means = np.array([posterior.mean(), posterior_mean(prior, **data)])
    assert_allclose(means - x, float(shift), rtol=0, atol=1e-6 * float(var) ** 0.5)
    found = posterior.var(), posterior.cdf(x), posterior.pdf(x), prior_conflict(prior, **data).chance
    assert_allclose(found, np.array([var, below, 1 / total, total * scale], float), rtol=1e-6)
    assert predictive(posterior, **{kind: size}).pdf(y) == pytest.approx(float(again), rel=1e-6, abs=0)


def hard_cases():
    yield from [(Beta(0.01, 0.02), "binomial", y, n) for n in (1, 50, 10**9) for y in {0, n // 3, n}]
    yield from [(Beta(300, 700), "binomial", 9 * 10**8, 10**9), (Gamma(0.001, 0.001), "poisson", 0, 5)]
    yield from [(Gamma(2, 3), "poisson", 10**9, 4e8), (Gamma(400, 400), "poisson", 0, 1000)]
    yield from [
        (Normal(0, 1), "normal", 30, 1),
        (Normal(0, 1e3), "normal", 77, 1e-5),
        (Normal(5, 1e-4), "normal", 0, 9),
    ]
    rng = np.random.default_rng(0)
    for a, b, size in 10 ** rng.uniform(-2, 3, (5, 3)):
        yield Beta(a, b), "binomial", rng.integers(int(size) + 2), int(size) + 1
        yield Gamma(a, b), "poisson", rng.poisson(20), size
        yield Normal(a, b), "normal", rng.normal(a, 4 * np.hypot(b, size)), size


@pytest.mark.parametrize(("prior", "kind", "y", "size"), list(hard_cases()), ids=lambda value: f"{value!r:.30}")
def test_quadrature_meets_the_closed_forms(prior, kind, y, size):
    data, hidden = {kind: (y, size)}, disguised(prior)
    found, truth = update(hidden, **data), update(prior, **data)
    assert isinstance(found, Posterior)
    assert abs(found.mean() - truth.mean()) < 1e-6 * truth.std()
    assert_allclose(found.moments()[2:], truth.moments()[2:], rtol=1e-6, atol=1e-6)
    assert found.var() == pytest.approx(truth.var(), rel=1e-6, abs=0)
    x = truth.ppf([1e-9, 0.025, 0.5, 0.975])
    assert_allclose([found.cdf(x), found.sf(x)], [truth.cdf(x), truth.sf(x)], rtol=1e-6)
    assert_allclose(prior_conflict(hidden, **data), prior_conflict(prior, **data), rtol=1e-6, atol=1e-290)

    # Enough observations, far enough apart, for each of the rules to get some.
    ys = np.append(y, predictive(prior, **{kind: size}).ppf(np.linspace(0.01, 0.99, 12)))
    many = {kind: (ys, size)}
    assert_allclose(posterior_mean(hidden, **many), posterior_mean(prior, **many), rtol=1e-6)
    for ours, named in ((hidden, prior), (found, truth)):
        assert_allclose(*(predictive(law, **{kind: size}).pdf(ys[::3]) for law in (ours, named)), rtol=1e-6)


@pytest.mark.parametrize(
    ("prior", "size", "truth"),
    [
        (Beta(2, 5), {"binomial": 30}, stats.betabinom(30, 2, 5)),
        (Gamma(3, 2), {"poisson": 6}, stats.nbinom(3, 0.25)),
        (Normal(1, 3), {"normal": 4}, stats.norm(1, 5)),
    ],
    ids=["binomial", "poisson", "normal"],
)
def test_a_predictive_by_quadrature_is_a_whole_law(prior, size, truth):
    law = pickle.loads(pickle.dumps(predictive(disguised(prior), **size)))
    q = [0.001, 0.3, 0.99]
    assert_allclose([law.ppf(q), law.isf(q)], [truth.ppf(q), truth.isf(q)], rtol=1e-7)
    assert_allclose(law.moments(), truth.stats("mvsk"), rtol=1e-7, atol=1e-9)
    assert_allclose(law.cdf([-INF, -1, 2.5, INF]), truth.cdf([-INF, -1, 2.5, INF]), rtol=1e-7)
    draws = law.rvs(4000, rng=1)
    assert abs(draws.mean() - truth.mean()) < 4 * truth.std() / 4000**0.5
    assert draws.std() == pytest.approx(truth.std(), rel=0.06)


def test_a_predictive_has_only_the_moments_that_its_prior_has():
    assert_allclose(predictive(Cauchy(0, 1), normal=1).moments()[:2], [np.nan, INF])
    assert_allclose(predictive(StudentT(3.5, 0, 1), normal=1).moments(), [0, 3.5 / 1.5 + 1, 0, INF])


def test_a_predictive_far_out():
    law = predictive(Cauchy(0, 1), normal=0.01)
    assert_allclose([law.pdf(1e12), law.sf(1e12), law.ppf(1e-15)], np.array([1e-24, 1e-12, -1e15]) / np.pi, rtol=1e-7)
    assert predictive(update(Cauchy(0, 1), normal=(77, 1)), normal=1).pdf(-1e12) == 0


def test_one_at_a_time_is_the_same_as_at_once_and_never_nests():
    prior = law = LogitNormal(0, 1.5)
    for i in range(60):
        law = update(law, binomial=(i % 3 == 0, 1))
    assert repr(law) == f"Posterior({prior!r}, binomial=(20, 60))"
    law = Cauchy(0, 1)
    for estimate, se in ((3, 2), (6, 2), (7.5, 2**0.5)):
        law = update(law, normal=(estimate, se))
    assert law.mean() == pytest.approx(5.645949, abs=5e-7)


def test_data_of_different_kinds_multiply():
    law = update(update(update(Beta(2, 2), poisson=(3, 4)), binomial=(1, 5)), poisson=(2, 6))
    moments = [mp.quad(lambda p, k=k: p ** (7 + k) * (1 - p) ** 5 * mp.exp(-10 * p), [0, 1]) for k in (0, 1)]
    assert law.mean() == pytest.approx(float(moments[1] / moments[0]), rel=1e-9)


def test_a_mixture_of_conjugate_priors_stays_one():
    posterior = update(Mixture([Beta(20, 80), Beta(1, 1)], [0.9, 0.1]), binomial=(9, 20))
    chances = 0.9 * stats.betabinom.pmf(9, 20, 20, 80), 0.1 / 21
    assert posterior.laws == (Beta(29, 91), Beta(10, 12))
    assert_allclose(posterior.weights, np.divide(chances, sum(chances)))


def test_a_part_that_the_data_rule_out_can_come_back():
    prior = Mixture([Normal(0, 0.1), Normal(0, 10)], [0.5, 0.5])
    halfway = update(prior, normal=(10, 0.1))
    assert halfway.weights == (0, 1)
    densities = stats.norm.pdf(0, 0, np.sqrt([0.015, 100.005]))
    assert_allclose(update(halfway, normal=(-10, 0.1)).weights, densities / densities.sum())


def test_a_part_in_hopeless_conflict_does_not_stop_the_rest():
    prior = Mixture([Truncated(Cauchy(0, 1), 0, 1), Normal(0, 1e9)], [0.5, 0.5])
    assert update(prior, normal=(1000, 0.001)).interval() == pytest.approx((1000 - 0.00195996, 1000.00195996), abs=1e-8)


def test_the_density_vanishes_at_a_pole_that_the_data_rule_out():
    assert list(update(disguised(Beta(0.5, 0.5)), binomial=(3, 3)).pdf([-1, 0, 1, 2])) == [0, 0, INF, 0]


def test_worth():
    assert prior_worth(Beta(45, 55), binomial=1) == 100
    assert prior_worth(Beta(45, 55), binomial=50) == 2
    assert prior_worth(Gamma(2, 0.5), poisson=1) == 0.5
    assert prior_worth(Normal(3, 0.5), normal=2) == 16
    assert prior_worth(Cauchy(0, 1), normal=1) == pytest.approx(special.ndtri(0.75) ** 2)
    assert prior_worth(disguised(Beta(0.2, 3)), binomial=1) == pytest.approx(3.2)
    for shape in (0.001, 0.3, 1e6):
        assert prior_worth(disguised(Gamma(shape, 7)), poisson=1) == pytest.approx(7)


def test_a_normal_keeps_arguing_and_a_heavy_tail_gives_way():
    y = np.array([[100.0, -1e4], [1e4, 100]])
    assert_allclose(posterior_mean(Normal(0, 1), normal=(y, 1)), y / 2)
    assert_allclose(y - posterior_mean(Laplace(0, 2), normal=(y, 1)), np.sign(y) / 2, rtol=1e-6)
    assert_allclose(y - posterior_mean(StudentT(3, 0, 1), normal=(y, 1)), 4 / y, rtol=1e-3)


@pytest.mark.parametrize(
    ("prior", "data", "message"),
    [
        (
            Normal(0.5, 0.1),
            {"binomial": (3, 9)},
            r"a proportion lies from 0 to 1, but Normal.*Truncated\(prior, 0, 1\)",
        ),
        (Cauchy(0, 1), {"poisson": (3, 9)}, "a rate lies from 0 to inf"),
        (Poisson(3), {"normal": (3, 9)}, "continuous law of one number"),
        (Dirichlet([1, 2]), {"binomial": (3, 9)}, "continuous law of one number"),
        (Beta([1, 2], 1), {"binomial": (3, 9)}, "no array of parameters"),
        (Beta(1, 1), {}, "exactly one of"),
        (Beta(1, 1), {"binomial": (3, 9), "normal": (0, 1)}, "exactly one of"),
        (Beta(1, 1), {"binomial": 0.6}, r"a pair, \(successes, trials\)"),
        (Beta(1, 1), {"binomial": (50, 30)}, "50 successes in 30 trials"),
        (Beta(1, 1), {"binomial": (0.6, 30)}, "successes must be a whole number"),
        (Beta(1, 1), {"binomial": ([1, 0], 1)}, "single numbers"),
        (Gamma(1, 1), {"poisson": (3, 0)}, "exposure of 0"),
        (Cauchy(0, 1), {"normal": (3, 0)}, "se must be positive"),
        (Cauchy(0, 1), {"normal": (np.nan, 1)}, "estimate must be a number"),
        (Cauchy(0, 1), {"normal": (1e6, 1e-12)}, "too narrow"),
        (HalfCauchy(1), {"normal": (-1e6, 1)}, "conflict beyond"),
    ],
    ids=lambda value: f"{value!r:.30}",
)
def test_refusals_name_their_cause(prior, data, message):
    with pytest.raises(InputError, match=f"^update: .*{message}"):
        update(prior, **data)

"""A regression's prior predictive, against closed forms."""

import mpmath
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats

from priors import (
    LKJ,
    Beta,
    Cauchy,
    Exponential,
    Gamma,
    HalfNormal,
    InverseGamma,
    LogNormal,
    Mixture,
    Normal,
    StudentT,
    Truncated,
    Uniform,
)
from priors.errors import InputError
from priors.regression import R2D2, Horseshoe, Noise, Plausibility, Regression, default_priors, describe
from priors.regression.counts import binomial_quantiles, poisson_quantiles

DATA = describe(
    {"x1": Normal(50, 2), "x2": Uniform(3, 5), "arm": ["b", "A", "c"], "n": Uniform(1, 9)}, 4, {"clinic": 6}
)
DATA["size"] = np.ceil(DATA["n"] * 5)
FORMULA = "y ~ x1 + x2 + (1 + x1 | clinic)"
PRIORS = {"Intercept": Normal(1, 1.5), "b": Normal(0, 0.5), "sd": HalfNormal(0.1), "cor": LKJ(2, 2)}


def fixed(value):
    return Uniform(value, value + 1e-9)


def assert_follows(draws, cdf):
    assert stats.kstest(np.ravel(draws), cdf).pvalue > 1e-3


def names_in(formula):
    return " ".join(column.name for column in Regression(formula, DATA).design.columns)


@pytest.mark.parametrize(
    ("formula", "names"),
    [
        ("y ~ x1*arm", "x1 armb armc x1:armb x1:armc"),
        ("y ~ 0 + arm + x1", "armA armb armc x1"),
        ("y ~ x1:arm + arm", "armb armc armA:x1 armb:x1 armc:x1"),
        ("y ~ (x1 + x2) * n - x2:n", "x1 x2 n x1:n"),
        ("y ~ . - arm + (1 | clinic) + offset(log(n))", "x1 x2 size"),
        ("~ `x1` + x1 - 1", "x1"),
        ("y ~ factor(clinic)", "clinic2 clinic3 clinic4 clinic5 clinic6"),
    ],
)
def test_terms_are_coded_as_in_r(formula, names):
    assert names_in(formula) == names


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ s(x1)", r"“s\(\)” is beyond"),
        ("y ~ __import__('os').getcwd()", r"“__import__\(\)” is beyond"),
        ("y ~ x1^2", r"“\^” is beyond"),
        ("y | weights(n) ~ x1", r"“weights\(\)”"),
        ("y ~ (1 | p | clinic)", r"“\|”"),
        ("y ~ x1 x2", "missing before “x2”"),
        ("y ~ (x1", "ends too soon"),
        ("y ~ X1", "Did you mean “x1”"),
        ("x1 ~ x1", "is the response"),
        ("y ~ (1 | clinic) + (x1 | clinic)", "Two parameters"),
        ("y ~ offset(arm)", "must hold numbers"),
        ("y | trials(size) ~ 1", "Only a binomial"),
        ("y ~ " + "(" * 99, "deep"),
        ("y ~ " + "*".join(f"a{i}" for i in range(40)), "more than 20,000 terms"),
    ],
    ids=lambda text: text[:24],
)
def test_what_is_beyond_the_grammar_is_named(formula, message):
    with pytest.raises(InputError, match=message):
        Regression(formula, DATA)


def test_a_data_frame_keeps_its_order_of_categories_and_names_a_missing_cell():
    frame = pd.DataFrame({"arm": pd.Categorical(["low", "high", "low"], ["low", "high"]), "x": [1, None, 3.0]})
    assert Regression("y ~ arm", frame).design.columns[0].name == "armhigh"
    with pytest.raises(InputError, match="Row 2 of “x” is missing"):
        Regression("y ~ x", frame)
    assert_array_equal(Regression("y ~ x", frame, drop_incomplete=True).design.x[:, 0], [-1, 1])


@pytest.mark.parametrize(
    ("priors", "message"),
    [
        ({"b": None}, "must be the law of one number"),
        ({"b": Normal([0, 1], 1)}, "must be the law of one number"),
        ({"x3": Normal(0, 1)}, "no parameter “x3”"),
        ({"sigma": HalfNormal(1)}, "no parameter “sigma”"),
        ({"cor": LKJ(2, 3)}, r"LKJ\(eta, 2\)"),
        ({"x1": Horseshoe(1)}, "all the slopes"),
    ],
)
def test_a_prior_in_the_wrong_place_is_refused(priors, message):
    with pytest.raises(InputError, match=message):
        Regression(FORMULA, DATA, "bernoulli", PRIORS | priors)


def test_the_linear_predictor_is_centred_for_slopes_and_not_for_groups():
    draws = Regression(FORMULA, DATA, "bernoulli", PRIORS | {"x2": Gamma(2, 3), "sd": Normal(0, 0.1)}).simulate(4000, 1)
    p = draws.parameters
    x1, x2, clinic = DATA["x1"], DATA["x2"], DATA["clinic"] - 1
    eta = p["Intercept"][:, None] + np.outer(p["b_x1"], x1 - x1.mean()) + np.outer(p["b_x2"], x2 - x2.mean())
    assert_allclose(
        draws.eta, eta + p["r_clinic__Intercept"][:, clinic] + p["r_clinic__x1"][:, clinic] * x1, atol=1e-10
    )
    assert_allclose(draws.mean, special.expit(draws.eta))
    assert_follows(p["Intercept"], stats.norm(1, 1.5).cdf)
    assert_follows(p["b_x2"], stats.gamma(2, scale=1 / 3).cdf)
    assert_follows(p["sd_clinic__x1"], stats.halfnorm(scale=0.1).cdf)
    r = p["cor_clinic__Intercept__x1"][:, None]
    assert_follows(r, stats.beta(2, 2, -1, 2).cdf)
    first, second = (p[f"r_clinic__{name}"] / p[f"sd_clinic__{name}"][:, None] for name in ("Intercept", "x1"))
    assert_follows((second - r * first) / np.sqrt(1 - r * r), stats.norm.cdf)


def test_every_correlation_of_a_larger_block_has_the_lkj_marginal():
    model = Regression("y ~ (x1 + x2 + n | clinic)", DATA, "poisson", {"Intercept": Normal(0, 1), "sd": HalfNormal(1)})
    found = model.with_priors({"cor": LKJ(0.7, 4)}).simulate(3000, 2).parameters
    correlations = [values for name, values in found.items() if name.startswith("cor")]
    assert len(correlations) == 6
    for values in correlations:
        assert_follows(values, stats.beta(1.7, 1.7, -1, 2).cdf)


@pytest.mark.parametrize(
    ("family", "link", "own", "truth"),
    [
        ("gaussian", None, {"sigma": 2}, lambda eta: stats.norm(eta, 2)),
        ("student_t", None, {"sigma": 2, "nu": 3}, lambda eta: stats.t(3, eta, 2)),
        ("bernoulli", "probit", {}, lambda eta: stats.bernoulli(special.ndtr(eta))),
        ("binomial", None, {}, lambda eta: stats.binom(DATA["size"], special.expit(eta))),
        ("poisson", None, {}, lambda eta: stats.poisson(np.exp(eta))),
        ("negbinomial", None, {"shape": 0.6}, lambda eta: stats.nbinom(0.6, 0.6 / (0.6 + np.exp(eta)))),
    ],
)
def test_outcomes_and_r2_of_each_family(family, link, own, truth):
    priors = {"Intercept": Normal(0, 1), "b": Normal(0, 0.5)} | {name: fixed(value) for name, value in own.items()}
    formula = f"y {'| trials(size)' * (family == 'binomial')} ~ x1 + offset(log(n))"
    draws = Regression(formula, DATA, family, priors, link).simulate(1000, 3)
    assert_allclose(draws.eta.mean(1), draws.parameters["Intercept"] + np.log(DATA["n"]).mean(), atol=1e-12)
    law = truth(draws.eta)
    jitter = np.random.default_rng(0).random(draws.y.shape) * law.pmf(draws.y) if hasattr(law, "pmf") else 0
    assert_follows(law.cdf(draws.y) - jitter, stats.uniform.cdf)
    fit = law.mean().var(1, ddof=1)
    assert_allclose(draws.mean, law.mean())
    assert_allclose(draws.r2, fit / (fit + law.var().mean(1)), rtol=1e-6)


def test_counts_are_exact_quantiles():
    rng = np.random.default_rng(0)
    u = special.expit(rng.normal(0, 4, 20_000))
    mean = 10 ** rng.uniform(-2, 4, u.size)
    assert_array_equal(poisson_quantiles(u, mean), stats.poisson.ppf(u, mean))
    trials = np.floor(10 ** rng.uniform(0, 4, u.size))
    chance = special.expit(rng.normal(0, 2, u.size))
    assert_array_equal(binomial_quantiles(u, trials, chance), stats.binom.ppf(u, trials, chance))


@pytest.mark.parametrize("mean", [1e8, 1e10])
def test_a_huge_count_far_out_is_exact_where_scipys_cdf_is_not(mean):
    u = 1 - 1e-6
    (k,) = poisson_quantiles(np.array([u]), np.array([mean]))
    with mpmath.workdps(40):
        mass = mpmath.exp(k * mpmath.log(mean) - mean - mpmath.loggamma(k + 1))
    above = float(mass) * np.cumprod(mean / (k + np.arange(1, 10 * mean**0.5))).sum()
    assert above <= 1 - u < above + mass


@pytest.mark.parametrize("shape", [0.01, 0.7, 40])
def test_gammas_are_exact(shape):
    assert_follows(Noise(20_000, 1).log_gamma("g", shape, 1), stats.loggamma(shape).cdf)


@pytest.mark.parametrize(("sigma", "share"), [(10, 0.768), (1.5, 0.050)])
def test_a_normal_on_the_log_odds(sigma, share):
    draws = Regression("y ~ 1", {"y": [0]}, "bernoulli", {"Intercept": Normal(0, sigma)}).simulate(50_000, 1)
    assert Plausibility(draws, 0.05, 0.95).outside == pytest.approx(share, abs=0.005)


@pytest.mark.parametrize(("sigma", "gap"), [(0.5, 0.098), (10, 0.484)])
def test_two_arms(sigma, gap):
    priors = {"Intercept": Normal(0, 1.5), "sd": fixed(sigma)}
    draws = Regression("y ~ (1 | arm)", {"arm": ["a", "b"]}, "bernoulli", priors).simulate(50_000, 1)
    assert np.abs(np.diff(draws.mean)).mean() == pytest.approx(gap, rel=0.02)
    assert draws.group_gaps()["arm"].mean() == pytest.approx(gap, rel=0.02)


def test_a_change_of_one_prior_keeps_the_random_numbers():
    model = Regression(FORMULA, DATA, "poisson", PRIORS | {"sd": HalfNormal(0.01)})
    before = model.simulate(200, 1)
    after = model.with_priors({"Intercept": Normal(1.01, 1.5)}).simulate(200, 1)
    assert_allclose(after.eta, before.eta + 0.01, atol=1e-12)
    assert (after.y >= before.y).all()
    assert_array_equal(before.under({"Intercept": Normal(1.01, 1.5)}).y, after.y)


@pytest.mark.parametrize("family", ["student", "bernoulli", "negbinomial"])
def test_wild_priors_give_no_nan(family):
    wild = InverseGamma(0.001, 0.001)
    model = Regression(FORMULA, DATA, family)
    priors = {"Intercept": Cauchy(0, 1e30), "b": StudentT(0.01, 0, 1), "cor": LKJ(1e-3, 2), "shape": Gamma(0.001, 1)}
    draws = model.with_priors({kind: priors.get(kind, wild) for kind in model.roles.members}).simulate(300, 1)
    assert not any(np.isnan(each).any() for each in (draws.eta, draws.mean, draws.y, draws.r2, *draws.curves("x1")))


def test_overflow_is_a_share_of_all_the_draws():
    draws = Regression("y ~ 1", DATA, "poisson", {"Intercept": Normal(0, 1000)}).simulate(4000, 1)
    assert draws.overflow == pytest.approx(stats.norm.sf(63 * np.log(2) / 1000), abs=0.025)
    assert_array_equal(np.isinf(draws.y), draws.eta > np.log(np.finfo(float).max))


def test_the_share_outside_counts_the_outcomes_themselves():
    priors = {"Intercept": Normal(2, 1), "b": Normal(0, 0.3), "shape": Gamma(2, 1)}
    check = Plausibility(Regression("y ~ x1", DATA, "negbinomial", priors).simulate(1000, 1), 2, 30.5)
    assert (check.below, check.above) == pytest.approx(
        [np.mean(check.values < 2), np.mean(check.values > 30)], abs=3e-4
    )


def test_the_remedy_is_the_scale_of_the_closed_form():
    priors = {"Intercept": Normal(100, 3), "b": Normal(0, 50), "sigma": fixed(4)}
    draws = Regression("y ~ x", {"x": [9, 11]}, priors=priors).simulate(20_000, 1)
    check = Plausibility(draws, 100 - 1.96 * 13, 100 + 1.96 * 13)
    assert next(iter(check.without)) == "b"
    assert check.remedy(0.05) in ({"b": Normal(0, 12)}, {"b": Normal(0, 11)})  # 3² + 4² + 12² = 13²
    assert Plausibility(draws, 0, 10).remedy(0.05) is None


@pytest.mark.parametrize(
    "wide",
    [
        {"b": Truncated(StudentT(3, 0, 9), 0)},
        {"b": Mixture([Normal(0, 1), Uniform(-20, 20)], [1, 1])},
        {"b": Horseshoe(5)},
        {"b": R2D2(0.99, 50)},
        {"sigma": LogNormal(3, 1), "b": Beta(1, 9)},
        {"Intercept": Normal(1, 50), "b": Normal(0, 50), "sigma": Exponential(0.02)},
    ],
    ids=str,
)
def test_a_remedy_meets_its_target_and_little_more(wide):
    priors = {"Intercept": Normal(0, 1), "sigma": HalfNormal(1)} | wide
    draws = Regression("y ~ x1 + x2", DATA, priors=priors).simulate(500, 1)
    assert 0.08 < Plausibility(draws.under(Plausibility(draws, -8, 8).remedy(0.1)), -8, 8).outside <= 0.1


def test_a_sample_of_rows_keeps_the_tables_centre_and_spread():
    table = describe({"x": LogNormal(3, 0.5)}, 10, {"g": 5000})
    design = Regression("y ~ x + (1 | g)", table).with_rows(128).design
    assert (design.rows, design.means) == (128, table["x"].mean())
    assert design.sd(design.x[:, 0]) == pytest.approx(table["x"].std(), rel=0.05)


RANKS = (np.arange(5000) + 0.5) / 5000
SKEWED = np.exp(2 * special.ndtri(RANKS))


def sample_and_whole(formula, table, family, priors):
    model = Regression(formula, table, family, {"Intercept": Normal(1, 1)} | priors)
    return model.with_rows(128).simulate(500, 1), model.simulate(500, 1)


@pytest.mark.parametrize(
    ("table", "family", "priors"),
    [
        ({"x": SKEWED}, "poisson", {"b": Normal(0, 0.05)}),
        ({"x": RANKS < 0.003}, "gaussian", {"b": Normal(0, 100), "sigma": HalfNormal(15)}),
        ({"x": SKEWED}, "bernoulli", {"b": Normal(0, 0.1)}),
        (
            describe({"x": LogNormal(0, 2), "w": Normal(0, 50), "v": Cauchy(0, 1)}, 5000),
            "poisson",
            {"b": Normal(0, 0.02)},
        ),
        (describe(dict.fromkeys("xwv", Normal(0, 1)), 5000), "poisson", {"b": Normal(0, 6)}),
        ({"x": RANKS[:129]}, "poisson", {"b": Normal(0, 1)}),
    ],
)
def test_a_sample_of_rows_has_the_overflow_and_r2_of_the_whole_table(table, family, priors):
    sample, whole = sample_and_whole("y ~ .", table, family, priors)
    assert (sample.design.rows, sample.design.weights.sum()) == (128, whole.design.rows)
    assert sample.overflow == pytest.approx(whole.overflow, abs=0.01)
    assert np.abs(sample.r2 - whole.r2).mean() < 0.01


@pytest.mark.parametrize("x", [SKEWED, 1000.0 * (RANKS < 0.003), np.arange(7919.0) % 50])
def test_extreme_rows_count_for_no_more_than_their_share_of_what_is_outside(x):
    sds = np.sqrt(2 + (x - x.mean()) ** 2)
    for draws in sample_and_whole("y ~ x", {"x": x}, "gaussian", {"b": Normal(0, 1), "sigma": fixed(1)}):
        check = Plausibility(draws, -29, 31)
        assert check.outside == pytest.approx(2 * stats.norm.sf(30 / sds).mean(), rel=0.2)


def test_defaults_are_those_that_brms_and_rstanarm_print():
    data = {"x": [1, 2, 4, 5, 7, 9], "t": [0, 1, 0, 1, 1, 1], "o": [1, 2, 3] * 2}
    y = [10, 20, 35, 50, 80, 3]
    assert default_priors(Regression("y ~ x", data), "brms", y).priors["Intercept"] == StudentT(3, 27.5, 29.7)
    counts = default_priors(Regression("y ~ offset(o)", data, "negbinomial"), "brms", [0, 1, 2, 5, 30, 40]).priors
    assert counts == {"Intercept": StudentT(3, -0.8, 2.5), "shape": InverseGamma(0.4, 0.3)}
    linear = default_priors(Regression("y ~ x * t", data), "rstanarm", y).priors
    scales = [linear[key].std() for key in ("Intercept", "b_x", "b_t", "b_x:t", "sigma")]
    assert_allclose(scales, [71.589105, 23.775141, 138.631706, 19.020113, 28.635642], rtol=1e-7)
    probit = default_priors(Regression("y ~ x", data, "bernoulli", link="probit"), "rstanarm").priors
    assert_allclose([probit["Intercept"].sigma, probit["b_x"].sigma], [3.9894228, 1.3249096], rtol=1e-7)


def test_heavy_tails_are_blamed_on_nu():
    priors = {"Intercept": Normal(0, 0.1), "sigma": fixed(1), "nu": fixed(1)}
    check = Plausibility(Regression("y ~ 1", DATA, "student", priors).simulate(500, 1), -5, 5)
    assert check.outside == pytest.approx(2 * stats.cauchy.sf(5), abs=0.012)
    assert list(check.without)[:2] == ["nu", "sigma"]

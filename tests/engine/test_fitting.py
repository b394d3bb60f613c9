import itertools
import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from priors import (
    GIG,
    LAWS,
    Beta,
    Dirichlet,
    Gamma,
    HalfCauchy,
    HalfNormal,
    HalfStudentT,
    InverseGaussian,
    LogitNormal,
    LogNormal,
    Normal,
    PolyaGamma,
    SkewNormal,
    StudentT,
    TruncatedNormal,
)

from .cases import example, typical_values

LEVELS = {1: [0.2], 2: [0.1, 0.9], 3: [0.05, 0.5, 0.95]}
#: Where a belief can have several solutions, and fits search for them.
FOLDED = {(StudentT, ("nu", "sigma")), (StudentT, ("nu", "mu", "sigma")), (SkewNormal, ("mu", "alpha"))}


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
@pytest.mark.parametrize(
    ("family", "fixed", "scale"),
    [(HalfNormal, {}, 5.102135), (HalfStudentT, {"nu": 3}, 3.142237), (HalfCauchy, {}, 0.787017)],
)
def test_one_belief_three_tails(family, fixed, scale, unit):
    law = family.from_quantiles({0.95: 10 * unit}, **fixed)
    assert next(iter(law.values.values())) == pytest.approx(scale * unit, rel=1e-6, abs=0)


@pytest.mark.parametrize("unit", [1e-9, 1e-3, 1, 1e4, 1e9])
@pytest.mark.parametrize("family", LAWS.values(), ids=LAWS)
def test_any_free_parameters_are_recovered_at_any_scale(family, unit):
    rng = np.random.default_rng(0)
    telling = {PolyaGamma: {"c": 2.0}, TruncatedNormal: {"upper": 2.0, "mu": 0.3}, LogitNormal: {"mu": 0.3}}
    values = example(family).values | telling.get(family, {})
    for count in LEVELS:
        for free in itertools.combinations(values, count):
            truth = family(**{p.name: values[p.name] * rng.uniform(0.7, 1.4) * unit**p.unit for p in family.parameters})
            if family is LogNormal:
                truth = LogNormal(np.log(unit), truth.sigma)
            elif family is PolyaGamma and unit > 1:
                truth = PolyaGamma(unit, 2)
            q = LEVELS[count]
            fixed = {name: value for name, value in truth.values.items() if name not in free}
            if family is TruncatedNormal and free == ("sigma",):
                q = [0.9]  # its lower quantiles are not monotone in sigma
            belief = dict(zip(q, truth.ppf(q), strict=True))
            if (family, free) in FOLDED:  # the levels are symmetric about a half
                with pytest.raises(ValueError, match="undetermined"):
                    family.from_quantiles(belief, **fixed)
                continue
            law = family.from_quantiles(belief, **fixed)
            assert_allclose(
                list(law.values.values()), list(truth.values.values()), rtol=1e-4, atol=1e-6 * unit, err_msg=str(free)
            )


def test_polya_gamma_tilts_near_zero():
    for b, c in np.random.default_rng(1).uniform([0.1, 0.05], [3, 2], (30, 2)):
        low, high = PolyaGamma(b, c).ppf([0.05, 0.95])
        assert PolyaGamma.from_quantiles({0.05: low, 0.95: high}).c == pytest.approx(c, rel=1e-3)
        assert PolyaGamma.from_quantiles({0.95: high}, b=b).c == pytest.approx(c, rel=1e-3)


@pytest.mark.parametrize("lower", [-2, 0.4, 5, 35, 120])
def test_a_truncated_normal_is_found_along_the_valley_of_its_tail(lower):
    x = stats.truncnorm.ppf([0.05, 0.95], lower, np.inf)
    law = TruncatedNormal.from_quantiles({0.05: x[0], 0.95: x[1]}, lower=lower)
    assert law.sigma == pytest.approx(1, rel=1e-2)


def test_a_belief_may_be_the_quantiles_of_a_series():
    law = LAWS["Normal"].from_quantiles(pd.Series([1, 2, 3, 4, 5]).quantile([0.25, 0.75]))
    assert (law.mu, law.sigma) == pytest.approx((3, 1 / 0.6744897502))


def test_fits_meet_the_belief_by_scipys_cdf():
    law = Gamma.from_quantiles({1e-6: 3e-7, 0.999: 2e4})
    assert_allclose(stats.gamma.cdf([3e-7, 2e4], law.shape, scale=1 / law.rate), [1e-6, 0.999], rtol=1e-8)
    law = Normal.from_quantiles({0.025: 1e9 - 100, 0.975: 1e9 + 100})
    assert_allclose([law.mu, law.sigma], [1e9, 100 / stats.norm.ppf(0.975)], rtol=1e-7)
    law = Beta.from_quantiles({0.5: 1e-9, 0.95: 5e-9})
    assert_allclose(stats.beta.cdf([1e-9, 5e-9], law.a, law.b), [0.5, 0.95], rtol=1e-7)
    law = TruncatedNormal.from_quantiles({0.5: 1, 0.95: 3}, lower=0)
    assert_allclose(stats.truncnorm.cdf([1, 3], -law.mu / law.sigma, np.inf, law.mu, law.sigma), [0.5, 0.95])
    assert PolyaGamma.from_quantiles(dict(zip([0.1, 0.9], PolyaGamma(2, 0).ppf([0.1, 0.9]), strict=True))).c < 1e-3
    law = GIG.from_quantiles({0.1: 1, 0.9: 5}, b=0)
    assert_allclose(stats.gamma.cdf([1, 5], law.p, scale=2 / law.a), [0.1, 0.9])


@pytest.mark.parametrize(
    ("family", "belief", "fixed", "message"),
    [
        (HalfStudentT, {0.95: 10}, {}, "undetermined. Solving for sigma and nu takes 2 quantiles, got 1"),
        (Normal, {0.5: 3}, {"mu": 3}, "undetermined, since many choices of sigma give"),
        (InverseGaussian, {0.95: 2}, {"mu": 1}, r"undetermined, since lam = 0\.0\d+ and lam = 3\.\d+ all meet it"),
        (HalfStudentT, {0.5: 1, 0.95: 1.5}, {}, "no choice of sigma and nu was found that gives .* The closest has"),
        (
            HalfStudentT,
            {0.95: 1.9},
            {"sigma": 1},
            r"no choice of nu was found that gives .* closest has P\(X ≤ 1.9\) = 0.9425",
        ),
        (
            TruncatedNormal,
            {0.025: -2, 0.25: -0.7},
            {"mu": 0, "upper": np.inf},
            r"undetermined, since sigma = 1\.05\d+, lower = -2\.\d+ and sigma = 2\.\d+, lower = -2\.\d+ all meet it",
        ),
        (TruncatedNormal, {0.75: 0.7, 0.975: 2}, {"mu": 0, "lower": -np.inf}, "undetermined, since sigma = 1.05"),
        (TruncatedNormal, {0.1: -1, 0.5: 0, 0.9: 1}, {"mu": 0}, "many choices of sigma and lower and upper"),
        (HalfNormal, {0.5: 1, 0.95: 10}, {}, "no choice of sigma was"),
        (PolyaGamma, {0.1: 10, 0.9: 1000}, {}, "no choice of b and c"),
        (HalfNormal, {0.95: -1}, {}, "must lie between 0 and inf"),
        (TruncatedNormal, {0.2: 1, 0.9: 5}, {"upper": 4}, "must lie between -inf and 4"),
        (Gamma, {0.1: 5, 0.9: 2}, {}, "larger probability needs a larger value"),
        (HalfNormal, {95: 10}, {}, "a probability must be between 0 and 1, got 95"),
        (HalfNormal, {}, {}, "the belief is empty"),
        (HalfNormal, {0.5: 1}, {"sigma": 1}, "nothing to solve for"),
        (HalfNormal, {0.5: 1}, {"scale": 1}, "has no parameter scale; it has sigma"),
        (HalfStudentT, {0.5: 1}, {"nu": -1}, "nu must be positive"),
    ],
)
def test_refusals_give_the_reason(family, belief, fixed, message):
    with pytest.raises(ValueError, match=message):
        family.from_quantiles(belief, **fixed)


def test_two_solutions_are_seen_however_close():
    """With mean 1, P(X ≤ 2) dips to a least value as lam varies."""
    lam = np.geomspace(0.1, 3, 100_001)
    least = stats.invgauss.cdf(2, 1 / lam, scale=lam).min()
    with pytest.raises(ValueError, match="undetermined"):
        InverseGaussian.from_quantiles({least + 1e-7: 2}, mu=1)


@pytest.mark.parametrize("free", [("sigma", "lower"), ("sigma", "upper"), ("sigma", "lower", "upper"), ("mu", "lower")])
def test_a_fit_with_free_bounds_is_the_true_law_or_is_refused(free):
    rng, refused = np.random.default_rng(0), 0
    for _ in range(40):
        truth = {"mu": 0.0, "sigma": rng.lognormal(), "lower": -rng.uniform(0.5, 3), "upper": rng.uniform(0.5, 3)}
        truth |= {bound: truth[bound] * truth["sigma"] for bound in ("lower", "upper")}
        q = np.sort(rng.uniform(0.02, 0.98, len(free)))
        x = stats.truncnorm.ppf(q, *(truth[bound] / truth["sigma"] for bound in ("lower", "upper")), 0, truth["sigma"])
        try:
            fixed = {name: value for name, value in truth.items() if name not in free}
            law = TruncatedNormal.from_quantiles(dict(zip(q, x, strict=True)), **fixed)
        except ValueError as error:
            refused += 1
            assert re.search(f"undetermined.*sigma = {truth['sigma']:.3g}"[:-1], str(error))  # noqa: PT017
        else:
            assert_allclose(list(law.values.values()), list(truth.values()), rtol=1e-3, atol=1e-5)
    assert refused < 40 * ("sigma" in free) + 1


@pytest.mark.parametrize("family", LAWS.values(), ids=LAWS)
def test_no_family_folds_over_in_several_parameters(family):
    """Fits take such a solution to be the only one. A second needs the map to the quantiles' chances to change sign."""
    rng = np.random.default_rng(0)
    shapes = [p.name for p in family.parameters if p.name not in ("lower", "upper")]
    for free in (names for count in (2, 3) for names in itertools.combinations(shapes, count)):
        values = {name: value[:, None] for name, value in typical_values(family, rng, 200).items()}
        values |= {p.name: np.abs(values[p.name]) for p in family.parameters if p.even}
        x = family(**values).ppf(np.sort(rng.uniform(0.02, 0.98, (200, len(free)))))
        nudged = ({name: values[name] + side * 1e-4 * np.abs(values[name])} for name in free for side in (1, -1))
        chances = np.array([family(**values | nudge).cdf(x) for nudge in nudged])
        jacobians = np.moveaxis(chances[::2] - chances[1::2], 0, 1)
        clear = np.linalg.svd(jacobians, compute_uv=False)[:, -1] > 1e-10
        assert len(set(np.sign(np.linalg.det(jacobians[clear])))) == 1 + ((family, free) in FOLDED), free


@pytest.mark.parametrize("levels", [(0.05, 0.95), (0.25, 0.5), (0.5, 0.9), (0.01, 0.1)])
def test_a_slant_and_a_location_are_refused_just_where_two_slants_meet_the_belief(levels):
    slants = np.sinh(np.linspace(-4, 4, 200))
    gaps = np.diff(stats.skewnorm.ppf(levels, slants[:, None], scale=2))[:, 0]
    for alpha in (-2, -0.5, 0.3, 1, 3):
        values = stats.skewnorm.ppf(levels, alpha, 1, 2)
        belief = dict(zip(levels, values, strict=True))
        if np.count_nonzero(np.diff(gaps > np.ptp(values))) > 1:
            with pytest.raises(ValueError, match="undetermined"):
                SkewNormal.from_quantiles(belief, sigma=2)
        else:
            law = SkewNormal.from_quantiles(belief, sigma=2)
            assert_allclose([law.mu, law.alpha], [1, alpha], rtol=1e-5)


def test_a_dirichlet_from_its_mean_and_an_interval():
    alpha = Dirichlet.from_mean([0.2, 0.3, 0.5], 1, (0.2, 0.4), 0.9).alpha
    assert_allclose(alpha / alpha.sum(), [0.2, 0.3, 0.5])
    assert_allclose(np.diff(stats.beta.cdf([0.2, 0.4], alpha[1], alpha[0] + alpha[2])), 0.9)
    for arguments, message in [
        (([0.2, 0.8], 0, (0.5, 0.6), 0.9), "can be from 0 to 0.0.*but not 0.9"),
        (([0.2, 0.8], 0, (0.25, 0.6), 0.1), "more than one concentration"),
        (([0.2, 0.7], 0, (0.1, 0.3), 0.9), "sums to 1"),
        (([0.2, 0.8], 0, (0.3, 0.1), 0.9), "interval must be"),
    ]:
        with pytest.raises(ValueError, match=message):
            Dirichlet.from_mean(*arguments)

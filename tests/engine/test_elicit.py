"""Fits to an expert's judgements, against SHELF's figures and against a brute search on SciPy's laws."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, special, stats

from priors import Gamma, LogNormal, Normal
from priors.elicitation.experts import pool, pool_quantiles
from priors.elicitation.feedback import disagreement, implications, rivals, worst_gap
from priors.elicitation.fits import elicit, preferred
from priors.elicitation.judgements import Contradiction, roulette
from priors.errors import InputError

QUARTILES = {0.25: 25, 0.5: 30, 0.75: 40}
#: The losses of SHELF's `fitdist` for these on [0, 100], to six figures.
SHELF = {"LogNormal": 0.00200976, "Gamma": 0.00270929, "Beta": 0.00343106, "Normal": 0.00437580}
#: SHELF's CDFs on [0, 100], of a location and the log of a scale or shape.
UNCUT = {
    "Normal": lambda x, a, b: special.ndtr((x - 50 - 20 * a) / np.exp(b + 2)),
    "StudentT": lambda x, a, b: special.stdtr(3, (x - 50 - 20 * a) / np.exp(b + 2)),
    "Gamma": lambda x, a, b: special.gammainc(np.exp(2 * b), x * np.exp(2 * b - a - 3)),
    "LogNormal": lambda x, a, b: special.ndtr((np.log(x) - a - 3) / np.exp(b)),
    "Beta": lambda x, a, b: special.betainc(np.exp(b + a), np.exp(b - a), x / 100),
    "MirroredGamma": lambda x, a, b: special.gammaincc(np.exp(2 * b), (100 - x) * np.exp(2 * b - a - 3)),
    "MirroredLogNormal": lambda x, a, b: special.ndtr((a + 3 - np.log(100 - x)) / np.exp(b)),
}


def by_family(*arguments, **options):
    return {fit.family: fit for fit in elicit(*arguments, **options)}


def assert_sound(fit, p, x, lower, upper):
    law = fit.law
    assert (law.cdf(lower), law.sf(upper)) == (0, 0)
    assert lower <= law.support[0] < law.support[1] <= upper
    assert fit.loss == pytest.approx(((law.cdf(x) - p) ** 2).sum(), rel=1e-8, abs=1e-14)


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
@pytest.mark.parametrize("shift", [0, -37.3])
def test_shelfs_first_example_in_any_units(unit, shift):
    p, x = np.array(list(QUARTILES.items())).T
    x, lower, upper = ((each + shift) * unit for each in (x, 0, 100))
    fits = by_family(dict(zip(p, x, strict=True)), lower, upper)
    for family, loss in SHELF.items():
        assert round(fits[family].loss, 8) <= loss
    for fit in fits.values():
        assert_sound(fit, p, x, lower, upper)
    assert sorted(fits, key=lambda family: fits[family].loss) == list(fits)


def test_shelfs_parameters():
    fits = by_family(QUARTILES, lower=0)
    assert_allclose(list(fits["Gamma"].law.values.values()), [8.0534, 0.248498], rtol=1e-4)
    assert_allclose(list(fits["LogNormal"].law.values.values()), [3.43098, 0.353928], rtol=1e-4)
    assert_allclose(list(by_family(QUARTILES)["Normal"].law.values.values()), [31.432, 11.516], rtol=1e-4)


@pytest.mark.parametrize("seed", range(8))
def test_no_brute_search_finds_a_smaller_loss_even_ignoring_the_bounds(seed):
    rng = np.random.default_rng(seed)
    chips = roulette(rng.integers(0, 6, 10) * (rng.random(10) < 0.7), 0, 100)
    judgements = chips if seed % 2 else list(zip((0.1, 0.5, 0.75), np.sort(rng.uniform(0, 100, 3)), strict=True))
    p, x = np.array(judgements).T
    fits = by_family(judgements, 0, 100)
    grid = np.mgrid[-3:3:25j, -3:3:25j].reshape(2, -1)
    for family, cdf in UNCUT.items():
        start = grid[:, ((cdf(x, *grid[..., None]) - p) ** 2).sum(-1).argmin()]
        found = optimize.minimize(lambda at, cdf=cdf: ((cdf(x, *at) - p) ** 2).sum(), start, method="Nelder-Mead")
        assert fits[family].loss <= found.fun * (1 + 1e-7), family
    for fit in fits.values():
        assert_sound(fit, p, x, 0, 100)
        assert_allclose(fit.law.cdf(fit.quantiles([0.02, 0.4, 0.97])), [0.02, 0.4, 0.97], rtol=1e-8)
        points = np.arange(-1.5, 102)
        assert_allclose([fit.pdf(points), fit.cdf(points)], [fit.law.pdf(points), fit.law.cdf(points)], atol=1e-7)


@pytest.mark.parametrize(
    ("family", "truth", "lower", "upper"),
    [
        ("Beta", stats.beta(0.5, 2, 0.1, 0.2), 0.1, 0.3),
        ("Gamma", stats.gamma(0.3, -5, 2), -5, math.inf),
        ("Gamma", stats.gamma(1e6), 0, math.inf),
        ("InverseGamma", stats.invgamma(2, 1, 3), 1, math.inf),
        ("Weibull", stats.weibull_min(0.8, 0, 3), 0, math.inf),
        ("MirroredGamma", stats.pearson3(-1, 88, 6), -math.inf, 100),
        ("Normal", stats.truncnorm(-0.5, 2, 1, 2), 0, 5),
        ("Logistic", stats.logistic(1e9, 1), -math.inf, math.inf),
        ("SkewNormal", stats.skewnorm(-4, 2, 3), -math.inf, math.inf),
    ],
)
def test_a_laws_own_quantiles_lead_back_to_it(family, truth, lower, upper):
    best = elicit({p: truth.ppf(p) for p in (0.05, 0.25, 0.5, 0.75, 0.95)}, lower, upper)[0]
    assert best.family == family
    assert_allclose(best.law.cdf(truth.ppf([0.001, 0.999])), [0.001, 0.999], rtol=1e-4)


def test_the_bounds_and_the_number_of_chances_decide_the_families():
    assert set(by_family(QUARTILES)) == {"Normal", "StudentT", "Logistic", "SkewNormal"}
    assert {"MirroredGamma", "Gamma", "Beta"} & set(by_family(QUARTILES, upper=100)) == {"MirroredGamma"}
    (only,) = elicit({0.5: 12}, lower=2)
    assert (only.family, only.law.mean()) == ("Exponential", pytest.approx(2 + 10 / math.log(2)))
    assert list(by_family(QUARTILES, 0, families=["Gamma"])) == ["Gamma"]


def test_a_density_with_a_visible_step_is_not_preferred():
    fits = elicit({0.25: 20, 0.5: 35, 0.75: 90}, 0, 100)
    assert fits[0].law.pdf(90.01) > 2 * fits[0].law.pdf(89.99)
    assert preferred(fits).law.pdf(90.01) == pytest.approx(preferred(fits).law.pdf(89.99), rel=0.03)


def test_chips_give_chances_at_the_edges_but_not_0_or_1():
    assert roulette([0, 1, 0, 2, 1, 0], 0, 0.6) == [(0.25, 0.2), (0.25, 0.3), (0.75, 0.4)]
    assert roulette([0, 0], 0, 1) == []


def test_every_contradiction_is_named():
    with pytest.raises(Contradiction) as caught:
        elicit({0.25: 35, 0.5: 30, 0.75: 140}, 0, 100)
    outside, unordered = caught.value.faults
    assert "75% chance of being below 140, since it cannot be higher than 100" in outside
    assert "25% chance of being below 35 and a 50% chance of being below 30" in unordered


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (({25: 1, 75: 2},), "such as 0.25"),
        (({0.2: math.nan, 0.6: 1},), "finite"),
        (({0.2: 1, 0.6: 1},), "larger value"),
        (({0: 1, 0.5: 2, 0.7: 3}, 0), "lower bound"),
        (({0.5: 1},), "Give another"),
        (({},), "at least one"),
        (([25, 30, 40],), "probability: value"),
        ((QUARTILES, 5, 5), "lower must be below upper"),
        ((QUARTILES, 0, math.inf, ["Beta"]), "must be among Gamma"),
        (({i / 1000: i for i in range(1, 999)},), "limit is 200"),
    ],
)
def test_refusals(arguments, words):
    with pytest.raises(InputError, match=words):
        elicit(*arguments)


def test_feedback_speaks_of_what_was_not_stated():
    fits = by_family(QUARTILES, lower=0)
    truth = stats.gamma(8.0534, scale=1 / 0.248498)
    above, below = implications(fits["Gamma"])
    assert above == (0.05, pytest.approx(truth.isf(0.05), rel=1e-4), True)
    assert below == (0.05, pytest.approx(truth.ppf(0.05), rel=1e-4), False)
    assert worst_gap(fits["Gamma"]) == ((0.5, 30), pytest.approx(truth.cdf(30), rel=1e-4))
    assert [each.chance for each in implications(elicit({0.05: 1, 0.99: 2})[0])] == [0.001, 0.01]


def test_families_that_fit_exactly_disagree_in_the_tail():
    fits = elicit({0.25: -1, 0.75: 1})
    chance, above, nearest, farthest = disagreement([fits[0], *rivals(fits[0], fits)])
    assert (chance, above, nearest[0].family, farthest[0].family) == (0.01, True, "Normal", "StudentT")
    assert nearest[1] == pytest.approx(stats.norm.isf(0.01) / stats.norm.isf(0.25))
    assert farthest[1] == pytest.approx(stats.t(3).isf(0.01) / stats.t(3).isf(0.25))


def test_a_pool_averages_the_chances():
    laws = [Gamma(2, 1), LogNormal(1, 0.5), Normal(50, 1)]
    fits = [elicit({p: law.ppf(p) for p in (0.1, 0.5, 0.9)}, 0)[0] for law in laws]
    expected = (stats.gamma(2).cdf(3) + 2 * stats.lognorm(0.5, scale=math.e).cdf(3)) / 4
    assert pool(fits, [1, 2, 1]).cdf(3) == pytest.approx(expected)
    assert pool_quantiles(fits, [1, 2, 1], [expected]) == pytest.approx([3], rel=1e-4)
    assert pool_quantiles(fits[2:], [1], [0.5]) == pytest.approx([50])

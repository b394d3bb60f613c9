"""Laws written as docs/adding-a-law.md says, each in one place, work everywhere."""

import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats

from priors import FAMILIES, LKJ, Law, Poisson, Uniform, snippet
from priors.checks import all_checks
from priors.checks.report import print_report
from priors.discrete import DiscreteLaw
from priors.parameters import Parameter, scale_parameter
from priors.supports import COUNTS, Interval

GUIDE = Path(__file__).parents[2] / "docs" / "adding-a-law.md"


@pytest.fixture
def guide():
    scope = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", GUIDE.read_text("utf-8"), re.S)), scope)
    return scope


def test_any_kind_of_law_can_join_the_checks(guide, monkeypatch, capsys):
    for name in list(FAMILIES):
        monkeypatch.delitem(FAMILIES, name)
    for family in (guide["Rayleigh"], guide["Geometric"], Poisson, Uniform, LKJ):
        monkeypatch.setattr(family, "category", "constrain")
        monkeypatch.setitem(FAMILIES, family.__name__, family)
    assert print_report(seed=1)
    assert re.search(r"^Rayleigh +[\d.]+ +none$", capsys.readouterr().out, re.M)
    assert {check.name for check in all_checks() if check.group == "Against SciPy"} == {
        "Geometric",
        "Poisson",
        "Uniform",
    }


def test_a_law_with_no_spellings_says_so(guide):
    assert snippet(guide["Rayleigh"](1), "Stan") == "// Stan has no Rayleigh law that Priors can write code for."


def test_a_law_of_counts_cannot_pass_for_a_continuous_one():
    with pytest.raises(TypeError, match="derive from DiscreteLaw"):
        type("Counts", (Law,), {"support": COUNTS})


class Renamed(Law):
    """The Uniform, with other names for its bounds."""

    a = Parameter("a", Uniform.lower.domain, (-1, 0), 0.0, "start", unit=1)
    b = Parameter("b", Uniform.lower.domain, (1, 2), 1.0, "end", unit=1)
    support = property(lambda self: Interval(self.a, self.b))
    lower, upper, _width = property(lambda self: self.a), property(lambda self: self.b), Uniform._width
    _moments, _logpdf, _draw = Uniform._moments, Uniform._logpdf, Uniform._draw
    _tail, _quantile = Uniform._tail, Uniform._quantile

    def __init__(self, a, b):
        super().__init__(a, b)


class Triangle(Renamed):
    """The density rises from a to b, so moving a changes the law's shape."""

    def _tail(self, x, upper):
        cdf = ((x - self.a) / self._width) ** 2
        return 1 - cdf if upper else cdf

    def _quantile(self, q, upper):
        return self.a + self._width * np.sqrt(1 - q if upper else q)


@pytest.mark.parametrize("ends", [(-7, -2), (75, 325), (1e9, 1e9 + 1000), (-1e-9, 3e-9)])
@pytest.mark.parametrize(("family", "power"), [(Uniform, 1), (Renamed, 1), (Triangle, 2)])
def test_bounds_are_fitted_whatever_they_are_called(family, power, ends):
    low, high = ends
    belief = {share**power: low + share * (high - low) for share in (0.25, 0.875)}
    assert_allclose(family.from_quantiles(belief).support, ends, rtol=0, atol=1e-6 * (high - low))


def test_a_uniform_with_one_bound_fixed():
    assert Uniform.from_quantiles({0.9: 45}, lower=0).upper == pytest.approx(50)
    with pytest.raises(ValueError, match="must lie between 0 and inf"):
        Uniform.from_quantiles({0.9: -45}, lower=0)
    with pytest.raises(ValueError, match="undetermined"):
        Uniform.from_quantiles({0.9: 45})


class Overdispersed(DiscreteLaw):
    mu = scale_parameter("μ", "mean")
    r = scale_parameter("r", "size", unit=0)

    def __init__(self, mu, r):
        super().__init__(mu, r)

    def _moments(self):
        return stats.nbinom.stats(self.r, self.r / (self.r + self.mu), moments="mvsk")

    def _logpmf(self, k):
        return stats.nbinom.logpmf(k, self.r, self.r / (self.r + self.mu))

    def _tail(self, k, upper):
        return (special.betaincc if upper else special.betainc)(self.r, k + 1, self.r / (self.r + self.mu))

    def _draw(self, n, rng):
        return rng.negative_binomial(self.r, self.r / (self.r + self.mu), n)


@pytest.mark.parametrize("belief", [{0.2: 0, 0.9: 12}, {0.1: 300, 0.9: 900}])
def test_a_discrete_law_is_fitted_in_two_parameters(belief):
    law = Overdispersed.from_quantiles(belief)
    assert_allclose(stats.nbinom.cdf(list(belief.values()), law.r, law.r / (law.r + law.mu)), list(belief), rtol=1e-7)

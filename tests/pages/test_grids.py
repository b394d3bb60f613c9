"""No spike or tail is lost between a curve's points: the area under it is the mass that it spans."""

import itertools

import numpy as np
import pytest

from priors import GIG, LAWS, HalfCauchy, InverseGamma, PolyaGamma, Power, scale_posterior

from .driver import Tab


def corners(family):
    """Each parameter at both ends of its slider, with a Truncated Normal's bounds in order."""
    ranges = {p.name: p.typical for p in family.parameters}
    ranges |= {"lower": (-10, 9), "upper": (9.5, 10)} if "lower" in ranges else {}
    return [dict(zip(ranges, ends, strict=True)) for ends in itertools.product(*ranges.values())]


def assert_area(tab, card, label, law):
    """Stretch by stretch. The third of the mass beside a pole is left out, as no line can follow one."""
    (x, y), poles = tab.layer(card, label), np.isinf(law.pdf(law.ppf([0, 1])))
    low, high = law.ppf(np.where(poles, [1 / 3, 2 / 3], [0.001, 0.999]))
    inside = (x >= low) & (x <= high)
    y = y / x if tab.card(card).x.log else y  # which shows the density of log x
    areas = np.append(0, (np.diff(x[inside]) * (y[inside][1:] + y[inside][:-1]) / 2).cumsum())
    masses = law.cdf(x[inside]) - law.cdf(x[inside][0])
    assert np.abs(areas - masses).max() < 0.02, tab.visit.link
    assert np.diff(law.cdf(x[inside])).max() < 0.06, tab.visit.link


@pytest.mark.parametrize("name", LAWS)
def test_laws_at_the_corners_of_their_sliders(name):
    for values in corners(LAWS[name]):
        assert_area(Tab(f"page=laws&law={name}&detail=yes").set(**values), "density", "exact", LAWS[name](**values))


def test_a_gig_all_along_its_walk():
    for values, walk in itertools.product(corners(GIG), (0, 0.3, 0.6, 0.9)):
        law = GIG(**values | {"p": values["p"] + walk * (-0.5 - values["p"])})
        assert_area(Tab("page=gig").set(walk=walk, **values), "density", "GIG", law)


def test_polya_gamma():
    for b, c in itertools.product((0.1, 20), (0, 20)):
        assert_area(Tab("page=polya-gamma").set(b=b, c=c), "density", "exact", PolyaGamma(b, c))


@pytest.mark.parametrize(("scale", "epsilon"), [(0.1, 0.001), (1000, 1)])
def test_narrow_posteriors_on_the_axis_of_a_wide_one(scale, epsilon):
    tab = Tab(f"page=posterior&data=three&inverse-gamma=yes&scale={scale}&epsilon={epsilon}")
    for label, prior in (
        ("Half-Cauchy", HalfCauchy(scale)),
        ("IG(ε, ε) on τ²", Power(InverseGamma(epsilon, epsilon), 0.5)),
    ):
        assert_area(tab, "tau", label, scale_posterior([28, 8, -3], [15, 10, 16], prior))

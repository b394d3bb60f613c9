"""Every high-precision reference row, and corners beyond the tables. Any warning fails a test."""

import numpy as np
import pytest
from mpmath import mp
from numpy.testing import assert_allclose

from priors import GIG, Beta, Gamma, HalfStudentT, InverseGamma, InverseGaussian, LogNormal, PolyaGamma, TruncatedNormal

from ..reference.rows import engine_value, meets, read_rows
from .truth import true_values

ROWS = read_rows()


@pytest.mark.parametrize("name", sorted({row["law"] for row in ROWS}))
def test_meets_every_reference_row(name):
    results = [(row, engine_value(row)) for row in ROWS if row["law"] == name]
    assert [(row, got) for row, got in results if not meets(row, got)] == []


@pytest.mark.parametrize(
    "law",
    [
        TruncatedNormal(1e6, 1, -np.inf, 0),
        TruncatedNormal(0, 1e8, 0, 1e-3),
        HalfStudentT(1e-30, 0.7),
        InverseGaussian(1e9, 1e-6),
        InverseGaussian(1e-20, 1e-14),
        GIG(0, 1e-40, 1e-40),
        GIG(0.02, 1, 1e-60),
        GIG(-3e4, 1e-3, 50),
        PolyaGamma(1e-7, 0),
        PolyaGamma(1e-3, 300),
        PolyaGamma(0.03, 2),
        PolyaGamma(999, 0.1),
        PolyaGamma(1001, 0.1),
        PolyaGamma(1e8, 0),
        PolyaGamma(1e7, 40),
        PolyaGamma(3, 1e5),
        Beta(2.5e7, 3e9),
        Beta(3, 1e13),
        Gamma(0.13, 1e-100),
        InverseGamma(0.13, 1e-100),
    ],
    ids=repr,
)
def test_corners_beyond_the_tables(law):
    lower, upper = law.support
    for x in (*law.ppf([1e-40, 0.3]), *law.isf([1e-3, 1e-40])):
        assert lower < x < upper
        logpdf, cdf, sf = true_values(law, x)
        assert_allclose(law.logpdf(x), logpdf, rtol=1e-10, atol=1e-10)
        assert_allclose([law.cdf(x), law.sf(x)], [cdf, sf], rtol=1e-9)


def test_the_polya_gamma_cdf_across_the_reach_of_its_series():
    rng = np.random.default_rng(0)
    for b, c, spread in zip(*10 ** rng.uniform([-2, -2, -1], [1.7, 1.7, 0.7], (40, 3)).T, strict=True):
        law = PolyaGamma(b, c)
        x = law.moments().mean * spread
        assert_allclose([law.cdf(x), law.sf(x)], true_values(law, x)[1:], rtol=1e-11)


def test_values_whose_factors_leave_the_range_of_floats():
    assert Beta(1e12, 1e12).pdf(0.5) == pytest.approx(2 * (1e12 / np.pi) ** 0.5, rel=1e-12)
    assert LogNormal(-1000, 30).moments().var == pytest.approx(np.exp(-200), rel=1e-12, abs=0)
    for law, x in ((Gamma(1e-8, 1e-90), 1e-300), (InverseGamma(1e-3, 1e-90), 1e300)):
        tails = true_values(law, x)[1:]
        assert_allclose([law.cdf(x), law.sf(x)], tails, rtol=1e-11)
        assert_allclose((law.rvs(10**6, rng=0) > x).mean(), tails[1], atol=5e-3 * tails[1] ** 0.5)


@pytest.mark.parametrize("p", [1e-3, 0.5, 1, 7, 3e3])
def test_gig_boundaries_are_gamma_and_inverse_gamma(p):
    q = np.array([0.6, 0.9, 0.999])
    for gig, limit in ((GIG(p, 3, 0), Gamma(p, 1.5)), (GIG(-p, 0, 3), InverseGamma(p, 1.5))):
        x = limit.ppf(q) if isinstance(limit, Gamma) else limit.isf(q)
        for method in ("pdf", "cdf", "sf"):
            assert_allclose(getattr(gig, method)(x), getattr(limit, method)(x), rtol=1e-10)
        assert_allclose(gig.moments(), limit.moments(), rtol=1e-9)
        assert gig.pdf(0) == pytest.approx(limit.pdf(0))


@pytest.mark.parametrize(("b", "c"), [(1, 0), (0.2, 3), (7.5, -40), (5e3, 1e-3)])
def test_polya_gamma_laplace_transform(b, c):
    pole = -(c * c + np.pi**2) / 2
    t = np.array([0.99 * pole, -c * c / 2, 0, 1e-3, 2, 50]) / max(1, b / 10)
    with mp.workdps(40):
        true = [
            float(mp.re(mp.cosh(mp.mpf(c) / 2) / mp.cosh(mp.sqrt(mp.mpf(c) ** 2 + 2 * mp.mpf(s)) / 2)) ** b) for s in t
        ]
    assert_allclose(PolyaGamma(b, c).laplace(t), true, rtol=1e-11)
    assert_allclose(PolyaGamma(b, c).laplace([pole, -np.inf, np.inf, np.nan]), [np.inf, np.inf, 0, np.nan])


@pytest.mark.parametrize("shape", [4900, 5100, 1e6, 1e9])
def test_gamma_tails_at_large_shapes(shape):
    x = shape + np.sqrt(shape) * np.array([-20, -6, -4.6, 0.1, 5, 20])
    _, cdf, sf = np.transpose([true_values(GIG(shape, 2, 1e-30), point) for point in x])
    assert_allclose([Gamma(shape, 1).cdf(x), Gamma([[shape]], 1).sf(x)[0]], [cdf, sf], rtol=1e-9)
    assert_allclose(InverseGamma(shape, 1).sf(1 / x), cdf, rtol=1e-9)
    assert_allclose(Gamma(shape, 1).ppf(cdf[:4]), x[:4], rtol=1e-12)


@pytest.mark.parametrize(("b", "c"), [(180, 0), (990, 3), (3e4, 0.5), (1e6, 25), (1e8, 0), (1e8, 300)])
def test_polya_gamma_draws_by_inversion_have_a_cdf_error_below_1e_minus_10(b, c):
    law, q = PolyaGamma(b, c), [1e-4, 0.2, 0.5, 0.9, 0.9999]
    assert_allclose([true_values(law, x)[1] for x in law.ppf(q)], q, rtol=0, atol=1e-10)

"""Each sentence is true, by SciPy or a closed form, over seeded values far beyond the sliders' ranges."""

import re

import mpmath as mp
import numpy as np
import pytest
from scipy import stats

from .driver import Tab

TRIALS = 25
NUMBER = r"(−?[\d,.]+(?:×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?|10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)"


def value(text):
    text = re.sub("(^|×)10(?=[⁻⁰¹²³⁴⁵⁶⁷⁸⁹])", lambda found: "e" if found[1] else "1e", text.rstrip(".,"))
    return float(text.translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−", "-0123456789-", ",")))


def said(tab, pattern):
    return [value(each) for each in re.search(pattern.replace("#", NUMBER), tab.frame.sentence).groups()]


def tabs(page, **powers):
    """With each named value between two powers of ten."""
    rng = np.random.default_rng(0)
    for _ in range(TRIALS):
        values = {name: float(f"{10 ** rng.uniform(*ends):.3g}") for name, ends in powers.items()}
        tab = Tab(f"page={page}").set(**values)
        assert tab.errors == {}, values
        yield tab, *values.values()


def test_tails():
    pages = tabs("tails&inverse-gamma=yes", nu=(-1, 3), sigma=(-3, 3), t=(-3, 3), epsilon=(-3, 2))
    for tab, nu, sigma, t, epsilon in pages:
        for title, truth in (("Half-Cauchy", stats.cauchy.sf(t / sigma)), ("Half-t", stats.t.sf(t / sigma, nu))):
            if f"% under the {title}" in tab.frame.sentence:
                assert said(tab, f"#% under the {title}") == pytest.approx([200 * truth], rel=0.005)
            elif truth > 1e-300:
                assert said(tab, f"1 in # under the {title}") == pytest.approx([0.5 / truth], rel=0.05)
        (wall,) = said(tab, "forbids τ < #")
        below = stats.invgamma.cdf(np.array([0.95, 1.05]) * wall**2 * [0.95, 1.05], epsilon, scale=epsilon)
        assert below[0] < 1e-4 < below[1]


def test_gig():
    for tab, p, a, b, walk in tabs("gig&limit=gamma", p=(-1, 1), a=(-1, 1), b=(-1, 1), walk=(-2, -0.3)):
        now = b * (1 - walk) ** 4
        x = stats.gamma.ppf(np.linspace(0.005, 0.995, 100), p, scale=2 / a)
        gaps = stats.gamma.cdf(x, p, scale=2 / a) - stats.geninvgauss.cdf(
            x, p, (a * now) ** 0.5, scale=(now / a) ** 0.5
        )
        assert said(tab, "differ by up to #") == pytest.approx([gaps.max()], rel=0.06)


def test_polya_gamma():
    for tab, b, a in tabs("polya-gamma", b=(-2, 2.3), a=(-2, 1)):
        # The variance of 2^-b e^(κψ) e^(-ωψ²/2), from E e^(-tω) = cosh(√(t/2))^-b.
        errors = [
            mp.exp((a - b / 2) * psi)
            / 2**b
            * mp.sqrt(abs(mp.cosh(psi / mp.sqrt(2)) ** -b - mp.cosh(psi / 2) ** (-2 * b)))
            for psi in map(mp.mpf, np.linspace(-6, 6, 81))
        ]
        assert said(tab, "(?:at most|reaches) #") == pytest.approx([float(max(errors)) / 1000**0.5], rel=0.05, abs=0)


def test_dirichlet():
    for tab, *alpha in tabs("dirichlet", alpha1=(-1, 5), alpha2=(-1, 5), alpha3=(-1, 5)):
        assert said(tab, "shares are #, # and #") == pytest.approx(np.divide(alpha, sum(alpha)), rel=0.05)
        assert said(tab, "sum to #") == pytest.approx([sum(alpha)], rel=5e-4)
        high = stats.beta.ppf(0.95, alpha[0], sum(alpha[1:]))
        assert said(tab, r"between (?:almost )?\S+ and #") == pytest.approx([high], rel=0.05)


def test_mixtures():
    for tab, lam, low in tabs("mixtures", lam=(-1, 0.5), from_=(-3, 0)):
        v, beta = tab.frame.draws.values()
        assert said(tab, "come up #%") == pytest.approx([100 * np.exp(-low * lam**2 / 2)], rel=0.005)
        assert said(tab, "made # of the # largest") == [
            (v[np.abs(beta) > np.sort(np.abs(beta))[-151]] > low).sum(),
            150,
        ]

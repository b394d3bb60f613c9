import numpy as np
from numpy.testing import assert_allclose
from scipy import stats

from .driver import Tab


def test_the_threshold_gives_each_tail_probability():
    tab = Tab("page=tails&nu=2&sigma=5&t=50")
    assert tab.frame.sentence == (
        "τ is how much groups differ. "
        "P(τ > 50) is 1 in 16 under the Half-Cauchy, 1 in 100 under the Half-t and 1 in 6.6×10²² under the Half-Normal."
    )
    assert tab.row("table", "Half-Cauchy") == ["5", "0.0635", "5", "31.6", "318", "3,180", "none"]
    assert tab.row("table", "Half-t")[-1] == "mean"
    assert [row[-1] for row in tab.set(nu=5.5).card("table").rows] == ["all", "up to order 5", "none"]


def test_nu_carries_the_half_t_between_the_other_two_on_still_axes():
    tab = Tab("page=tails")
    axes = dict(tab.visit.picture.axes)
    for nu, law in ((1, stats.halfcauchy), (1e9, stats.halfnorm)):
        x, density = tab.set(nu=nu).layer("density", "Half-t")
        assert_allclose(density, law.pdf(x), rtol=1e-6)
        assert tab.visit.picture.axes == axes


def test_the_inverse_gamma_is_shown_on_the_scale_of_tau():
    tab = Tab("page=tails").set(inverse_gamma="yes").set(epsilon=0.001)
    tau, density = tab.layer("density", "Inverse Gamma on τ²")
    assert_allclose(density, 2 * tau * stats.invgamma.pdf(tau**2, 0.001, scale=0.001), rtol=1e-9, atol=1e-300)
    assert abs(tau[np.argmax(density)] - 0.0447) < 0.003
    assert tab.row("table", "Inverse Gamma on τ²")[-2:] == ["over 10³⁰⁸", "none"]


def test_a_likely_event_beside_a_rare_one_is_not_1_in_1():
    assert (
        f"{200 * stats.t.sf(4, 0.01):.1f}% under the Half-t and 1 in 16,000" in Tab("page=tails&nu=0.01").frame.sentence
    )

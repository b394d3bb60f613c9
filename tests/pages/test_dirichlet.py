import numpy as np
import pytest
from numpy.testing import assert_allclose

from .driver import Tab


def test_tiny_alphas_put_a_third_of_the_draws_in_each_corner():
    tab = Tab("page=dirichlet&alpha1=0.001&alpha2=0.001&alpha3=0.001&draws=3000")
    _, _, *shares = tab.layer("triangle", "on an edge")
    assert_allclose((np.array(shares) > 0.99).sum(1) / 3000, 1 / 3, atol=0.035)
    left, right, _, heights = tab.card("share1").layers[0].data.values()
    assert_allclose((heights * (right - left))[[0, -1]], [2 / 3, 1 / 3], atol=0.035)


def test_counts_update_the_prior():
    tab = Tab("page=dirichlet").press("flat").set(counts="8, 3; 1")
    assert tab.card("share1").title == "x₁: Beta(9, 6), over its dashed prior"
    assert "mean shares are 0.6, 0.27 and 0.13 (from 0.33, 0.33 and 0.33)" in tab.frame.sentence
    assert [tab.layer("share2", mean)[0] for mean in ("prior mean", "posterior mean")] == pytest.approx([1 / 3, 4 / 15])
    assert len({tab.card(f"share{i}").y for i in (1, 2, 3)}) == 1
    assert tab.height("share1", "prior", 0.25) == pytest.approx(1.5)
    assert [tab.set(counts=text).values["counts"] for text in ("8,3,1", "1,5 2 0")] == ["8 3 1", "1.5 2 0"]
    assert "could mean 1200 or 1.200" in tab.set(counts="1,200 300").errors["counts"]
    assert tab.set(counts="1 2").errors == {"counts": "Give 3 counts, one for each share; got 2"}


def test_both_ways_of_setting_alpha_give_the_same_law():
    tab = Tab("page=dirichlet&alpha1=2&alpha2=3&alpha3=5").set(by="mean")
    assert [tab.values[name] for name in ("concentration", "mean1", "mean3")] == ["10", "0.2", "0.5"]
    tab.set(mean1=0.6).set(by="component")
    assert [tab.values[f"alpha{i}"] for i in (1, 2, 3)] == ["6", "1.5", "2.5"]


def test_twenty_shares_stack_to_one():
    tab = Tab("page=dirichlet&counts=1+2+3").set(k=20).press("sparse")
    assert "Beta(4.8, 3.2)" in tab.card("share3").title
    assert sum((layer.data["top"] - layer.data["bottom"]).sum() for layer in tab.card("bars").layers) == pytest.approx(
        30
    )


def test_draws_glide_as_alpha_moves():
    tab = Tab("page=dirichlet&alpha1=2")
    assert_allclose(tab.layer("triangle", "draws")[0], tab.set(alpha1=2.01).layer("triangle", "draws")[0], atol=0.005)


@pytest.mark.parametrize(
    ("query", "means"), [("mean1=0.8", [0.8, 0.1, 0.1]), ("k=4&mean2=0.5&mean4=30%25", [0.1, 0.5, 0.1, 0.3])]
)
def test_means_that_a_link_does_not_name_make_room(query, means):
    tab = Tab(f"page=dirichlet&by=mean&{query}")
    assert [float(tab.values[f"mean{i + 1}"]) for i in range(len(means))] == means
    assert tab.layer("share1", "mean")[0] == pytest.approx(means[0])


def test_means_that_leave_no_room_are_scaled_with_a_word():
    tab = Tab("page=dirichlet&by=mean&mean1=0.8&mean2=0.6&mean3=0.6")
    assert "sum to 2, so each is divided" in tab.visit.picture.form.controls["room"]["label"]
    assert tab.layer("share1", "mean")[0] == pytest.approx(0.4)


def test_the_third_mean_of_many_is_called_the_rest():
    sentence = Tab("page=dirichlet&k=6").frame.sentence  # 2, 3 and 16 parts of 21
    assert "shares of x₁, x₂ and the rest together are 0.095, 0.14 and 0.76." in sentence

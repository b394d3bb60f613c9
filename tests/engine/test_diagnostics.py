import sys

import numpy as np
import pytest
from arviz_stats.base import array_stats
from numpy.testing import assert_allclose
from scipy import signal, special

from priors import gibbs
from priors.gibbs.diagnostics import diagnose


def autoregression(rho, *shape):
    return signal.lfilter([1], [1, -rho], np.random.default_rng(8).standard_normal(shape), axis=1)


def by_arviz(draws):
    axes = {"chain_axis": 0, "draw_axis": 1}
    return array_stats.ess(draws, **axes), array_stats.rhat(draws, **axes)


@pytest.mark.parametrize("rho", [0, 0.5, 0.9])
def test_autoregressions_have_their_known_size(rho):
    draws = autoregression(rho, 8, 20_000)
    assert diagnose(draws).ess == pytest.approx(160_000 * (1 - rho) / (1 + rho), rel=0.08)
    assert diagnose(draws).rhat < 1.005
    assert diagnose(draws + np.arange(8)[:, None]).rhat > 1.2
    assert diagnose(draws * 2.0 ** np.arange(8)[:, None]).rhat > 1.2


@pytest.mark.parametrize("n", [4, 5, 11, 12, 14, 101, 1000])
@pytest.mark.parametrize("rho", [-0.8, 0, 0.6, 0.999])
def test_arviz_agrees(rho, n):
    draws = autoregression(rho, 4, n, 12)
    draws[0, :, :3] = [0.0, 0.3, 9.0]  # one chain that never moves
    draws[..., 3:5] = draws[..., 3:5].round(1)  # ties
    assert_allclose(diagnose(draws), by_arviz(draws), rtol=1e-9)
    assert_allclose(diagnose(draws[1:2, :, 5:]).ess, array_stats.ess(draws[1:2, :, 5:], 0, 1), rtol=1e-9)


def test_chains_that_never_move_do_not_look_healthy():
    draws = autoregression(0, 4, 1000)
    draws[0] = 0
    assert diagnose(draws).rhat > 1.2
    assert diagnose(np.arange(4.0)[:, None].repeat(1000, 1)).rhat > 1e6
    assert np.isnan(diagnose(np.ones((1, 1000)))).all()


def test_a_stall_that_no_coefficient_shows_is_seen_in_the_linear_predictors():
    X, y = np.random.default_rng(0).normal(size=(8, 200)), np.arange(8) % 2
    fit = gibbs.probit(np.vstack([X, X[:1], 0 * X[:1]]), [*y, 0, 1], chains=4, rng=0, method="augmentation")
    assert np.median(fit.ess) > 1000
    assert (fit.worst.ess < 20, fit.worst.rhat > 1.5) == (True, True)
    assert_allclose(np.array(fit.diagnostics["eta"])[:, :9], by_arviz(fit.eta[..., :9]))


def test_the_log_posterior_and_sigma_are_diagnosed():
    X, y = np.random.default_rng(0).normal(size=(8, 3)), np.arange(8) % 2
    fit = gibbs.logistic(X, y, chains=4, draws=200, rng=0)
    log = special.log_expit((2 * y - 1) * (fit.beta @ X.T)).sum(-1) - (fit.beta**2).sum(-1) / 200
    assert np.ptp(fit.log_posterior - log) < 1e-10
    assert_allclose(fit.diagnostics["log_posterior"], by_arviz(fit.log_posterior))
    fit = gibbs.lasso(X, y, chains=4, draws=200, rng=0)
    assert_allclose(fit.diagnostics["sigma"], by_arviz(fit.sigma))


def test_without_arviz_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "arviz", None)
    with pytest.raises(ModuleNotFoundError, match="pip install arviz"):
        gibbs.logistic([[1.0]], [1], draws=5, warmup=5).to_arviz()

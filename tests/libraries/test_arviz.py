"""A fit in whichever ArviZ is installed. Opt-in: docs/choosing-a-prior.md gives the set-up."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from priors import gibbs

pytestmark = pytest.mark.filterwarnings("ignore")
X = np.column_stack([np.ones(6), [-0.86, -0.30, -0.05, 0.73, 1.1, 1.5]])
Y = [0, 1, 3, 5, 4, 5]


@pytest.mark.parametrize(
    ("model", "given", "names"),
    [
        (gibbs.logistic, {"trials": 5}, {"beta"}),
        (gibbs.lasso, {"sigma": 2}, {"beta"}),
        (gibbs.lasso, {}, {"beta", "sigma"}),
    ],
)
def test_a_fit_keeps_its_draws_and_its_diagnostics(model, given, names):
    import arviz

    fit = model(X, Y, draws=300, chains=4, rng=1, **given)
    data = fit.to_arviz()
    assert set(data.posterior.data_vars) == names
    assert data.posterior["beta"].dims == ("chain", "draw", "coefficient")
    for name in names:
        assert_array_equal(data.posterior[name], getattr(fit, name))
    assert_array_equal(data.sample_stats["lp"], fit.log_posterior)
    assert_allclose(arviz.ess(data)["beta"], fit.ess, rtol=1e-6)
    assert len(arviz.summary(data)) == len(names) + 1

"""Run the PyMC and NumPyro snippets. Opt-in: docs/choosing-a-prior.md gives the set-up."""

import numpy as np
import numpyro
import pytest
from numpy.testing import assert_allclose
from numpyro.infer.util import log_density

from priors import LKJ, snippet

from ..engine.cases import AT_ENDS, DISTINCT
from ..engine.composites import COMPOSITES, points_in, written_for

pytestmark = pytest.mark.filterwarnings("ignore")
numpyro.enable_x64()
EVERY = DISTINCT + AT_ENDS + COMPOSITES


def model_of(code):
    scope = {}
    exec(code, scope)
    return scope["model"]


def assert_same_density(code, law, found):
    gaps = np.array(found, float) - law.logpdf(points_in(law))
    assert_allclose(gaps, gaps[0] if "up to a constant" in code else 0, atol=1e-7)


@pytest.mark.parametrize("law", [law for law in written_for("PyMC", EVERY) if not isinstance(law, LKJ)], ids=repr)
def test_pymc(law):
    from pymc.model.transform.conditioning import remove_value_transforms

    code = snippet(law, "PyMC")
    model = remove_value_transforms(model_of(code))
    logp = model.compile_logp(mode="FAST_COMPILE")
    assert_same_density(code, law, [logp({"tau": x.astype(model["tau"].dtype)}) for x in points_in(law)])


@pytest.mark.parametrize("law", [law for law in EVERY if isinstance(law, LKJ)], ids=repr)
def test_pymc_correlations(law):
    """The density of the Cholesky factor also has the Jacobian of the map to the matrix."""
    import pymc as pm

    code = snippet(law, "PyMC")
    model = model_of(code)
    factors = np.linalg.cholesky(points_in(law))
    log_jacobians = np.log(np.linalg.diagonal(factors)) @ np.arange(law.size)[::-1]
    assert_same_density(code, law, pm.logp(model["tau_cholesky"], factors).eval() - log_jacobians)
    assert_allclose(model["tau"].eval({model["tau_cholesky"]: factors[0]}), points_in(law)[0], atol=1e-12)


@pytest.mark.parametrize("law", written_for("NumPyro", EVERY), ids=repr)
def test_numpyro(law):
    code = snippet(law, "NumPyro")
    assert_same_density(code, law, [log_density(model_of(code), (), {}, {"tau": x})[0] for x in points_in(law)])

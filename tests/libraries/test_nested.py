"""Run the code for shifted, mirrored, cut and pooled laws. Opt-in: docs/choosing-a-prior.md gives the set-up."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from numpyro import handlers
from numpyro.infer.util import log_density

from priors import snippet

from ..engine.test_draws import assert_follows
from ..engine.test_nested_code import NESTED, points_in
from .test_python import model_of
from .test_r_and_stan import in_r, run_r, stan_log_density, write_brms_model

pytestmark = pytest.mark.filterwarnings("ignore")
each_law = pytest.mark.parametrize("law", NESTED.values(), ids=list(NESTED))


@each_law
def test_pymc(law):
    import pymc as pm

    model = model_of(snippet(law, "PyMC"))
    assert_follows(law, pm.draw(model["tau"], 600, random_seed=1))
    # On the sampler's own scale, so that the bounds are those of its transform.
    (free,) = model.value_vars
    (tau,) = model.replace_rvs_by_values([model["tau"]])
    at = model.compile_fn([tau, model.logp(jacobian=False), model.dlogp()], inputs=[free])
    start = model.initial_point()[free.name]
    x, found, slopes = zip(*(at({free.name: start + step}) for step in np.linspace(-3, 3, 13)), strict=True)
    assert np.ptp(found - law.logpdf(x)) < 1e-6
    assert np.isfinite(slopes).all()
    assert_allclose(np.sort([at({free.name: far})[0] for far in (-np.inf, np.inf)]), law.support)


@each_law
def test_numpyro(law):
    model = model_of(snippet(law, "NumPyro"))
    x = points_in(law)
    assert np.ptp([log_density(model, (), {}, {"tau": point})[0] for point in x] - law.logpdf(x)) < 1e-7
    support = handlers.trace(handlers.substitute(model, {"tau": x[0]})).get_trace()["tau"]["fn"].support
    support = getattr(support, "base_constraint", support)
    assert_allclose([getattr(support, "lower_bound", -np.inf), getattr(support, "upper_bound", np.inf)], law.support)


@each_law
def test_r(law, tmp_path):
    x = np.append(points_in(law), [-1e3, 1e3])
    shown = f"c(tau_logpdf({in_r(x)}), tau_draws(5000))"
    found = run_r(f"{snippet(law, 'R')}\nset.seed(1); cat(sprintf('%.17g', {shown}))", tmp_path)
    assert_allclose(found[: x.size], law.logpdf(x), rtol=1e-9, atol=1e-9)
    assert_follows(law, found[x.size :])


def assert_densities_and_bounds(folder, parameter, spell):
    at = stan_log_density(folder)
    code = (folder / "model.stan").read_text()
    start = {parameter(name): spell(float(law.median())) for name, law in NESTED.items()}
    for name, law in NESTED.items():
        x = points_in(law)
        assert np.ptp([at(start | {parameter(name): spell(point)}) for point in x] - law.logpdf(x)) < 1e-8, name
        declared = re.search(rf"^ +(?:real|vector)(.*) {parameter(name)};", code, re.M)[1]
        bounds = {"lower": "-inf", "upper": "inf"} | dict(re.findall(r"(lower|upper)=([^,>]+)", declared))
        assert tuple(map(float, bounds.values())) == law.support


def test_stan(tmp_path):
    """All in one model, which saves compiling one for each."""
    code = "\n".join(snippet(law, "Stan", name) for name, law in NESTED.items())
    blocks = {
        block: "".join(re.findall(rf"^{block} {{\n(.*?)^}}", code, re.S | re.M))
        for block in ("functions", "parameters", "model")
    }
    (tmp_path / "model.stan").write_text("".join(f"{block} {{\n{lines}}}\n" for block, lines in blocks.items()))
    (tmp_path / "data.json").write_text("{}")
    assert_densities_and_bounds(tmp_path, str, float)


def test_brms(tmp_path):
    codes = {name: snippet(law, "brms", name) for name, law in NESTED.items()}
    total = " + ".join(codes)
    priors = " + ".join(f'{name}_prior("b", nlpar = "{name}")' for name in codes)
    densities = " + ".join(f"{name}_density" for name in codes)
    model = f"bf(y ~ {total}, {total} ~ 1, nl = TRUE), family = bernoulli()"
    write_brms_model(tmp_path, "\n".join(codes.values()), model, priors, densities)
    assert_densities_and_bounds(tmp_path, "b_{}".format, lambda x: [x])

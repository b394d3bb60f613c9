"""Run each export's own prior predictive beside ours. Opt-in: docs/choosing-a-prior.md gives the set-up."""

import io
import json
import os
import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from priors import Normal, Regression, snippet
from priors.regression_code import stan_data
from priors.tables.files import read_table

from ..engine.regressions import COMPILED, MODELS, NUMBERS, TABLE
from .test_r_and_stan import run, run_r

pytestmark = pytest.mark.filterwarnings("ignore")
DRAWS, THIN = 1500, 3


def table_of(name):
    return pd.DataFrame(NUMBERS if name == "r2d2" else TABLE)


def features(model, y):
    """Of each simulated data set: some rows, the mean, the spread, and the trend along each column."""
    design = model.design
    columns = np.column_stack([design.x, design.offset, *(group.index == 0 for group in design.groups)])
    trends = y @ (columns - columns.mean(0))
    return np.column_stack([y[:, :2], y.mean(1), y.std(1), np.abs(y[:, 0] - y[:, 1]), trends]).round(6)


def assert_same_predictive(model, y, correlations=None):
    ours = model.simulate(20_000, 1)
    y = np.asarray(y, float).reshape(DRAWS, model.design.rows)
    assert stats.ks_2samp(features(model, y), features(model, ours.y)).pvalue.min() > 1e-4
    if model.roles.sizes:
        first = next(values for name, values in ours.parameters.items() if name.startswith("cor_"))
        assert stats.ks_2samp(np.ravel(correlations), first).pvalue > 1e-4


def first_correlation(draws):
    return np.asarray(draws["L_clinic"])[..., 1, 0] if "L_clinic" in draws else None


def built(name, library):
    scope = {"data": table_of(name)}
    exec(snippet(MODELS[name], library), scope)
    return scope["model"]


def sample_stan(folder):
    run("make", "O=0", "PRECOMPILED_HEADERS=false", str(folder / "model"), cwd=os.environ["CMDSTAN"])
    settings = f"sample num_warmup=400 num_samples={DRAWS * THIN} thin={THIN} random seed=1"
    run("./model", *settings.split(), "data", "file=data.json", "output", "file=out.csv", cwd=folder)
    return pd.read_csv(folder / "out.csv", comment="#")


def in_brms(name, folder, then):
    """Runs the export with a brm that stops short of compiling, so that CmdStan can do that."""
    table_of(name).to_csv(folder / "data.csv", index=False)
    start = """data <- read.csv("data.csv", check.names = FALSE, encoding = "UTF-8")
    brm <- function(...) brms::brm(..., empty = TRUE)"""
    return run_r(f"{start}\n{snippet(MODELS[name], 'brms')}\n{then}", folder)


def with_outcomes(program):
    """brms's own likelihood, repeated as a generator. Its posterior_predict would need RStan."""
    likelihood = re.search(r"^  if \(!prior_only\) (\{.*?^  \})", program, re.S | re.M)[1]
    plain = re.sub(r"(?:_id)?_glm(_lp.f\(Y \| )Xc, (\w+), b", r"\1\2 + Xc * b", likelihood)
    generator = re.sub(r"target \+= (\w+)_lp.f\(Y \| ", r"y_rep = \1_rng(", plain)
    return program.replace("generated quantities {", f"generated quantities {{\n  array[N] real y_rep;\n  {generator}")


def test_the_comparison_sees_an_intercept_that_is_not_at_the_means():
    model = MODELS["r2d2"]
    with pytest.raises(AssertionError):
        assert_same_predictive(model, model.with_priors({"Intercept": Normal(10, 1)}).simulate(DRAWS, 2).y)


@pytest.mark.parametrize("name", MODELS)
def test_pymc(name):
    import pymc as pm

    model = built(name, "PyMC")
    draws = pm.sample_prior_predictive(DRAWS, model, random_seed=1).prior
    assert_same_predictive(MODELS[name], draws["y"], first_correlation(draws))


@pytest.mark.parametrize("name", MODELS)
def test_bambi(name):
    draws = built(name, "Bambi").prior_predictive(DRAWS, random_seed=1)
    (y,) = draws.prior_predictive.data_vars.values()
    assert_same_predictive(MODELS[name], y, first_correlation(draws.prior))


@pytest.mark.parametrize("name", MODELS)
def test_numpyro(name):
    import jax
    import numpyro
    from numpyro.infer import MCMC, NUTS, Predictive

    numpyro.enable_x64()
    model = built(name, "NumPyro")
    key = jax.random.key(1)
    prior = {}
    if "Predictive cannot" in snippet(MODELS[name], "NumPyro"):
        hidden = numpyro.handlers.block(numpyro.handlers.seed(model, 0), hide=["y"])
        chain = MCMC(NUTS(hidden), num_warmup=400, num_samples=DRAWS * THIN, thinning=THIN, progress_bar=False)
        chain.run(key)
        prior = chain.get_samples()
    draws = prior | Predictive(model, prior, num_samples=DRAWS)(key)
    assert_same_predictive(MODELS[name], draws["y"], first_correlation(draws))


@pytest.mark.parametrize("name", MODELS)
def test_stan(name, tmp_path):
    (tmp_path / "model.stan").write_text(snippet(MODELS[name], "Stan"))
    (tmp_path / "data.json").write_text(json.dumps(stan_data(MODELS[name])))
    if name not in COMPILED:
        run(f"{os.environ['CMDSTAN']}/bin/stanc", "model.stan", cwd=tmp_path)
        return
    draws = sample_stan(tmp_path)
    assert_same_predictive(MODELS[name], draws.filter(like="y_rep"), draws.get("L_clinic.2.1"))


@pytest.mark.parametrize("name", COMPILED)
def test_brms(name, tmp_path):
    write = """writeLines(stancode(fit), "model.stan")
    plain <- function(v) if (is.null(dim(v)) && length(v) == 1) jsonlite::unbox(v) else v
    jsonlite::write_json(lapply(unclass(standata(fit)), plain), "data.json", digits = NA)"""
    in_brms(name, tmp_path, write)
    (tmp_path / "model.stan").write_text(with_outcomes((tmp_path / "model.stan").read_text()))
    draws = sample_stan(tmp_path)
    assert_same_predictive(MODELS[name], draws.filter(like="y_rep"), draws.get("cor_1.1"))


@pytest.mark.parametrize("name", ["bernoulli", "poisson"])
def test_brms_codes_the_columns_as_we_do(name, tmp_path):
    design = MODELS[name].design
    found = in_brms(name, tmp_path, "cat(sprintf('%.17g', standata(fit)$X))").reshape(-1, design.rows).T
    assert_allclose(found[:, design.intercept :], design.x + design.means, atol=1e-9)


AWKWARD = """x,smoker,short,arm,year,gappy
1.5,TRUE,T, b,100000,TRUE
2.5,FALSE,F, a,200000,NA
4.0,TRUE,F,b,200000,FALSE
7.0,FALSE,T,c,100000,TRUE
8.0,FALSE,T,a,300000,FALSE
"""
#: As pandas reads that file, with booleans as numbers, and as we do, with them as categories.
READINGS = {"pandas": pd.read_csv(io.StringIO(AWKWARD)), "ours": read_table(AWKWARD.encode())}


def awkward(reader, formula):
    model = Regression(formula, READINGS[reader], "poisson", drop_incomplete=True)
    keys = [*model.roles.members, *list(model.roles.members["b"])[:1]]
    return model.with_priors(dict.fromkeys(keys, Normal(0, 1)))


AWKWARD_MODELS = [
    ("pandas", "y ~ smoker:x + gappy"),
    ("pandas", "y ~ 0 + smoker + arm"),
    ("pandas", "y ~ factor(year) + factor(smoker) + factor(x)"),
    ("ours", "y ~ smoker + short + arm + gappy"),
]


@pytest.mark.parametrize(("reader", "formula"), AWKWARD_MODELS)
def test_brms_has_our_columns_however_r_read_the_file(reader, formula, tmp_path):
    model = awkward(reader, formula)
    (tmp_path / "data.csv").write_text(AWKWARD)
    start = 'data <- read.csv("data.csv")\nbrm <- function(...) brms::brm(..., empty = TRUE)'
    found = run_r(f"{start}\n{snippet(model, 'brms')}\ncat(standata(fit)$X)", tmp_path)
    design = model.design
    columns = found.reshape(-1, design.rows)[design.intercept :]  # a slope with its own prior may come last
    assert sorted(columns.tolist()) == sorted((design.x + design.means).T.round(9).tolist())


@pytest.mark.parametrize(("reader", "formula"), AWKWARD_MODELS[:2])
def test_bambi_takes_booleans_for_numbers(reader, formula):
    model = awkward(reader, formula)
    scope = {"data": READINGS["pandas"]}
    exec(snippet(model, "Bambi"), scope)
    terms = scope["model"].components["mu"].common_terms.values()
    assert [term.categorical for term in terms] == [False] * len(model.design.columns)


def test_bambi_fits_with_priors_that_tie_its_terms_together():
    scope = {"data": table_of("bernoulli").assign(y=np.arange(24) % 2)}
    exec(snippet(MODELS["bernoulli"], "Bambi"), scope)
    fit = scope["model"].fit(draws=20, tune=20, chains=1, random_seed=1, progressbar=False)
    assert {"x1", "tau", "cor_clinic__armb__armc", "armb|clinic"} <= set(fit.posterior.data_vars)

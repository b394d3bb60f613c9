"""Run the R, Stan and brms snippets. Opt-in: docs/choosing-a-prior.md gives the set-up."""

import json
import os
import subprocess

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from priors import Dirichlet, PolyaGamma, snippet

from ..engine.cases import DISTINCT, points_of

WITH_DENSITY = [law for law in DISTINCT if not isinstance(law, PolyaGamma)]
#: For each class of brms prior: a model with such a parameter, and values for its other parameters.
BRMS_MODELS = {
    "sd": ("y ~ 0 + (1 | g)", "sd_1", {"z_1": [[0.0] * 4]}),
    "b": ("y ~ 0 + x", "b", {}),
    "simo": ("y ~ 0 + mo(x)", "simo_1", {"bsp": [0.0]}),
}


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


def run_r(code, folder):
    (folder / "script.R").write_text(code, "utf-8")
    return np.array(run("Rscript", "script.R", cwd=folder).split(), float)


def assert_stan_density(folder, law, points):
    """Compile model.stan and compare log densities up to a constant, which is all that Stan keeps."""
    run("make", "O=0", "PRECOMPILED_HEADERS=false", str(folder / "model"), cwd=os.environ["CMDSTAN"])
    found = []
    for point in points:
        (folder / "point.json").write_text(json.dumps(point))
        arguments = (
            "log_prob constrained_params=point.json jacobian=0 data file=data.json output file=out.csv sig_figs=15"
        )
        run("./model", *arguments.split(), cwd=folder)
        rows = [line for line in (folder / "out.csv").read_text().splitlines() if not line.startswith("#")]
        found.append(float(rows[1].split(",")[0]))
    assert np.ptp(found - law.logpdf(points_of(law))) < 1e-9


@pytest.mark.parametrize("law", DISTINCT, ids=repr)
def test_r(law, tmp_path):
    code, first = snippet(law, "R"), law.marginal(0) if isinstance(law, Dirichlet) else law
    draws = run_r(f"{code}\nset.seed(1); cat(sprintf('%.17g', tau_draws(20000)[1:20000]))", tmp_path)
    assert stats.kstest(draws, first.cdf).pvalue > 1e-4
    if not isinstance(law, PolyaGamma):
        calls = ", ".join(f"tau_logpdf(c({', '.join(map(str, np.atleast_1d(x)))}))" for x in points_of(law))
        assert_allclose(
            run_r(f"{code}\ncat(sprintf('%.17g', c({calls})))", tmp_path), law.logpdf(points_of(law)), atol=1e-9
        )


@pytest.mark.parametrize("law", WITH_DENSITY, ids=repr)
def test_stan(law, tmp_path):
    (tmp_path / "model.stan").write_text(snippet(law, "Stan"))
    (tmp_path / "data.json").write_text("{}")
    assert_stan_density(tmp_path, law, [{"tau": x.tolist()} for x in points_of(law)])


@pytest.mark.parametrize("law", WITH_DENSITY, ids=repr)
def test_brms(law, tmp_path):
    code = snippet(law, "brms")
    formula, parameter, others = next(model for kind, model in BRMS_MODELS.items() if f'class = "{kind}"' in code)
    extra = ", stanvars = tau_density" if "tau_density" in code else ""
    run_r(
        f"""{code}
        d <- data.frame(y = c(0, 1, 0, 1), x = 0:3, g = letters[1:4])
        given <- list({formula}, d, bernoulli(), prior = tau_prior{extra})
        writeLines(do.call(stancode, given), "model.stan")
        data <- unclass(do.call(standata, given))
        data$prior_only <- 1
        plain <- lapply(data, function(v) if (is.null(dim(v)) && length(v) == 1) jsonlite::unbox(v) else v)
        jsonlite::write_json(plain, "data.json", digits = NA)""",
        tmp_path,
    )
    assert_stan_density(tmp_path, law, [{parameter: np.atleast_1d(x).tolist(), **others} for x in points_of(law)])

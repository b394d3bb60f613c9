"""Run the R, Stan and brms snippets. Opt-in: docs/choosing-a-prior.md gives the set-up."""

import json
import os
import re
import subprocess

import numpy as np
import pytest
from numpy.testing import assert_allclose

from priors import LKJ, Beta, Dirichlet, Gamma, HalfStudentT, Laplace, Normal, Poisson, PolyaGamma, snippet
from priors.joint import JointLaw

from ..engine.cases import AT_ENDS, DISTINCT, points_of
from ..engine.test_draws import assert_follows

WITH_DENSITY = [law for law in DISTINCT if not isinstance(law, PolyaGamma | Poisson)]
ENDS = {f"p{i}": law for i, law in enumerate(AT_ENDS) if not isinstance(law, PolyaGamma | Poisson)}
#: For each role in brms: a model with such a parameter, its name in Stan, and values for the other parameters.
BRMS_MODELS = {
    "sd": ("y ~ 0 + (1 | g), family = bernoulli()", "sd_1", {"z_1": [[0.0] * 4]}),
    "b": ("y ~ 0 + x, family = bernoulli()", "b", {}),
    "b_x": ("y ~ 0 + x, family = bernoulli()", "b", {}),
    "simo": ("y ~ 0 + mo(x), family = bernoulli()", "simo_1", {"bsp": [0.0]}),
    "Intercept": ("y ~ 1, family = bernoulli()", "Intercept", {}),
    "sigma": ("y ~ 0, family = gaussian()", "sigma", {}),
    "shape": ("y ~ 0, family = negbinomial()", "shape", {}),
    "phi": ("share ~ 0, family = Beta()", "phi", {}),
    "zi": ("y ~ 0, family = zero_inflated_poisson()", "zi", {}),
}
IN_ROLES = [
    *((law, "sd" if law.support[0] >= 0 else "b") for law in WITH_DENSITY if not isinstance(law, JointLaw)),
    (Dirichlet([0.7, 2.3, 1.9]), "simo"),
    (Normal(0.7, 2.3), "Intercept"),
    (Gamma(0.7, 2.3), "Intercept"),
    (Laplace(0.7, 2.3), "b_x"),
    (HalfStudentT(0.7, 2.3), "sigma"),
    (Gamma(0.7, 2.3), "shape"),
    (Gamma(0.7, 2.3), "phi"),
    (Beta(0.7, 2.3), "zi"),
]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


def run_r(code, folder):
    (folder / "script.R").write_text(code, "utf-8")
    return np.array(run("Rscript", "script.R", cwd=folder).split(), float)


def in_r(x):
    vector = f"c({', '.join(map(str, np.ravel(x)))})"
    return f"matrix({vector}, {len(x)})" if np.ndim(x) == 2 else vector


def stan_log_density(folder):
    """Compile model.stan. The function returned is right up to a constant, which is all that Stan keeps."""
    run("make", "O=0", "PRECOMPILED_HEADERS=false", str(folder / "model"), cwd=os.environ["CMDSTAN"])

    def at(point):
        (folder / "point.json").write_text(json.dumps(point))
        arguments = "log_prob constrained_params=point.json jacobian=0 data file=data.json output file=out.csv"
        run("./model", *arguments.split(), "sig_figs=18", cwd=folder)
        rows = [line for line in (folder / "out.csv").read_text().splitlines() if not line.startswith("#")]
        return float(rows[1].split(",")[0])

    return at


def assert_stan_density(folder, law, points):
    assert np.ptp([*map(stan_log_density(folder), points)] - law.logpdf(points_of(law))) < 1e-9


def assert_stan_densities(folder, laws, spell):
    """Of one model with a parameter for each law, which saves compiling one for each. The sum runs to 1e7."""
    at = stan_log_density(folder)
    start = {name: spell(points_of(law)[0]) for name, law in laws.items()}
    for name, law in laws.items():
        found = [at(start | {name: spell(x)}) for x in points_of(law)]
        assert np.ptp(found - law.logpdf(points_of(law))) < 1e-6, law


def write_brms_model(folder, code, model, priors, stanvars):
    run_r(
        f"""{code}
        d <- data.frame(y = c(0, 1, 0, 1), share = 1:4 / 5, x = 0:3, g = letters[1:4])
        given <- list({model}, data = d, prior = {priors}, stanvars = {stanvars or "NULL"})
        writeLines(do.call(stancode, given), "model.stan")
        data <- unclass(do.call(standata, given))
        data$prior_only <- 1
        plain <- lapply(data, function(v) if (is.null(dim(v)) && length(v) == 1) jsonlite::unbox(v) else v)
        jsonlite::write_json(plain, "data.json", digits = NA)""",
        folder,
    )


@pytest.mark.parametrize("law", DISTINCT + AT_ENDS, ids=repr)
def test_r(law, tmp_path):
    code = snippet(law, "R")
    first = law.marginal(0) if isinstance(law, JointLaw) else law
    entry = "[, 1, ncol(draws)]" if isinstance(law, LKJ) else "[1:20000]"
    draws = run_r(f"{code}\nset.seed(1); draws <- tau_draws(20000); cat(sprintf('%.17g', draws{entry}))", tmp_path)
    assert_follows(first, draws)
    if not isinstance(law, PolyaGamma):
        calls = ", ".join(f"tau_logpdf({in_r(x)})" for x in points_of(law))
        assert_allclose(
            run_r(f"{code}\ncat(sprintf('%.17g', c({calls})))", tmp_path), law.logpdf(points_of(law)), atol=1e-9
        )


@pytest.mark.parametrize("law", WITH_DENSITY, ids=repr)
def test_stan(law, tmp_path):
    (tmp_path / "model.stan").write_text(snippet(law, "Stan"))
    (tmp_path / "data.json").write_text("{}")
    assert_stan_density(tmp_path, law, [{"tau": x.tolist()} for x in points_of(law)])


def test_stan_draws_a_poisson(tmp_path):
    law = Poisson(2.3)
    (tmp_path / "model.stan").write_text(snippet(law, "Stan"))
    run("make", "O=0", "PRECOMPILED_HEADERS=false", str(tmp_path / "model"), cwd=os.environ["CMDSTAN"])
    arguments = "sample num_samples=20000 algorithm=fixed_param random seed=1 output file=out.csv"
    run("./model", *arguments.split(), cwd=tmp_path)
    rows = [line for line in (tmp_path / "out.csv").read_text().splitlines() if not line.startswith("#")]
    assert_follows(law, np.loadtxt(rows[1:], delimiter=",")[:, -1])


def test_stan_at_the_sliders_ends(tmp_path):
    code = "\n".join(snippet(law, "Stan", name) for name, law in ENDS.items())
    blocks = {
        block: dict.fromkeys(re.findall(rf"^{block} {{\n(.*?)^}}", code, re.S | re.M))
        for block in ("functions", "parameters", "model")
    }
    (tmp_path / "model.stan").write_text(
        "".join(f"{block} {{\n{''.join(lines)}}}\n" for block, lines in blocks.items())
    )
    (tmp_path / "data.json").write_text("{}")
    assert_stan_densities(tmp_path, ENDS, lambda x: x.tolist())


@pytest.mark.parametrize(("law", "role"), IN_ROLES, ids=str)
def test_brms(law, role, tmp_path):
    code, (model, parameter, others) = snippet(law, "brms", role=role), BRMS_MODELS[role]
    write_brms_model(tmp_path, code, model, "tau_prior", "tau_density" * ("tau_density" in code))
    values = [x.tolist() if parameter == role != "b" else np.atleast_1d(x).tolist() for x in points_of(law)]
    assert_stan_density(tmp_path, law, [{parameter: value, **others} for value in values])


def test_brms_correlations(tmp_path):
    """brms samples the Cholesky factor, whose density also has the Jacobian of the map to the matrix."""
    law = LKJ(1.7, 3)
    model = "y ~ 0 + (1 + x + share | g), family = bernoulli()"
    write_brms_model(tmp_path, snippet(law, "brms", role="cor"), model, "tau_prior", "")
    at = stan_log_density(tmp_path)
    factors = np.linalg.cholesky(points_of(law))
    found = [at({"L_1": factor.tolist(), "sd_1": [1.0] * 3, "z_1": [[0.0] * 4] * 3}) for factor in factors]
    assert np.ptp(found - np.log(factors[:, 1, 1]) - law.logpdf(points_of(law))) < 1e-9


def test_brms_at_the_sliders_ends_with_the_role_left_open(tmp_path):
    laws = {name: law for name, law in ENDS.items() if not isinstance(law, JointLaw)}
    codes, total = {name: snippet(law, "brms", name) for name, law in laws.items()}, " + ".join(laws)
    priors = " + ".join(f'{name}_prior("b", nlpar = "{name}")' for name in laws)
    densities = {code.partition("stanvar(")[2]: f"{name}_density" for name, code in codes.items() if "stanvar(" in code}
    model = f"bf(y ~ {total}, {total} ~ 1, nl = TRUE), family = bernoulli()"
    write_brms_model(tmp_path, "\n".join(codes.values()), model, priors, " + ".join(densities.values()))
    assert_stan_densities(tmp_path, {f"b_{name}": law for name, law in laws.items()}, lambda x: [x])

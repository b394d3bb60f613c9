"""Run the R, Stan and brms snippets. Opt-in: docs/choosing-a-prior.md gives the set-up.

Starting R and compiling Stan take most of the time, so many laws share each script and each model.
"""

import json
import os
import re
import subprocess

import numpy as np
import pytest
from numpy.testing import assert_allclose

from priors import LKJ, Beta, Dirichlet, Gamma, HalfStudentT, Laplace, Normal, PolyaGamma, snippet
from priors.joint import JointLaw

from ..engine.cases import AT_ENDS, DISTINCT, points_of
from ..engine.composites import COMPOSITES, points_in, written_for
from ..engine.test_draws import assert_follows

IN_R = written_for("R", DISTINCT + AT_ENDS + COMPOSITES)
COUNTS = [law for law in written_for("Stan", DISTINCT + AT_ENDS) if getattr(law, "discrete", False)]
#: The log density of a whole model is right to fewer places where its terms run to 1e7.
BATCHES = [pytest.param(DISTINCT + COMPOSITES, 1e-9, id="distinct"), pytest.param(AT_ENDS, 1e-6, id="ends")]
#: For each role in brms: a formula with such a parameter, its family, its name in Stan, and the other parameters.
#: {y} is the response, and {k} counts the formulas with groups.
BRMS_MODELS = {
    "sd": ("0 + (1 | g)", "bernoulli", "sd_{k}", {"z_{k}": [[0.0] * 4]}),
    "b": ("0 + x", "bernoulli", "b_{y}", {}),
    "b_x": ("0 + x", "bernoulli", "b_{y}", {}),
    "simo": ("0 + mo(x)", "bernoulli", "simo_{y}_1", {"bsp_{y}": [0.0]}),
    "Intercept": ("1", "bernoulli", "Intercept_{y}", {}),
    "sigma": ("0", "gaussian", "sigma_{y}", {}),
    "shape": ("0", "negbinomial", "shape_{y}", {}),
    "phi": ("0", "Beta", "phi_{y}", {}),
    "zi": ("0", "zero_inflated_poisson", "zi_{y}", {}),
}
IN_ROLES = [
    *(
        (law, "sd" if law.support[0] >= 0 else "b")
        for law in written_for("brms", DISTINCT + COMPOSITES)
        if not isinstance(law, JointLaw)
    ),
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


def compile_stan(folder):
    run("make", "O=0", "PRECOMPILED_HEADERS=false", str(folder / "model"), cwd=os.environ["CMDSTAN"])


def stan_log_density(folder):
    """Compile model.stan. The function returned is right up to a constant, which is all that Stan keeps."""
    compile_stan(folder)

    def at(point):
        (folder / "point.json").write_text(json.dumps(point))
        arguments = "log_prob constrained_params=point.json jacobian=0 data file=data.json output file=out.csv"
        run("./model", *arguments.split(), "sig_figs=18", cwd=folder)
        rows = [line for line in (folder / "out.csv").read_text().splitlines() if not line.startswith("#")]
        return float(rows[1].split(",")[0])

    return at


def assert_stan_densities(folder, laws, spell, tolerance, others=None):
    """Of one model with a parameter for each law."""
    at = stan_log_density(folder)
    start = {name: spell(name, points_of(law)[0]) for name, law in laws.items()} | (others or {})
    for name, law in laws.items():
        found = [at(start | {name: spell(name, x)}) for x in points_of(law)]
        assert np.ptp(found - law.logpdf(points_of(law))) < tolerance, law


def write_stan_model(folder, codes):
    """One program with the blocks of them all."""
    code = "\n".join(codes)
    blocks = {
        block: "".join(dict.fromkeys(re.findall(rf"^{block} {{\n(.*?)^}}", code, re.S | re.M)))
        for block in ("functions", "parameters", "model", "generated quantities")
    }
    (folder / "model.stan").write_text("".join(f"{block} {{\n{lines}}}\n" for block, lines in blocks.items()))
    (folder / "data.json").write_text("{}")


def stanvars_of(codes):
    """Each function once."""
    named = {code.partition("stanvar(")[2]: f"{name}_density" for name, code in codes.items() if "stanvar(" in code}
    return " + ".join(named.values())


def write_brms_model(folder, code, model, priors, stanvars, columns=""):
    run_r(
        f"""{code}
        d <- data.frame(y = c(0, 1, 0, 1), share = 1:4 / 5, x = 0:3, g = letters[1:4])
        {columns}
        given <- list({model}, data = d, prior = {priors}, stanvars = {stanvars or "NULL"})
        writeLines(do.call(stancode, given), "model.stan")
        data <- unclass(do.call(standata, given))
        data$prior_only <- 1
        plain <- lapply(data, function(v) if (is.null(dim(v)) && length(v) == 1) jsonlite::unbox(v) else v)
        jsonlite::write_json(plain, "data.json", digits = NA)""",
        folder,
    )


@pytest.fixture(scope="module")
def r_folder(tmp_path_factory):
    """Where R has saved the draws and the log densities of each law, or else its error."""
    folder = tmp_path_factory.mktemp("r")
    script = ["save <- function(x, file) writeLines(sprintf('%.17g', x), file)"]
    for i, law in enumerate(IN_R):
        entry = "[, 1, ncol(draws)]" if isinstance(law, LKJ) else "[1:20000]"
        calls = "" if isinstance(law, PolyaGamma) else ", ".join(f"tau_logpdf({in_r(x)})" for x in points_in(law))
        script.append(f"""tryCatch(local({{
            {snippet(law, "R")}
            set.seed(1); draws <- tau_draws(20000)
            save(draws{entry}, "draws{i}"); save(c(numeric(0){calls and ", "}{calls}), "logs{i}")
        }}), condition = function(error) writeLines(conditionMessage(error), "error{i}"))""")
    run_r("\n".join(["suppressMessages(loadNamespace('brms')) -> loaded", *script]), folder)
    return folder


@pytest.mark.parametrize(("i", "law"), list(enumerate(IN_R)), ids=repr)
def test_r(i, law, r_folder):
    assert not (error := r_folder / f"error{i}").exists(), error.read_text()
    assert_follows(law.marginal(0) if isinstance(law, JointLaw) else law, np.loadtxt(r_folder / f"draws{i}"))
    if not isinstance(law, PolyaGamma):
        assert_allclose(np.loadtxt(r_folder / f"logs{i}"), law.logpdf(points_in(law)), atol=1e-9)


@pytest.mark.parametrize(("batch", "tolerance"), BATCHES)
def test_stan(batch, tolerance, tmp_path):
    laws = {f"p{i}": law for i, law in enumerate(written_for("Stan", batch)) if law not in COUNTS}
    write_stan_model(tmp_path, [snippet(law, "Stan", name) for name, law in laws.items()])
    assert_stan_densities(tmp_path, laws, lambda _, x: x.tolist(), tolerance)


def test_stan_draws_counts(tmp_path):
    write_stan_model(tmp_path, [snippet(law, "Stan", f"p{i}") for i, law in enumerate(COUNTS)])
    compile_stan(tmp_path)
    arguments = "sample num_samples=20000 algorithm=fixed_param random seed=1 output file=out.csv"
    run("./model", *arguments.split(), cwd=tmp_path)
    rows = [line for line in (tmp_path / "out.csv").read_text().splitlines() if not line.startswith("#")]
    for law, draws in zip(COUNTS, np.loadtxt(rows[1:], delimiter=",").T[-len(COUNTS) :], strict=True):
        assert_follows(law, draws)


def test_brms_in_every_role(tmp_path):
    """Each law has a response of its own, in one multivariate model."""
    codes, formulas, columns, laws, others, vectors = {}, [], [], {}, {}, set()
    groups = 0
    for i, (law, role) in enumerate(IN_ROLES):
        y = f"y{i}"
        terms, family, parameter, rest = BRMS_MODELS[role]
        if role == "sd":
            groups += 1
        codes[y] = snippet(law, "brms", y, role)
        formulas.append(f"bf({y} ~ {terms}, family = {family}())")
        columns.append(f'd${y} <- d${"share" if family == "Beta" else "y"}; {y}_prior$resp <- "{y}"')
        laws[name := parameter.format(y=y, k=groups)] = law
        others |= {key.format(y=y, k=groups): value for key, value in rest.items()}
        if role in ("sd", "b", "b_x"):
            vectors.add(name)
    model = " + ".join([*formulas, "set_rescor(FALSE)"])
    priors = " + ".join(f"{y}_prior" for y in codes)
    write_brms_model(tmp_path, "\n".join(codes.values()), model, priors, stanvars_of(codes), "\n".join(columns))
    assert_stan_densities(tmp_path, laws, lambda name, x: [x] if name in vectors else x.tolist(), 1e-9, others)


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
    laws = {f"p{i}": law for i, law in enumerate(written_for("brms", AT_ENDS)) if not isinstance(law, JointLaw)}
    codes = {name: snippet(law, "brms", name) for name, law in laws.items()}
    total = " + ".join(laws)
    priors = " + ".join(f'{name}_prior("b", nlpar = "{name}")' for name in laws)
    model = f"bf(y ~ {total}, {total} ~ 1, nl = TRUE), family = bernoulli()"
    write_brms_model(tmp_path, "\n".join(codes.values()), model, priors, stanvars_of(codes))
    assert_stan_densities(tmp_path, {f"b_{name}": law for name, law in laws.items()}, lambda _, x: [x], 1e-6)

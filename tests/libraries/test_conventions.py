"""Every call that the reader knows is run in its own library, and has to give the density of the law that is read.

Opt-in: docs/choosing-a-prior.md gives the set-up. rethinking and NIMBLE are in no conda channel, so their own
spellings are left out.
"""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from priors import read_priors
from priors.joint import JointLaw
from priors.reading.forms import forms

from ..engine.composites import points_in
from .test_r_and_stan import run, run_r, stan_log_density, write_stan_model

pytestmark = pytest.mark.filterwarnings("ignore")
#: Arguments that need a value of some kind. The rest get distinct positive numbers.
WHOLE = {"n", "size", "total_count"}
CHANCES = {"p", "prob", "probs", "theta"}
ENDS = {"lower": -0.4, "low": -0.4, "min": -0.4, "upper": 3.1, "high": 3.1, "max": 3.1}
SPECIAL = {
    "dnbinom": {"mu": 0.6},
    "Beta": {"mu": 0.3, "sigma": 0.2},
    "BetaProportion": {"mean": 0.3},
    "beta_proportion": {"mu": 0.3},
    "TruncatedNormal": {"mu": 0.7, "loc": 0.7},
}
ELSEWHERE = {
    "Stan": {"far_normal", "log_normal", "gig", "inverse_gaussian", "logit_normal"},
    "PyMC": {"Lognormal"},  # of PyMC3
    "R": {"dbern", "dbeta2", "dbetabinom", "dgamma2", "dinvgamma", "dlaplace", "dpareto", "dstudent"},
    "JAGS": {"dinvgamma"},
}


def calls(library):
    """By position as far as the library allows, and again by keyword if it has them."""
    found = []
    for name, candidates in forms(library).items():
        for form in candidates:
            if issubclass(form.family, JointLaw) or name in ELSEWHERE.get(library, ()):
                continue
            given = {}
            for key, usual in zip(form.arguments, [0.7, 2.3, 1.9, 2.9], strict=False):
                given[key] = 13 if key in WHOLE else 0.3 if key in CHANCES else ENDS.get(key, usual)
            given |= {key: value for key, value in SPECIAL.get(name, {}).items() if key in given}
            if form.fixed.keys() - {"loc", "scale"}:
                continue
            given |= {key: int(key == "scale") for key in form.fixed}
            keywords = [f"{key.rstrip('_')}={value}" for key, value in given.items()]
            positions = [str(value) for value in given.values()]
            if library not in ("Stan", "JAGS"):
                free = [each for each in keywords if each.partition("=")[0] not in form.fixed]
                found.append(f"{name}({', '.join(free)})")
            if library == "SciPy" and form.family.discrete:  # which has no scale
                found.append(f"{name}({', '.join(positions[:-1])})")
            elif form.positional == len(given):
                count = min(len(given), 2) if library in ("PyMC", "NumPyro") else len(given)
                found.append(f"{name}({', '.join(positions[:count] + keywords[count:])})")
    return list(dict.fromkeys(found))


def law_of(call, library):
    (law,) = read_priors(call, library).values()
    return law


@pytest.mark.parametrize("call", calls("SciPy"))
def test_scipy(call):
    from scipy import stats

    law, frozen = law_of(call, "SciPy"), eval(call, vars(stats).copy())
    assert_allclose(frozen.cdf(points_in(law)), law.cdf(points_in(law)), rtol=1e-7)


OTHER_PYMC = ["Normal(1, tau=4)", "HalfNormal(tau=4)", "LogNormal(1, tau=4)", "SkewNormal(2, tau=4)", "StudentT(3)"]
OTHER_PYMC += ["Uniform()", "Logistic()", "Exponential()", "Wald(2)", "NormalMixture([0.3, 0.7], [0, 2], [1, 3])"]


@pytest.mark.parametrize("call", calls("PyMC") + OTHER_PYMC)
def test_pymc(call):
    import pymc as pm

    code = f"pm.{call.replace('(', '.dist(', 1)}"
    law = law_of(code, "PyMC")
    assert_allclose(
        pm.logp(eval(code), points_in(law)).eval(mode="FAST_COMPILE"), law.logpdf(points_in(law)), atol=1e-6
    )


@pytest.mark.parametrize("call", [*calls("NumPyro"), "Normal()", "Uniform()", "Gamma(2.0)", "InverseGamma(2.0)"])
def test_numpyro(call):
    import numpyro

    numpyro.enable_x64()
    law = law_of(call, "NumPyro")
    found = eval(call, vars(numpyro.distributions).copy()).log_prob(points_in(law))
    assert_allclose(found, law.logpdf(points_in(law)), atol=1e-6)


def test_r(tmp_path):
    laws = {call: law_of(call, "R") for call in [*calls("R"), "dnorm()", "dunif()", "dexp()", "dgamma(2)"]}
    at = {call: call.replace("(", f"({float(law.ppf(0.7))!r}, ", 1) for call, law in laws.items()}
    packages = "suppressMessages({library(brms); library(statmod); library(truncnorm); library(GIGrvg)})"
    found = run_r(f"{packages}\ncat(sprintf('%.17g', c({', '.join(at.values())})))", tmp_path)
    for (call, law), density in zip(laws.items(), found, strict=True):
        assert_allclose(density, law.pdf(law.ppf(0.7)), rtol=1e-9, err_msg=call)


@pytest.mark.parametrize("call", [*calls("JAGS"), "dt(0, pow(2.5, -2), 1) T(0, )", "dnorm(1, 1 / 3^2) T(, 2)"])
def test_jags(call, tmp_path):
    """The deviance of one observation is -2 times its log density. JAGS prints six digits."""
    law = law_of(call, "JAGS")
    (tmp_path / "model.bug").write_text(f"model {{\nx ~ {call}\nfree ~ dnorm(0, 1)\n}}")
    (tmp_path / "data.R").write_text(f"x <- {float(law.ppf(0.7))!r}\n")
    steps = "load mix|load dic|model in model.bug|data in data.R|compile|initialize|monitor deviance|update 1|coda *"
    (tmp_path / "script").write_text(steps.replace("|", "\n") + "\nexit\n")
    run("jags", "script", cwd=tmp_path)
    assert_allclose(np.loadtxt(tmp_path / "CODAchain1.txt")[1], -2 * law.logpdf(law.ppf(0.7)), rtol=1e-5)


def test_stan(tmp_path):
    """A count's log probability goes in as data would, times a parameter that then picks it out."""
    laws = {f"p{i}": (call, law_of(call, "Stan")) for i, call in enumerate([*calls("Stan"), "normal(0, 5 / 2)"])}
    codes = []
    for name, (call, law) in laws.items():
        line = f"{name} ~ {call}"
        if law.discrete:
            line = f"target += {name} * {call.replace('(', f'_lpmf({int(law.ppf(0.7))} | ', 1)}"
        codes.append(f"parameters {{\nreal {name};\n}}\nmodel {{\n{line};\n}}")
    write_stan_model(tmp_path, codes)
    at = stan_log_density(tmp_path)
    start = {name: 0.0 if law.discrete else float(law.ppf(0.3)) for name, (_, law) in laws.items()}
    for name, (call, law) in laws.items():
        x = float(law.ppf(0.7))
        change = at(start | {name: 1.0 if law.discrete else x}) - at(start)
        assert_allclose(
            change, law.logpdf(x) - (0 if law.discrete else law.logpdf(start[name])), atol=1e-9, err_msg=call
        )


def test_the_bounds_of_brms_classes(tmp_path):
    """Its table shows them, and its calls leave them unsaid."""
    script = """suppressMessages(library(brms)); options(width = 200)
    d <- data.frame(y = rep(0:1, 10), share = 1:20 / 21, x = 1:20, g = letters[1:4])
    for (f in list(bf(y ~ s(x) + gp(x) + (1 | g), family = student()), bf(y ~ 1, family = hurdle_negbinomial()),
        bf(share ~ 1, family = zero_one_inflated_beta()), bf(y ~ 1, family = zero_inflated_poisson()),
        bf(share ~ 1, family = von_mises()), bf(y ~ 1, family = asym_laplace()), bf(y ~ 1, family = exgaussian()))) {
      p <- get_prior(f, d); p$prior <- "normal(0.5, 2)"; print(p[p$coef == "" & p$group == "", ]); cat("\\n")
    }"""
    (tmp_path / "script.R").write_text(script)
    printed = run("Rscript", "script.R", cwd=tmp_path)
    priors = read_priors(printed).priors
    assert len({prior.role for prior in priors}) > 14
    for prior in priors:
        ends = [float(word) for word in prior.source.split()[3:] if word.isdigit()]
        assert tuple(prior.law.support) == (*ends, *(-np.inf, np.inf)[len(ends) :]), prior.source
        assert law_of(f"prior(normal(0.5, 2), class = {prior.role})", "brms") == prior.law

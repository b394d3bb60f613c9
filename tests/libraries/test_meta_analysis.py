"""Run the R code of a meta-analysis's report. Opt-in: docs/choosing-a-prior.md gives the set-up."""

import os
import re
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from priors import (
    GIG,
    LAWS,
    HalfNormal,
    InverseGamma,
    PolyaGamma,
    Power,
    TruncatedNormal,
    Uniform,
    published_prior,
    scale_posterior,
)
from priors.snippets.meta_analysis import Settings, meta_analysis_code
from priors.tables.data_sets import crins

from .test_r_and_stan import run, run_r

LABELS = ['a"); stop("run', "back\\slash\\", "Müller 日本 😀", "two\nlines", "$x {tau} %s", "Müller 日本 😀"]
STUDIES = replace(crins(), labels=LABELS)
RHODES = published_prior("SMD", "obstetric", "non-pharmacological")
POSITIVE = [law for family in LAWS.values() if (law := family.example()).support[0] >= 0 and family is not PolyaGamma]
POSITIVE += [TruncatedNormal(0.2, 1, 0, np.inf), Uniform(0.25, 4)]
EVERY_KIND = [None, RHODES, *POSITIVE, *(Power(law, 0.5) for law in POSITIVE)]
#: It takes bayesmeta's arguments and offers its functions, under the same names, and sums over a grid.
STAND_IN = """
library <- function(...) invisible()
bayesmeta <- function(y, sigma, labels, tau.prior, mu.prior.mean = 0, mu.prior.sd = 1e8, interval.type) {
  stopifnot(interval.type == "central")
  tau <- exp(seq(-25, 12, length.out = 20001))
  density <- if (identical(tau.prior, "uniform")) 1 else tau.prior(tau)
  w <- cbind(1 / outer(tau^2, sigma^2, "+"), mu.prior.sd^-2)
  y <- c(y, mu.prior.mean)
  mean <- drop(w %*% y) / rowSums(w)
  mass <- density * tau * exp((rowSums(log(w)) - log(rowSums(w)) - rowSums(w * outer(mean, y, "-")^2)) / 2)
  mass <- mass / sum(mass)
  p <- function(mu, predict = FALSE) sum(mass * pnorm(mu, mean, sqrt(1 / rowSums(w) + predict * tau^2)))
  q <- function(tau.p = NA, mu.p = NA, predict = FALSE) {
    if (is.na(mu.p[1])) return(tau[findInterval(tau.p, cumsum(mass)) + 1])
    sapply(mu.p, function(level) uniroot(function(x) p(x, predict) - level, c(-50, 50), tol = 1e-9)$root)
  }
  list(pposterior = p, qposterior = q, post.interval = function(tau.level = NA, mu.level = NA, predict = FALSE)
    q((1 + c(-1, 1) * tau.level) / 2, (1 + c(-1, 1) * mu.level) / 2, predict))
}
"""
#: brms writes the program and its data, and CmdStan samples them, which compiles in a fraction of RStan's time.
BY_CMDSTAN = """
brm <- function(...) {
  writeLines(brms::stancode(...), "model.stan")
  single <- function(v) if (is.null(dim(v)) && length(v) == 1) jsonlite::unbox(v) else v
  jsonlite::write_json(lapply(unclass(brms::standata(...)), single), "data.json", digits = NA)
  make <- c("-C", Sys.getenv("CMDSTAN"), "O=0 PRECOMPILED_HEADERS=false", file.path(getwd(), "model"))
  stopifnot(system2("make", make, stdout = FALSE) == 0)
  system("./model sample num_samples=20000 adapt delta=0.95 random seed=1 data file=data.json", ignore.stdout = TRUE)
  draws <- read.csv("output.csv", comment.char = "#")
  data.frame(b_Intercept = draws$b_Intercept, sd_study__Intercept = draws$sd_1.1)
}
set.seed(1)
"""


def printed(code, folder):
    """For each prior, rows of μ, the prediction and τ; and each one's P(μ < threshold)."""
    (folder / "script.R").write_text(code, "ascii")
    out = run("Rscript", "script.R", cwd=folder)
    rows = [line.split()[1:] for line in out.splitlines() if re.match("(mu|prediction|tau) ", line)]
    return np.array(rows, float).reshape(-1, 3, 3), np.array(re.findall(r"threshold\): (\S+)", out), float)


def assert_reproduces(library, priors, settings, folder, tolerance, opening=""):
    code = meta_analysis_code(STUDIES, {repr(prior): prior for prior in priors}, settings)[library]
    found, below = printed(opening + code, folder)
    exact = [scale_posterior(STUDIES.y, STUDIES.se, prior, *settings[:2]) for prior in priors]
    assert_allclose(found, [each.summary(settings.mass, settings.shortest)[:3] for each in exact], atol=tolerance)
    assert_allclose(below, [each.mu.cdf(settings.threshold) for each in exact], atol=tolerance / 2)


def test_labels_reach_r_as_they_are(tmp_path):
    code = meta_analysis_code(STUDIES, {}, Settings())["bayesmeta"]
    codes = run_r(f"{STAND_IN}{code}\ncat(unlist(lapply(studies$label, utf8ToInt)))", tmp_path)
    assert "".join(chr(int(each)) for each in codes) == "".join(LABELS)


@pytest.mark.parametrize("settings", [Settings(), Settings(2.0, -0.5, 0.8, False, -1.3)], ids=["flat", "Normal"])
def test_bayesmeta_code_against_a_stand_in(settings, tmp_path):
    assert_reproduces("bayesmeta", EVERY_KIND, settings, tmp_path, 0.006, STAND_IN)


def test_bayesmeta_itself(tmp_path):
    if subprocess.run(["Rscript", "-e", "library(bayesmeta)"], capture_output=True, check=False).returncode:
        pytest.skip("bayesmeta is only on CRAN")
    priors = [None, HalfNormal(0.5), Power(InverseGamma(1, 1), 0.5), RHODES]
    assert_reproduces("bayesmeta", priors, Settings(4.0, 0.0, 0.95, True, -1.3), tmp_path, 0.01)


def test_brms_writes_programs_that_stan_accepts(tmp_path):
    code = meta_analysis_code(STUDIES, {repr(prior): prior for prior in EVERY_KIND}, Settings())["brms"]
    writing = 'brm <- function(...) writeLines(brms::stancode(...), tempfile("model", ".", ".stan"))\n'
    (tmp_path / "script.R").write_text(writing + code.replace("\nreport(fit)", ""), "ascii")
    run("Rscript", "script.R", cwd=tmp_path)
    programs = list(tmp_path.glob("*.stan"))
    assert len(programs) == len(EVERY_KIND)
    for program in programs:
        run(f"{os.environ['CMDSTAN']}/bin/stanc", program)


@pytest.mark.parametrize(
    ("prior", "settings"),
    [
        (RHODES, Settings(2.0, -0.5, 0.8, True, -1.3)),
        (Power(GIG(1.5, 8, 0.5), 0.5), Settings(mass=0.8, threshold=-1.3)),
    ],
    ids=["on log τ", "on τ²"],
)
def test_brms_programs_sample_the_same_posterior(prior, settings, tmp_path):
    assert_reproduces("brms", [prior], settings, tmp_path, 0.04, BY_CMDSTAN)

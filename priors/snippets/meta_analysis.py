"""A whole meta-analysis as a program for Priors, bayesmeta and brms. Labels are only ever string literals in it."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from ..derived.power import Power
from ..derived.transformed import Transformed
from ..errors import InputError
from ..law import Law
from ..scalar import Scalar
from ..tables.studies import Studies
from . import snippet
from .template import fill

WIDTH = 100


class Subject(NamedTuple):
    """What a prior's law is the law of, and the log of that quantity's derivative: both as code in `{tau}`."""

    value: str
    log_slope: str


TAU = Subject("{tau}", "")
VARIANCE = Subject("{tau}^2", " + log(2 * {tau})")
LOG = Subject("log({tau})", " - log({tau})")


class Settings(NamedTuple):
    mu_sd: float = math.inf
    mu_mean: float = 0.0
    mass: float = 0.95
    shortest: bool = False
    threshold: float = 0.0


def meta_analysis_code(studies: Studies, priors: Mapping[str, Scalar | None], settings: Settings) -> dict[str, str]:
    """By library. `priors` are by name. A comment stands in for one that a library cannot take."""
    return {
        "priors": _priors(studies, priors, settings),
        "bayesmeta": _r("bayesmeta", studies, priors, settings),
        "brms": _r("brms", studies, priors, settings),
    }


def _priors(studies: Studies, priors: Mapping[str, Scalar | None], settings: Settings) -> str:
    mu_sd, mu_mean, mass, shortest, threshold = settings
    laws = [f"    {name!r}: {prior!r},\n" for name, prior in priors.items()]
    written = " ".join(map(repr, priors.values()))
    names = {"scale_posterior", *re.findall(r"(\w+)\(", written)}
    infinite = "from math import inf\n\n" if re.search(r"\binf\b", written) else ""
    mu_prior = "" if mu_sd == math.inf else f", mu_sd={mu_sd!r}, mu_mean={mu_mean!r}"
    return f"""{infinite}from priors import {", ".join(sorted(names))}

labels = [{_listed(map(repr, studies.labels))}]
y = [{_listed(map(repr, studies.y.tolist()))}]
se = [{_listed(map(repr, studies.se.tolist()))}]
priors = {{
{"".join(laws)}}}
for name, prior in priors.items():
    posterior = scale_posterior(y, se, prior{mu_prior})
    print(name, *posterior.summary({mass!r}, shortest={shortest})._asdict().items(), sep="\\n  ")
    print("  P(mu < threshold):", posterior.mu.cdf({threshold!r}))
    for row in zip(labels, *posterior.shrunken({mass!r}, shortest={shortest})):
        print(" ", *row)"""


def _r(library: str, studies: Studies, priors: Mapping[str, Scalar | None], settings: Settings) -> str:
    data = f"""library({library})

studies <- data.frame(
  label = c({_listed(map(_r_string, studies.labels), "  ")}),
  y = c({_listed(map(repr, studies.y.tolist()), "  ")}),
  se = c({_listed(map(repr, studies.se.tolist()), "  ")})
)"""
    opening, fit = (_bayesmeta_report, _bayesmeta_fit) if library == "bayesmeta" else (_brms_report, _brms_fit)
    parts = [data, opening(settings)]
    for n, (name, prior) in enumerate(priors.items(), start=1):
        code = fit(prior, f"tau{n}", settings)
        lacking = f"# {library} has no such law that Priors can write code for."
        parts.append(f"writeLines({_r_string(name)})\n" + (f"{code}\nreport(fit)" if code else lacking))
    return "\n\n".join(parts)


def _bayesmeta_report(settings: Settings) -> str:
    level = repr(settings.mass)
    return f"""report <- function(fit) {{
  print(rbind(
    mu = c(fit$qposterior(mu.p = 0.5), fit$post.interval(mu.level = {level})),
    prediction = c(fit$qposterior(mu.p = 0.5, predict = TRUE), fit$post.interval(mu.level = {level}, predict = TRUE)),
    tau = c(fit$qposterior(tau.p = 0.5), fit$post.interval(tau.level = {level}))
  ))
  cat("P(mu < threshold):", fit$pposterior(mu = {settings.threshold!r}), "\\n")
}}"""


def _bayesmeta_fit(prior: Scalar | None, name: str, settings: Settings) -> str | None:
    lines = []
    density = '"uniform"'
    if prior is not None:
        law, subject = _parts(prior)
        lines.append(_snippet(law, "R", name))
        if f"{name}_logpdf <-" not in lines[0]:
            return None
        density = f"exp({name}_logpdf({subject.value}){subject.log_slope})".format(tau="tau")
        density = f"function(tau) {density if subject is TAU else f'ifelse(tau > 0, {density}, 0)'}"
    arguments = ["y = studies$y, sigma = studies$se, labels = studies$label", f"tau.prior = {density}"]
    if settings.mu_sd < math.inf:
        arguments.append(f"mu.prior.mean = {settings.mu_mean!r}, mu.prior.sd = {settings.mu_sd!r}")
    arguments.append(f'interval.type = "{"shortest" if settings.shortest else "central"}"')
    return "\n".join([*lines, _call("bayesmeta", arguments)])


def _brms_report(settings: Settings) -> str:
    interval = f"quantile(x, (1 + c(-1, 1) * {settings.mass!r}) / 2)"
    if settings.shortest:
        interval = f"""{{
  x <- sort(x)
  held <- round({settings.mass!r} * length(x))
  x[which.min(diff(x, lag = held)) + c(0, held)]
}}"""
    return f"""studies$study <- seq_len(nrow(studies))

# brms samples, so it agrees only to within Monte Carlo error.
interval <- function(x) {interval}
report <- function(fit) {{
  draws <- as.data.frame(fit)
  mu <- draws$b_Intercept
  tau <- draws$sd_study__Intercept
  all <- list(mu = mu, prediction = rnorm(length(mu), mu, tau), tau = tau)
  print(t(sapply(all, function(x) c(median = median(x), interval(x)))))
  cat("P(mu < threshold):", mean(mu < {settings.threshold!r}), "\\n")
}}"""


def _brms_fit(prior: Scalar | None, name: str, settings: Settings) -> str | None:
    code = f'{name}_prior <- set_prior("", class = "sd")' if prior is None else _brms_prior(prior, name)
    if code is None:
        return None
    mu = "" if settings.mu_sd == math.inf else f"normal({settings.mu_mean!r}, {settings.mu_sd!r})"
    stanvars = f", stanvars = {name}_density" if f"{name}_density <-" in code else ""
    arguments = [
        "y | se(se) ~ 1 + (1 | study), data = studies",
        f'prior = c(set_prior("{mu}", class = "Intercept"), {name}_prior){stanvars}',
        "iter = 11000, warmup = 1000, control = list(adapt_delta = 0.99), seed = 1, refresh = 0",
    ]
    return f"{code}\n{_call('brm', arguments)}"


def _brms_prior(prior: Scalar, name: str) -> str | None:
    """brms has priors only on the sd itself, so any other is added to its target."""
    law, subject = _parts(prior)
    if subject is TAU:
        code = _snippet(law, "brms", name)
        return code.removeprefix("library(brms)").strip() if f"{name}_prior <-" in code else None
    if not isinstance(law, Law) or (stan := law.named_form().spellings.stan) is None:
        return None
    family, _, parameters = stan.call.partition("(")
    term = f"{family}_lpdf({subject.value} | {parameters}{subject.log_slope}".format(tau="sd_1[1]")
    ends = zip(("lb", "ub"), map(float, prior.support), strict=True)
    bounds = "".join(f", {key} = {end!r}" for key, end in ends if np.isfinite(end))
    code = (
        f'{name}_prior <- c(\n  set_prior("", class = "sd"{bounds}),\n  set_prior("target += {term}", check = FALSE)\n)'
    )
    if stan.functions:
        code += f'\n{name}_density <- stanvar(block = "functions", scode = "\n{stan.functions}\n")'
    return fill(code, law.named_form(), name)


def _parts(prior: Scalar) -> tuple[Scalar, Subject]:
    match prior:
        case Power(base=base, exponent=0.5):
            return base, VARIANCE
        case Transformed(base=base, transform="exp"):
            return base, LOG
    return prior, TAU


def _snippet(law: Scalar, library: str, name: str) -> str:
    """Empty where there is none."""
    try:
        return snippet(law, library, name, "sd" if library == "brms" else None)
    except InputError:
        return ""


def _call(function: str, arguments: list[str]) -> str:
    return f"fit <- {function}(\n  " + ",\n  ".join(arguments) + "\n)"


def _listed(items: Iterable[str], indent: str = "") -> str:
    """In lines that break only between items."""
    lines = [""]
    for item in items:
        if lines[-1] and len(lines[-1]) + len(item) > WIDTH:
            lines.append("")
        lines[-1] += f" {item},"
    return "".join(f"\n{indent} {line}" for line in lines).removesuffix(",") + f"\n{indent}"


def _r_string(text: str) -> str:
    """In ASCII, so that it reads the same in any locale. An R string cannot hold a null."""
    escaped = re.sub(r'["\\]', r"\\\g<0>", text.replace("\0", "\ufffd"))
    return '"' + re.sub(r"[^ -~]", lambda match: f"\\U{{{ord(match[0]):x}}}", escaped) + '"'

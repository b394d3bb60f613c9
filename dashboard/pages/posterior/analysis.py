"""What is asked of the data, and the answer under each prior."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from dashboard.kit.fields import between
from dashboard.kit.form import Form
from dashboard.kit.memory import keep
from dashboard.kit.stops import linear_stops, log_stops
from dashboard.kit.summaries import QuantileSummary
from dashboard.kit.words import number, rounded
from priors import Groups, ImproperPosterior
from priors.inference.scale_posterior import ScalePosterior, Summary
from priors.parameters import POSITIVE
from priors.scalar import Scalar
from priors.tables.studies import Studies

from .choices import Prior
from .units import PLAIN, Units

T = TypeVar("T")
QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)
INTERVALS = {"central": "Central", "shortest": "Shortest"}
LOG_RATIO_SD = 4.0  # of μ, as in Röver (2020): ratios from 1/2,500 to 2,500


class Question(NamedTuple):
    mass: float
    shortest: bool
    #: These three are in the units of the analysis.
    threshold: float
    mu_mean: float
    mu_sd: float

    @property
    def level(self) -> str:
        return f"{number(100 * self.mass, 6)}%"

    @property
    def mu_prior(self) -> str:
        return "" if self.mu_sd == math.inf else f"Normal({number(self.mu_mean, 9)}, {number(self.mu_sd, 9)})"


def ask(form: Form, studies: Studies, units: Units, private: bool) -> Question:
    form.section("Intervals, threshold and μ", folded=True)
    mass = form.number("mass", "Interval, %", 95, (50, 66, 80, 89, 90, 95, 99, 99.9), between(50, 99.99)) / 100
    shortest = form.choice("interval", "Intervals", INTERVALS) == "shortest"
    kind = units.kind
    reach = float(np.clip(np.abs(studies.y).max() + units.spread, 1e-27, 1e27))
    shown = kind.shown(np.array([-1, 1]) * (reach if kind is PLAIN else min(reach, 3)))
    stops = log_stops(0.05, 20) if studies.log_ratio else linear_stops(*(rounded(end, 2) for end in shown))
    mu_mean, mu_sd = 0.0, math.inf
    with form.private(private):
        # Each kind of effect has a control of its own, so that a ratio is never taken for a difference.
        name = f"threshold-{kind.name}".rstrip("-")
        threshold = form.number(name, f"Threshold {kind.name}".strip(), float(kind.shown(0.0)), stops, kind.domain)
        if form.toggle("mu-prior", "Normal prior on μ"):
            form.note("mu-note", f"μ is the mean {units.analysed_name}.")
            wide = LOG_RATIO_SD if studies.log_ratio else rounded(3 * reach, 1)
            mu_mean = form.number("mu-mean", "Its mean", 0, linear_stops(-wide / 2, wide / 2))
            mu_sd = form.number("mu-sd", "Its sd", wide, log_stops(rounded(wide / 200), rounded(wide * 20)), POSITIVE)
    return Question(mass, shortest, float(kind.analysed(threshold)), mu_mean, mu_sd)


class Answer(NamedTuple):
    tau: QuantileSummary[ScalePosterior]
    summary: Summary
    #: The chances that μ, and a new study's effect, lie below the threshold.
    below: tuple[float, float]


@dataclass(frozen=True)
class Analysis:
    form: Form
    studies: Studies
    units: Units
    #: Of the data.
    title: str
    question: Question
    priors: list[Prior]
    main: Prior

    def keep(self, function: Callable[..., T], *arguments: Hashable) -> T:
        return keep(self.form, function, *arguments)

    @cached_property
    def groups(self) -> Groups:
        return self.keep(Groups.with_mu_prior, self.studies.groups, self.question.mu_sd, self.question.mu_mean)

    @cached_property
    def answers(self) -> dict[str, Answer]:
        """By the prior's key. An improper posterior has none."""
        mass, shortest, threshold, *_ = self.question
        answers = {}
        for prior in self.priors:
            if tau := self.keep(_posterior, self.groups, prior.law):
                summary = self.keep(ScalePosterior.summary, tau.law, mass, shortest)
                answers[prior.key] = Answer(
                    tau, summary, tuple(self.keep(ScalePosterior.chances_below, tau.law, threshold))
                )
        return answers


def _posterior(groups: Groups, law: Scalar | None) -> QuantileSummary[ScalePosterior] | None:
    try:
        return QuantileSummary(groups.posterior(law), QUANTILES)
    except ImproperPosterior:
        return None

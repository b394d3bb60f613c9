"""What each prior on τ does to its posterior, in the hierarchical normal model."""

from functools import partial

import numpy as np

from dashboard.controls.common import code_card, epsilon_control
from dashboard.controls.estimates import pick_estimates
from dashboard.controls.picker import Picker, data_choice
from dashboard.kit.axes import Axes
from dashboard.kit.cards import Card, Frame, Grid, Page
from dashboard.kit.form import Form
from dashboard.kit.palette import PURPLE, TEXT, Ink, ink_of
from dashboard.kit.state import Change
from dashboard.kit.stops import log_stops
from dashboard.kit.summaries import QuantileSummary
from dashboard.kit.words import rounded, to_text
from priors import (
    Exponential,
    Groups,
    HalfCauchy,
    HalfNormal,
    HalfStudentT,
    ImproperPosterior,
    InverseGamma,
    Law,
    Power,
)
from priors.errors import InputError
from priors.inference.scale_posterior import ScalePosterior
from priors.scalar import Scalar
from priors.tables.data_sets import schools
from priors.tables.studies import Studies

from .charts import QUANTILES, Prior, groups_chart, predictive_chart, quantile_table, tau_chart

PRIORS = {
    "half-normal": "Half-Normal",
    "half-t": "Half-t",
    "half-cauchy": "Half-Cauchy",
    "exponential": "Exponential",
    "uniform": "Uniform",
    "inverse-gamma": "IG(ε, ε) on τ²",
    "inverse-gamma-1": "IG(1, 1) on τ²",
}
OPENING = ("half-normal", "half-cauchy", "uniform")
#: The two examples of Gelman (2006), by their data: the button, the priors shown, and other controls.
PRESETS: dict[str, tuple[str, tuple[str, ...], dict[str, float | str]]] = {
    "eight": (
        "“Vague” priors decide",
        ("uniform", "inverse-gamma", "inverse-gamma-1"),
        {"epsilon": 0.001, "focus": "uniform", "logx": "yes"},
    ),
    "three": (
        "Three schools' long tail",
        ("uniform", "half-cauchy"),
        {"scale": 25, "focus": "half-cauchy", "logx": "no"},
    ),
}
INKS = {"uniform": TEXT, "inverse-gamma-1": Ink(PURPLE, "dashed")}
FORMULAS = (
    r"y_j \sim N(\theta_j, \mathrm{se}_j^2), \quad \theta_j \sim N(\mu, \tau^2), \quad p(\mu) \propto 1",
    r"p(\tau \mid y) \propto p(\tau) \, \frac{\prod_j \sqrt{w_j}}{\sqrt{\sum_j w_j}} "
    r"\exp\left(-\tfrac12 \sum_j w_j (y_j - \hat\mu)^2\right)",
    r"w_j = \frac{1}{\mathrm{se}_j^2 + \tau^2}, \quad \hat\mu = \frac{\sum_j w_j y_j}{\sum_j w_j}",
)
STORY = (
    "Each group has an estimate and a standard error. τ says how much the true effects differ: near zero, every "
    "estimate is pulled to the common mean, and when it is large each is left alone. The effects and their mean "
    "integrate out, so these posteriors are exact, by quadrature, with no sampling.",
    "The eight schools are coaching experiments reported by Rubin (1981). Gelman (2006) showed that inverse Gamma "
    "(IG) priors on τ² dictate the answer there, while a uniform prior on τ lets the data speak. With only three "
    "schools the uniform prior leaves a tail so long that the mean is infinite, and a wide Half-Cauchy trims it.",
    "The scale is σ for the half laws, and the mean for the Exponential. Your own table stays in this tab's memory on "
    "the server. It is never written to a disk, a log or a link.",
)


def show(form: Form, axes: Axes) -> Frame:
    def stale(next_source: str = "own") -> list[str]:
        """A scale stays if the visitor set it, unless it would go from their own table into a link."""
        typed = form.state.texts.get("scale", to_text(start)) != to_text(start)
        leaving = source == "own" and next_source != "own"
        return ["scale"] if leaving or (next_source == "own" and not typed) else []

    source = data_choice(form, {"eight": "Eight schools", "three": "First three schools"}, stale)
    own = form.state.data.table
    data = own if source == "own" and isinstance(own, Studies) else schools(8 if source == "eight" else 3)
    # A visitor's table may be in any units, so the scale starts at its spread.
    start = rounded(np.clip(data.spread, 1e-27, 1e27), 1) if source == "own" else 5
    laws, focus = _laws(form, start, private=source == "own")
    logx = form.toggle("logx", "Log τ")
    form.section("Gelman's examples")
    for name, (label, shown, values) in PRESETS.items():
        ticks = {key: "yes" if key in shown else "no" for key in PRIORS}
        form.button(name, label, Change({"data": name, **values, **ticks}, stale(name), refit=True))
    if picker := Picker.offer(form, "study, estimate, standard error"):
        pick_estimates(picker, stale)

    priors = _solve(form, data, laws)
    chosen = priors[list(laws).index(focus)]
    cards: dict[str, Card] = {
        "tau": tau_chart(axes, data, priors, logx),
        "groups": groups_chart(axes, data, chosen),
        "predictive": predictive_chart(axes, data, priors),
        "table": picker.preview() if picker else quantile_table(priors),
    }
    return Frame(
        _sentence(data, priors),
        cards,
        Grid(["tau groups predictive", "table table table"], "5fr 4fr 3.6fr", "1fr auto"),
        extras=code_card(form, chosen.law, "tau", "sd") if isinstance(chosen.law, Law) else {},
        formulas=FORMULAS,
        story=STORY,
        projected=Grid(["tau groups"], "5fr 4fr"),
    )


def _laws(form: Form, start: float, private: bool) -> tuple[dict[str, Scalar | None], str]:
    """The ticked priors by key, and the key of the one that the effects are shrunk under."""

    def refocus(key: str, ticked: bool) -> Change:
        return Change(forget=["focus"] if key == focus and not ticked else [])

    form.section("Priors on τ")
    shown = [
        key for key, label in PRIORS.items() if form.toggle(key, label, key in OPENING, then=partial(refocus, key))
    ]
    if not shown:
        raise InputError("Keep at least one prior")
    scale = nu = epsilon = 1.0
    if any(key.startswith(("half", "exponential")) for key in shown):
        stops = log_stops(rounded(start / 50), rounded(start * 200))
        with form.private(private):
            scale = form.number("scale", "Scale", start, stops, HalfNormal.sigma.domain)
    if "half-t" in shown:
        nu = form.parameter(HalfStudentT.nu, label="ν of the Half-t")
    if "inverse-gamma" in shown:
        epsilon = epsilon_control(form)
    focus = form.choice("focus", "Shrink under", {key: PRIORS[key] for key in shown})
    laws: dict[str, Scalar | None] = {
        "half-normal": HalfNormal(scale),
        "half-t": HalfStudentT(scale, nu),
        "half-cauchy": HalfCauchy(scale),
        "exponential": Exponential(1 / scale),
        "uniform": None,
        "inverse-gamma": Power(InverseGamma(epsilon, epsilon), 0.5),
        "inverse-gamma-1": Power(InverseGamma(1, 1), 0.5),
    }
    return {key: laws[key] for key in shown}, focus


def _solve(form: Form, data: Studies, laws: dict[str, Scalar | None]) -> list[Prior]:
    """A posterior whose prior has not moved is kept from the last picture."""
    solved = {key: form.cached((data.groups, law), partial(_posterior, data.groups, law)) for key, law in laws.items()}
    return [
        Prior(PRIORS[key], INKS[key] if law is None or key in INKS else ink_of(law), law, solved[key])
        for key, law in laws.items()
    ]


def _posterior(groups: Groups, law: Scalar | None) -> QuantileSummary[ScalePosterior] | None:
    try:
        return QuantileSummary(groups.posterior(law), QUANTILES)
    except ImproperPosterior:
        return None


def _sentence(data: Studies, priors: list[Prior]) -> str:
    summaries = {prior.label: prior.posterior for prior in priors if prior.posterior}
    medians = sorted((summary.median, label) for label, summary in summaries.items())
    said = []
    if medians:
        ends = (f"{summaries[label].spell(x)} under the {label}" for x, label in sorted({medians[0], medians[-1]}))
        said.append(f"With {data.groups.y.size:,} groups, the posterior median of τ is {' and '.join(ends)}.")
    for label, _, _, posterior in priors:
        if not posterior:
            said.append(f"The {label} prior gives an improper posterior: it needs at least three groups.")
        elif posterior.law.tail_indices[1] <= 1:
            said.append(f"Under the {label} prior its mean is infinite.")
    return " ".join(said)


PAGE = Page("posterior", "Posterior", "How much does the prior on τ change the answer?", show)

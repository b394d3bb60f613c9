"""A random-effects meta-analysis, and what each prior on τ does to its answer."""

from collections.abc import Callable
from functools import partial

import numpy as np

from dashboard.controls.common import code_card
from dashboard.controls.estimates import pick_estimates
from dashboard.controls.onward import ADDED, onward_links
from dashboard.controls.picker import Picker, data_choice
from dashboard.controls.preview import preview_frame
from dashboard.kit.axes import Axes
from dashboard.kit.cards import Card, Frame, Grid, Page
from dashboard.kit.form import Form
from dashboard.kit.memory import keep
from dashboard.kit.state import Change
from dashboard.kit.words import rounded, to_text
from priors import Law, Mixture, Truncated
from priors.tables.data_sets import crins, schools
from priors.tables.studies import Studies

from .analysis import Analysis, ask
from .charts import tau_chart
from .choices import COMMON, PUBLISHED, choose_priors
from .forest import forest_chart, is_wordy
from .meaning import meaning, predictive_chart
from .report import report
from .sensitivity import live_sensitivity_chart
from .tables import answer_table, quantile_table, sentence
from .units import Units

DATA: dict[str, tuple[str, Callable[[], Studies]]] = {
    "eight": ("Eight schools", partial(schools, 8)),
    "three": ("First three schools", partial(schools, 3)),
    "crins": ("Crins trials", crins),
}
#: The examples of Gelman (2006) and Röver (2020), by their data: the button, the priors ticked, and other controls.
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
    "crins": (
        "Six trials, a published prior",
        ("half-normal",),
        {
            "scale": 0.5,
            "prior1": PUBLISHED,
            "prior1-turner-outcome": "surgical-device-related-success-failure",
            "prior1-turner-comparison": "pharmacological-vs-placebo-control",
            "focus": "half-normal",
            "logx": "no",
            "mu-prior": "yes",
            "mu-mean": 0,
            "mu-sd": 4,
        },
    ),
}
USUAL_SCALE = 0.5  # for effects that have no units, as in Röver (2020)
FEW_PRIORS = 5  # whose legend and table leave room for two plots beside the forest
#: How the names start of the controls that could tell of a visitor's own data.
IN_DATA_UNITS = ("scale", "threshold", "mu-", *(f"{key}-" for key in ADDED))
FORMULAS = (
    r"y_j \sim N(\theta_j, \mathrm{se}_j^2), \quad \theta_j \sim N(\mu, \tau^2), \quad p(\mu) \propto 1",
    r"p(\tau \mid y) \propto p(\tau) \, \frac{\prod_j \sqrt{w_j}}{\sqrt{\sum_j w_j}} "
    r"\exp\left(-\tfrac12 \sum_j w_j (y_j - \hat\mu)^2\right)",
    r"w_j = \frac{1}{\mathrm{se}_j^2 + \tau^2}, \quad \hat\mu = \frac{\sum_j w_j y_j}{\sum_j w_j}",
    r"\mu \mid \tau, y \sim N(\hat\mu, 1 / \textstyle\sum_j w_j), "
    r"\quad \theta_\mathrm{new} \mid \mu, \tau \sim N(\mu, \tau^2)",
)
STORY = (
    "Each group or study has an estimate and a standard error. μ is the mean of their true effects, and τ says how "
    "much those differ: near zero, every estimate is shrunk to μ, and when it is large each is left alone. I² is the "
    "share of a typical estimate's variance that τ accounts for. The effects and their mean integrate out, so these "
    "posteriors are exact, by quadrature, with no sampling. A Normal prior on μ counts as one more estimate of it.",
    "The eight schools are coaching experiments reported by Rubin (1981). Gelman (2006) showed that inverse Gamma "
    "(IG) priors on τ² dictate the answer there, while a uniform prior on τ lets the data speak. With only three "
    "schools the uniform prior leaves a tail so long that the mean is infinite, and a wide Half-Cauchy trims it. The "
    "trials of Crins et al. (2014) count rejections of children's liver transplants, with and without a drug.",
    "The scale is σ for the half laws, and the mean for the Exponential. Your own table stays in this tab's memory on "
    "the server. It is never written to a disk, a log or a link.",
)


def show(form: Form, axes: Axes) -> Frame:
    def stale(next_source: str = "own") -> list[str]:
        return _stale(form, source, next_source, start)

    source = data_choice(form, {key: title for key, (title, _) in DATA.items()}, stale)
    own = form.state.data.table
    private = source == "own"
    studies = own if private and isinstance(own, Studies) else DATA[source][1]()
    units = keep(form, Units, studies)
    title = f"{studies.y.size:,} {units.members}" if private else DATA[source][0]
    start = _starting_scale(studies, private)
    priors, main = choose_priors(form, studies.measure, start, private)
    form.note("meaning", f"Under it, {meaning(form, units, main)}.")
    analysis = Analysis(form, studies, units, title, ask(form, studies, units, private), priors, main)
    form.section("Plots", folded=True)
    logx = form.toggle("logx", "Log τ")
    shrunken = form.toggle("shrunken", "Shrunken effects", True)
    form.section("Examples")
    for name, (label, shown, values) in PRESETS.items():
        ticks = {key: "yes" if key in shown else "no" for key in COMMON}
        settings = {"data": name, "mu-prior": "no", **values, **ticks}
        form.button(name, label, Change(settings, [*stale(name), *ADDED], refit=True))
    if picker := Picker.offer(form, "study, estimate, standard error"):
        pick_estimates(picker, stale)
        return preview_frame(picker)

    form.section("Take it away", aside=True)
    scale_from_data = private and not _unitless(studies) and form.texts.get("scale") == to_text(start)
    form.report("report", "Download the report", partial(report, analysis, shrunken, logx, scale_from_data))
    cards: dict[str, Card] = {
        "tau": tau_chart(axes, analysis, logx),
        "groups": forest_chart(axes, analysis, shrunken),
        "sensitivity": live_sensitivity_chart(analysis),
        "answers": answer_table(analysis),
    }
    extras: dict[str, Card] = {
        "table": quantile_table(analysis),
        "predictive": predictive_chart(form, axes, units, priors),
    }
    if isinstance(main.law, Law | Truncated | Mixture):
        onward_links(form, main.law, "posterior")
        extras |= code_card(form, main.law, "tau", "sd")
    columns = "14fr 5fr" if is_wordy(analysis) else "12fr 7fr"
    grid = Grid(["groups tau", "groups sensitivity", "answers answers"], columns, "1fr 1fr auto")
    if len(priors) > FEW_PRIORS:
        grid = Grid(["groups tau", "answers answers"], columns, "1fr auto")
        extras = {"sensitivity": cards.pop("sensitivity"), **extras}
    return Frame(
        sentence(analysis),
        cards,
        grid,
        extras=extras,
        formulas=FORMULAS,
        story=STORY,
        projected=Grid(["groups tau"], "7fr 3fr"),
    )


def _unitless(studies: Studies) -> bool:
    return studies.log_ratio or studies.measure == "SMD"


def _starting_scale(studies: Studies, own: bool) -> float:
    """A visitor's table may be in any units, so unless its measure has none, the scale starts at its spread."""
    if _unitless(studies):
        return USUAL_SCALE
    return rounded(np.clip(studies.spread, 1e-27, 1e27), 1) if own else 5


def _stale(form: Form, source: str, next_source: str, start: float) -> list[str]:
    """What was set for one table stays for the next if the visitor set it, unless it would then go into a link."""
    texts = form.state.texts
    numbers = (name for name, control in form.controls.items() if control["kind"] == "number")
    defaults = ["mu-prior", "mu-mean", "mu-sd", *(name for name in numbers if name.startswith(ADDED))]
    stale = [name for name in defaults if name not in form.state.edited]
    if texts.get("scale") in (None, to_text(start)):
        stale.append("scale")
    if texts.get(texts.get("focus", "")) == PUBLISHED:  # it may be set aside
        stale.append("focus")
    if source == "own" and next_source != "own":
        stale += [name for name in form.all_but(()) if name.startswith(IN_DATA_UNITS)]
    return stale


PAGE = Page("posterior", "Posterior", "How much does the prior on τ change the answer?", show)

"""What each prior on τ does to its posterior, in the hierarchical normal model."""

from contextlib import suppress

import numpy as np

from priors import (
    Exponential,
    HalfCauchy,
    HalfNormal,
    HalfStudentT,
    ImproperPosterior,
    InverseGamma,
    Law,
    Power,
    ScaleMixture,
)
from priors.hierarchy.posterior import ScalePosterior
from priors.power import AnyLaw

from ..axes import Axes, Axis
from ..cards import Card, Chart, Frame, Grid, Page, Table
from ..form import FieldError, Form, between
from ..layers import curve, dots, labels, strokes
from ..palette import GUIDE, PURPLE, TEXT, Ink, ink_of
from ..parts import Outline, code_card, density_axis, value_axis
from ..stops import log_stops
from ..tables.estimates import Estimates, pick_estimates, schools
from ..tables.picker import Picker, data_choice
from ..words import moment, number, percent, rounded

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
#: The two examples of Gelman (2006).
PRESETS: dict[str, tuple[tuple[str, ...], dict[str, float | str]]] = {
    "eight": (("uniform", "inverse-gamma", "inverse-gamma-1"), {"epsilon": 0.001, "focus": "uniform", "logx": "yes"}),
    "three": (("uniform", "half-cauchy"), {"scale": 25, "focus": "half-cauchy", "logx": "no"}),
}
INKS = {"uniform": TEXT, "inverse-gamma-1": Ink(PURPLE, "dashed")}
QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)
MOST_GROUPS_SHOWN, LONGEST_NAME = 10, 36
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
    for name, (shown, values) in PRESETS.items():
        if form.button(name, f"{name.capitalize()} schools"):
            form.restart({"data": name, **values, **{key: "yes" if key in shown else "no" for key in PRIORS}})
    if "data" in form.changed and "own" in form.memory:
        form.restart({}, forget=["scale"])
    source = data_choice(form, {"eight": "Eight schools", "three": "First three schools"})
    data: Estimates = form.memory["own"] if source == "own" else schools(8 if source == "eight" else 3)
    priors, focus = _priors(form, data)
    logx = form.toggle("logx", "Log τ")
    if picker := Picker.offer(form, "study, estimate, standard error"):
        pick_estimates(picker)

    outlines = _solve(form, data, priors)
    cards: dict[str, Card] = {
        "tau": _tau_chart(axes, priors, outlines, logx) if outlines else _likelihood(axes, data),
        "groups": _shrinkage(
            axes, data, outlines[focus].law if focus in outlines else None, focus, _ink(focus, priors)
        ),
        "predictive": _predictive(axes, data, priors),
        "table": picker.preview() if picker else _table(priors, outlines),
    }
    prior = priors[focus]
    extras = code_card(form, prior, "tau") if isinstance(prior, Law) else {}
    layout = Grid(["tau groups predictive", "table table table"], "5fr 4fr 3.6fr", "1fr auto")
    sentence = _sentence(data, priors, outlines)
    return Frame(sentence, cards, layout, extras, FORMULAS, STORY, projected=Grid(["tau groups"], "5fr 4fr"))


def _priors(form: Form, data: Estimates) -> tuple[dict[str, AnyLaw | None], str]:
    form.section("Priors on τ")
    shown = [key for key, label in PRIORS.items() if form.toggle(key, label, key in OPENING)]
    if not shown:
        raise FieldError(next(iter(form.changed), ""), "Keep at least one prior")
    scale = nu = epsilon = 1.0
    if any(key.startswith(("half", "exponential")) for key in shown):
        # A visitor's table may be in any units, so the scale starts at its spread, and stays out of links with it.
        start = rounded(np.clip(data.spread, 1e-27, 1e27), 1) if form.secret_axes else 5
        stops = log_stops(rounded(start / 50), rounded(start * 200))
        with form.private(form.secret_axes):
            scale = form.number("scale", "Scale", start, stops, HalfNormal.sigma.domain)
    if "half-t" in shown:
        nu = form.parameter(HalfStudentT.nu, label="ν of the Half-t")
    if "inverse-gamma" in shown:
        epsilon = form.number("epsilon", "ε", 0.01, log_stops(0.001, 1), between(0.001, 100))
    if form.changed and form.given.get("focus", shown[0]) not in shown:
        form.restart({"focus": shown[0]}, keep_axes=True)
    focus = form.choice("focus", "Shrink under", {key: PRIORS[key] for key in shown})
    laws: list[AnyLaw | None] = [
        HalfNormal(scale),
        HalfStudentT(scale, nu),
        HalfCauchy(scale),
        Exponential(1 / scale),
        None,
        Power(InverseGamma(epsilon, epsilon), 0.5),
        Power(InverseGamma(1, 1), 0.5),
    ]
    return {key: law for key, law in zip(PRIORS, laws, strict=True) if key in shown}, focus


def _solve(form: Form, data: Estimates, priors: dict[str, AnyLaw | None]) -> dict[str, Outline[ScalePosterior]]:
    """The proper posteriors. Those whose prior has not moved are kept from the last picture."""
    known, solved = form.memory.get("solved", {}), {}
    for key, prior in priors.items():
        if (case := (key, repr(prior), data.groups)) in known:
            solved[case] = known[case]
        else:
            with suppress(ImproperPosterior):
                solved[case] = Outline(data.groups.posterior(prior), QUANTILES)
    form.memory["solved"] = solved
    return {key: outline for (key, *_), outline in solved.items()}


def _ink(key: str, priors: dict[str, AnyLaw | None]) -> Ink:
    return INKS.get(key) or ink_of(priors[key])


def _tau_chart(
    axes: Axes, priors: dict[str, AnyLaw | None], outlines: dict[str, Outline[ScalePosterior]], log: bool
) -> Chart:
    x, layers = value_axis(axes, "tau", "τ", list(outlines.values()), log, room=0.1), []
    for key, outline in outlines.items():
        grid = outline.grid(x)
        # On a log axis, the density of log τ is the one whose areas are probabilities.
        layers.append(curve(grid, outline.law.pdf(grid) * (grid if log else 1), _ink(key, priors), PRIORS[key]))
    if log:
        y = axes.fit("mass", "p(log τ | y)", 0, max(layer.data["y"].max() for layer in layers))
    else:
        y = density_axis(axes, "density", "p(τ | y)", list(outlines.values()))
    return Chart("Posterior of τ", x, y, layers)


def _likelihood(axes: Axes, data: Estimates) -> Chart:
    """All that can be shown when no posterior is proper."""
    x = axes.fit("tau", "τ", 0, 5 * np.hypot(np.ptp(data.groups.y), data.groups.se.max()))
    log = data.groups.log_likelihood(np.log(x.spaced(200)))
    layers = [curve(x.spaced(200), np.exp(log - log.max()), TEXT, "likelihood")]
    return Chart("No posterior: the area is infinite", x, Axis("relative height", 0, 1.05), layers)


def _shrinkage(axes: Axes, data: Estimates, posterior: ScalePosterior | None, focus: str, ink: Ink) -> Chart:
    y, se = data.groups.y, data.groups.se
    shown, title = np.arange(y.size), "Group effects shrink" if posterior else "Group estimates"
    if y.size > MOST_GROUPS_SHOWN:
        shown = np.argsort(y)[np.linspace(y.size - 1, 0, MOST_GROUPS_SHOWN).round().astype(int)]
        title = f"{MOST_GROUPS_SHOWN} of {y.size:,} groups, by rank"
    y, margin, rows = y[shown], 1.96 * se[shown], -np.arange(shown.size)
    # Long names often differ only at the end, so it is the middle that goes.
    names = [name if len(name := data.labels[i]) <= LONGEST_NAME else f"{name[:20]}…{name[-15:]}" for i in shown]
    x = axes.fit("effect", "effect, with 95% interval", (y - margin).min(), (y + margin).max(), room=0)
    layers = [
        strokes([([a, b], row) for a, b, row in zip(y - margin, y + margin, rows, strict=True)], Ink(GUIDE.color)),
        dots(y, rows, Ink(GUIDE.color), "estimate", 6, tips={"estimate": y, "standard error": se[shown]}),
        labels(x.low, rows + 0.24, names, TEXT, "left"),
    ]
    if posterior:
        mean, low, high = posterior.effects(0.95, shown)
        layers += [
            strokes(
                [([a, b], row - 0.22) for a, b, row in zip(low, high, rows, strict=True)], Ink(ink.color), width=2.5
            ),
            dots(mean, rows - 0.22, ink, PRIORS[focus], 8, tips={"posterior mean": mean, "from": low, "to": high}),
        ]
    return Chart(title, x, Axis("group", 0.5 - shown.size, 0.6, ticks=False), layers)


def _predictive(axes: Axes, data: Estimates, priors: dict[str, AnyLaw | None]) -> Chart:
    """On the scale of the data, so that a prior is seen to be narrow or wide for them."""
    reach = 1.2 * data.spread
    x = axes.fit("deviation", "θ − μ", -reach, reach, room=0)
    half = x.high * np.geomspace(0.004, 1, 40)
    grid = np.append(-half[::-1], half)
    proper = {key: ScaleMixture(Power(prior, 2)).pdf(grid) for key, prior in priors.items() if prior is not None}
    layers = [curve(grid, density, _ink(key, priors), PRIORS[key], 2) for key, density in proper.items()]
    # The density has a pole at 0 under any prior that allows τ = 0, so its height is taken a little way out.
    top = max((np.interp(0.02 * x.high, grid, density) for density in proper.values()), default=0)
    y = axes.fit("spread", "prior density", 0, max(top, 0.01 / x.high))
    if not proper:
        layers = [labels(0, y.high / 2, ["None: the prior is improper"], TEXT)]
    return Chart("Prior spread of effects", x, y, layers, legend=False)


def _table(priors: dict[str, AnyLaw | None], outlines: dict[str, Outline[ScalePosterior]]) -> Table:
    rows = []
    for key, prior in priors.items():
        before = "improper" if prior is None else number(prior.ppf(0.5), 3)
        after = ["improper"] * (len(QUANTILES) + 1)
        if key in outlines:
            after = [*(number(x, 3) for x in outlines[key].quantiles), moment(outlines[key].law.mean(), digits=3)]
        rows.append([PRIORS[key], before, *after])
    head = ["τ", "prior median", f"posterior {percent(QUANTILES[0])}", *map(percent, QUANTILES[1:]), "mean"]
    return Table("", head, rows, [_ink(key, priors) for key in priors])


def _sentence(data: Estimates, priors: dict[str, AnyLaw | None], outlines: dict[str, Outline[ScalePosterior]]) -> str:
    medians = sorted((outline.median, PRIORS[key]) for key, outline in outlines.items())
    ends = [f"{number(median, 3)} under the {name}" for median, name in (medians[:1] + medians[1:][-1:])]
    said = (
        f"With {data.groups.y.size:,} groups, the posterior median of τ is " * bool(ends)
        + " and ".join(ends)
        + "." * bool(ends)
    )
    if len(outlines) < len(priors):
        return f"{said} The uniform prior gives an improper posterior: it needs at least three groups.".strip()
    return said + " Under the uniform prior its mean is infinite." * ("uniform" in priors and data.groups.y.size == 3)


PAGE = Page("posterior", "Posterior", "How much does the prior on τ change the answer?", show)

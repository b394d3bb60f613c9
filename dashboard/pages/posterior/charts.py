"""The pictures of the priors on show, and of what they lead to."""

from functools import partial
from typing import NamedTuple

import numpy as np

from dashboard.kit.axes import Axes, Axis
from dashboard.kit.cards import Chart, Table
from dashboard.kit.layers import curve, dots, labels, strokes, upright
from dashboard.kit.palette import GUIDE, TEXT, Ink
from dashboard.kit.summaries import QuantileSummary, density_axis, value_axis
from dashboard.kit.words import moment, number, percent
from priors import Power, ScaleMixture
from priors.inference.scale_posterior import ScalePosterior
from priors.scalar import Scalar
from priors.tables.estimates import Z_95
from priors.tables.studies import Studies

QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)
MOST_GROUPS_SHOWN, LONGEST_NAME = 10, 36
POOLED = "μ, pooled"


class Prior(NamedTuple):
    label: str
    ink: Ink
    #: None for the uniform prior.
    law: Scalar | None
    #: None where it is improper.
    posterior: QuantileSummary[ScalePosterior] | None


def tau_chart(axes: Axes, data: Studies, priors: list[Prior], log: bool) -> Chart:
    if not (summaries := [prior.posterior for prior in priors if prior.posterior]):
        return _likelihood(axes, data)
    x = value_axis(axes, "tau", "τ", summaries, log, room=0.1)
    layers = []
    for label, ink, _, summary in priors:
        if summary:
            grid = summary.grid(x)
            layers.append(curve(grid, summary.height(grid, log), ink, label))
    if log:
        y = axes.fit("mass", "p(log τ | y)", 0, max(layer.data["y"].max() for layer in layers))
    else:
        y = density_axis(axes, "density", "p(τ | y)", summaries)
    return Chart("Posterior of τ", x, y, layers)


def _likelihood(axes: Axes, data: Studies) -> Chart:
    """All that can be shown when no posterior is proper."""
    x = axes.fit("tau", "τ", 0, 5 * np.hypot(np.ptp(data.groups.y), data.groups.se.max()))
    log = data.groups.log_likelihood(np.log(x.spaced(200)))
    layers = [curve(x.spaced(200), np.exp(log - log.max()), TEXT, "likelihood")]
    return Chart("No posterior: the area is infinite", x, Axis("relative height", 0, 1.05), layers)


def groups_chart(axes: Axes, data: Studies, prior: Prior) -> Chart:
    y, se, (label, ink, _, posterior) = data.groups.y, data.groups.se, prior
    shown = np.arange(y.size)
    title = "Group effects shrink" if posterior else "Group estimates"
    if y.size > MOST_GROUPS_SHOWN:
        shown = np.argsort(y)[np.linspace(y.size - 1, 0, MOST_GROUPS_SHOWN).round().astype(int)]
        title = f"{MOST_GROUPS_SHOWN} of {y.size:,} groups, by rank"
    y, margin, rows = y[shown], Z_95 * se[shown], -np.arange(shown.size + 1)  # the last row is μ's
    # Long names often differ only at the end, so it is the middle that goes.
    names = [name if len(name := data.labels[i]) <= LONGEST_NAME else f"{name[:20]}…{name[-15:]}" for i in shown]
    x = axes.fit("effect", f"{_meaning(data)}, with 95% interval", (y - margin).min(), (y + margin).max(), room=0)
    down = Axis("group", -0.4 - shown.size, 0.7, ticks=False)
    grey = Ink(GUIDE.color)
    layers = [
        upright(0, down),
        strokes([([a, b], row) for a, b, row in zip(y - margin, y + margin, rows[:-1], strict=True)], grey),
        dots(y, rows[:-1], grey, "estimate", 6, tips={"estimate": y, "standard error": se[shown]}),
        labels(x.low, rows + 0.36, [*names, POOLED if posterior else ""], TEXT, "left"),
    ]
    if posterior:
        mean, low, high = np.column_stack([posterior.law.effects(0.95, shown), posterior.law.pooled()])
        under = rows - np.append(np.full(shown.size, 0.22), 0.05)
        intervals = [([a, b], row) for a, b, row in zip(low, high, under, strict=True)]
        layers += [
            strokes(intervals, Ink(ink.color), width=2.5),
            dots(mean, under, ink, label, 8, tips={"posterior mean": mean, "from": low, "to": high}),
        ]
    return Chart(title, x, down, layers, numbers=partial(_effect_columns, data, prior))


def _meaning(data: Studies) -> str:
    return f"log {data.meaning}" if data.log_ratio else data.meaning


def _effect_columns(data: Studies, prior: Prior) -> dict[str, list[object]]:
    """Every group, and not only those on show."""
    heads = ["group", _meaning(data), "standard error"]
    columns: list[list[object]] = [[*data.labels], data.groups.y.tolist(), data.groups.se.tolist()]
    if prior.posterior:
        for column, last in zip(columns, (POOLED, "", ""), strict=True):
            column.append(last)
        heads += [f"posterior mean, {prior.label}", "2.5%", "97.5%"]
        columns += np.column_stack([prior.posterior.law.effects(), prior.posterior.law.pooled()]).tolist()
    return dict(zip(heads, columns, strict=True))


def predictive_chart(axes: Axes, data: Studies, priors: list[Prior]) -> Chart:
    """On the scale of the data, so that a prior is seen to be narrow or wide for them."""
    reach = 1.2 * data.spread
    x = axes.fit("deviation", "θ − μ", -reach, reach, room=0)
    half = x.high * np.geomspace(0.004, 1, 40)
    grid = np.append(-half[::-1], half)
    layers = [curve(grid, ScaleMixture(Power(law, 2)).pdf(grid), ink, label, 2) for label, ink, law, _ in priors if law]
    # The density has a pole at 0 under any prior that allows τ = 0, so its height is taken a little way out.
    top = max((np.interp(0.04 * x.high, grid, layer.data["y"]) for layer in layers), default=0)
    y = axes.fit("spread", "prior density", 0, max(top, 0.01 / x.high))
    improper = labels(0, y.high / 2, ["None: the prior is improper"], TEXT)
    return Chart("Prior spread of effects", x, y, layers or [improper], legend=False)


def quantile_table(priors: list[Prior]) -> Table:
    rows = []
    for label, _, law, posterior in priors:
        after = ["improper"] * (len(QUANTILES) + 1)
        if posterior:
            after = [posterior.spell(posterior.quantile[q]) for q in QUANTILES]
            after.append(moment(posterior.law.mean(), 3, posterior.resolution))
        rows.append([label, number(law.ppf(0.5), 3) if law else "improper", *after])
    head = ["τ", "prior median", f"posterior {percent(QUANTILES[0])}", *map(percent, QUANTILES[1:]), "mean"]
    return Table("", head, rows, [prior.ink for prior in priors])
